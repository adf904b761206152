package io.coppice.regress.random;

import java.util.List;
import java.util.stream.Stream;

/// Random expressions that cannot fail, over the columns in scope.
///
/// @param own the columns of this query level
/// @param outer those of the levels around it
record Expressions(Dice dice, QueryGenerator queries, List<Term> own, List<Term> outer) {
    private static final List<String> COMPARISONS =
            List.of("=", "=", "=", "<>", "<", "<=", ">", ">=");

    String of(Kind kind, int depth) {
        if (depth <= 0 || dice.chance(kind == Kind.BOOLEAN ? 5 : 45)) {
            return leaf(kind);
        }
        if (dice.chance(8) && queries.mayNest()) {
            return queries.scalar(kind, visible());
        }
        int next = depth - 1;
        if (dice.chance(kind == Kind.BOOLEAN ? 5 : 35)) {
            return switch (dice.below(4)) {
                case 0 ->
                        "CASE WHEN "
                                + of(Kind.BOOLEAN, depth)
                                + " THEN "
                                + of(kind, next)
                                + (dice.chance(70) ? " ELSE " + of(kind, next) : "")
                                + " END";
                case 1 -> "nullif(" + of(kind, next) + ", " + of(kind, next) + ")";
                default ->
                        dice.oneOf("coalesce", "coalesce", "greatest", "least")
                                + "("
                                + of(kind, next)
                                + ", "
                                + of(kind, next)
                                + ")";
            };
        }
        return switch (kind) {
            case INTEGER -> integer(next);
            case DECIMAL ->
                    dice.chance(50)
                            ? binary(kind, dice.oneOf("+", "-"), next)
                            : "(" + of(Kind.INTEGER, next) + ")::" + kind.type;
            case TEXT ->
                    dice.chance(50)
                            ? binary(kind, "||", next)
                            : dice.chance(50)
                                    ? "(" + of(Kind.INTEGER, next) + ")::text"
                                    : "left(" + of(kind, next) + ", 1)";
            case BOOLEAN -> condition(next);
        };
    }

    /// A column of this level if there is one of the kind, else a literal.
    String column(Kind kind) {
        return pick(own, kind);
    }

    String aggregate(Kind kind) {
        Expressions plain = new Expressions(dice, queries, own, List.of());
        // An argument without a column of this level would make it an aggregate of another.
        String argument =
                (dice.chance(20) ? "DISTINCT " : "")
                        + plain.column(kind)
                        + (kind == Kind.INTEGER && dice.chance(25)
                                ? " + " + plain.column(kind)
                                : "");
        String filter =
                dice.chance(15)
                        ? " FILTER (WHERE "
                                + plain.column(Kind.INTEGER)
                                + " "
                                + dice.among(COMPARISONS)
                                + " "
                                + Kind.INTEGER.literal(dice, 0)
                                + ")"
                        : "";
        return switch (kind) {
            case INTEGER ->
                    (dice.chance(30)
                                    ? "count(*)"
                                    : dice.oneOf("count", "sum", "min", "max")
                                            + "("
                                            + argument
                                            + ")")
                            + filter;
            case DECIMAL -> dice.oneOf("sum", "min", "max", "avg") + "(" + argument + ")" + filter;
            case TEXT -> dice.oneOf("min", "max") + "(" + argument + ")" + filter;
            case BOOLEAN -> dice.oneOf("bool_and", "bool_or") + "(" + argument + ")" + filter;
        };
    }

    /// Its value depends only on the rows' values, never on the order of rows that tie.
    String window(Kind kind) {
        String partition = dice.chance(65) ? "PARTITION BY " + column(Kind.any(dice)) : "";
        String order = " ORDER BY " + column(Kind.any(dice)) + direction();
        String total = order + ", " + Term.list(own);
        return switch (dice.below(kind == Kind.INTEGER ? 6 : 4)) {
            case 0 ->
                    withoutDistinct(kind)
                            + " OVER ("
                            + partition
                            + (dice.chance(60)
                                    ? order
                                            + dice.oneOf(
                                                    "",
                                                    " GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING",
                                                    " RANGE UNBOUNDED PRECEDING EXCLUDE GROUP")
                                    : "")
                            + ")";
            case 1 ->
                    withoutDistinct(kind)
                            + " OVER ("
                            + partition
                            + " ORDER BY "
                            + column(Kind.INTEGER)
                            + direction()
                            + " RANGE BETWEEN "
                            + dice.below(3)
                            + " PRECEDING AND "
                            + dice.below(3)
                            + " FOLLOWING)";
            case 2, 3 ->
                    dice.oneOf("first_value", "last_value")
                            + "("
                            + column(kind)
                            + ") OVER ("
                            + partition
                            + total
                            + ")";
            default -> dice.oneOf("rank()", "dense_rank()") + " OVER (" + partition + order + ")";
        };
    }

    String direction() {
        return dice.oneOf("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST");
    }

    List<Term> visible() {
        return Stream.concat(own.stream(), outer.stream()).toList();
    }

    private String withoutDistinct(Kind kind) {
        return aggregate(kind).replace("DISTINCT ", "");
    }

    private String integer(int depth) {
        return switch (dice.below(6)) {
            case 0 -> "(" + of(Kind.INTEGER, depth) + dice.oneOf(" % 3)", " / 2)", " * 2)");
            case 1 -> "length(" + of(Kind.TEXT, depth) + ")";
            case 2 -> "abs(" + of(Kind.INTEGER, depth) + ")";
            default -> binary(Kind.INTEGER, dice.oneOf("+", "-"), depth);
        };
    }

    private String condition(int depth) {
        Kind kind = Kind.any(dice);
        if (dice.chance(25) && queries.mayNest()) {
            return switch (dice.below(5)) {
                case 0, 1 ->
                        "("
                                + dice.oneOf("", "NOT ")
                                + "EXISTS "
                                + queries.nested(List.of(kind), visible())
                                + ")";
                case 2 ->
                        "(("
                                + column(kind)
                                + ", "
                                + column(Kind.INTEGER)
                                + ")"
                                + dice.oneOf(" IN ", " NOT IN ")
                                + queries.nested(List.of(kind, Kind.INTEGER), visible())
                                + ")";
                default ->
                        "("
                                + of(kind, depth)
                                + dice.oneOf(" IN ", " IN ", " NOT IN ", " < ANY ", " >= ALL ")
                                + queries.nested(List.of(kind), visible())
                                + ")";
            };
        }
        return switch (dice.below(12)) {
            case 0, 1, 2 -> binary(Kind.BOOLEAN, dice.oneOf("AND", "OR"), Math.max(1, depth));
            case 3 ->
                    "("
                            + dice.oneOf("NOT %s", "%s IS NOT TRUE", "%s IS FALSE")
                                    .replace("%s", of(Kind.BOOLEAN, Math.max(1, depth)))
                            + ")";
            case 4 -> "(" + of(kind, depth) + dice.oneOf(" IS NULL)", " IS NOT NULL)");
            case 5 ->
                    "("
                            + of(kind, depth)
                            + dice.oneOf(" IN (", " NOT IN (")
                            + String.join(", ", dice.some(3, () -> kind.literal(dice, 10)))
                            + "))";
            case 6 -> "(" + column(kind) + " BETWEEN " + leaf(kind) + " AND " + leaf(kind) + ")";
            case 7 -> binary(kind, dice.oneOf("IS DISTINCT FROM", "IS NOT DISTINCT FROM"), depth);
            case 8 ->
                    "("
                            + column(Kind.INTEGER)
                            + " "
                            + dice.among(COMPARISONS)
                            + " "
                            + leaf(Kind.DECIMAL)
                            + ")";
            default ->
                    "("
                            + column(kind)
                            + " "
                            + dice.among(COMPARISONS)
                            + " "
                            + of(kind, depth)
                            + ")";
        };
    }

    private String binary(Kind operands, String operator, int depth) {
        return "(" + of(operands, depth) + " " + operator + " " + of(operands, depth) + ")";
    }

    private String leaf(Kind kind) {
        return dice.chance(25)
                ? kind.literal(dice, 10)
                : pick(!outer.isEmpty() && dice.chance(35) ? outer : own, kind);
    }

    String pick(List<Term> columns, Kind kind) {
        List<Term> fitting = columns.stream().filter(column -> column.kind() == kind).toList();
        return fitting.isEmpty()
                ? kind.literal(dice, 0) + "::" + kind.type
                : dice.among(fitting).sql();
    }
}
