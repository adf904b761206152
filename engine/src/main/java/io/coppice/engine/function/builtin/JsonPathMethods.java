package io.coppice.engine.function.builtin;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonPath;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TextFormat;
import java.math.RoundingMode;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;

/// The methods of a SQL/JSON path that convert an item, such as `.double()`.
final class JsonPathMethods {
    private static final int DOUBLE_DIGITS = 15;

    private JsonPathMethods() {}

    static List<Jsonb> apply(JsonPath.Call call, Jsonb item) {
        JsonPath.Method method = call.method();
        return switch (method) {
            case DECIMAL -> List.of(new Jsonb.JsonNumber(decimal(item, call.arguments())));
            case STRING -> {
                String text = text(method, item, "a boolean, string, numeric, or datetime value");
                yield List.of(new Jsonb.JsonString(Bytes.of(text)));
            }
            case BOOLEAN -> List.of(new Jsonb.JsonBoolean(truth(item)));
            case ABS, FLOOR, CEILING -> List.of(new Jsonb.JsonNumber(rounded(method, item)));
            default -> List.of(new Jsonb.JsonNumber(number(method, item)));
        };
    }

    private static Numeric decimal(Jsonb item, List<Jsonb> arguments) {
        Numeric value = number(JsonPath.Method.DECIMAL, item);
        if (arguments.isEmpty()) {
            return value;
        }
        List<Integer> modifiers =
                Lists.generate(
                        arguments.size(),
                        i -> modifier(arguments.get(i), i == 0 ? "precision" : "scale"));
        SqlType type = SqlType.NUMERIC.withModifiers(modifiers);
        try {
            return Modifiers.fit(type, value);
        } catch (SqlError _) {
            throw invalid(JsonPath.Method.DECIMAL, value.toString(), SqlType.NUMERIC);
        }
    }

    private static int modifier(Jsonb argument, String role) {
        double value = ((Jsonb.JsonNumber) argument).value().toDouble();
        if (value != (int) value) {
            throw SqlError.of(
                    SqlState.NON_NUMERIC_SQL_JSON_ITEM,
                    "%s of jsonpath item method .decimal() is out of range for type integer",
                    role);
        }
        return (int) value;
    }

    /// @param id tells the pairs of one object from those of another
    static List<Jsonb> pairs(Jsonb item, int id) {
        if (!(item instanceof Jsonb.JsonObject(var fields))) {
            throw SqlError.of(
                    SqlState.SQL_JSON_OBJECT_NOT_FOUND,
                    "jsonpath item method .keyvalue() can only be applied to an object");
        }
        return fields.entrySet().stream()
                .<Jsonb>map(
                        field -> {
                            NavigableMap<Bytes, Jsonb> pair = Jsonb.JsonObject.newFields();
                            pair.put(Bytes.of("id"), new Jsonb.JsonNumber(Numeric.of(id)));
                            pair.put(Bytes.of("key"), new Jsonb.JsonString(field.getKey()));
                            pair.put(Bytes.of("value"), field.getValue());
                            return new Jsonb.JsonObject(pair);
                        })
                .toList();
    }

    private static boolean truth(Jsonb item) {
        String text = text(JsonPath.Method.BOOLEAN, item, "a boolean, string, or numeric value");
        Optional<Boolean> truth =
                item instanceof Jsonb.JsonNumber(var number) && text.matches("-?\\d{1,9}")
                        ? Optional.of(number.signum() != 0)
                        : TextFormat.parseBoolean(text);
        return truth.orElseThrow(() -> invalid(JsonPath.Method.BOOLEAN, text, SqlType.BOOL));
    }

    private static Numeric rounded(JsonPath.Method method, Jsonb item) {
        if (!(item instanceof Jsonb.JsonNumber(var value))) {
            throw inapplicable(method, "a numeric value");
        }
        return method == JsonPath.Method.ABS
                ? NumericArithmetic.abs(value)
                : value.round(
                        0,
                        method == JsonPath.Method.FLOOR
                                ? RoundingMode.FLOOR
                                : RoundingMode.CEILING);
    }

    private static Numeric number(JsonPath.Method method, Jsonb item) {
        if (!(item instanceof Jsonb.JsonString || item instanceof Jsonb.JsonNumber)) {
            throw inapplicable(method, "a string or numeric value");
        }
        SqlType type =
                switch (method) {
                    case DOUBLE -> SqlType.FLOAT8;
                    case INTEGER -> SqlType.INT4;
                    case BIGINT -> SqlType.INT8;
                    default -> SqlType.NUMERIC;
                };
        Numeric given =
                item instanceof Jsonb.JsonNumber(var value)
                        ? (type.representation() == Representation.INTEGER
                                ? value.round(0, RoundingMode.HALF_UP)
                                : value)
                        : null;
        String text = String.valueOf(given == null ? item.asText() : given);
        Object read;
        try {
            read = type.parse(text, TextContext.UTC);
        } catch (SqlError _) {
            throw invalid(method, text, type);
        }
        Numeric result =
                given != null
                        ? given
                        : read instanceof Double real
                                ? Numeric.ofDouble(real, DOUBLE_DIGITS)
                                : NumberText.parseNumeric(Bytes.of(read.toString()));
        if (!result.isFinite()) {
            throw SqlError.of(
                    SqlState.NON_NUMERIC_SQL_JSON_ITEM,
                    "NaN or Infinity is not allowed for jsonpath item method .%s()",
                    method);
        }
        return result;
    }

    private static String text(JsonPath.Method method, Jsonb item, String wanted) {
        if (!JsonbOperators.isScalar(item) || item instanceof Jsonb.JsonNull) {
            throw inapplicable(method, wanted);
        }
        return String.valueOf(item.asText());
    }

    private static SqlError inapplicable(JsonPath.Method method, String wanted) {
        return SqlError.of(
                SqlState.NON_NUMERIC_SQL_JSON_ITEM,
                "jsonpath item method .%s() can only be applied to %s",
                method,
                wanted);
    }

    private static SqlError invalid(JsonPath.Method method, String text, SqlType type) {
        return SqlError.of(
                SqlState.NON_NUMERIC_SQL_JSON_ITEM,
                "argument \"%s\" of jsonpath item method .%s() is invalid for type %s",
                text,
                method,
                type);
    }
}
