package io.coppice.engine.expr;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryUse;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Evaluates an expression of one string column once for each dictionary entry, not for each row.
final class DictionaryEvaluator implements Evaluator {
    /// More entries than a batch has rows are evaluated only if that makes no strings or objects.
    private static final int MAX_NARROW_ENTRIES = 1 << 17;

    private final int column;
    private final int mostEntries;
    private final SqlType type;
    private final DictionaryUse use = new DictionaryUse();
    private final Evaluator inner;
    private final VectorBuffer buffer = new VectorBuffer();
    private int[] codes = {};
    private @Nullable Dictionary dictionary;
    private boolean coversNull;
    private @Nullable MemoEvaluator memo;

    /// The result for each entry, then perhaps for null. Missing if some entry makes it fail.
    private @Nullable Vector byEntry;

    /// The same, if they are strings.
    private @Nullable Dictionary results;

    DictionaryEvaluator(Expr expression, Evaluator inner) {
        mostEntries =
                expression.contains(DictionaryEvaluator::makesWideValues) ? 0 : MAX_NARROW_ENTRIES;
        column = expression.columns().nextSetBit(0);
        this.inner = inner;
        type = expression.type();
    }

    static boolean suits(Expr expression) {
        return !expression.contains(
                        part ->
                                part instanceof Expr.Column(_, SqlType type)
                                        && type.representation() != Representation.BYTES)
                && expression.columns().cardinality() == 1
                && !Bindings.isVolatile(expression)
                && !CodeCalls.isCalledIn(expression);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
    public Vector evaluate(Batch batch) {
        if (batch.column(column) instanceof DictionaryVector growing
                && growing.dictionary().series() != null) {
            dictionary = null;
            memo = memo != null ? memo : new MemoEvaluator(column, inner, type);
            return memo.evaluate(batch);
        }
        if (!(batch.column(column) instanceof DictionaryVector coded)
                || (coded.dictionary() != dictionary
                        && !isWorthIt(coded.dictionary(), batch.size()))) {
            dictionary = null;
            return inner.evaluate(batch);
        }
        boolean[] nulls = coded.nulls();
        if (coded.dictionary() != dictionary || (nulls != null && !coversNull)) {
            evaluateEntries(coded, batch);
        }
        if (byEntry == null) {
            return inner.evaluate(batch);
        }
        if (nulls == null) {
            return lookUp(byEntry, coded.codes(), batch.size());
        }
        codes = Rows.room(codes, batch.size());
        for (int row = 0; row < batch.size(); row++) {
            codes[row] = nulls[row] ? coded.dictionary().size() : coded.codes()[row];
        }
        return lookUp(byEntry, codes, batch.size());
    }

    private Vector lookUp(Vector entries, int[] rows, int count) {
        return results != null && entries instanceof BytesVector strings
                ? buffer.coded(strings, results, rows, count)
                : buffer.gather(entries, rows, count);
    }

    private boolean isWorthIt(Dictionary entries, int rows) {
        return entries.size() < Math.min(use.count(entries, rows), Math.max(rows, mostEntries));
    }

    private void evaluateEntries(DictionaryVector coded, Batch batch) {
        dictionary = coded.dictionary();
        coversNull = coded.nulls() != null;
        Vector entries = dictionary.entries().withType(coded.type());
        if (coversNull) {
            VectorBuilder extended = VectorBuilder.of(coded.type());
            extended.append(entries, dictionary.size());
            extended.appendNull();
            entries = extended.build();
        }
        Vector[] columns = batch.columns().clone();
        columns[column] = entries;
        try {
            int size = dictionary.size() + (coversNull ? 1 : 0);
            byEntry = inner.evaluate(new Batch(size, columns));
            results = null;
            if (byEntry instanceof BytesVector strings) {
                // A dictionary never changes, and the evaluator will overwrite its own arrays.
                BytesVector copy = (BytesVector) new Batch(size, strings).copy().column(0);
                results = new Dictionary(copy.withoutNulls(), size);
            }
        } catch (SqlError _) {
            // The entry at fault may belong only to rows that were filtered out.
            byEntry = null;
        }
    }

    static boolean makesWideValues(Expr part) {
        Representation held = part.type().representation();
        return !(part instanceof Expr.Column
                        || part instanceof Expr.Constant
                        || part instanceof Expr.Relabel)
                && (held == Representation.BYTES || held == Representation.OBJECT);
    }
}
