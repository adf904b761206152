package io.coppice.engine.expr;

import io.coppice.engine.hash.BitmapIndex;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// `input IN (items)`: a lookup in a set for constant items, and a comparison with each other one.
final class InEvaluator implements Evaluator {
    /// Fewer rows do not repay a bitmap.
    private static final int MIN_ROWS_FOR_BITMAP = 256;

    private final Evaluator input;
    private final List<Evaluator> variableItems;
    private final Set<Object> constants = new HashSet<>();
    private final long[] sortedIntegers;
    private final boolean hasNullItem;
    private final VectorBuffer buffer = new VectorBuffer();
    private final VectorBuffer comparisonBuffer = new VectorBuffer();
    private @Nullable BitmapIndex bitmap;
    private boolean triedBitmap;

    private InEvaluator(
            Evaluator input, List<Expr.Constant> constantItems, List<Evaluator> variableItems) {
        this.input = input;
        this.variableItems = variableItems;
        hasNullItem = constantItems.stream().anyMatch(item -> item.value() == null);
        for (Expr.Constant item : constantItems) {
            if (item.value() != null) {
                constants.add(setKey(item.type(), item.value()));
            }
        }
        sortedIntegers =
                constants.stream()
                        .filter(Long.class::isInstance)
                        .mapToLong(Long.class::cast)
                        .sorted()
                        .toArray();
    }

    static InEvaluator of(Expr.In in, Compiler compiler) {
        return new InEvaluator(
                compiler.compile(in.input()),
                in.items().stream()
                        .filter(Expr.Constant.class::isInstance)
                        .map(Expr.Constant.class::cast)
                        .toList(),
                in.items().stream()
                        .filter(item -> !(item instanceof Expr.Constant))
                        .map(compiler::compile)
                        .toList());
    }

    @Override
    public Vector evaluate(Batch batch) {
        int count = batch.size();
        Vector values = input.evaluate(batch);
        long[] found = buffer.longs(count);
        lookUp(values, count, found);
        if (!hasNullItem && variableItems.isEmpty()) {
            return new LongVector(SqlType.BOOL, found, constants.isEmpty() ? null : values.nulls());
        }
        boolean[] unknown = buffer.flags(count);
        for (int row = 0; row < count; row++) {
            found[row] = values.isNull(row) ? 0 : found[row];
            unknown[row] = hasNullItem || values.isNull(row);
        }
        for (Evaluator item : variableItems) {
            LongVector equal =
                    CompareEvaluator.compare(
                            Comparison.EQUAL,
                            values,
                            item.evaluate(batch),
                            count,
                            comparisonBuffer);
            for (int row = 0; row < count; row++) {
                unknown[row] |= equal.isNull(row);
                found[row] |= equal.isNull(row) ? 0 : equal.values()[row];
            }
        }
        for (int row = 0; row < count; row++) {
            unknown[row] &= found[row] == 0;
        }
        return new LongVector(SqlType.BOOL, found, unknown);
    }

    private void lookUp(Vector values, int count, long[] found) {
        if (values instanceof LongVector integers
                && values.type().representation() == Representation.INTEGER) {
            lookUpIntegers(integers.values(), count, found);
            return;
        }
        for (int row = 0; row < count; row++) {
            boolean present =
                    !values.isNull(row)
                            && constants.contains(setKey(values.type(), valueAt(values, row)));
            found[row] = present ? 1 : 0;
        }
    }

    private void lookUpIntegers(long[] values, int count, long[] found) {
        if (!triedBitmap && count >= MIN_ROWS_FOR_BITMAP) {
            triedBitmap = true;
            bitmap = BitmapIndex.of(sortedIntegers, sortedIntegers.length);
        }
        if (bitmap == null) {
            for (int row = 0; row < count; row++) {
                found[row] = Arrays.binarySearch(sortedIntegers, values[row]) >= 0 ? 1 : 0;
            }
            return;
        }
        int[] ranks = buffer.starts(count);
        bitmap.find(new long[][] {values}, count, ranks);
        for (int row = 0; row < count; row++) {
            found[row] = ranks[row] >= 0 ? 1 : 0;
        }
    }

    private static Object valueAt(Vector values, int row) {
        return values instanceof StringVector strings ? strings.bytes(row) : values.value(row);
    }

    /// An object whose `equals` is SQL's.
    private static Object setKey(SqlType type, Object value) {
        return switch (value) {
            case Double real -> real + 0.0;
            case Bytes padded when type.kind() == TypeKind.BPCHAR -> padded.withoutTrailingSpaces();
            default -> value;
        };
    }
}
