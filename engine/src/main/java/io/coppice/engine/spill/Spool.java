package io.coppice.engine.spill;

import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Batches kept for reading more than once: in memory while there is room, and then on disk.
/// One thread at a time adds to it; after that any number may read it.
public final class Spool implements AutoCloseable {
    private final Workspace workspace;
    private final Workspace.Reservation memory;
    private final List<Batch> inMemory = new ArrayList<>();
    private long heldBytes;
    private @Nullable SpillFile overflow;

    public Spool(Workspace workspace) {
        this.workspace = workspace;
        memory = workspace.reserve();
    }

    /// Takes a batch that nobody will change.
    public void add(Batch batch) {
        heldBytes += batch.retainedBytes();
        if (overflow == null && memory.tryHold(heldBytes)) {
            inMemory.add(batch);
            return;
        }
        if (overflow == null) {
            overflow = workspace.newFile(batch.types());
        }
        overflow.write(batch);
    }

    public boolean isEmpty() {
        return inMemory.isEmpty() && overflow == null;
    }

    /// @return false if the sink wanted no more
    public boolean replay(BatchSink sink) {
        return inMemory.stream().allMatch(sink::accept)
                && (overflow == null || overflow.replay(sink));
    }

    @Override
    public void close() {
        memory.close();
        if (overflow != null) {
            overflow.close();
        }
    }
}
