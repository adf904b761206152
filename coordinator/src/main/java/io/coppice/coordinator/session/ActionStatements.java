package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.print.Literals;
import io.coppice.catalog.print.Naming;
import io.coppice.coordinator.txn.ActionRunner;
import io.coppice.coordinator.txn.TriggerScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.access.Identity;
import io.coppice.planner.bind.SystemRelations;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Carries out a foreign key's action as one DELETE or UPDATE for all the lost keys, with the rights of the table's owner.
record ActionStatements(Session session, StatementContext outer, TriggerExecutor triggers)
        implements ActionRunner {
    private static final String KEYS = "lost_keys";

    @Override
    public void run(Catalog.Reference declared, boolean deleted, List<Batch> keys) {
        Catalog catalog = outer.catalog();
        Identity owner =
                new Identity(
                        outer.identity().session(),
                        catalog.role(catalog.access(declared.child().oid()).owner()),
                        true);
        RoutineFrame.descend(
                outer,
                () -> outer.runInside(owner, true, inner -> run(inner, declared, deleted, keys)));
    }

    /// One key is given as parameters, so that it prunes shards and uses an index.
    private void run(
            StatementContext inner, Catalog.Reference declared, boolean deleted, List<Batch> keys) {
        List<SqlType> types = keys.getFirst().types();
        boolean single = keys.size() == 1 && keys.getFirst().size() == 1;
        Arguments arguments =
                single
                        ? new Arguments(
                                types, Arrays.<@Nullable Object>asList(keys.getFirst().row(0)))
                        : Arguments.NONE;
        List<Column> columns =
                Lists.generate(types.size(), i -> Column.of(i + 1, "k" + i, types.get(i)));
        SystemRelations.Definition rows =
                new SystemRelations.Definition(
                        deleted ? "deleted" : "updated", KEYS, declared.key().oid(), columns);
        inner.seeing(
                new TransientTables(
                        List.of(
                                new TransientTables.Named(
                                        rows,
                                        sink -> {
                                            var _ = keys.stream().allMatch(sink::accept);
                                        }))));
        inner.triggers().queueWith(triggers);
        TriggerScope.of(inner.scope()).postponeKeyChecks();
        if (!session.block().transaction().isolation().keepsSnapshot()) {
            inner.scope().editor().readLatest();
        }
        Sourced<Statement> statement =
                Parser.parse(textOf(declared, deleted, single, types)).getFirst();
        PlannedStatement planned =
                session.shared()
                        .planner
                        .plan(
                                new Sourced<>((Plannable) statement.node(), statement.text()),
                                arguments.types(),
                                arguments.values(),
                                inner.planning().withoutRowSecurity());
        inner.dispatch(planned, arguments, false, inner::readSessionRows, _ -> true);
    }

    /// A referring column, converted as its key converts it.
    private String comparable(Column column, SqlType referenced) {
        String name = "child." + Keywords.quoteIfNeeded(column.name());
        if (KeyConversion.isNeedless(column.type(), referenced)
                || KeyConversion.narrowsToDate(column.type(), referenced)) {
            return name;
        }
        Literals literals = new Literals(Naming.exact(outer.catalog()));
        return name + "::" + literals.type(KeyConversion.targetFor(referenced));
    }

    private String textOf(
            Catalog.Reference declared, boolean deleted, boolean single, List<SqlType> keyTypes) {
        Constraint.ForeignKey key = declared.key();
        List<Integer> ids = key.columns();
        IntFunction<String> column =
                id -> Keywords.quoteIfNeeded(declared.child().column(id).name());
        IntFunction<String> value = place -> single ? "$" + (place + 1) : KEYS + ".k" + place;
        String table = Naming.exact(outer.catalog()).qualified(declared.child()) + " AS child";
        IntFunction<String> equality =
                i ->
                        comparable(declared.child().column(ids.get(i)), keyTypes.get(i))
                                + " = "
                                + value.apply(i);
        String where = " WHERE " + String.join(" AND ", Lists.generate(ids.size(), equality));
        Constraint.Action action = deleted ? key.onDelete() : key.onUpdate();
        if (deleted && action == Constraint.Action.CASCADE) {
            return "DELETE FROM " + table + (single ? "" : " USING " + KEYS) + where;
        }
        List<String> assignments = new ArrayList<>();
        for (int id : deleted && !key.resetOnDelete().isEmpty() ? key.resetOnDelete() : ids) {
            String reset = action == Constraint.Action.SET_NULL ? "NULL" : "DEFAULT";
            assignments.add(
                    column.apply(id)
                            + " = "
                            + (action == Constraint.Action.CASCADE
                                    ? value.apply(ids.size() + ids.indexOf(id))
                                    : reset));
        }
        return "UPDATE "
                + table
                + " SET "
                + String.join(", ", assignments)
                + (single ? "" : " FROM " + KEYS)
                + where;
    }
}
