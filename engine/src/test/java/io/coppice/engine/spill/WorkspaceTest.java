package io.coppice.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest {
    @TempDir Path folder;

    @Test
    void forgetsAReservationThatIsClosed() {
        try (Workspace workspace =
                new Workspace(
                        MemoryBudget.OF_THIS_JVM, 1 << 20, new SpillFolder(folder, _ -> {}))) {
            WeakReference<Workspace.Reservation> closed =
                    new WeakReference<>(usedAndClosed(workspace));

            System.gc();

            assertThat(closed.get()).isNull();
        }
    }

    private static Workspace.Reservation usedAndClosed(Workspace workspace) {
        try (Workspace.Reservation memory = workspace.reserve()) {
            memory.require(100, "A test");
            return memory;
        }
    }
}
