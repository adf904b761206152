package io.coppice.datanode.segment;

import io.coppice.engine.prune.Summary;
import io.coppice.engine.vector.Batch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.datasketches.hll.HllSketch;
import org.jspecify.annotations.Nullable;

/// One column of a segment: its summaries, bloom filters and blocks.
///
/// The arrays here are caches of immutable values, so threads may race to fill them.
public final class SegmentColumn {
    /// As `Footer.Field`.
    public record Field(SegmentColumn text, SegmentColumn numbers) {}

    /// What has been verified and parsed. It points into one mapping, and is of no use for the next.
    private record Parsed(
            Mapping mapping, @Nullable Block[] blocks, @Nullable MemorySegment[] blooms) {}

    private final Map<List<String>, Field> fields = new HashMap<>();
    private final MappedFile file;
    private final int rows;
    private final Footer.Column stored;
    private final Summary[] chunkSummaries;
    private final Summary summary;
    private @Nullable Parsed parsed;

    /// Whether [DictionaryCache] may hold something of it.
    volatile boolean hasDecodedDictionary;

    SegmentColumn(MappedFile file, int rows, Footer.Column stored) {
        this.file = file;
        this.rows = rows;
        this.stored = stored;
        Batch bounds = stored.bounds();
        chunkSummaries = new Summary[bounds.size()];
        Arrays.setAll(
                chunkSummaries,
                chunk ->
                        new Summary(
                                Segment.rowsIn(rows, chunk),
                                stored.nullCounts()[chunk],
                                bounds.column(0).get(chunk),
                                bounds.column(1).get(chunk),
                                (Boolean) bounds.column(2).value(chunk)));
        summary =
                Arrays.stream(chunkSummaries)
                        .reduce(
                                new Summary(0, 0, null, null, false),
                                (all, next) -> all.merge(stored.type(), next));

        for (Footer.Field field : stored.fields()) {
            fields.put(
                    field.path(),
                    new Field(
                            new SegmentColumn(file, rows, field.text()),
                            new SegmentColumn(file, rows, field.numbers())));
        }
    }

    /// A field of these documents, if it has columns of its own in this file.
    public @Nullable Field field(List<String> keys) {
        return fields.get(keys);
    }

    int chunkCount() {
        return chunkSummaries.length;
    }

    public Summary summary() {
        return summary;
    }

    public Summary summary(int chunk) {
        return chunkSummaries[chunk];
    }

    /// A sketch of the distinct values, for a union with those of other segments.
    public HllSketch distinctSketch() {
        return HllSketch.heapify(stored.distinctSketch());
    }

    public long sizeBytes() {
        return Arrays.stream(stored.blocks().lengths()).asLongStream().sum();
    }

    public boolean hasBloomFilters() {
        return stored.blooms() != null;
    }

    /// False only if the chunk holds no value of that `ValueHash`.
    public boolean mayContain(int chunk, long hash) {
        Footer.Blocks places = stored.blooms();
        if (places == null) {
            return true;
        }
        try (Mapping mapping = pin()) {
            @Nullable MemorySegment[] blooms = parsedFrom(mapping).blooms();
            MemorySegment bloom = blooms[chunk];
            if (bloom == null) {
                bloom = verified(mapping, places, chunk);
                blooms[chunk] = bloom;
            }
            return ChunkBloom.mayContain(bloom, hash);
        }
    }

    /// One value of an integer column that has no nulls.
    public long longAt(int position) {
        try (Mapping mapping = pin()) {
            return longAt(mapping, position);
        }
    }

    long longAt(Mapping mapping, int position) {
        return ((Block.Longs) block(mapping, position / Segment.CHUNK_ROWS))
                .values()
                .get(position % Segment.CHUNK_ROWS);
    }

    void release() {
        if (hasDecodedDictionary) {
            DictionaryCache.SHARED.forget(this);
        }
        fields.values().forEach(field -> field.text().release());
    }

    Mapping pin() {
        return file.pin();
    }

    /// It may be read while the mapping is pinned.
    Block block(Mapping mapping, int chunk) {
        @Nullable Block[] blocks = parsedFrom(mapping).blocks();
        Block block = blocks[chunk];
        if (block == null) {
            block =
                    Block.parse(
                            verified(mapping, stored.blocks(), chunk),
                            Segment.rowsIn(rows, chunk),
                            stored.nullCounts()[chunk] > 0);
            blocks[chunk] = block;
        }
        return block;
    }

    private Parsed parsedFrom(Mapping mapping) {
        Parsed known = parsed;
        if (known == null || known.mapping() != mapping) {
            int chunks = chunkSummaries.length;
            known = new Parsed(mapping, new Block[chunks], new MemorySegment[chunks]);
            parsed = known;
        }
        return known;
    }

    void verify(Mapping mapping) {
        for (int chunk = 0; chunk < chunkSummaries.length; chunk++) {
            verified(mapping, stored.blocks(), chunk);
            if (stored.blooms() != null) {
                verified(mapping, stored.blooms(), chunk);
            }
        }
        for (Field field : fields.values()) {
            field.text().verify(mapping);
            field.numbers().verify(mapping);
        }
    }

    private MemorySegment verified(Mapping mapping, Footer.Blocks places, int chunk) {
        MemorySegment bytes =
                mapping.bytes().asSlice(places.offsets()[chunk], places.lengths()[chunk]);
        if (ByteLayouts.checksum(bytes.asByteBuffer()) != places.checksums()[chunk]) {
            throw Segment.damaged(
                    file.path(),
                    "The checksum of column " + stored.id() + " in chunk " + chunk + " is wrong.");
        }
        return bytes;
    }
}
