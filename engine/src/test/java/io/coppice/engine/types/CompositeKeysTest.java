package io.coppice.engine.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CompositeKeysTest {
    private static final int VALUES = 250;
    private static final Map<SqlType, List<String>> SCALARS =
            Map.of(
                    SqlType.INT4, List.of("-1", "0", "1", "256"),
                    SqlType.NUMERIC, List.of("-1.5", "0", "0.00", "1", "1.0", "10", "NaN"),
                    SqlType.FLOAT8, List.of("-0", "0", "1.5", "NaN"),
                    SqlType.BPCHAR, List.of("", "a", "a ", "ab"),
                    SqlType.BYTEA, List.of("", "\\x00", "\\x0000", "\\x00ff", "\\x01", "\\xff"));
    private static final List<String> JSON_SCALARS =
            List.of("null", "true", "false", "0", "1", "1.00", "-2", "\"\"", "\"a\"", "\"ab\"");
    private static final List<String> JSON_KEYS = List.of("", "b", "aa");

    private final Random random = new Random(1);

    static Stream<SqlType> types() {
        SqlType pair =
                CompositeType.anonymous(
                        List.of("a", "b"),
                        List.of(SqlType.arrayOf(SqlType.NUMERIC), SqlType.BPCHAR));
        return Stream.concat(
                SCALARS.keySet().stream().map(SqlType::arrayOf),
                Stream.of(
                        SqlType.JSONB,
                        SqlType.arrayOf(SqlType.JSONB),
                        pair,
                        SqlType.arrayOf(pair)));
    }

    @ParameterizedTest
    @MethodSource("types")
    void keysOrderAsTheirValuesDoAndNoneIsAPrefixOfAnother(SqlType type) {
        List<Object> values = Stream.generate(() -> valueOf(type)).limit(VALUES).toList();
        List<byte[]> keys = values.stream().map(value -> keyOf(type, value)).toList();
        for (int left = 0; left < VALUES; left++) {
            for (int right = 0; right < VALUES; right++) {
                byte[] one = keys.get(left);
                byte[] other = keys.get(right);
                int common = Math.min(one.length, other.length);
                int order = Arrays.compareUnsigned(one, 0, common, other, 0, common);
                assertThat(Integer.signum(order))
                        .as("%s against %s", values.get(left), values.get(right))
                        .isEqualTo(
                                Integer.signum(type.compare(values.get(left), values.get(right))));
                assertThat(order != 0 || one.length == other.length).isTrue();
            }
        }
    }

    private static byte[] keyOf(SqlType type, Object value) {
        KeyBuilder key = new KeyBuilder();
        type.writeKey(value, key);
        return key.toArray();
    }

    private Object valueOf(SqlType type) {
        if (type instanceof CompositeType composite) {
            return composite.row(type.parts().stream().map(this::valueOrNull).toList());
        }
        if (type.element() != null) {
            return arrayOf(type.elementType());
        }
        String text = type.equals(SqlType.JSONB) ? json(3) : oneOf(SCALARS.get(type));
        return type.parse(text, TextContext.UTC);
    }

    private @Nullable Object valueOrNull(SqlType type) {
        return random.nextInt(4) == 0 ? null : valueOf(type);
    }

    private SqlArray arrayOf(SqlType element) {
        List<SqlArray.Dimension> dimensions = new ArrayList<>();
        int count = 1;
        for (int rank = random.nextInt(1, 3); rank > 0; rank--) {
            dimensions.add(new SqlArray.Dimension(random.nextInt(3), random.nextInt(-1, 2)));
            count *= dimensions.getLast().length();
        }
        return new SqlArray(
                element,
                Stream.generate(() -> valueOrNull(element)).limit(count).toList(),
                dimensions);
    }

    private String json(int depth) {
        Stream<String> members = Stream.generate(() -> json(depth - 1)).limit(random.nextInt(3));
        return switch (depth == 0 ? 0 : random.nextInt(3)) {
            case 0 -> oneOf(JSON_SCALARS);
            case 1 -> members.collect(Collectors.joining(",", "[", "]"));
            default ->
                    members.map(member -> '"' + oneOf(JSON_KEYS) + "\":" + member)
                            .collect(Collectors.joining(",", "{", "}"));
        };
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
