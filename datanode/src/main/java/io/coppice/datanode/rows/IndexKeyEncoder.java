package io.coppice.datanode.rows;

import io.coppice.datanode.key.SortedKeys;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Computes an index's keys, for one thread. Batches given to it have the index's input columns.
public final class IndexKeyEncoder {
    private final IndexLayout index;
    private final UnaryOperator<Batch> keyValues;
    private final @Nullable Selector predicate;
    private @Nullable BatchBuffer selected;

    public IndexKeyEncoder(IndexLayout index) {
        this.index = index;
        keyValues =
                index.isPlain()
                        ? inputs -> inputs
                        : Evaluators.projection(index.keys(), Bindings.NONE);
        Expr condition = index.predicate();
        predicate = condition == null ? null : Evaluators.selector(condition, Bindings.NONE);
    }

    /// The key of a row, or null if a partial index leaves it out.
    public byte @Nullable [] keyOf(BufferedRow row) {
        return keyOf(row.values(index.inputs()));
    }

    private byte @Nullable [] keyOf(@Nullable Object[] inputs) {
        @Nullable Object[] values = keyValuesOf(inputs);
        return values == null ? null : index.format().encode(values);
    }

    /// The values that make up a row's key, or null if a partial index leaves it out.
    public @Nullable Object @Nullable [] keyValuesOf(@Nullable Object[] inputs) {
        if (index.isPlain()) {
            return inputs;
        }
        Batch row =
                Batch.ofRows(
                        TableLayout.typesOf(index.inputs()), Collections.singletonList(inputs));
        return predicate != null && predicate.select(row, new int[1]) == 0
                ? null
                : keyValues.apply(row).row(0);
    }

    /// Appends the keys of a batch's rows, and returns for each key its row.
    public int[] append(Batch inputs, BytesBuilder keys) {
        if (predicate == null) {
            return index.method().appendKeys(keyValues.apply(inputs), keys);
        }
        int[] rows = Rows.range(0, inputs.size());
        int count = predicate.select(inputs, rows);
        if (count == 0) {
            return new int[0];
        }
        int[] owners =
                index.method()
                        .appendKeys(keyValues.apply(buffer().keep(inputs, rows, count)), keys);
        Arrays.setAll(owners, key -> rows[owners[key]]);
        return owners;
    }

    /// The keys of all a segment's versions.
    ///
    /// @param strict whether a key that cannot be computed is an error
    public SortedKeys keysOf(Segment segment, boolean strict) {
        SegmentReader reader = new SegmentReader(index.inputs());
        SegmentReader idReader = new SegmentReader(List.of(StoredColumn.ROW_ID));
        BytesBuilder keys = new BytesBuilder(SqlType.BYTEA);
        IntStream.Builder positions = IntStream.builder();
        LongStream.Builder ids = LongStream.builder();
        for (int chunk = 0; chunk < segment.chunkCount(); chunk++) {
            Batch inputs = reader.readChunk(segment, chunk);
            long[] chunkIds = ((LongVector) idReader.readChunk(segment, chunk).column(0)).values();
            for (int row : strict ? append(inputs, keys) : appendLeniently(inputs, keys)) {
                positions.add(chunk * Segment.CHUNK_ROWS + row);
                ids.add(chunkIds[row]);
            }
        }
        return new SortedKeys(
                (BytesVector) keys.build(), positions.build().toArray(), ids.build().toArray());
    }

    /// [#append], leaving out the rows whose key cannot be computed.
    ///
    /// Every write and CREATE INDEX computes the keys of live rows strictly, so these can only be
    /// versions that had died before the index was made.
    int[] appendLeniently(Batch inputs, BytesBuilder keys) {
        try {
            return append(inputs, keys);
        } catch (SqlError e) {
            if (e.state() == SqlState.OUT_OF_MEMORY) {
                throw e;
            }
            return inputs.size() == 1 ? new int[0] : appendOneByOne(inputs, keys);
        }
    }

    private int[] appendOneByOne(Batch inputs, BytesBuilder keys) {
        BatchBuffer single = new BatchBuffer();
        IntStream.Builder owners = IntStream.builder();
        for (int row = 0; row < inputs.size(); row++) {
            for (int _ : appendLeniently(single.gather(inputs, new int[] {row}, 1), keys)) {
                owners.add(row);
            }
        }
        return owners.build().toArray();
    }

    /// [#keyOf], lenient as [#appendLeniently] is.
    byte @Nullable [] keyIfAnyOf(BufferedRow row) {
        return keyIfAnyOf(row.values(index.inputs()));
    }

    /// The same, from the values of the index's input columns.
    public byte @Nullable [] keyIfAnyOf(@Nullable Object[] inputs) {
        try {
            return keyOf(inputs);
        } catch (SqlError _) {
            return null;
        }
    }

    private BatchBuffer buffer() {
        if (selected == null) {
            selected = new BatchBuffer();
        }
        return selected;
    }
}
