package io.coppice.datanode;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.plan.IndexLookup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class SkipLockedScanTest {
    /// The commit ends only after the scan has given a row, so a scan that waited at once would never end.
    @ParameterizedTest
    @CsvSource({"FORWARD, '[20, 25, 30]'", "BACKWARD, '[30, 25, 20]'"})
    void waitsForACommitOnlyAtTheFirstKeyThatItAdds(
            IndexLookup.Order order, String expected, @TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(folder, 1, 1)) {
            rig.begin().insert(1, LongStream.of(10, 20, 30, 40)).commitAlone(1);
            Rig.Work writer =
                    rig.begin().delete(1, id -> id == 10 || id == 40).insert(1, LongStream.of(25));
            Runnable endCommit = writer.startCommitAlone(1);

            List<Long> seen = new ArrayList<>();
            CompletableFuture<Boolean> started = new CompletableFuture<>();
            CompletableFuture<Void> committed = started.thenRunAsync(endCommit);
            rig.begin()
                    .readSkipping(
                            1,
                            order,
                            id -> {
                                seen.add(id);
                                started.complete(true);
                            });
            committed.join();

            assertThat(seen).hasToString(expected);
        }
    }
}
