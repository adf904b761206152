package io.coppice.regress.random;

/// Random aggregates and window functions, whose values never depend on the order of rows that tie.
record Aggregates(Dice dice, Expressions scope) {

    String aggregate(Kind kind) {
        return dice.chance(12) ? ordered(kind) : plain(kind, dice.chance(20) ? "DISTINCT " : "");
    }

    String window(Kind kind) {
        String partition = dice.chance(65) ? "PARTITION BY " + scope.column(Kind.any(dice)) : "";
        String order = " ORDER BY " + scope.column(Kind.any(dice)) + direction();
        String total = order + ", " + Term.list(scope.own());
        return switch (dice.below(kind == Kind.INTEGER ? 8 : 5)) {
            case 0 ->
                    over(
                            kind,
                            partition
                                    + (dice.chance(60)
                                            ? order
                                                    + dice.oneOf(
                                                            "",
                                                            frame("GROUPS"),
                                                            " RANGE UNBOUNDED PRECEDING EXCLUDE GROUP")
                                            : ""));
            case 1 ->
                    over(
                            kind,
                            partition
                                    + " ORDER BY "
                                    + scope.column(dice.chance(70) ? Kind.INTEGER : Kind.DECIMAL)
                                    + direction()
                                    + frame("RANGE"));
            case 2 -> over(kind, partition + total + frame("GROUPS"));
            case 3, 4 ->
                    dice.oneOf("first_value(%s)", "last_value(%s)", "nth_value(%s, 2)")
                                    .replace("%s", scope.column(kind))
                            + " OVER ("
                            + partition
                            + total
                            + (dice.chance(40) ? frame("GROUPS") : "")
                            + ")";
            default -> dice.oneOf("rank()", "dense_rank()") + " OVER (" + partition + order + ")";
        };
    }

    /// Of a table's rows, which `id` tells apart.
    String windowByRow(Kind kind, String id) {
        String window =
                (dice.chance(60) ? "PARTITION BY " + scope.column(Kind.any(dice)) : "")
                        + " ORDER BY "
                        + scope.column(Kind.any(dice))
                        + direction()
                        + ", "
                        + id;
        return switch (dice.below(kind == Kind.INTEGER ? 4 : 2)) {
            case 0 -> over(kind, window + frame("ROWS"));
            case 1 ->
                    dice.oneOf("lag(", "lead(")
                            + scope.column(kind)
                            + dice.oneOf("", ", 2")
                            + ") OVER ("
                            + window
                            + ")";
            default ->
                    dice.oneOf("row_number()", "row_number()", "ntile(3)")
                            + " OVER ("
                            + window
                            + ")";
        };
    }

    private String over(Kind kind, String window) {
        return "(" + call(kind, "") + filter() + " OVER (" + window + "))::" + kind.type;
    }

    private String frame(String unit) {
        return " "
                + unit
                + " BETWEEN "
                + dice.oneOf("UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW")
                + " AND "
                + dice.oneOf("CURRENT ROW", "0 FOLLOWING", "1 FOLLOWING", "UNBOUNDED FOLLOWING")
                + dice.oneOf("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE TIES");
    }

    private String direction() {
        return dice.oneOf("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST");
    }

    /// Sums widen and averages gain decimals, so they are brought back to their kind.
    private String plain(Kind kind, String quantifier) {
        String call = call(kind, quantifier) + filter();
        return call.startsWith("sum") || call.startsWith("avg")
                ? "(" + call + ")::" + kind.type
                : call;
    }

    /// Its argument reads a column of this level, or it would be an aggregate of another.
    private String call(Kind kind, String quantifier) {
        String argument =
                "("
                        + quantifier
                        + scope.column(kind)
                        + (kind == Kind.INTEGER && dice.chance(25)
                                ? " + " + scope.column(kind)
                                : "")
                        + ")";
        return switch (kind) {
            case INTEGER ->
                    dice.chance(30)
                            ? "count(*)"
                            : dice.oneOf("count", "sum", "min", "max") + argument;
            case DECIMAL -> dice.oneOf("sum", "min", "max", "avg") + argument;
            case FLOAT -> dice.oneOf("sum", "min", "max") + argument;
            case TEXT, DATE -> dice.oneOf("min", "max") + argument;
            case BOOLEAN -> dice.oneOf("bool_and", "bool_or") + argument;
        };
    }

    private String ordered(Kind kind) {
        String value = scope.column(kind);
        String order = " ORDER BY " + value + direction() + ")";
        return switch (dice.below(3)) {
            case 0 ->
                    dice.oneOf("percentile_disc(0.5)", "percentile_disc(1)")
                            + " WITHIN GROUP ("
                            + order
                            + filter();
            case 1 ->
                    "(array_agg("
                            + dice.oneOf("", "DISTINCT ")
                            + value
                            + order
                            + filter()
                            + ")["
                            + (1 + dice.below(2))
                            + "]";
            default ->
                    kind == Kind.TEXT
                            ? "string_agg(" + value + ", ','" + order + filter()
                            : plain(kind, "DISTINCT ");
        };
    }

    private String filter() {
        return dice.chance(15)
                ? " FILTER (WHERE "
                        + scope.column(Kind.INTEGER)
                        + " "
                        + scope.comparison()
                        + " "
                        + Kind.INTEGER.literal(dice, 0)
                        + ")"
                : "";
    }
}
