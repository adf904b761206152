package io.coppice.regress.random;

import java.util.List;
import java.util.stream.Collectors;

/// An expression's text and type.
record Term(String sql, Kind kind) {
    static String list(List<Term> terms) {
        return terms.stream().map(Term::sql).collect(Collectors.joining(", "));
    }
}
