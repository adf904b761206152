package io.coppice.datanode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// The check of a serializable transaction's reads, with other commits stopped at chosen steps.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(60)
class ValidationTest {
    private Rig rig;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        rig = new Rig(folder, 2, 1);
    }

    @AfterAll
    void stop() {
        rig.close();
    }

    private long now() {
        return rig.client.now().timestamp();
    }

    private static void assertFails(Rig.Work reader, int group, long timestamp) {
        assertThatThrownBy(() -> reader.validate(group, timestamp))
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error ->
                                assertThat(error.state())
                                        .isEqualTo(SqlState.SERIALIZATION_FAILURE));
    }

    @Test
    void onlyCommitsBeforeTheTimestampCount() {
        Rig.Work reader = rig.begin().readSerially(1);
        long early = now();
        rig.begin().insert(1, LongStream.of(1)).commitAlone(1);
        reader.validate(1, early);
        assertFails(reader, 1, now());
    }

    @Test
    void aCommitThatIsNotAppliedYetCountsUnlessItsTimestampIsKnownToBeLater() {
        Rig.Work writer = rig.begin().insert(1, LongStream.of(2));
        Rig.Work reader = rig.begin().readSerially(1);
        long early = now();
        reader.validate(1, early);
        Runnable rest = writer.startCommitAlone(1);
        reader.validate(1, early);
        assertFails(reader, 1, now());
        rest.run();
    }

    @Test
    void aCommitThatAnotherGroupHasDecidedCounts() {
        Rig.Work reader = rig.begin().readSerially(2);
        Rig.Work writer = rig.begin().insert(1, LongStream.of(3)).insert(2, LongStream.of(3));
        writer.prepare(1);
        writer.prepare(2);
        writer.proposeCommit();
        writer.vanish();
        assertFails(reader, 2, now());
    }

    @Test
    void aLeaderThatHasLostTheReadsRefusesEvenAPreparedTransaction() throws IOException {
        Rig.Work work = rig.begin().readSerially(1).readSerially(2).insert(1, LongStream.of(4));
        work.prepare(1);
        work.validate(1, now());
        work.validate(2, now());
        rig.restartDatanodes();
        assertFails(work, 1, now());
        assertFails(work, 2, now());
        work.vanish();
        assertThat(rig.read(1)).doesNotContain(4L);
    }
}
