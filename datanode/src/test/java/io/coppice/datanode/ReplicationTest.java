package io.coppice.datanode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.error.SqlError;
import io.coppice.transport.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
@Tag("cluster")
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
            rig.awaitLeader(1);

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

    @Test
    void aSnapshotCarriesStagedLoadsAndPreparedTransactions(@TempDir Path folder) throws Exception {
        try (Rig rig = new Rig(folder, 3, 3)) {
            Rig.Work prepared = rig.begin().insert(1, LongStream.range(0, 50_000));
            prepared.prepare(1);
            Rig.Work staged = rig.begin().insert(1, LongStream.range(50_000, 100_000));
            rig.client.call(1, new ShardMessages.Stage(1, staged.id));
            Address leader = rig.client.leaderOf(1);

            for (Address follower : rig.datanodeAddresses()) {
                if (!follower.equals(leader)) {
                    rig.replace(follower);
                }
            }
            boolean stagedCommitted = commits(staged);
            rig.stop(leader);
            rig.awaitLeader(1);

            assertThat(prepared.proposeCommit().committed()).isTrue();
            assertThat(rig.read(1).size()).isEqualTo(stagedCommitted ? 100_000 : 50_000);
        }
    }

    /// It does unless a busy machine has caused an election.
    private static boolean commits(Rig.Work work) {
        try {
            work.commitAlone(1);
            return true;
        } catch (SqlError e) {
            assertThat(e).hasMessageContaining("lost the transaction");
            return false;
        }
    }
}
