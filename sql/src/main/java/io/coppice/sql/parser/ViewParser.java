package io.coppice.sql.parser;

import io.coppice.engine.collect.Lists;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.List;

/// CREATE VIEW.
record ViewParser(Tokens in) {
    Ddl create(boolean orReplace, boolean temporary) {
        boolean recursive = in.accept("recursive");
        in.expect("view");
        QualifiedName name = in.qualifiedName();
        List<Name> columns = recursive ? in.parenthesizedList(in::name) : in.optionalNames();
        List<Option> options = new ArrayList<>(in.accept("with") ? in.options() : List.of());
        in.expect("as");
        Query query = new QueryParser(in).query();
        if (in.at("with")) {
            options.add(checkOption());
        }
        return new Ddl.CreateView(
                name,
                orReplace,
                temporary,
                Name.texts(columns),
                options,
                recursive ? recursion(name, columns, query) : query);
    }

    private Option checkOption() {
        int position = in.position();
        in.expect("with");
        boolean local = !in.accept("cascaded") && in.accept("local");
        in.expect("check", "option");
        return new Option("check_option", List.of(local ? "local" : "cascaded"), position);
    }

    /// `WITH RECURSIVE view (columns) AS (body) SELECT columns FROM view`.
    private static Query recursion(QualifiedName view, List<Name> columns, Query body) {
        Name name = new Name(view.name(), view.position());
        With.Item item =
                new With.Item(
                        name, Name.texts(columns), With.Materialization.DEFAULT, body, null, null);
        List<Expression> values =
                Lists.map(
                        columns,
                        column ->
                                new Expression.ColumnRef(
                                        List.of(column.text()), column.position()));
        FromItem source =
                new FromItem.Table(QualifiedName.of(name.text(), name.position()), false, null);
        return new Query(
                new With(true, List.of(item)),
                Query.selecting(values, source).body(),
                List.of(),
                Query.Limit.NONE,
                List.of());
    }
}
