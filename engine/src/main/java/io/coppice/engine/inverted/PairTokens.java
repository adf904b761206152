package io.coppice.engine.inverted;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.Hstore;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/// A hash of each key of an `hstore`, and one of each key with its value.
record PairTokens() implements Tokenizer {
    private static final Set<String> OPERATORS = Set.of("@>", "?", "?|", "?&");

    @Override
    public void tokenize(Object value, TokenSink tokens) {
        for (Hstore.Pair pair : ((Hstore) value).pairs()) {
            tokens.accept(Hashes.ofBytes(pair.key()));
            tokens.accept(hashOf(pair));
        }
    }

    private static long hashOf(Hstore.Pair pair) {
        long value = pair.value() == null ? 0 : Hashes.ofBytes(pair.value());
        return Hashes.ofLong(Hashes.ofBytes(pair.key()) + ~value);
    }

    @Override
    public boolean serves(String operator, SqlType argument) {
        return OPERATORS.contains(operator);
    }

    @Override
    public TokenQuery query(String operator, Object argument, Environment environment) {
        return switch (operator) {
            case "?" -> hasKey(argument);
            case "?|" -> TokenQuery.anyOf(hasKeys((SqlArray) argument));
            case "?&" -> TokenQuery.allOf(hasKeys((SqlArray) argument));
            default ->
                    TokenQuery.allOf(
                            Lists.map(
                                    ((Hstore) argument).pairs(),
                                    pair -> TokenQuery.has(hashOf(pair))));
        };
    }

    private static TokenQuery hasKey(Object key) {
        return TokenQuery.has(Hashes.ofBytes((Bytes) key));
    }

    private static List<TokenQuery> hasKeys(SqlArray keys) {
        return keys.elements().stream().filter(Objects::nonNull).map(PairTokens::hasKey).toList();
    }
}
