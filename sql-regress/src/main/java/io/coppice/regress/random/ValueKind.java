package io.coppice.regress.random;

import java.util.List;

/// The types that queries are made of. Values are few and small, so that they often meet and never overflow.
enum ValueKind {
    INTEGER("int", "0", "1", "2", "3", "4", "5", "7", "(-1)"),
    /// Always with two decimals: of equal values, any may stand for a group, so they must print alike.
    DECIMAL("numeric(12,2)", "0.00", "1.00", "2.00", "2.50", "(-0.75)"),
    TEXT("text", "''", "'a'", "'ab'", "'b'", "'B'", "'é'"),
    BOOLEAN("boolean", "true", "false"),
    /// Halves, whose sums are exact in any order.
    FLOAT("float8", "0", "0.5", "1", "2", "(-1.5)", "'NaN'", "'Infinity'"),
    DATE("date", "'2023-12-31'", "'2024-01-01'", "'2024-01-03'", "'2024-02-29'", "'2024-03-01'");

    final String type;
    private final String literals;

    ValueKind(String type, String... literals) {
        this.type = type;
        this.literals = String.join(";", literals);
    }

    String literal(SeededRandom random, int percentNull) {
        if (random.chance(percentNull)) {
            return "NULL::" + type;
        }
        String literal = random.oneOf(literals.split(";", -1));
        return switch (this) {
            case INTEGER, DECIMAL, BOOLEAN -> literal;
            case TEXT, FLOAT, DATE -> literal + "::" + type;
        };
    }

    /// Integers most often, as they are the usual keys.
    static ValueKind any(SeededRandom random) {
        return random.chance(50) ? INTEGER : random.among(List.of(values()));
    }
}
