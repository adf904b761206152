package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.shard.WriteMemory;
import io.coppice.engine.spill.SpillFile;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Rows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Sorts rows by their leaves, on disk if need be, so that the leaves can be written one after another. A leaf
/// that was written whenever memory ran short would get many tiny segments. One thread uses it.
final class RowsByLeaf implements AutoCloseable {
    private static final long MAX_HELD_BYTES = 4 << 20;

    /// Shared among many leaves, less than this is not worth writing.
    private static final long MIN_SPILL_BYTES = 1 << 20;

    /// Bounds the disk that it takes, and its list of what is where.
    private static final long MAX_FILE_BYTES = 1L << 30;

    /// The rows of one leaf, in their order.
    final class Group {
        private final int number = groups.size();
        private final LongStream.Builder spilledAt = LongStream.builder();
        private int[] heldRows = {};
        private long rowCount;

        long rowCount() {
            return rowCount;
        }

        /// Call it once.
        void forEachBatch(Consumer<Batch> action) {
            spilledAt
                    .build()
                    .forEach(offset -> action.accept(requireNonNull(file).batchAt(offset)));
            if (heldRows.length > 0) {
                action.accept(new BatchBuffer().gather(held.build(), heldRows, heldRows.length));
            }
        }
    }

    private final List<SqlType> types;
    private final SpillFolder folder;
    private final Map<Long, Group> groups = new LinkedHashMap<>();
    private final WriteMemory memory = new WriteMemory();
    private BatchBuilder held;
    private IntStream.Builder groupOfHeld = IntStream.builder();
    private @Nullable SpillFile file;
    private long rowCount;

    RowsByLeaf(List<SqlType> types, SpillFolder folder) {
        this.types = types;
        this.folder = folder;
        held = new BatchBuilder(types);
    }

    /// Copies the chosen rows. Columns after those of its types are left out.
    ///
    /// @param leafOfRow for all rows of the batch
    void add(Batch rows, int[] chosen, long[] leafOfRow) {
        held.append(rows, chosen, chosen.length);
        for (int row : chosen) {
            Group group = groups.computeIfAbsent(leafOfRow[row], _ -> new Group());
            group.rowCount++;
            groupOfHeld.add(group.number);
        }
        rowCount += chosen.length;
        long bytes = held.retainedBytes();
        memory.hold(bytes);
        if (bytes >= (memory.isOverShare() ? MIN_SPILL_BYTES : MAX_HELD_BYTES)) {
            spill();
        }
    }

    long rowCount() {
        return rowCount;
    }

    boolean isFull() {
        return file != null && file.sizeBytes() >= MAX_FILE_BYTES;
    }

    /// Ends the adding, and gives each leaf's rows by its oid.
    Map<Long, Group> finish() {
        splitHeld((group, rows) -> group.heldRows = rows);
        return groups;
    }

    private void spill() {
        SpillFile target = file != null ? file : new SpillFile(folder, types);
        file = target;
        Batch all = held.build();
        BatchBuffer piece = new BatchBuffer();
        splitHeld(
                (group, rows) -> {
                    group.spilledAt.add(target.sizeBytes());
                    target.write(piece.gather(all, rows, rows.length));
                });
        held = new BatchBuilder(types);
        groupOfHeld = IntStream.builder();
        memory.hold(0);
    }

    private void splitHeld(BiConsumer<Group, int[]> action) {
        List<Group> byNumber = List.copyOf(groups.values());
        Rows.byPartition(
                groupOfHeld.build().toArray(),
                byNumber.size(),
                (number, rows) -> action.accept(byNumber.get(number), rows));
    }

    @Override
    public void close() {
        memory.hold(0);
        if (file != null) {
            file.close();
        }
    }
}
