package io.coppice.regress.random;

import java.util.List;
import java.util.stream.Collectors;

/// An expression's text and type.
record TypedExpression(String sql, ValueKind kind) {
    static String list(List<TypedExpression> terms) {
        return terms.stream().map(TypedExpression::sql).collect(Collectors.joining(", "));
    }
}
