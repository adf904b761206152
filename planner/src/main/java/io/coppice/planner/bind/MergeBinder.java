package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Plannable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds MERGE: one join, whose rows are dealt out to a write for each clause.
record MergeBinder(WriteBinder statement, TargetTable target) {
    /// The hidden column behind `merge_action()`.
    static final String ACTION = "merge_action()";

    BoundQuery merge(Plannable.Merge merge, RowByRowWrite.Feed feed) {
        WriteBinder.TargetRows own = statement.rowsOf(target, merge.target(), List.of());
        FromBinder.Source stored = own.source();
        FromBinder.Source given =
                new FromBinder(statement.binding()).item(merge.source(), statement.outside());
        RangeVariable existing = stored.scope().ranges().getFirst();
        UnaryOperator<RexNode> shift = value -> RexTrees.shift(value, Rels.width(stored.rel()));
        Scope source =
                statement
                        .outside()
                        .with(
                                Lists.map(given.scope().ranges(), range -> range.map(shift)),
                                Lists.map(given.scope().columns(), field -> field.map(shift)));
        if (source.findRange(existing.name()) != null) {
            throw SqlError.of(
                    SqlState.DUPLICATE_ALIAS,
                    "name \"%s\" specified more than once",
                    existing.name());
        }
        Scope both =
                source.with(
                        Lists.append(source.ranges(), existing),
                        Lists.concat(source.columns(), existing.columns()));
        Function<Plannable.MergeClause, ExpressionBinder> expressions =
                clause -> {
                    Scope seen =
                            switch (clause.match()) {
                                case MATCHED -> both;
                                case NOT_MATCHED_BY_TARGET -> source;
                                case NOT_MATCHED_BY_SOURCE -> stored.scope();
                            };
                    return new ExpressionBinder(
                            statement.binding(), seen, Clause.plain("MERGE WHEN conditions"));
                };
        RexNode on =
                new ExpressionBinder(statement.binding(), both, Clause.plain("JOIN conditions"))
                        .condition(merge.on(), "JOIN/ON");
        RelNode joined =
                feed.of(
                        target.table(),
                        join(
                                stored.rel(),
                                Rels.extend(given.rel(), List.of(Rex.TRUE)),
                                on,
                                merge.clauses()));

        RexNode rowId = ((RangeVariable.StoredRows) own.stored().origin()).rowId();
        RelNode chosen =
                Rels.extend(
                        joined,
                        List.of(
                                choice(
                                        merge.clauses(),
                                        expressions,
                                        Rex.isNull(rowId),
                                        Rex.isNull(Rels.lastColumn(joined)))));

        SharedQuery decided =
                shared(
                        RowOrigin.onceEach(
                                Rels.filter(chosen, Rex.isNotNull(Rels.lastColumn(chosen))),
                                own.stored(),
                                repeated()));
        MergeWrites.Clause write =
                (i, gate) -> {
                    Plannable.MergeClause clause = merge.clauses().get(i);
                    RexNode isChosen = Rex.equal(Rels.lastColumn(chosen), Rex.int4(i));
                    RelNode taken = gate.apply(Rels.filter(decided.read(), isChosen));
                    return act(
                            clause.action(),
                            expressions.apply(clause),
                            own.stored(),
                            Rels.trim(taken, Rels.width(joined)));
                };
        List<RelNode> results =
                new MergeWrites(statement.binding(), merge.clauses(), decided).bind(write);
        RelNode done = Rels.unionAll(results);
        RexNode action = Rels.lastColumn(done);
        RexNode isKept = Rex.not(Rex.equal(action, Rex.text("DELETE")));
        RexNode wasThere = Rex.not(Rex.equal(action, Rex.text("INSERT")));
        RangeVariable after =
                RangeVariable.of("", existing.columns())
                        .withPresence(Rex.TRUE)
                        .map(value -> Rex.nullUnless(isKept, value));
        RangeVariable before =
                target.visible(target.range("", Rels.width(joined)))
                        .withPresence(Rex.TRUE)
                        .map(value -> Rex.nullUnless(wasThere, value));
        List<Field> hidden = Lists.append(existing.hidden(), Field.computed(ACTION, action));
        Scope withAction =
                both.with(
                        Lists.append(
                                source.ranges(),
                                new RangeVariable(
                                        existing.name(),
                                        existing.columns(),
                                        hidden,
                                        RangeVariable.Derived.OTHER)),
                        both.columns());
        return statement.returning(
                done, WriteBinder.withVersions(withAction, before, after), merge.returning());
    }

    private static SqlError repeated() {
        return SqlError.of(
                        SqlState.CARDINALITY_VIOLATION,
                        "MERGE command cannot affect row a second time")
                .hint("Ensure that not more than one source row matches any one target row.");
    }

    private static RelNode join(
            RelNode stored, RelNode source, RexNode on, List<Plannable.MergeClause> clauses) {
        List<Plannable.MergeClause.Match> cases = Lists.map(clauses, Plannable.MergeClause::match);
        boolean keepsTarget = cases.contains(Plannable.MergeClause.Match.NOT_MATCHED_BY_SOURCE);
        if (!cases.contains(Plannable.MergeClause.Match.NOT_MATCHED_BY_TARGET)) {
            return new JoinRel(keepsTarget ? JoinKind.LEFT : JoinKind.INNER, stored, source, on);
        }
        return keepsTarget
                ? new JoinRel(JoinKind.FULL, stored, source, on)
                : Rels.rightJoin(stored, source, on);
    }

    /// The number of the first clause that takes a row, or null if nothing is to be done.
    private static RexNode choice(
            List<Plannable.MergeClause> clauses,
            Function<Plannable.MergeClause, ExpressionBinder> expressions,
            RexNode noTarget,
            RexNode noSource) {
        Set<Plannable.MergeClause.Match> exhausted =
                EnumSet.noneOf(Plannable.MergeClause.Match.class);
        List<RexNode> branches = new ArrayList<>();
        for (int i = 0; i < clauses.size(); i++) {
            Plannable.MergeClause clause = clauses.get(i);
            if (clause.condition() == null
                    ? !exhausted.add(clause.match())
                    : exhausted.contains(clause.match())) {
                throw SqlError.of(
                        SqlState.SYNTAX_ERROR,
                        "unreachable WHEN clause specified after unconditional WHEN clause");
            }
            RexNode applies =
                    switch (clause.match()) {
                        case MATCHED -> Rex.not(Rex.or(noTarget, noSource));
                        case NOT_MATCHED_BY_TARGET -> noTarget;
                        case NOT_MATCHED_BY_SOURCE -> noSource;
                    };
            if (clause.condition() != null) {
                RexNode condition = expressions.apply(clause).condition(clause.condition(), "WHEN");
                applies = Rex.and(applies, condition);
            }
            branches.add(applies);
            branches.add(
                    clause.action() instanceof Plannable.MergeAction.DoNothing
                            ? Rex.nullOf(SqlType.INT4)
                            : Rex.int4(i));
        }
        return Rex.caseOf(Lists.append(branches, Rex.nullOf(SqlType.INT4)), SqlType.INT4);
    }

    /// Gives the rows acted on, with their first columns, the target's, as written. The target's
    /// columns as they were, and the name of the action, come last.
    private RelNode act(
            Plannable.MergeAction action,
            ExpressionBinder expressions,
            RangeVariable existing,
            RelNode rows) {
        List<RexNode> old = Field.values(existing.columns());
        List<RexNode> tail = Lists.append(old, Rex.text(commandOf(action)));
        List<RexNode> others =
                Lists.concat(Rels.columns(rows).subList(old.size(), Rels.width(rows)), tail);
        return switch (action) {
            case Plannable.MergeAction.InsertRow(var names, var overriding, var values) -> {
                List<Column> columns =
                        target.columnsFor(
                                Lists.map(names, ColumnTarget::whole),
                                values.size(),
                                i -> values.get(i).position());
                IntFunction<RexNode> inserted =
                        i ->
                                target.inserted(
                                        columns.get(i), values.get(i), expressions, overriding);
                List<RexNode> row =
                        target.complete(columns, Lists.generate(values.size(), inserted));
                yield insert(Rels.project(rows, Lists.concat(row, others)), existing);
            }
            case Plannable.MergeAction.UpdateRow(var assignments) -> {
                AssignmentBinder binder = new AssignmentBinder(target, existing, expressions);
                RelNode updated =
                        target.onceEach(repeated())
                                .update(
                                        target.policies()
                                                .merged(rows, existing, Policy.Command.UPDATE),
                                        existing,
                                        binder.bind(assignments));
                List<RexNode> row = Field.values(target.range("", Rels.width(rows)).columns());
                yield inPartition(updated, Lists.concat(row, others), existing);
            }
            case Plannable.MergeAction.DeleteRow _ ->
                    Rels.extend(
                            target.onceEach(repeated())
                                    .delete(
                                            target.policies()
                                                    .merged(rows, existing, Policy.Command.DELETE),
                                            existing),
                            tail);
            case Plannable.MergeAction.DoNothing _ -> {
                target.need(Privilege.SELECT, List.of());
                yield Rels.emptyLike(Rels.extend(rows, tail));
            }
        };
    }

    /// The further columns go to the shards only if the partition, or what a trigger has made of a row, must come back with them.
    private RelNode insert(RelNode rows, RangeVariable existing) {
        Table table = target.table();
        if (table.partitioning() != null || target.hasTriggers() || target.policies().apply()) {
            return inPartition(target.insert(rows), Rels.columns(rows), existing);
        }
        SharedQuery added = shared(rows);
        RelNode inserted = target.insert(Rels.trim(added.read(), table.columns().size()));
        statement.binding().effects.add(shared(Rels.trim(inserted, 0)));
        RelNode located =
                Rels.extend(added.read(), List.of(Rex.constant(SqlType.OID, table.oid())));
        return inPartition(located, Rels.columns(rows), existing);
    }

    /// These columns of rows whose last is their partition, with that one as the target's `tableoid`.
    private static RelNode inPartition(
            RelNode written, List<RexNode> columns, RangeVariable existing) {
        RexNode partition = ((RangeVariable.StoredRows) existing.origin()).partition();
        List<RexNode> outputs = new ArrayList<>(columns);
        outputs.set(RexTrees.columnIndex(partition), Rels.lastColumn(written));
        return Rels.project(written, outputs);
    }

    private static String commandOf(Plannable.MergeAction action) {
        return action instanceof Plannable.MergeAction.InsertRow
                ? "INSERT"
                : action instanceof Plannable.MergeAction.UpdateRow ? "UPDATE" : "DELETE";
    }

    private SharedQuery shared(RelNode rows) {
        return new SharedQuery(target.table().name(), rows, true);
    }
}
