package io.coppice.sql.parser;

import io.coppice.engine.types.JsonWriter;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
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
record JsonTableParser(Tokens in, JsonFormParser forms) {
    private record Output(String name, TypeName type, Expression value) {}

    /// The rows of one path.
    private record Level(FromItem rows, List<Output> outputs) {}

    Query table() {
        in.take();
        Level top =
                in.parenthesized(
                        () -> {
                            JsonFormParser.Search search = forms.search();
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

    private Level columns(JsonFormParser.Search search, boolean silent) {
        // The place in the text makes a name that no other range has.
        String name = "json_table " + in.position();
        Function<Expression, JsonFormParser.Search> below =
                path ->
                        new JsonFormParser.Search(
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
                    Expression path = forms.text(in.string());
                    if (in.accept("as")) {
                        in.identifier();
                    }
                    return nested.add(in.nested(() -> columns(below.apply(path), silent)));
                });
        FromItem items =
                new FromItem.Functions(
                        List.of(
                                forms.call(
                                        "jsonb_path_query",
                                        search.document(),
                                        search.path(),
                                        search.variables(),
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

    private Output output(Expression number, Function<Expression, JsonFormParser.Search> below) {
        String name = in.identifier();
        if (in.accept("for", "ordinality")) {
            return new Output(name, forms.type("int4"), forms.cast(number, forms.type("int4")));
        }
        TypeName type = new TypeParser(in).type();
        boolean exists = in.accept("exists");
        boolean formatted = in.accept("format", "json");
        JsonFormParser.Search search =
                below.apply(
                        forms.text(
                                in.accept("path") ? in.string() : "$." + JsonWriter.quote(name)));
        boolean whole =
                formatted
                        || type.array()
                        || type.name().name().matches("jsonb?")
                        || in.peek().isOneOf(Set.of("with", "without", "keep", "omit"));
        return new Output(
                name,
                type,
                exists
                        ? forms.cast(forms.exists(search), type)
                        : whole ? forms.query(search, type) : forms.value(search, type));
    }

    private Expression column(String range, String name) {
        return new Expression.ColumnRef(List.of(range, name), in.position());
    }
}
