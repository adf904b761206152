package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.CascadeTriggers;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.Trigger.Event;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.TriggerCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.TriggerCommand;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Puts the triggers of one event around a write. Those for rows become calls in the plan, and those for the
/// statement are left to the session.
///
/// @param assigned for an UPDATE, the ids of the columns that it names
record TriggerBinder(BindContext binding, Table table, Event event, Collection<Integer> assigned) {

    /// Rows, and the values that a table's columns have in them.
    record Changed(RelNode rows, List<RexNode> values) {}

    private RowTriggers ofRows() {
        return new RowTriggers(binding.context.catalog(), table, event, assigned);
    }

    /// On a view, INSTEAD OF counts as BEFORE.
    private List<Trigger> rowTriggers(boolean before) {
        return binding.firesTriggers ? ofRows().find(!before) : List.of();
    }

    boolean hasBefore() {
        return !rowTriggers(true).isEmpty();
    }

    /// Leaves out the rows that a trigger refuses, and adds columns to the others.
    ///
    /// @param old empty for an INSERT
    /// @param values the new row's; empty for a DELETE
    Changed before(RelNode input, List<RexNode> old, List<RexNode> values) {
        Changed given = inColumns(input, values);
        if (table.partitioning() == null) {
            return requireNonNull(inTurn(rowTriggers(true), given, old));
        }
        return ofRows().sameInAllPartitions()
                .map(triggers -> inTurn(triggers, given, old))
                .orElseGet(
                        () ->
                                passed(
                                        given,
                                        call(
                                                TriggerCalls.BEFORE,
                                                List.of(),
                                                old,
                                                given.values(),
                                                rowType()),
                                        table.columnIds()));
    }

    /// Null if the table is partitioned and one of them needs the session, which then finds them all by each row's partition.
    private @Nullable Changed inTurn(List<Trigger> triggers, Changed given, List<RexNode> old) {
        Changed current = given;
        for (Trigger trigger : triggers) {
            RexNode embedded =
                    new EmbeddedCalls(binding)
                            .of(trigger, table, event, rowOf(old), rowOf(current.values()));
            if (embedded != null) {
                current = inPlace(trigger, embedded, current, old);
            } else if (table.partitioning() == null) {
                RexNode fired =
                        call(
                                TriggerCalls.BEFORE,
                                List.of(trigger),
                                old,
                                current.values(),
                                rowType());
                current = passed(current, fired, takenFrom(trigger));
            } else {
                return null;
            }
        }
        return current;
    }

    /// A new row keeps the values that are not assigned, and so its shard is still known.
    private Collection<Integer> takenFrom(Trigger trigger) {
        return event == Event.INSERT ? ofRows().assignedBy(List.of(trigger)) : table.columnIds();
    }

    /// @param taken the ids of the columns whose values come from the row that `fired` gives
    private Changed passed(Changed given, RexNode fired, Collection<Integer> taken) {
        RelNode called = Rels.extend(given.rows(), List.of(fired));
        RelNode rows = Rels.filter(called, Rex.isNotNull(Rels.lastColumn(called)));
        List<RexNode> returned = RowValues.fields(Rels.lastColumn(rows), rowType());
        return new Changed(
                rows,
                Lists.generate(
                        given.values().size(),
                        i ->
                                (taken.contains(table.columns().get(i).id())
                                                ? returned
                                                : given.values())
                                        .get(i)));
    }

    /// @param embedded the call that holds the trigger's body
    private Changed inPlace(Trigger trigger, RexNode embedded, Changed given, List<RexNode> old) {
        List<RexNode> values = given.values();
        RexNode replica = Rex.invoke("session_is_replica()");
        RexNode inSession =
                trigger.firing() == Trigger.Firing.ALWAYS
                        ? Rex.TRUE
                        : trigger.firesIn(true) ? replica : Rex.not(replica);
        RexNode due = Rex.and(inSession, holds(trigger, old, values));
        Map<Integer, RexNode> stamps =
                FieldStamps.of((Expr.Code) EngineExpressions.lower(RexTrees.operand(embedded, 0)));
        if (stamps.isEmpty() || values.isEmpty() || RexTrees.isVolatile(due)) {
            return passed(
                    given,
                    Rex.ifElse(due, embedded, rowOf(values.isEmpty() ? old : values)),
                    takenFrom(trigger));
        }
        List<RexNode> stamped = new ArrayList<>(values);
        stamps.forEach(
                (place, value) -> stamped.set(place, Rex.ifElse(due, value, values.get(place))));
        return inColumns(given.rows(), stamped);
    }

    /// So that a condition or a later trigger does not compute a volatile value again.
    private static Changed inColumns(RelNode input, List<RexNode> values) {
        RelNode rows = Rels.extend(input, values);
        return new Changed(rows, Rels.columns(rows).subList(Rels.width(input), Rels.width(rows)));
    }

    private RexNode holds(Trigger trigger, List<RexNode> old, List<RexNode> values) {
        if (trigger.condition() == null) {
            return Rex.TRUE;
        }
        String exact =
                DefinitionPrinter.exact(binding.context.catalog())
                        .print(trigger.condition(), List.of());
        RexNode tableOid = Rex.constant(SqlType.OID, table.oid());
        return binding.untraced(
                () ->
                        condition(
                                Parser.expression(exact),
                                range("old", old, tableOid),
                                range("new", values, tableOid)));
    }

    /// The columns to which the BEFORE triggers may give other values, as far as their bodies tell.
    Set<Integer> assignable() {
        return ofRows().assignedBy(rowTriggers(true));
    }

    /// The rows that a write gives, each queued for the AFTER triggers.
    RelNode after(RelNode written, List<RexNode> old, List<RexNode> values) {
        if (!binding.firesTriggers) {
            return written;
        }
        List<Trigger> own = Lists.filter(table.triggers(), each -> each.firesOn(event, assigned));
        List<Long> ofStatement =
                Lists.map(Lists.filter(own, each -> !each.forEachRow()), Trigger::oid);
        if (!ofStatement.isEmpty()
                || (event != Event.INSERT
                        && new CascadeTriggers(binding.context.catalog())
                                .areReachedFrom(table, event == Event.DELETE, assigned))) {
            binding.statementTriggers.add(new StatementTrigger(table.oid(), event, ofStatement));
        }
        List<Trigger> after = rowTriggers(false);
        // The call also makes sure that all rows pass, whoever reads them; a view has no write to
        // do so.
        Predicate<Trigger> needsAllRows =
                each -> each.hasTransitionTable() || each.timing() == Trigger.Timing.INSTEAD_OF;
        return after.isEmpty() && !Lists.any(own, needsAllRows)
                ? written
                : Rels.filter(written, call(TriggerCalls.AFTER, after, old, values, SqlType.BOOL));
    }

    private RexNode call(
            String function,
            List<Trigger> triggers,
            List<RexNode> old,
            List<RexNode> values,
            SqlType result) {
        List<RexNode> arguments = new ArrayList<>();
        arguments.add(Rex.constant(SqlType.OID, table.oid()));
        arguments.add(Rex.constant(SqlType.TEXT, Bytes.of(event.name())));
        arguments.addAll(List.of(rowOf(old), rowOf(values)));
        if (table.partitioning() != null) {
            assigned.forEach(id -> arguments.add(Rex.int4(id)));
            return Rex.invoke(Functions.bySignature(function), arguments, result);
        }
        for (Trigger trigger : triggers) {
            RexNode oid = Rex.constant(SqlType.OID, trigger.oid());
            arguments.add(
                    trigger.condition() == null
                            ? oid
                            : Rex.nullUnless(holds(trigger, old, values), oid));
        }
        return Rex.invoke(Functions.bySignature(function), arguments, result);
    }

    /// That of one of its calls.
    static Event eventOf(RexNode call) {
        return Event.valueOf(
                String.valueOf(
                        requireNonNull(RexTrees.constant(RexTrees.operand(call, 1))).value()));
    }

    private CompositeType rowType() {
        return (CompositeType) table.sqlType();
    }

    private RexNode rowOf(List<RexNode> values) {
        return values.isEmpty() ? Rex.nullOf(rowType()) : RowValues.of(rowType(), values);
    }

    private RexNode condition(Expression written, RangeVariable old, RangeVariable now) {
        Scope scope =
                Scope.EMPTY.with(List.of(old, now), Lists.concat(old.columns(), now.columns()));
        return new ExpressionBinder(binding, scope, Clause.of("trigger WHEN conditions"))
                .condition(written, "WHEN");
    }

    private RangeVariable range(String name, List<RexNode> values, RexNode tableOid) {
        List<Field> fields = new ArrayList<>();
        for (Column column : table.columns()) {
            RexNode value =
                    values.isEmpty() ? Rex.nullOf(column.type()) : values.get(fields.size());
            fields.add(Field.computed(column.name(), value).withCollation(Collation.of(column)));
        }
        return RangeVariable.of(name, fields)
                .ofRelation(table.oid())
                .withHidden(ScanRel.TABLE_OID.name(), tableOid);
    }

    /// Fails unless a new trigger's condition reads only what its events have.
    static void check(
            BindContext binding, Table table, TriggerCommand.Create trigger, Expression condition) {
        List<SqlType> types = Lists.append(Lists.map(table.columns(), Column::type), SqlType.OID);
        int width = types.size();
        List<RexNode> both = Lists.generate(2 * width, i -> Rex.column(i, types.get(i % width)));
        TriggerBinder binder = new TriggerBinder(binding, table, Event.UPDATE, List.of());
        RexNode bound =
                binder.condition(
                        condition,
                        binder.range("old", both.subList(0, width), both.get(width - 1)),
                        binder.range("new", both.subList(width, 2 * width), both.getLast()));
        for (int place : Lists.range(0, both.size())) {
            if (!RexTrees.contains(bound, part -> RexTrees.columnIndex(part) == place)) {
                continue;
            }
            if (!trigger.forEachRow()) {
                throw invalid("statement", "column values");
            }
            boolean isOld = place < width;
            TriggerCommand.Event lacking =
                    isOld ? TriggerCommand.Event.INSERT : TriggerCommand.Event.DELETE;
            if (trigger.events().contains(lacking)) {
                throw invalid(lacking, isOld ? "OLD values" : "NEW values");
            }
            boolean unwritten = !isOld && trigger.timing() == TriggerCommand.Timing.BEFORE;
            if (unwritten && place == both.size() - 1) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "BEFORE trigger's WHEN condition cannot reference NEW system columns");
            }
            if (unwritten && table.columns().get(place - width).generation() != null) {
                throw invalid("BEFORE", "NEW generated columns");
            }
        }
    }

    private static SqlError invalid(Object kind, String what) {
        return SqlError.of(
                SqlState.INVALID_OBJECT_DEFINITION,
                "%s trigger's WHEN condition cannot reference %s",
                kind,
                what);
    }
}
