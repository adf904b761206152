package io.coppice.engine.spill;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// The memory and the spill files of one query in one JVM. Closing it gives all of them back.
public final class Workspace implements AutoCloseable {
    /// An operator may always hold this much, so that it makes progress under any pressure.
    private static final long GUARANTEED_BYTES = 4 << 20;

    private final MemoryBudget budget;
    private final long operatorLimitBytes;
    private final SpillFolder spillFolder;
    private final Set<Reservation> holding = ConcurrentHashMap.newKeySet();
    private final Set<SpillFile> files = ConcurrentHashMap.newKeySet();

    public Workspace(MemoryBudget budget, long operatorLimitBytes, SpillFolder spillFolder) {
        this.budget = budget;
        this.operatorLimitBytes = operatorLimitBytes;
        this.spillFolder = spillFolder;
    }

    public Reservation reserve() {
        return new Reservation();
    }

    public SpillFile newFile(List<SqlType> types) {
        SpillFile file = new SpillFile(spillFolder, types, files::remove);
        files.add(file);
        return file;
    }

    @Override
    public void close() {
        holding.forEach(Reservation::close);
        files.forEach(SpillFile::close);
    }

    /// What one operator holds.
    public final class Reservation implements AutoCloseable {
        private long heldBytes;

        private Reservation() {}

        /// Says that the operator holds `bytes`; false tells it to spill.
        public boolean tryHold(long bytes) {
            return bytes <= operatorLimitBytes
                    && hold(
                            bytes,
                            bytes <= GUARANTEED_BYTES ? Long.MAX_VALUE : budget.limitBytes());
        }

        /// For memory that cannot spill. It may overdraw the budget, though not so far as to
        /// endanger the node.
        public void require(long bytes, String purpose) {
            if (!hold(
                    bytes,
                    bytes <= GUARANTEED_BYTES ? Long.MAX_VALUE : budget.limitBytes() * 3 / 2)) {
                throw SqlError.of(SqlState.OUT_OF_MEMORY, "out of memory")
                        .detail("%s needs %d MB, and cannot spill to disk.", purpose, bytes >> 20)
                        .hint("Give the server a larger heap.");
            }
        }

        @Override
        public void close() {
            hold(0, Long.MAX_VALUE);
        }

        private synchronized boolean hold(long bytes, long ceiling) {

            if (!budget.tryAdd(bytes - heldBytes, ceiling)) {
                return false;
            }
            if (bytes > 0 && heldBytes == 0) {
                holding.add(this);
            } else if (bytes == 0 && heldBytes > 0) {
                holding.remove(this); // A recursion makes new ones in each of any number of rounds.
            }
            heldBytes = bytes;
            return true;
        }
    }
}
