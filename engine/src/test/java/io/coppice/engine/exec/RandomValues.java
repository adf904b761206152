package io.coppice.engine.exec;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/// Values that collide often, and that sit on the edges of each representation.
public final class RandomValues {
    public static final List<SqlType> TYPES =
            List.of(SqlType.INT4, SqlType.INT8, SqlType.TEXT, SqlType.FLOAT8, SqlType.NUMERIC);

    private RandomValues() {}

    public static SqlType type(Random random) {
        return TYPES.get(random.nextInt(TYPES.size()));
    }

    /// Null, or one of about `distinct` values.
    public static Object value(Random random, SqlType type, int distinct) {
        if (random.nextInt(12) == 0) {
            return null;
        }
        int pick = random.nextInt(distinct);
        return switch (type.kind()) {
            case INT4 -> pick - 3L;
            case INT8 -> pick % 5 == 0 ? (0x8C0FF1CEL << 32) + pick : pick * 1_000_000_007L;
            case FLOAT8 -> pick == 1 ? Double.NaN : pick / 4.0;
            case NUMERIC ->
                    pick % 7 == 3
                            ? Numeric.of(BigDecimal.TEN.pow(30).add(BigDecimal.valueOf(pick)))
                            : Numeric.of(pick * 25L, 2);
            default -> Bytes.of((pick % 2 == 0 ? "" : "é long enough to be interned ") + pick);
        };
    }

    public static List<Object[]> rows(Random random, List<SqlType> types, int most, int distinct) {
        return Stream.generate(
                        () -> types.stream().map(type -> value(random, type, distinct)).toArray())
                .limit(random.nextInt(10) == 0 ? 0 : random.nextInt(most))
                .toList();
    }
}
