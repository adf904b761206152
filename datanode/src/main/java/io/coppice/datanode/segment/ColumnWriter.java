package io.coppice.datanode.segment;

import io.coppice.engine.function.builtin.Series;
import io.coppice.engine.hash.ValueHash;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes one column's blocks, and gathers what the footer says about them.
final class ColumnWriter implements AutoCloseable {
    /// A chunk with few enough different strings keeps a dictionary of its own.
    private static final int MAX_OWN_ENTRIES = 1024;

    private final BlockFile file;
    private final int id;
    private final SqlType type;
    private final @Nullable BloomOptions bloom;
    private final BlockFile.Series blocks;
    private final BlockFile.Series blooms;
    private final BlockEncoder encoder = new BlockEncoder();
    private final SharedDictionaryWriter shared = new SharedDictionaryWriter();
    private final IntStream.Builder nullCounts = IntStream.builder();
    private final BatchBuilder bounds;
    private final DistinctCounter distinct = new DistinctCounter();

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
        if (!fields.isEmpty()) {
            FieldWriter.writeChunk(fields, vector, count);
        }
        int nullCount = vector.nullCount(count);
        nullCounts.add(nullCount);
        Vector stored =
                switch (vector) {
                    case ObjectVector _ -> BatchCodec.toBinary(vector, count);
                    case LongVector floats when type.representation() == Representation.FLOAT ->
                            DecimalFloats.encode(floats, count);
                    case LongVector _, StringVector _ -> vector;
                };
        int chunk = bounds.size();
        ChunkDictionary dictionary =
                stored instanceof BytesVector strings && !shared.continuesAt(chunk)
                        ? ChunkDictionary.of(strings, count)
                        : null;
        // Only a segment's last chunk is short, and alone it has nothing to share.
        boolean mayShare =
                shared.continuesAt(chunk)
                        || (count == Segment.CHUNK_ROWS
                                && nullCount < count
                                && (dictionary == null || dictionary.size() > MAX_OWN_ENTRIES));
        SharedDictionaryWriter.Part part =
                mayShare && stored instanceof BytesVector strings
                        ? shared.add(chunk, strings, count, nullCount)
                        : null;
        blocks.add(
                part != null
                        ? part.encode(encoder, nullCount == 0 ? null : stored.nulls())
                        : encoder.encode(stored, count, nullCount, dictionary));
        if (dictionary != null && vector instanceof BytesVector) {
            describe(dictionary.entries(), dictionary.size());
        } else {
            describe(vector, count);
        }
        if (id >= 0) {
            // Documents are counted by their text, which spares parsing them.
            boolean byBytes = vector instanceof BytesVector || type.kind() == TypeKind.JSONB;
            if (byBytes && dictionary != null) {
                distinct.add(dictionary.entries(), dictionary.size());
            } else if (byBytes && part != null) {
                distinct.add(part.entries(), part.size());
            } else {
                distinct.add(byBytes ? stored : vector, count);
            }
        }
    }

    /// @param values has each of the chunk's values at least once
    private void describe(Vector values, int count) {
        Summary summary = Summary.of(values, count);
        bounds.appendRow(new @Nullable Object[] {summary.min(), summary.max(), summary.exact()});
        if (bloom != null) {
            long[] hashes = new long[count];
            ValueHash.of(values, count, hashes);
            blooms.add(ByteBuffer.wrap(ChunkBloom.build(hashes, count, bloom)));
        }
    }

    @Override
    public void close() {
        shared.close();
        fields.forEach(FieldWriter::close);
    }

    Footer.Column finish() {
        shared.close();
        return new Footer.Column(
                id,
                type,
                blocks.finish(),
                nullCounts.build().toArray(),
                bounds.build(),
                bloom == null ? null : blooms.finish(),
                distinct.toBytes(),
                fields.stream().map(FieldWriter::finish).toList());
    }
}
