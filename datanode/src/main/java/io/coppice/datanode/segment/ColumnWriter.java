package io.coppice.datanode.segment;

import io.coppice.engine.function.builtin.Series;
import io.coppice.engine.hash.ValueHash;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.jspecify.annotations.Nullable;

/// Writes one column's blocks, and gathers what the footer says about them.
final class ColumnWriter {
    private static final int RECENT_HASHES = 1 << 12;

    private final BlockFile file;
    private final int id;
    private final SqlType type;
    private final @Nullable BloomOptions bloom;
    private final BlockFile.Series blocks;
    private final BlockFile.Series blooms;
    private final BlockEncoder encoder = new BlockEncoder();
    private final IntStream.Builder nullCounts = IntStream.builder();
    private final BatchBuilder bounds;
    private final HllSketch distinct = new HllSketch(Segment.SKETCH_SIZE_LOG2, TgtHllType.HLL_8);

    /// Spares the sketch the values that it has just seen, which in most columns is most values.
    private final long[] recentHashes = new long[RECENT_HASHES];

    private List<FieldWriter> fields = List.of();

    ColumnWriter(BlockFile file, int id, SqlType type, @Nullable BloomOptions bloom) {
        this.file = file;
        this.id = id;
        this.type = type;
        this.bloom = bloom;
        blocks = file.new Series();
        blooms = file.new Series();
        bounds = new BatchBuilder(List.of(type, type, SqlType.BOOL));
    }

    /// `vector` comes from a builder, and so has no dictionary.
    void writeChunk(Vector vector, int count) {
        if (type.kind() == TypeKind.JSONB && bounds.size() == 0) {
            fields = FieldWriter.forCommonFields(file, vector, count);
        }
        fields.forEach(field -> field.writeChunk(vector, count));
        long[] hashes = new long[count];
        ValueHash.of(vector, count, hashes);
        Summary summary = Summary.of(vector, count);
        nullCounts.add((int) summary.nulls());
        bounds.appendRow(new @Nullable Object[] {summary.min(), summary.max(), summary.exact()});
        blocks.add(encoder.encode(vector, count, (int) summary.nulls(), hashes));
        if (bloom != null) {
            blooms.add(ByteBuffer.wrap(ChunkBloom.build(hashes, count, bloom)));
        }
        if (id >= 0) {
            countDistinct(hashes);
        }
    }

    Footer.Column finish() {
        return new Footer.Column(
                id,
                type,
                blocks.finish(),
                nullCounts.build().toArray(),
                bounds.build(),
                bloom == null ? null : blooms.finish(),
                distinct.toCompactByteArray(),
                fields.stream().map(FieldWriter::finish).toList());
    }

    private void countDistinct(long[] hashes) {
        for (long hash : hashes) {
            int slot = (int) hash & (RECENT_HASHES - 1);
            if (hash != 0 && recentHashes[slot] != hash) {
                recentHashes[slot] = hash;
                distinct.update(hash);
            }
        }
    }
}
