package io.coppice.regress.random;

/// Random aggregates and window functions, whose values never depend on the order of rows that tie.
record Aggregates(SeededRandom random, Expressions scope) {

    String aggregate(ValueKind kind) {
        return random.chance(12)
                ? ordered(kind)
                : plain(kind, random.chance(20) ? "DISTINCT " : "");
    }

    String window(ValueKind kind) {
        String partition =
                random.chance(65) ? "PARTITION BY " + scope.column(ValueKind.any(random)) : "";
        String order = " ORDER BY " + scope.column(ValueKind.any(random)) + direction();
        String total = order + ", " + TypedExpression.list(scope.own());
        return switch (random.below(kind == ValueKind.INTEGER ? 8 : 5)) {
            case 0 -> over(kind, partition + (random.chance(60) ? order + peerFrame() : ""));
            case 1 ->
                    over(
                            kind,
                            partition
                                    + " ORDER BY "
                                    + scope.column(numberKind())
                                    + direction()
                                    + frame("RANGE"));
            case 2 -> over(kind, partition + total + frame("GROUPS"));
            case 3, 4 ->
                    random.oneOf("first_value(%s)", "last_value(%s)", "nth_value(%s, 2)")
                                    .replace("%s", scope.column(kind))
                            + " OVER ("
                            + partition
                            + total
                            + (random.chance(40) ? frame("GROUPS") : "")
                            + ")";
            default -> random.oneOf("rank()", "dense_rank()") + " OVER (" + partition + order + ")";
        };
    }

    private String peerFrame() {
        return random.oneOf("", frame("GROUPS"), " RANGE UNBOUNDED PRECEDING EXCLUDE GROUP");
    }

    private ValueKind numberKind() {
        return random.chance(70) ? ValueKind.INTEGER : ValueKind.DECIMAL;
    }

    /// Of a table's rows, which `id` tells apart.
    String windowByRow(ValueKind kind, String id) {
        String window =
                (random.chance(60) ? "PARTITION BY " + scope.column(ValueKind.any(random)) : "")
                        + " ORDER BY "
                        + scope.column(ValueKind.any(random))
                        + direction()
                        + ", "
                        + id;
        return switch (random.below(kind == ValueKind.INTEGER ? 4 : 2)) {
            case 0 -> over(kind, window + frame("ROWS"));
            case 1 ->
                    random.oneOf("lag(", "lead(")
                            + scope.column(kind)
                            + random.oneOf("", ", 2")
                            + ") OVER ("
                            + window
                            + ")";
            default ->
                    random.oneOf("row_number()", "row_number()", "ntile(3)")
                            + " OVER ("
                            + window
                            + ")";
        };
    }

    private String over(ValueKind kind, String window) {
        return "(" + call(kind, "") + filter() + " OVER (" + window + "))::" + kind.type;
    }

    private String frame(String unit) {
        return " "
                + unit
                + " BETWEEN "
                + random.oneOf("UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW")
                + " AND "
                + random.oneOf("CURRENT ROW", "0 FOLLOWING", "1 FOLLOWING", "UNBOUNDED FOLLOWING")
                + random.oneOf("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE TIES");
    }

    private String direction() {
        return random.oneOf("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST");
    }

    /// Sums widen and averages gain decimals, so they are brought back to their kind.
    private String plain(ValueKind kind, String quantifier) {
        String call = call(kind, quantifier) + filter();
        return call.startsWith("sum") || call.startsWith("avg")
                ? "(" + call + ")::" + kind.type
                : call;
    }

    /// Its argument reads a column of this level, or it would be an aggregate of another.
    private String call(ValueKind kind, String quantifier) {
        String argument =
                "("
                        + quantifier
                        + scope.column(kind)
                        + (kind == ValueKind.INTEGER && random.chance(25)
                                ? " + " + scope.column(kind)
                                : "")
                        + ")";
        return switch (kind) {
            case INTEGER ->
                    random.chance(30)
                            ? "count(*)"
                            : random.oneOf("count", "sum", "min", "max") + argument;
            case DECIMAL -> random.oneOf("sum", "min", "max", "avg") + argument;
            case FLOAT -> random.oneOf("sum", "min", "max") + argument;
            case TEXT, DATE -> random.oneOf("min", "max") + argument;
            case BOOLEAN -> random.oneOf("bool_and", "bool_or") + argument;
        };
    }

    private String ordered(ValueKind kind) {
        String value = scope.column(kind);
        String order = " ORDER BY " + value + direction() + ")";
        return switch (random.below(3)) {
            case 0 ->
                    random.oneOf("percentile_disc(0.5)", "percentile_disc(1)")
                            + " WITHIN GROUP ("
                            + order
                            + filter();
            case 1 ->
                    "(array_agg("
                            + random.oneOf("", "DISTINCT ")
                            + value
                            + order
                            + filter()
                            + ")["
                            + (1 + random.below(2))
                            + "]";
            default ->
                    kind == ValueKind.TEXT
                            ? "string_agg(" + value + ", ','" + order + filter()
                            : plain(kind, "DISTINCT ");
        };
    }

    private String filter() {
        return random.chance(15)
                ? " FILTER (WHERE "
                        + scope.column(ValueKind.INTEGER)
                        + " "
                        + scope.comparison()
                        + " "
                        + ValueKind.INTEGER.literal(random, 0)
                        + ")"
                : "";
    }
}
