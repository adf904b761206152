package io.coppice.sql.parser;

import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SortItem;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The standard's JSON constructors and queries, as calls of functions.
record JsonFormParser(Tokens in) {
    /// What stands in for an error or for no item. Null is ERROR.
    private record Fallbacks(@Nullable Expression ifEmpty, @Nullable Expression onError) {}

    /// A document, a path through it, and the path's variables as an object.
    record Search(Expression document, Expression path, Expression variables) {}

    /// The form that starts at the next word, or null if that word starts none.
    @Nullable Expression form() {
        Token word = in.peek();
        if (!word.text().startsWith("json_")) {
            return null;
        }
        Spelling spelling = new Spelling();
        Expression meaning =
                in.spelled(spelling, () -> Optional.ofNullable(meaning(word))).orElse(null);
        return meaning == null
                ? null
                : new Expression.Keyword(word.text(), meaning, spelling.pieces(), word.position());
    }

    private @Nullable Expression meaning(Token word) {
        return switch (word.text()) {
            case "json_exists" -> inside(() -> exists(search()));
            case "json_value" -> inside(() -> value(search(), returning("text")));
            case "json_query" -> inside(() -> query(search(), returning("jsonb")));
            case "json_array" -> inside(this::array);
            case "json_object" -> object();
            case "json_arrayagg", "json_objectagg" -> aggregate(word.is("json_objectagg"));
            case "json_scalar" -> inside(() -> call("to_json", expression()));
            case "json_serialize" -> inside(this::serialization);
            default -> null;
        };
    }

    private Expression serialization() {
        return result(cast(cast(document(), type("json")), type("text")), returning("text"));
    }

    /// What follows IS JSON.
    Expression test(Expression operand) {
        String shape =
                in.peek().isOneOf(Set.of("value", "scalar", "array", "object"))
                        ? in.label()
                        : "value";
        uniqueKeys();
        return new Expression.Keyword(
                "?column?",
                call("sql_json_is", cast(operand, type("text")), text(shape)),
                Spelling.of(
                        "(? IS JSON"
                                + (shape.equals("value")
                                        ? ""
                                        : " " + shape.toUpperCase(Locale.ROOT))
                                + ")",
                        List.of(operand)),
                operand.position());
    }

    Search search() {
        Expression document = cast(document(), type("jsonb"));
        in.expect(",");
        Expression path = cast(expression(), type("jsonpath"));
        if (in.accept("as")) {
            in.identifier();
        }
        List<Expression> variables = new ArrayList<>();
        if (in.accept("passing")) {
            in.list(
                    () -> {
                        Expression value = document();
                        in.expect("as");
                        return variables.addAll(List.of(text(in.label()), value));
                    });
        }
        return new Search(
                document, path, Expression.Call.of("jsonb_build_object", variables, in.position()));
    }

    Expression exists(Search search) {
        return find(search, "exists", type("bool"), fallbacks(truth(false)));
    }

    Expression value(Search search, TypeName type) {
        return find(search, "value", type, fallbacks(nothing()));
    }

    Expression query(Search search, TypeName type) {
        String form = "query";
        if (in.at("with") || in.at("without")) {
            form =
                    in.take().is("without")
                            ? form
                            : !in.accept("unconditional") && in.accept("conditional")
                                    ? "conditional"
                                    : "wrapped";
            in.accept("array");
            in.expect("wrapper");
        }
        if (in.at("omit") && !form.equals("query")) {
            throw in.error(
                    "SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used");
        }
        form = in.at("omit") ? "unquoted" : form;
        if (in.acceptAny("keep", "omit")) {
            in.expect("quotes");
            in.accept("on", "scalar", "string");
        }
        return find(search, form, type, fallbacks(nothing()));
    }

    private Expression find(Search search, String form, TypeName type, Fallbacks fallbacks) {
        return cast(
                call(
                        "sql_json_query",
                        search.document(),
                        search.path(),
                        search.variables(),
                        text(form),
                        truth(fallbacks.ifEmpty() == null),
                        cast(Objects.requireNonNullElse(fallbacks.ifEmpty(), nothing()), type),
                        truth(fallbacks.onError() == null),
                        cast(Objects.requireNonNullElse(fallbacks.onError(), nothing()), type)),
                type);
    }

    private Fallbacks fallbacks(Expression usual) {
        Fallbacks fallbacks = new Fallbacks(usual, usual);
        while (in.peek()
                .isOneOf(Set.of("error", "null", "unknown", "true", "false", "empty", "default"))) {
            Expression value =
                    switch (in.take().text()) {
                        case "error" -> null;
                        case "true" -> truth(true);
                        case "false" -> truth(false);
                        case "empty" ->
                                text(!in.accept("array") && in.accept("object") ? "{}" : "[]");
                        case "default" -> expression();
                        default -> nothing();
                    };
            in.expect("on");
            if (in.accept("empty")) {
                fallbacks = new Fallbacks(value, fallbacks.onError());
            } else {
                in.expect("error");
                fallbacks = new Fallbacks(fallbacks.ifEmpty(), value);
            }
        }
        return fallbacks;
    }

    private Expression array() {
        if (in.atQuery() && !in.at("(")) {
            FromItem rows =
                    new FromItem.Subquery(
                            new QueryParser(in).query(),
                            false,
                            new FromItem.Alias("elements", List.of("element"), List.of()));
            Expression all =
                    call(
                            "json_agg_strict",
                            new Expression.ColumnRef(List.of("element"), in.position()));
            return result(
                    new Expression.ScalarQuery(Query.selecting(List.of(all), rows), in.position()),
                    returning("json"));
        }
        List<Expression> elements =
                in.at(")") || in.at("returning") ? List.of() : in.list(this::document);
        String function =
                dropsNulls(true) && !elements.isEmpty() ? "sql_json_array" : "json_build_array";
        return result(Expression.Call.of(function, elements, in.position()), returning("json"));
    }

    /// Null if this is a call of the older function of the same name, which takes arrays.
    private @Nullable Expression object() {
        return hasPairs() ? inside(this::objectOfPairs) : null;
    }

    private Expression objectOfPairs() {
        List<Expression> parts =
                in.at(")") || in.at("returning")
                        ? List.of()
                        : in.list(this::pair).stream().flatMap(List::stream).toList();
        String function =
                dropsNulls(false) && !parts.isEmpty() ? "sql_json_object" : "json_build_object";
        return result(Expression.Call.of(function, parts, in.position()), returning("json"));
    }

    private boolean hasPairs() {
        int ahead = 2;
        while (in.peek(ahead).kind() != Token.Kind.END
                && !in.peek(ahead).is(",")
                && !in.peek(ahead).is(")")) {
            if (in.peek(ahead).is(":")
                    || in.peek(ahead).is("returning")
                    || (ahead > 2 && in.peek(ahead).is("value"))) {
                return true;
            }
            ahead = in.peek(ahead).is("(") ? in.skipParentheses(ahead) : ahead + 1;
        }
        return ahead == 2;
    }

    private List<Expression> pair() {
        if (in.at("key") && !in.peek(1).is(":") && !in.peek(1).is("value")) {
            in.take();
        }
        Expression key = in.beforeColon(this::expression);
        in.expect(in.at(":") ? ":" : "value");
        return List.of(key, document());
    }

    private Expression aggregate(boolean object) {
        int position = in.take().position();
        in.expect("(");
        List<Expression> arguments = object ? pair() : List.of(document());
        List<SortItem> order = new ExpressionParser(in).optionalOrderBy();
        String function =
                (object ? "json_object_agg" : "json_agg") + (dropsNulls(!object) ? "_strict" : "");
        TypeName type = returning("json");
        in.expect(")");
        return result(
                new CallParser(in)
                        .aggregate(QualifiedName.of(function, position), arguments, order),
                type);
    }

    private boolean dropsNulls(boolean usually) {
        boolean drops =
                in.accept("absent", "on", "null") || (!in.accept("null", "on", "null") && usually);
        uniqueKeys();
        return drops;
    }

    private void uniqueKeys() {
        in.refuse("with", "unique");
        if (in.accept("without", "unique")) {
            in.accept("keys");
        }
    }

    private Expression document() {
        Expression value = expression();
        return in.accept("format", "json") ? cast(value, type("json")) : value;
    }

    /// A cast would cut a document that is too long for its type.
    private Expression result(Expression document, TypeName type) {
        boolean hasLimit = !type.modifiers().isEmpty();
        return cast(
                hasLimit
                        ? call("sql_json_fit", cast(document, type("text")), cast(nothing(), type))
                        : document,
                type);
    }

    private TypeName returning(String usual) {
        TypeName type = in.accept("returning") ? new TypeParser(in).type() : type(usual);
        in.accept("format", "json");
        return type;
    }

    private Expression inside(Supplier<Expression> content) {
        in.take();
        return in.parenthesized(content);
    }

    private Expression expression() {
        return new ExpressionParser(in).expression();
    }

    Expression call(String function, Expression... arguments) {
        return Expression.Call.of(function, List.of(arguments), in.position());
    }

    Expression cast(Expression value, TypeName type) {
        return new Expression.Cast(value, type, value.position());
    }

    TypeName type(String name) {
        return TypeName.of(name, in.position());
    }

    Expression text(String value) {
        return Expression.Literal.string(value, in.position());
    }

    Expression truth(boolean value) {
        return new Expression.Literal(
                Expression.Literal.Kind.BOOLEAN, String.valueOf(value), in.position());
    }

    Expression nothing() {
        return new Expression.Literal(Expression.Literal.Kind.NULL, "", in.position());
    }
}
