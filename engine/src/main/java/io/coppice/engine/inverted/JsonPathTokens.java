package io.coppice.engine.inverted;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonPath;
import io.coppice.engine.types.Jsonb;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the [JsonTokens] that a path asks for: those of its comparisons of a chain of keys with a constant.
///
/// @param current the keys that lead to `@`, or null if they are not known
record JsonPathTokens(@Nullable Long current) {
    /// For `@?`. A condition always has a result, true or not.
    static TokenQuery toExist(Bytes path) {
        return new JsonPathTokens(null).filtersOf(JsonPath.parse(path).root());
    }

    /// For `@@`.
    static TokenQuery toMatch(Bytes path) {
        return JsonPath.parse(path).root() instanceof JsonPath.Condition condition
                ? new JsonPathTokens(null).toHold(condition)
                : TokenQuery.everyRow();
    }

    private TokenQuery toHold(JsonPath.Condition condition) {
        return switch (condition) {
            case JsonPath.Junction(boolean and, var left, var right) -> {
                List<TokenQuery> sides = List.of(toHold(left), toHold(right));
                yield and ? TokenQuery.allOf(sides) : TokenQuery.anyOf(sides);
            }
            case JsonPath.Exists(var path) -> filtersOf(path);
            case JsonPath.Test(var operator, var left, var right) when operator.equals("==") ->
                    TokenQuery.allOf(List.of(toEqual(left, right), toEqual(right, left)));
            default -> TokenQuery.everyRow();
        };
    }

    private TokenQuery toEqual(JsonPath.Node path, JsonPath.Node other) {
        Long keys = keysOf(path);
        return keys != null && other instanceof JsonPath.Literal(Jsonb value)
                ? TokenQuery.has(JsonTokens.at(keys, value))
                : TokenQuery.everyRow();
    }

    /// What must hold for a path to give anything.
    private TokenQuery filtersOf(JsonPath.Node path) {
        if (!(path instanceof JsonPath.Step(var from, var accessor))) {
            return TokenQuery.everyRow();
        }
        TokenQuery own =
                accessor instanceof JsonPath.Filter(var condition)
                        ? new JsonPathTokens(keysOf(from)).toHold(condition)
                        : TokenQuery.everyRow();
        return TokenQuery.allOf(List.of(filtersOf(from), own));
    }

    private @Nullable Long keysOf(JsonPath.Node path) {
        if (path instanceof JsonPath.Step(var from, var accessor)) {
            Long before = keysOf(from);
            if (before != null && accessor instanceof JsonPath.Key(Bytes name)) {
                return JsonTokens.under(before, name);
            }
            boolean keepsKeys =
                    accessor == JsonPath.Wildcard.ELEMENTS
                            || accessor instanceof JsonPath.Elements
                            || accessor instanceof JsonPath.Filter;
            return keepsKeys ? before : null;
        }
        if (path == JsonPath.Place.ROOT) {
            return JsonTokens.ROOT;
        }
        return path == JsonPath.Place.CURRENT ? current : null;
    }
}
