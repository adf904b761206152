package io.coppice.engine.inverted;

import io.coppice.engine.function.Environment;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// A hash of each scalar in a `jsonb` value together with the keys that lead to it. Arrays are no part of that
/// path, as containment and lax paths look through them.
///
/// @param withKeys whether the keys of the outermost object are tokens too, as `?` needs
record JsonTokens(boolean withKeys) implements Tokenizer {
    static final long ROOT = 0;

    @Override
    public void tokenize(Object value, TokenSink tokens) {
        hashScalars((Jsonb) value, ROOT, tokens);
        if (withKeys && value instanceof Jsonb.JsonObject(var fields)) {
            fields.keySet().forEach(key -> tokens.accept(under(ROOT, key)));
        }
    }

    private static void hashScalars(Jsonb value, long path, TokenSink tokens) {
        switch (value) {
            case Jsonb.JsonObject(var fields) -> {
                for (var field : fields.entrySet()) {
                    hashScalars(field.getValue(), under(path, field.getKey()), tokens);
                }
            }
            case Jsonb.JsonArray(var elements) -> {
                for (Jsonb element : elements) {
                    hashScalars(element, path, tokens);
                }
            }
            default -> tokens.accept(at(path, value));
        }
    }

    static long under(long path, Bytes key) {
        return Hashes.ofLong(Long.rotateLeft(path, 1) ^ Hashes.ofBytes(key));
    }

    static long at(long path, Jsonb scalar) {
        long hash =
                switch (scalar) {
                    case Jsonb.JsonString(Bytes text) -> Hashes.ofBytes(text);
                    case Jsonb.JsonNumber(var number) -> SqlType.NUMERIC.hash(number);
                    case Jsonb.JsonBoolean(boolean truth) -> truth ? 1 : 2;
                    default -> 3;
                };
        return Hashes.ofLong(path + ~hash);
    }

    @Override
    public boolean serves(String operator, SqlType argument) {
        return switch (operator) {
            case "@>", "@?", "@@" -> true;
            case "?", "?|", "?&" -> withKeys;
            default -> false;
        };
    }

    @Override
    public TokenQuery query(String operator, Object argument, Environment environment) {
        return switch (operator) {
            case "@?" -> JsonPathTokens.toExist((Bytes) argument);
            case "@@" -> JsonPathTokens.toMatch((Bytes) argument);
            case "?" -> hasKey((Bytes) argument);
            case "?|" -> TokenQuery.anyOf(hasKeys((SqlArray) argument));
            case "?&" -> TokenQuery.allOf(hasKeys((SqlArray) argument));
            default -> {
                List<TokenQuery> scalars = new ArrayList<>();
                hashScalars((Jsonb) argument, ROOT, token -> scalars.add(TokenQuery.has(token)));
                yield TokenQuery.allOf(scalars);
            }
        };
    }

    /// A string counts as a key too, by itself or in an array.
    private static TokenQuery hasKey(Bytes key) {
        return TokenQuery.anyOf(
                List.of(
                        TokenQuery.has(under(ROOT, key)),
                        TokenQuery.has(at(ROOT, new Jsonb.JsonString(key)))));
    }

    private static List<TokenQuery> hasKeys(SqlArray keys) {
        return keys.elements().stream()
                .filter(Objects::nonNull)
                .map(key -> hasKey((Bytes) key))
                .toList();
    }
}
