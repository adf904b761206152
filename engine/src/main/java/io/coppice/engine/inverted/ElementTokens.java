package io.coppice.engine.inverted;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// The hashes of an array's elements.
record ElementTokens() implements Tokenizer {
    private static final Set<String> OPERATORS = Set.of("@>", "<@", "&&", "=");

    /// An empty array is contained in every other.
    private static final long EMPTY = 0;

    @Override
    public void tokenize(Object value, TokenSink tokens) {
        SqlArray array = (SqlArray) value;
        if (array.elements().isEmpty()) {
            tokens.accept(EMPTY);
        }
        hashElements(array, tokens);
    }

    private static void hashElements(SqlArray array, TokenSink tokens) {
        for (Object element : array.elements()) {
            if (element != null) {
                tokens.accept(array.elementType().hash(element));
            }
        }
    }

    @Override
    public boolean serves(String operator, SqlType argument) {
        return OPERATORS.contains(operator);
    }

    @Override
    public TokenQuery query(String operator, Object argument, Environment environment) {
        List<TokenQuery> elements = new ArrayList<>();
        hashElements((SqlArray) argument, token -> elements.add(TokenQuery.has(token)));
        return switch (operator) {
            case "&&" -> TokenQuery.anyOf(elements);
            case "<@" -> TokenQuery.anyOf(Lists.append(elements, TokenQuery.has(EMPTY)));
            default -> TokenQuery.allOf(elements);
        };
    }
}
