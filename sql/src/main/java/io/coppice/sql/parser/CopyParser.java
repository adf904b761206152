package io.coppice.sql.parser;

import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// COPY, with both its option syntaxes.
record CopyParser(Tokens in) {
    Utility copy() {
        in.expect("copy");
        if (in.at("(")) {
            Sourced<Plannable> query =
                    in.parenthesized(() -> in.sourced(new DmlParser(in)::plannable));
            in.expect("to");
            return new Utility.CopyOut(query, null, options());
        }
        QualifiedName table = in.qualifiedName();
        List<Name> columns = in.optionalNames();
        if (in.accept("from")) {
            return new Utility.CopyIn(
                    table, columns, options(), new ExpressionParser(in).after("where"));
        }
        in.expect("to");
        Query query = QueryParser.selectFrom(new FromItem.Table(table, false, null), columns);
        return new Utility.CopyOut(
                new Sourced<>(query, selectText(table, columns)), columns, options());
    }

    private static String selectText(QualifiedName table, List<Name> columns) {
        String list =
                columns.isEmpty()
                        ? "*"
                        : columns.stream()
                                .map(column -> Keywords.quoteIfNeeded(column.text()))
                                .collect(Collectors.joining(", "));
        String schema = table.schema() == null ? "" : Keywords.quoteIfNeeded(table.schema()) + ".";
        return "SELECT " + list + " FROM " + schema + Keywords.quoteIfNeeded(table.name());
    }

    private List<Option> options() {
        if (in.at(Token.Kind.STRING) || in.at("program")) {
            throw in.unsupported("COPY with a file or program on the server")
                    .hint("Use STDIN or STDOUT, as psql's \\copy does.");
        }
        in.expect(in.at("stdin") ? "stdin" : "stdout");
        in.accept("with");
        if (in.at("(")) {
            return in.options();
        }
        List<Option> options = new ArrayList<>();
        while (!in.atStatementEnd() && !in.at("where")) {
            options.add(oldOption());
        }
        return options;
    }

    private Option oldOption() {
        int position = in.position();
        if (in.at("binary") || in.at("csv")) {
            return new Option("format", List.of(in.label()), position);
        }
        if (in.at("header") || in.at("freeze")) {
            return new Option(in.label(), List.of(), position);
        }
        if (in.accept("force")) {
            String name = in.accept("not", "null") ? "force_not_null" : "force_" + in.label();
            return new Option(
                    name, in.accept("*") ? List.of("*") : in.list(in::identifier), position);
        }
        if (!in.peek().isOneOf(Set.of("delimiter", "null", "quote", "escape", "encoding"))) {
            throw in.syntaxError();
        }
        String name = in.label();
        in.accept("as");
        return new Option(name, List.of(in.string()), position);
    }
}
