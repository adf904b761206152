package io.coppice.sql.parser;

import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.JsonForm;
import io.coppice.sql.ast.JsonForm.Fallback;
import io.coppice.sql.ast.JsonForm.Mode;
import io.coppice.sql.ast.JsonForm.Search;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SortItem;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The standard's JSON constructors and queries, as calls of functions.
record JsonFormParser(Tokens in) {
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
            case "json_exists" -> inside(() -> lookup(search(), Mode.EXISTS, type("bool")));
            case "json_value" -> inside(this::value);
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
        return json(new JsonForm.Serialized(document(), returning("text")));
    }

    /// What follows IS JSON.
    Expression test(Expression operand) {
        String shape =
                in.peek().isOneOf(Set.of("value", "scalar", "array", "object"))
                        ? in.label()
                        : "value";
        boolean unique = uniqueKeys();
        String words =
                (shape.equals("value") ? "" : " " + shape.toUpperCase(Locale.ROOT))
                        + (unique ? " WITH UNIQUE KEYS" : "");
        return new Expression.Keyword(
                "?column?",
                new Expression.Json(new JsonForm.Test(operand, shape, unique), operand.position()),
                Spelling.of("(? IS JSON" + words + ")", List.of(operand)),
                operand.position());
    }

    private Search search() {
        return search(this::expression);
    }

    Search search(Supplier<Expression> path) {
        Expression document = cast(document(), type("jsonb"));
        in.expect(",");
        return new Search(
                document,
                cast(path.get(), type("jsonpath")),
                new JsonForm.Variables(in.accept("passing") ? in.list(this::variable) : List.of()));
    }

    private JsonForm.Variable variable() {
        Expression value = document();
        in.expect("as");
        return new JsonForm.Variable(in.label(), value);
    }

    private Expression value() {
        return lookup(
                search(),
                Mode.VALUE,
                in.accept("returning") ? new TypeParser(in).type() : type("text"));
    }

    Expression query(Search search, TypeName type) {
        Mode mode = Mode.QUERY;
        if (in.at("with") || in.at("without")) {
            if (in.take().is("with")) {
                mode =
                        !in.accept("unconditional") && in.accept("conditional")
                                ? Mode.CONDITIONAL
                                : Mode.WRAPPED;
            }
            in.accept("array");
            in.expect("wrapper");
        }
        if (in.at("omit") && mode != Mode.QUERY) {
            throw in.error(
                    "SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used");
        }
        mode = in.at("omit") ? Mode.UNQUOTED : mode;
        if (in.acceptAny("keep", "omit")) {
            in.expect("quotes");
            in.accept("on", "scalar", "string");
        }
        return lookup(search, mode, type);
    }

    Expression lookup(Search search, Mode mode, TypeName type) {
        Fallback onEmpty = Fallback.NULL;
        Fallback onError = mode == Mode.EXISTS ? Fallback.FALSE : Fallback.NULL;
        Fallback next = fallback();
        if (next != null && mode != Mode.EXISTS && in.accept("on", "empty")) {
            onEmpty = next;
            next = fallback();
        }
        if (next != null) {
            in.expect("on", "error");
            onError = next;
        }
        return json(new JsonForm.Lookup(search, mode, type, onEmpty, onError));
    }

    private @Nullable Fallback fallback() {
        Fallback.Kind kind = in.acceptWords(Fallback.Kind.class);
        if (kind == null) {
            return in.accept("empty") ? new Fallback(Fallback.Kind.EMPTY_ARRAY, null) : null;
        }
        return new Fallback(kind, kind == Fallback.Kind.DEFAULT ? expression() : null);
    }

    private Expression array() {
        if (in.atQuery() && !in.at("(")) {
            return arrayOfRows();
        }
        List<Expression> elements =
                in.at(")") || in.at("returning") ? List.of() : in.list(this::document);
        String function =
                dropsNulls(true) && !elements.isEmpty() ? "sql_json_array" : "json_build_array";
        return json(
                new JsonForm.Result(
                        Expression.Call.of(function, elements, in.position()), returning(), false));
    }

    private Expression arrayOfRows() {
        FromItem.Alias alias = new FromItem.Alias("elements", List.of(), List.of());
        FromItem rows = new FromItem.Subquery(new QueryParser(in).query(), false, alias);
        Expression column =
                json(
                        new JsonForm.OnlyColumn(
                                new Expression.Star(List.of(alias.name()), in.position())));
        Expression all =
                json(
                        new JsonForm.Result(
                                call("json_agg_strict", formatted(column)), returning(), false));
        return new Expression.ScalarQuery(Query.selecting(List.of(all), rows), in.position());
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
        boolean drops = dropsNulls(false) && !parts.isEmpty();
        boolean unique = uniqueKeys();
        String withoutNulls = unique ? "sql_json_unique_object" : "sql_json_object";
        Expression built =
                Expression.Call.of(
                        drops ? withoutNulls : "json_build_object", parts, in.position());
        return json(new JsonForm.Result(built, returning(), unique));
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
        boolean drops = dropsNulls(!object);
        boolean unique = object && uniqueKeys();
        TypeName type = returning();
        in.expect(")");
        QualifiedName function =
                QualifiedName.of(
                        (object ? "json_object_agg" : "json_agg")
                                + (unique ? "_unique" : "")
                                + (drops ? "_strict" : ""),
                        position);
        return json(
                new JsonForm.Result(
                        new CallParser(in).aggregate(function, arguments, order), type, false));
    }

    private boolean dropsNulls(boolean usually) {
        return in.accept("absent", "on", "null") || (!in.accept("null", "on", "null") && usually);
    }

    private boolean uniqueKeys() {
        boolean unique = in.accept("with", "unique");
        if (unique || in.accept("without", "unique")) {
            in.accept("keys");
        }
        return unique;
    }

    private Expression document() {
        return formatted(expression());
    }

    private Expression formatted(Expression value) {
        return format() ? json(new JsonForm.Formatted(value)) : value;
    }

    boolean format() {
        boolean given = in.accept("format", "json");
        if (given) {
            in.refuse("encoding");
        }
        return given;
    }

    private TypeName returning(String usual) {
        return Objects.requireNonNullElse(returning(), type(usual));
    }

    private @Nullable TypeName returning() {
        if (!in.accept("returning")) {
            return null;
        }
        TypeName type = new TypeParser(in).type();
        format();
        return type;
    }

    Expression json(JsonForm form) {
        return new Expression.Json(form, in.position());
    }

    private Expression inside(Supplier<Expression> content) {
        in.take();
        return in.parenthesized(content);
    }

    Expression expression() {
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
