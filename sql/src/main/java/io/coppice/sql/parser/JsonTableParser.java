package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.JsonWriter;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.JsonForm;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// JSON_TABLE, as a lateral query.
///
///     JSON_TABLE(doc, path COLUMNS (a int, NESTED p COLUMNS (b int), NESTED q COLUMNS (c int)))
///
///     SELECT JSON_VALUE(item, '$.a' RETURNING int), b, c
///     FROM jsonb_path_query(doc, path) WITH ORDINALITY item
///     LEFT JOIN LATERAL (SELECT b, NULL FROM ...p... UNION ALL SELECT NULL, c FROM ...q...) ON true
///
/// @param names those of the columns and paths so far
record JsonTableParser(Tokens in, JsonFormParser forms, Set<String> names) {
    JsonTableParser(Tokens in) {
        this(in, new JsonFormParser(in), new HashSet<>());
    }

    private record Output(String name, TypeName type, Expression value) {}

    /// The rows of one path.
    private record Level(FromItem rows, List<Output> outputs) {}

    Query table() {
        in.take();
        Level top =
                in.parenthesized(
                        () -> {
                            JsonForm.Search search = forms.search(this::rootPath);
                            boolean fails = in.peek(in.skipParentheses(1)).is("error");
                            Level level = columns(search, !fails);
                            if (in.acceptAny("error", "empty")) {
                                in.accept("array");
                                in.expect("on", "error");
                            }
                            return level;
                        });
        return Query.of(
                new Query.Select(
                        false,
                        List.of(),
                        top.outputs().stream()
                                .map(output -> new SelectItem(output.value(), output.name()))
                                .toList(),
                        List.of(top.rows()),
                        null,
                        Query.GroupBy.NONE,
                        null,
                        List.of()));
    }

    private Expression rootPath() {
        // PostgreSQL takes only a bare string here, so a definition must print it without a cast.
        boolean bare =
                in.at(Token.Kind.STRING) && in.peek(1).isOneOf(Set.of("as", "passing", "columns"));
        return named(bare ? forms.text(in.string()) : forms.expression());
    }

    private Expression named(Expression path) {
        if (in.accept("as")) {
            newName();
        }
        return path;
    }

    private String newName() {
        Name name = in.name();
        if (!names.add(name.text())) {
            throw SqlError.of(
                            SqlState.DUPLICATE_ALIAS,
                            "duplicate JSON_TABLE column or path name: %s",
                            name)
                    .at(name.position());
        }
        return name.text();
    }

    private Level columns(JsonForm.Search search, boolean silent) {
        // The place in the text makes a name that no other range has.
        String name = "json_table " + in.position();
        Function<Expression, JsonForm.Search> below =
                path ->
                        new JsonForm.Search(
                                column(name, "item"),
                                forms.cast(path, forms.type("jsonpath")),
                                search.variables());
        List<Output> outputs = new ArrayList<>();
        List<Level> nested = new ArrayList<>();
        in.expect("columns");
        in.parenthesizedList(
                () -> {
                    if (!in.at("nested", "path")
                            && !(in.at("nested") && in.peek(1).kind() == Token.Kind.STRING)) {
                        return outputs.add(output(column(name, "number"), below));
                    }
                    in.take();
                    in.accept("path");
                    Expression path = named(forms.text(in.string()));
                    return nested.add(in.nested(() -> columns(below.apply(path), silent)));
                });
        FromItem items =
                new FromItem.Functions(
                        List.of(
                                forms.call(
                                        "jsonb_path_query_tz",
                                        search.document(),
                                        search.path(),
                                        forms.json(search.variables()),
                                        forms.truth(silent))),
                        true,
                        new FromItem.Alias(name, List.of("item", "number"), List.of()));
        return nested.isEmpty()
                ? new Level(items, outputs)
                : joined(new Level(items, outputs), nested, name + " nested");
    }

    private Level joined(Level parent, List<Level> nested, String name) {
        List<Output> all = nested.stream().flatMap(level -> level.outputs().stream()).toList();
        Query union =
                nested.stream()
                        .map(level -> paddedRows(level, all))
                        .reduce(JsonTableParser::unionAll)
                        .orElseThrow();
        FromItem rows =
                new FromItem.Subquery(
                        union,
                        true,
                        new FromItem.Alias(
                                name, all.stream().map(Output::name).toList(), List.of()));
        return new Level(
                new FromItem.Join(
                        FromItem.Join.Kind.LEFT,
                        parent.rows(),
                        rows,
                        new FromItem.Condition.On(forms.truth(true)),
                        null),
                Stream.concat(
                                parent.outputs().stream(),
                                all.stream().map(output -> readFrom(output, name)))
                        .toList());
    }

    private Query paddedRows(Level level, List<Output> all) {
        return Query.selecting(
                all.stream().map(output -> valueOrNull(output, level)).toList(), level.rows());
    }

    private Expression valueOrNull(Output output, Level level) {
        return level.outputs().contains(output)
                ? output.value()
                : forms.cast(forms.nothing(), output.type());
    }

    private static Query unionAll(Query left, Query right) {
        return Query.of(new Query.SetOperation(Query.SetOperation.Kind.UNION, true, left, right));
    }

    private Output readFrom(Output output, String name) {
        return new Output(output.name(), output.type(), column(name, output.name()));
    }

    private Output output(Expression number, Function<Expression, JsonForm.Search> below) {
        String name = newName();
        if (in.accept("for", "ordinality")) {
            return new Output(name, forms.type("int4"), forms.cast(number, forms.type("int4")));
        }
        TypeName type = new TypeParser(in).type();
        boolean exists = in.accept("exists");
        boolean formatted = forms.format();
        JsonForm.Search search =
                below.apply(
                        forms.text(
                                in.accept("path") ? in.string() : "$." + JsonWriter.quote(name)));
        if (formatted || in.peek().isOneOf(Set.of("with", "without", "keep", "omit"))) {
            return new Output(name, type, forms.query(search, type));
        }
        return new Output(
                name,
                type,
                forms.lookup(search, exists ? JsonForm.Mode.EXISTS : JsonForm.Mode.COLUMN, type));
    }

    private Expression column(String range, String name) {
        return new Expression.ColumnRef(List.of(range, name), in.position());
    }
}
