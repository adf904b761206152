package io.coppice.catalog.print;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.stream.Collectors;

/// SQL that binds to a given evaluated expression, for the few that were never written or have lost their text.
public record EvaluatedSql(Catalog catalog, Table table) {
    public String of(Expr expression) {
        return switch (expression) {
            case Expr.Column column -> Keywords.quoteIfNeeded(table.column(column.index()).name());
            case Expr.Constant constant ->
                    literals().bare(constant) + "::" + literals().type(constant.type());
            case Expr.Relabel(var input, var type) -> cast(input, type);
            case Expr.Call call -> call(call);
            case Expr.Compare(var operator, var left, var right) ->
                    joined(List.of(left, right), " " + operator.symbol() + " ");
            case Expr.IsDistinct(var left, var right) ->
                    joined(List.of(left, right), " IS DISTINCT FROM ");
            case Expr.IsNull(var input) -> "(" + of(input) + " IS NULL)";
            case Expr.Not(Expr.IsNull(var input)) -> "(" + of(input) + " IS NOT NULL)";
            case Expr.Not(var input) -> "(NOT " + of(input) + ")";
            case Expr.In(var input, var items) ->
                    "(" + of(input) + " IN " + joined(items, ", ") + ")";
            case Expr.And(var terms) -> joined(terms, " AND ");
            case Expr.Or(var terms) -> joined(terms, " OR ");
            case Expr.Coalesce(var items, _) -> "COALESCE" + joined(items, ", ");
            case Expr.Case(var branches, var otherwise, _) -> {
                String end = " ELSE " + of(otherwise) + " END";
                yield branches.stream()
                        .map(this::branch)
                        .collect(Collectors.joining("", "CASE", end));
            }
            case Expr.Parameter _, Expr.Raise _, Expr.Code _ ->
                    throw SqlError.unsupported("printing this expression");
        };
    }

    private String branch(Expr.When when) {
        return " WHEN " + of(when.condition()) + " THEN " + of(when.result());
    }

    public static boolean isCast(Expr expression) {
        return expression instanceof Expr.Relabel
                || (expression instanceof Expr.Call call && nameOf(call).endsWith("cast"));
    }

    private String call(Expr.Call call) {
        List<Expr> arguments = call.arguments();
        String name = nameOf(call);
        if (isCast(call)) {
            return cast(arguments.getFirst(), call.type());
        }
        if (!Character.isLetter(name.charAt(0))) {
            return arguments.size() == 1
                    ? "(" + name + " " + of(arguments.getFirst()) + ")"
                    : joined(arguments, " " + name + " ");
        }
        return switch (name) {
            case "equals_any" ->
                    "(" + of(arguments.getFirst()) + " = ANY (" + of(arguments.getLast()) + "))";
            case "array_of", "array_stack" ->
                    arguments.stream()
                            .map(this::of)
                            .collect(Collectors.joining(", ", "ARRAY[", "]"));
            case "greatest", "least" -> name + joined(arguments, ", ");
            default -> Keywords.quoteIfNeeded(name) + joined(arguments, ", ");
        };
    }

    private static String nameOf(Expr.Call call) {
        return Functions.bySignature(call.signature()).name();
    }

    private String cast(Expr input, SqlType type) {
        return "(" + of(input) + ")::" + literals().type(type);
    }

    private String joined(List<Expr> parts, String separator) {
        return parts.stream().map(this::of).collect(Collectors.joining(separator, "(", ")"));
    }

    private Literals literals() {
        return new Literals(Naming.exact(catalog));
    }
}
