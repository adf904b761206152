package io.coppice.engine.spill;

import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Footprint;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Rows spilled into files by the hash of their keys, so that each file can be handled alone.
public final class HashPartitions implements AutoCloseable {
    public static final int COUNT = 16;

    /// Rows that still do not fit after so many splits share too few keys to be split.
    public static final int MAX_DEPTH = 3;

    private final int depth;
    private final List<SpillFile> files;
    private final List<BatchBuilder> buffers;

    /// @param depth how often these rows were split before; each level hashes differently
    public HashPartitions(Workspace workspace, List<SqlType> types, int depth) {
        this.depth = depth;
        files = Stream.generate(() -> workspace.newFile(types)).limit(COUNT).toList();
        buffers = Stream.generate(() -> new BatchBuilder(types)).limit(COUNT).toList();
    }

    public synchronized void add(Batch rows, Batch keys) {
        long[] hashes = ShardRouter.hashRows(keys);
        int[] partitions = new int[rows.size()];
        Arrays.setAll(partitions, row -> (int) Hashes.ofLong(hashes[row] + depth) & (COUNT - 1));
        int bufferedRows = Footprint.rowsPerBatch(rows) / 2;
        Rows.byPartition(
                partitions,
                COUNT,
                (partition, chosen) -> {
                    BatchBuilder buffer = buffers.get(partition);
                    buffer.append(rows, chosen, chosen.length);
                    if (buffer.size() >= bufferedRows) {
                        flush(partition);
                    }
                });
    }

    /// Call once all rows are added.
    public synchronized SpillFile file(int partition) {
        if (buffers.get(partition).size() > 0) {
            flush(partition);
        }
        return files.get(partition);
    }

    public long sizeBytes() {
        return IntStream.range(0, COUNT).mapToLong(partition -> file(partition).sizeBytes()).sum();
    }

    @Override
    public void close() {
        files.forEach(SpillFile::close);
    }

    private void flush(int partition) {
        files.get(partition).write(buffers.get(partition).build());
        buffers.get(partition).clear();
    }
}
