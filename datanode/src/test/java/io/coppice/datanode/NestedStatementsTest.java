package io.coppice.datanode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.datanode.rows.RowIds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// An outer statement writes on, under its own number, after those inside it have written or been undone.
@Timeout(60)
class NestedStatementsTest {
    @Test
    void undoingAnInnerStatementKeepsTheOuterOnesLaterRows(@TempDir Path folder)
            throws IOException {
        try (Rig rig = new Rig(folder, 1, 1)) {
            Rig.Work work = rig.begin().insert(1, LongStream.of(1));
            work.insert(1, LongStream.of(20)).resume(1).insert(1, LongStream.of(2));
            work.insert(1, LongStream.range(100, 10_000)).resume(1).insert(1, LongStream.of(3));
            assertThat(work.resume(1).read(1)).isEmpty();
            assertThat(work.resume(3).read(1)).containsExactly(1L, 2L, 3L, 20L);

            work.undoAfter(1, 1).resume(1).insert(1, LongStream.of(4, 20, 100));
            assertThatThrownBy(() -> work.resume(2).insert(1, LongStream.of(5)))
                    .as("late work of an undone statement")
                    .hasMessageContaining("lost the transaction");
            work.commitAlone(1);
            assertThat(rig.read(1)).containsExactly(1L, 2L, 3L, 4L, 20L, 100L);
        }
    }

    @Test
    void idsBelongToTheStatementThatAddedThemInWhateverOrder() {
        RowIds ids = new RowIds();
        ids.add(2, 20);
        ids.add(3, 30);
        ids.add(1, 10);
        ids.add(2, 21);
        assertThat(LongStream.of(10, 20, 21, 30).filter(id -> ids.containsAt(2, id)))
                .containsExactly(10L, 20L, 21L);
        ids.undoAfter(1);
        assertThat(LongStream.of(10, 20, 21, 30).filter(ids::contains)).containsExactly(10L);
    }
}
