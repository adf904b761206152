package io.coppice.engine.vector;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Citext;
import io.coppice.engine.types.Hstore;
import io.coppice.engine.types.JsonbText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.RangeSet;
import io.coppice.engine.types.SqlArray;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/// Quick guesses, from samples, at the heap that values take.
public final class Footprint {
    private static final int OBJECT_BYTES = 48;
    private static final int SAMPLED_ROWS = 32;
    private static final int SAMPLED_ELEMENTS = 4;

    private Footprint() {}

    /// Of a boxed value, with the reference to it.
    public static long of(@Nullable Object value) {
        return switch (value) {
            case null -> Long.BYTES;
            case JsonbText text -> OBJECT_BYTES + text.binary().length;
            case Numeric _ -> 2 * OBJECT_BYTES;
            case Bytes bytes -> OBJECT_BYTES + bytes.length();
            case SqlArray array -> {
                List<@Nullable Object> elements = array.elements();
                long each = mean(elements.size(), SAMPLED_ELEMENTS, i -> of(elements.get(i)));
                yield 3 * OBJECT_BYTES + elements.size() * each;
            }
            case Citext text -> 2 * of(text.text());
            case Hstore(var pairs) ->
                    OBJECT_BYTES
                            + pairs.size()
                                    * mean(
                                            pairs.size(),
                                            SAMPLED_ELEMENTS,
                                            i -> of(pairs.get(i).key()) + of(pairs.get(i).value()));
            case RangeSet set -> (1 + 4L * set.ranges().size()) * OBJECT_BYTES;

            default -> OBJECT_BYTES;
        };
    }

    /// How many rows as wide as these make a batch of the target size.
    public static int rowsPerBatch(Batch rows) {
        long rowBytes = 1;
        for (Vector column : rows.columns()) {
            rowBytes +=
                    column instanceof LongVector
                            ? Long.BYTES
                            : mean(rows.size(), SAMPLED_ROWS, row -> of(column, row));
        }
        return Math.clamp(Batch.TARGET_BYTES / rowBytes, 1, Batch.TARGET_ROWS);
    }

    private static long of(Vector column, int row) {
        return column instanceof StringVector strings && !strings.isNull(row)
                ? Long.BYTES + strings.bytes(row).length()
                : of(column instanceof ObjectVector objects ? objects.held(row) : column.get(row));
    }

    private static long mean(int count, int mostSamples, IntToLongFunction measure) {
        int samples = Math.min(count, mostSamples);
        long total = 0;
        for (int i = 0; i < samples; i++) {
            total += measure.applyAsLong((int) ((long) i * count / samples));
        }
        return total / Math.max(1, samples);
    }
}
