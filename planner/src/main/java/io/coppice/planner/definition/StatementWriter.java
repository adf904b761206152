package io.coppice.planner.definition;

import io.coppice.catalog.model.Term;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.planner.bind.ColumnSource;
import io.coppice.planner.bind.Field;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import java.util.List;
import java.util.Objects;

/// Writes any bound statement of a function's body into a definition, in the form that PostgreSQL prints.
///
/// @param namesMatter whether anything reads its columns by name
record StatementWriter(DefinitionBuilder out, boolean namesMatter) {
    void write(Plannable statement) {
        switch (statement) {
            case Query query -> queries().write(query);
            case Plannable.Insert insert ->
                    change(
                            insert,
                            insert.target(),
                            List.of(),
                            () -> insert(insert),
                            insert.returning());
            case Plannable.Update update ->
                    change(
                            update,
                            update.target(),
                            update.from(),
                            () -> update(update),
                            update.returning());
            case Plannable.Delete delete ->
                    change(
                            delete,
                            delete.target(),
                            delete.using(),
                            () -> delete(delete),
                            delete.returning());
            case Plannable.Merge _ ->
                    throw SqlError.unsupported("MERGE in an unquoted function body");
        }
    }

    private void change(
            Plannable statement,
            FromItem.Table target,
            List<FromItem> from,
            Runnable body,
            List<SelectItem> returning) {
        int indent = out.indent();
        out.ranges.enterQuery();
        out.ranges.declare(Lists.concat(List.<FromItem>of(target), from));
        queries().with(statement.with());
        out.indentTo(out.indent() + DefinitionBuilder.STEP);
        body.run();
        List<SelectOutput> outputs =
                returning.stream()
                        .flatMap(item -> SelectOutput.of(item.expression(), out.trace).stream())
                        .toList();
        for (int place = 0; place < outputs.size(); place++) {
            if (place == 0) {
                out.clause(" RETURNING ", 1);
            } else {
                out.words(",");
                out.clause("", DefinitionBuilder.HALF_STEP);
            }
            queries().output(outputs.get(place), outputs.get(place).field().name());
        }
        out.ranges.leaveQuery();
        out.indentTo(indent);
    }

    private void insert(Plannable.Insert insert) {
        FromItem.Table target = insert.target();
        out.words(" INSERT INTO ");
        new FromWriter(out).table(target);
        out.add(new Term.InsertAlias(out.ranges.numberOf(target)));
        Query source = insert.source();
        if (source == null) {
            out.words(" DEFAULT VALUES");
        } else {
            rows(insert, source);
        }
        if (insert.onConflict() != null) {
            onConflict(target, insert.onConflict());
        }
    }

    private void rows(Plannable.Insert insert, Query source) {
        FromItem.Table target = insert.target();
        List<List<Expression>> rows =
                source.body() instanceof Query.Values values && source.equals(Query.of(values))
                        ? values.rows()
                        : List.of();
        out.words(" (");
        if (insert.columns().isEmpty()) {
            int width =
                    rows.isEmpty()
                            ? Objects.requireNonNull(out.trace.widths.get(source))
                            : rows.getFirst().size();
            out.list(Lists.range(0, width), ", ", place -> column(target, place));
        } else {
            out.list(insert.columns(), ", ", named -> column(target, named));
        }
        out.words(
                insert.overriding() == Plannable.Overriding.NOTHING
                        ? ") "
                        : ") OVERRIDING " + insert.overriding().name().replace('_', ' ') + " ");
        if (rows.isEmpty()) {
            new QueryWriter(out, List.of(), false).write(source);
        } else if (rows.size() == 1) {
            out.clause("VALUES ", 2);
            row(rows.getFirst(), ", ");
        } else {
            out.words("VALUES ");
            out.list(rows, ", ", row -> row(row, ","));
        }
    }

    private void row(List<Expression> values, String separator) {
        out.enclosed(true, true, true, () -> out.list(values, separator, expressions()::item));
    }

    private void onConflict(FromItem.Table target, Plannable.OnConflict clause) {
        if (clause.constraint() != null) {
            throw SqlError.unsupported("ON CONSTRAINT in an unquoted function body")
                    .hint("Name the key's columns.");
        }
        out.words(" ON CONFLICT");
        if (!clause.keys().isEmpty()) {
            out.enclosed(true, true, true, () -> out.list(clause.keys(), ", ", this::conflictKey));
        }
        queries().condition(" WHERE ", 1, clause.keyPredicate());
        out.words(clause.assignments().isEmpty() ? " DO NOTHING" : " DO UPDATE SET ");
        assignments(target, clause.assignments());
        queries().condition(" WHERE ", 1, clause.where());
    }

    private void conflictKey(Expression key) {
        Field column = out.trace.columns.get(key);
        if (column != null && column.source() instanceof ColumnSource.Item source) {
            out.add(out.ranges.bareColumn(source));
        } else {
            out.enclosed(true, true, true, () -> expressions().write(key));
        }
    }

    private void update(Plannable.Update update) {
        out.words(" UPDATE ");
        new FromWriter(out).item(update.target());
        out.words(" SET ");
        assignments(update.target(), update.assignments());
        new FromWriter(out).write(update.from());
        queries().condition(" WHERE ", 1, update.where());
    }

    private void delete(Plannable.Delete delete) {
        out.words(" DELETE FROM ");
        new FromWriter(out).item(delete.target());
        new FromWriter(out).write(" USING ", delete.using());
        queries().condition(" WHERE ", 1, delete.where());
    }

    private void assignments(FromItem.Table target, List<Plannable.Assignment> assignments) {
        out.list(assignments, ", ", assignment -> assignment(target, assignment));
    }

    private void assignment(FromItem.Table target, Plannable.Assignment assignment) {
        boolean multiple = assignment.multiple();
        out.enclosed(
                multiple,
                multiple,
                multiple,
                () -> out.list(assignment.columns(), ", ", named -> column(target, named)));
        out.words(" = ");
        if (multiple && assignment.value() instanceof Expression.RowConstructor row) {
            out.words("ROW");
            row(row.fields(), ", ");
        } else {
            expressions().write(assignment.value());
        }
    }

    private void column(FromItem.Table target, ColumnTarget named) {
        List<Field> columns = Objects.requireNonNull(out.trace.ranges.get(target)).columns();
        column(target, Lists.map(columns, Field::name).indexOf(named.column().text()));
        for (ColumnTarget.Step step : named.path()) {
            if (!(step instanceof ColumnTarget.Subscripts(var indexes))) {
                throw SqlError.unsupported(
                        "assigning to a field or a slice in an unquoted function body");
            }
            for (Expression index : indexes) {
                out.words("[");
                expressions().write(index);
                out.words("]");
            }
        }
    }

    private void column(FromItem.Table target, int place) {
        out.add(out.ranges.bareColumn(new ColumnSource.Item(target, place)));
    }

    private QueryWriter queries() {
        return new QueryWriter(out, List.of(), namesMatter);
    }

    private ExpressionWriter expressions() {
        return new ExpressionWriter(out);
    }
}
