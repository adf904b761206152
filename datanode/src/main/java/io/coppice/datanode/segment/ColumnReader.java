package io.coppice.datanode.segment;

import io.coppice.engine.expr.LongRange;
import io.coppice.engine.expr.ScaledRange;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.JsonFieldReader;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Decodes one column for one thread. Each vector that it returns overwrites the one before.
public final class ColumnReader {
    /// What [#selectRange] returns when the block must be decoded and judged the ordinary way.
    public static final int NOT_PACKED = -1;

    private final StoredColumn column;
    private final VectorBuffer buffer = new VectorBuffer();
    private final StoredStrings.Output strings = new StoredStrings.Output();
    private final ReadBuffers scratch = new ReadBuffers();
    private Block.@Nullable Coded dictionaryBlock;
    private @Nullable Dictionary dictionary;
    private @Nullable SharedDictionaryReader shared;
    private @Nullable JsonFieldReader fieldReader;

    public ColumnReader(StoredColumn column) {
        this.column = column;
    }

    public Vector read(Segment segment, int chunk, Selection selection) {
        SqlType type = column.type();
        int count = selection.count();
        SegmentColumn stored = segment.column(column.id());
        if (stored == null) {
            return VectorBuilder.repeat(type, column.absentValue(), count);
        }
        return read(stored, type, chunk, selection);
    }

    /// Reads a field of this `jsonb` column as `->>` gives it, from the documents only if it has no
    /// column of its own. A reader serves either one field or the whole column.
    public Vector readField(List<String> path, Segment segment, int chunk, Selection selection) {
        SegmentColumn documents = segment.column(column.id());
        SegmentColumn.Field field = documents == null ? null : documents.field(path);
        if (field != null) {
            return read(field.text(), SqlType.TEXT, chunk, selection);
        }
        fieldReader = fieldReader != null ? fieldReader : new JsonFieldReader(path);
        return fieldReader.texts(read(segment, chunk, selection), selection.count());
    }

    private Vector read(SegmentColumn stored, SqlType type, int chunk, Selection selection) {
        try (Mapping mapping = stored.pin()) {
            return decode(stored, mapping, chunk, type, selection);
        }
    }

    private Vector decode(
            SegmentColumn stored, Mapping mapping, int chunk, SqlType type, Selection selection) {
        Block block = stored.block(mapping, chunk);
        int count = selection.count();
        boolean[] nulls = readNulls(block.nulls(), selection);
        Vector vector =
                switch (block) {
                    case Block.Longs(_, int scale, var values) -> {
                        long[] out = buffer.longs(count);
                        values.read(selection, out, scratch);
                        boolean isDecimalFloat =
                                scale > 0 && type.representation() == Representation.FLOAT;
                        if (isDecimalFloat) {
                            DecimalFloats.decode(out, count, scale);
                        }
                        yield new LongVector(type, out, nulls, isDecimalFloat ? 0 : scale);
                    }
                    case Block.Strings(_, var values) ->
                            values.read(type, selection, nulls, strings, scratch);
                    case Block.Coded coded -> readCoded(coded, type, selection, nulls);
                    case Block.Shared _ -> {
                        shared = shared != null ? shared : new SharedDictionaryReader(scratch);
                        yield shared.read(stored, mapping, chunk, type, selection, nulls);
                    }
                };
        return vector instanceof StringVector binary
                        && type.representation() != Representation.BYTES
                ? BatchCodec.fromBinary(type, binary, count)
                : vector;
    }

    /// Chooses the rows whose value lies in a range by comparing their packed form.
    ///
    /// @param out takes the rows chosen; it may be the selection's own array
    /// @return their number, or [#NOT_PACKED]
    public int selectRange(
            Segment segment, int chunk, Selection selection, ScaledRange range, int[] out) {
        SegmentColumn stored = segment.column(column.id());
        if (stored == null || selection.isSparse()) {
            return NOT_PACKED;
        }
        try (Mapping mapping = stored.pin()) {
            return selectRange(stored.block(mapping, chunk), selection, range, out);
        }
    }

    /// Chooses the rows that are not null, without decoding their values. The rest is as in [#selectRange].
    public int selectPresent(Segment segment, int chunk, Selection selection, int[] out) {
        SegmentColumn stored = segment.column(column.id());
        if (stored == null) {
            return NOT_PACKED;
        }
        try (Mapping mapping = stored.pin()) {
            boolean[] nulls = readNulls(stored.block(mapping, chunk).nulls(), selection);
            int count = 0;
            for (int i = 0; i < selection.count(); i++) {
                out[count] = selection.row(i);
                count += nulls != null && nulls[i] ? 0 : 1;
            }
            return count;
        }
    }

    private int selectRange(Block block, Selection selection, ScaledRange range, int[] out) {
        if (!(block instanceof Block.Longs(var nulls, int scale, StoredLongs.Line line))
                || !line.comparesPacked()) {
            return NOT_PACKED;
        }
        LongRange bounds = range.at(scale);
        int count = line.selectRange(bounds.low(), bounds.high(), selection, out, scratch);
        return nulls == null || count == 0 ? count : NullBits.dropNulls(nulls, out, count, scratch);
    }

    private Vector readCoded(
            Block.Coded block, SqlType type, Selection selection, boolean @Nullable [] nulls) {
        int count = selection.count();
        if (count == 1 && block.decoded() == null) {
            int[] code = {(int) block.codes().get(selection.first())};
            return block.entries().read(type, new Selection(code, 0, 1), nulls, strings, scratch);
        }
        long[] wide = buffer.longs(count);
        block.codes().read(selection, wide, scratch);
        int[] codes = buffer.starts(count);
        for (int i = 0; i < count; i++) {
            codes[i] = (int) wide[i];
        }
        return new DictionaryVector(type, dictionaryOf(block), codes, nulls);
    }

    @SuppressWarnings("ReferenceEquality") // A block is parsed once, and is costly to compare.
    private Dictionary dictionaryOf(Block.Coded block) {
        if (dictionary == null || dictionaryBlock != block) {
            dictionaryBlock = block;
            dictionary = block.dictionary();
        }
        return dictionary;
    }

    private boolean @Nullable [] readNulls(@Nullable MemorySegment bitmap, Selection selection) {
        return bitmap == null
                ? null
                : NullBits.read(bitmap, selection, buffer.flags(selection.count()), scratch);
    }
}
