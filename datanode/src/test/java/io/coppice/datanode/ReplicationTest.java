package io.coppice.datanode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ReplicationTest {
    @Test
    void committedAndPreparedRowsOutliveTheirLeaderAndOpenOnesDoNot(@TempDir Path folder)
            throws IOException {
        try (Rig rig = new Rig(folder, 3, 3)) {
            long[] scattered = new Random(7).longs(300_000, 10, Long.MAX_VALUE).toArray();
            rig.begin()
                    .insert(1, LongStream.of(1))
                    .insert(1, LongStream.of(scattered))
                    .commitAlone(1);
            Rig.Work prepared = rig.begin().insert(1, LongStream.of(2));
            prepared.prepare(1);
            Rig.Work open = rig.begin().insert(1, LongStream.of(3));

            rig.stop(rig.client.leaderOf(1));

            assertThatThrownBy(() -> open.commitAlone(1))
                    .hasMessageContaining("lost the transaction");
            assertThat(prepared.proposeCommit().committed()).isTrue();
            assertThat(
                            rig.read(1)
                                    .equals(
                                            LongStream.concat(
                                                            LongStream.of(1, 2),
                                                            LongStream.of(scattered))
                                                    .sorted()
                                                    .boxed()
                                                    .toList()))
                    .isTrue();
        }
    }
}
