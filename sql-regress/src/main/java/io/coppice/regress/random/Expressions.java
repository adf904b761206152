package io.coppice.regress.random;

import java.util.List;
import java.util.stream.Stream;

/// Random expressions that cannot fail, over the columns in scope.
///
/// @param own the columns of this query level
/// @param outer those of the levels around it
record Expressions(
        SeededRandom random,
        QueryGenerator queries,
        List<TypedExpression> own,
        List<TypedExpression> outer) {
    private static final List<String> COMPARISONS =
            List.of("=", "=", "=", "<>", "<", "<=", ">", ">=");

    String of(ValueKind kind, int depth) {
        if (depth <= 0 || random.chance(kind == ValueKind.BOOLEAN ? 5 : 45)) {
            return leaf(kind);
        }
        if (random.chance(8) && queries.mayNest()) {
            return queries.scalar(kind, visible());
        }
        int next = depth - 1;
        if (random.chance(kind == ValueKind.BOOLEAN ? 5 : 35)) {
            return switch (random.below(4)) {
                case 0 ->
                        "CASE WHEN "
                                + of(ValueKind.BOOLEAN, depth)
                                + " THEN "
                                + of(kind, next)
                                + (random.chance(70) ? " ELSE " + of(kind, next) : "")
                                + " END";
                case 1 -> "nullif(" + of(kind, next) + ", " + of(kind, next) + ")";
                default ->
                        random.oneOf("coalesce", "coalesce", "greatest", "least")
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
                    random.chance(50)
                            ? binary(kind, random.oneOf("+", "-"), next)
                            : "(" + of(ValueKind.INTEGER, next) + ")::" + kind.type;
            case TEXT ->
                    random.chance(50)
                            ? binary(kind, "||", next)
                            : random.chance(50)
                                    ? "(" + of(ValueKind.INTEGER, next) + ")::text"
                                    : "left(" + of(kind, next) + ", 1)";
            case FLOAT ->
                    random.chance(50)
                            ? binary(kind, random.oneOf("+", "-"), next)
                            : "(" + of(ValueKind.INTEGER, next) + ")::" + kind.type;
            case DATE ->
                    random.chance(60)
                            ? "("
                                    + of(kind, next)
                                    + " + ("
                                    + of(ValueKind.INTEGER, next)
                                    + ")::int)"
                            : "date_trunc('month', " + of(kind, next) + ")::date";
            case BOOLEAN -> condition(next);
        };
    }

    /// A column of this level if there is one of the kind, else a literal.
    String column(ValueKind kind) {
        return pick(own, kind);
    }

    Aggregates aggregates() {
        return new Aggregates(random, this);
    }

    String comparison() {
        return random.among(COMPARISONS);
    }

    List<TypedExpression> visible() {
        return Stream.concat(own.stream(), outer.stream()).toList();
    }

    private String integer(int depth) {
        return switch (random.below(8)) {
            case 3 -> binary(ValueKind.DATE, "-", depth);
            case 4 ->
                    queries.mayNest()
                            ? "cardinality(ARRAY"
                                    + queries.nested(List.of(ValueKind.INTEGER), visible())
                                    + ")"
                            : "(CASE "
                                    + column(ValueKind.INTEGER)
                                    + " WHEN 1 THEN 2 WHEN "
                                    + leaf(ValueKind.INTEGER)
                                    + " THEN 0 END)";
            case 0 -> "(" + of(ValueKind.INTEGER, depth) + random.oneOf(" % 3)", " / 2)", " * 2)");
            case 1 -> "length(" + of(ValueKind.TEXT, depth) + ")";
            case 2 -> "abs(" + of(ValueKind.INTEGER, depth) + ")";
            default -> binary(ValueKind.INTEGER, random.oneOf("+", "-"), depth);
        };
    }

    private String condition(int depth) {
        ValueKind kind = ValueKind.any(random);
        if (random.chance(25) && queries.mayNest()) {
            return switch (random.below(5)) {
                case 0, 1 ->
                        "("
                                + random.oneOf("", "NOT ")
                                + "EXISTS "
                                + queries.nested(List.of(kind), visible())
                                + ")";
                case 2 ->
                        "(("
                                + column(kind)
                                + ", "
                                + column(ValueKind.INTEGER)
                                + ")"
                                + random.oneOf(
                                        " IN ",
                                        " NOT IN ",
                                        " IN ",
                                        " NOT IN ",
                                        " < ANY ",
                                        " <> ANY ")
                                + queries.nested(List.of(kind, ValueKind.INTEGER), visible())
                                + ")";
                default ->
                        "("
                                + of(kind, depth)
                                + random.oneOf(
                                        " IN ",
                                        " IN ",
                                        " NOT IN ",
                                        " < ANY ",
                                        " >= ALL ",
                                        " = ALL ",
                                        " <> ANY ")
                                + queries.nested(List.of(kind), visible())
                                + ")";
            };
        }
        return switch (random.below(16)) {
            case 0, 1, 2 ->
                    binary(ValueKind.BOOLEAN, random.oneOf("AND", "OR"), Math.max(1, depth));
            case 3 ->
                    "("
                            + random.oneOf("NOT %s", "%s IS NOT TRUE", "%s IS FALSE")
                                    .replace("%s", of(ValueKind.BOOLEAN, Math.max(1, depth)))
                            + ")";
            case 4 -> "(" + of(kind, depth) + random.oneOf(" IS NULL)", " IS NOT NULL)");
            case 5 ->
                    "("
                            + of(kind, depth)
                            + random.oneOf(" IN (", " NOT IN (")
                            + String.join(", ", random.some(3, () -> kind.literal(random, 10)))
                            + "))";
            case 6 -> "(" + column(kind) + " BETWEEN " + leaf(kind) + " AND " + leaf(kind) + ")";
            case 7 -> binary(kind, random.oneOf("IS DISTINCT FROM", "IS NOT DISTINCT FROM"), depth);
            case 8 ->
                    "("
                            + column(ValueKind.INTEGER)
                            + " "
                            + comparison()
                            + " "
                            + leaf(random.chance(60) ? ValueKind.DECIMAL : ValueKind.FLOAT)
                            + ")";
            case 9 ->
                    "(("
                            + column(kind)
                            + ", "
                            + column(ValueKind.INTEGER)
                            + ") "
                            + comparison()
                            + " ("
                            + leaf(kind)
                            + ", "
                            + leaf(ValueKind.INTEGER)
                            + "))";
            case 10 ->
                    "("
                            + column(kind)
                            + random.oneOf(" = ANY", " = ANY", " <> ALL", " > ALL")
                            + " (ARRAY["
                            + String.join(", ", random.some(3, () -> leaf(kind)))
                            + "]))";
            case 11 ->
                    "("
                            + column(ValueKind.TEXT)
                            + random.oneOf(" LIKE ", " NOT LIKE ", " ILIKE ")
                            + random.oneOf("'a%')", "'%b')", "'_')", "'')");
            case 12 ->
                    "("
                            + column(ValueKind.DATE)
                            + " "
                            + comparison()
                            + " "
                            + leaf(ValueKind.DATE)
                            + random.oneOf(
                                    "::timestamp)", "::timestamptz)", " + interval '12 hours')");
            default -> "(" + column(kind) + " " + comparison() + " " + of(kind, depth) + ")";
        };
    }

    private String binary(ValueKind operands, String operator, int depth) {
        return "(" + of(operands, depth) + " " + operator + " " + of(operands, depth) + ")";
    }

    private String leaf(ValueKind kind) {
        return random.chance(25)
                ? kind.literal(random, 10)
                : pick(!outer.isEmpty() && random.chance(35) ? outer : own, kind);
    }

    String pick(List<TypedExpression> columns, ValueKind kind) {
        List<TypedExpression> fitting =
                columns.stream().filter(column -> column.kind() == kind).toList();
        return fitting.isEmpty()
                ? kind.literal(random, 0) + "::" + kind.type
                : random.among(fitting).sql();
    }
}
