package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.WriteRel;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Plannable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A table that is written: its new rows, with their defaults and rules, and the nodes that store them.
///
/// @param view the view that the statement names in its place, if any
/// @param repeated the error for changing a row that the statement has changed already; null to skip it
record TargetTable(
        BindContext binding,
        Table table,
        @Nullable UpdatableView view,
        TargetPolicies policies,
        SqlError.@Nullable Report repeated) {
    static TargetTable of(
            BindContext binding, FromItem.Table item, Table table, @Nullable UpdatableView view) {
        return new TargetTable(
                binding, table, view, TargetPolicies.of(binding, item, table, view), null);
    }

    TargetTable withoutReturning() {
        return new TargetTable(binding, table, view, policies.withoutReturning(), repeated);
    }

    TargetTable onceEach(SqlError twice) {
        return new TargetTable(binding, table, view, policies, twice.report());
    }

    /// @param columns those that it is for, or null if it is for whole rows
    void need(Privilege privilege, @Nullable Collection<Column> columns) {
        if (privilege == Privilege.SELECT) {
            policies.noteRead();
        }
        if (view != null) {
            view.needs(privilege, columns).forEach(binding.needs()::add);
        } else if (columns == null) {
            binding.need(table.oid(), privilege);
        } else {
            binding.need(table.oid(), privilege, Set.copyOf(Lists.map(columns, Column::id)));
        }
    }

    /// The names that the statement sees, for a range of the table's own columns.
    RangeVariable visible(RangeVariable stored) {
        if (view == null) {
            return policies.watched(stored);
        }
        List<RexNode> row = Field.values(stored.columns());
        if (stored.origin() instanceof RangeVariable.StoredRows rows) {
            row.addAll(List.of(rows.rowId(), rows.partition()));
        }
        List<Field> columns =
                Lists.map(
                        view.columns(), field -> field.map(value -> CheckOptions.over(row, value)));
        return policies.watched(
                RangeVariable.of(stored.name(), columns).ofRelation(view.view().oid()));
    }

    String name() {
        return view == null ? table.name() : view.view().name();
    }

    Column column(Name name) {
        Optional<Column> found =
                view == null
                        ? table.findColumn(name.text())
                        : Scope.named(view.columns(), name.text()).stream()
                                .findFirst()
                                .map(view::stored);
        return found.orElseThrow(
                () ->
                        SqlError.of(
                                        SqlState.UNDEFINED_COLUMN,
                                        "column \"%s\" of relation \"%s\" does not exist",
                                        name,
                                        name())
                                .at(name.position()));
    }

    private List<Column> firstColumns(int count) {
        if (view == null) {
            return table.columns();
        }
        List<Column> columns = view.columns().stream().limit(count).map(view::stored).toList();
        for (Column column : columns) {
            if (Collections.frequency(columns, column) > 1) {
                throw SqlError.of(
                        SqlState.SYNTAX_ERROR,
                        "multiple assignments to same column \"%s\"",
                        column.name());
            }
        }
        return columns;
    }

    /// The columns that `count` values go to: those named, or the first ones. One whose parts are named repeats.
    List<Column> columnsFor(List<ColumnTarget> names, int count, IntUnaryOperator positionOfValue) {
        List<Column> columns = new ArrayList<>(names.isEmpty() ? firstColumns(count) : List.of());
        for (ColumnTarget named : names) {
            Name name = named.column();
            int earlier = columns.indexOf(column(name));
            if (earlier >= 0 && (named.isWhole() || names.get(earlier).isWhole())) {
                throw SqlError.of(
                                SqlState.DUPLICATE_COLUMN,
                                "column \"%s\" specified more than once",
                                name)
                        .at(name.position());
            }
            columns.add(column(name));
        }
        if (count > columns.size()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "INSERT has more expressions than target columns")
                    .at(positionOfValue.applyAsInt(columns.size()));
        }
        if (count < names.size()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "INSERT has more target columns than expressions")
                    .at(names.get(count).column().position());
        }
        need(Privilege.INSERT, columns.subList(0, count));
        return columns.subList(0, count);
    }

    /// What a new row takes: the default of a view that it passes, or else the table's.
    RexNode defaultOf(Column column) {
        StoredExpression ofView =
                view == null ? null : view.defaultOf(column, view.layers().size());
        return ofView == null
                ? valueOf(column.defaultValue(), column)
                : inserted(column, valueOf(ofView, column), Plannable.Overriding.NOTHING);
    }

    /// What `SET column = DEFAULT` gives. As in PostgreSQL, only the relation that was named has a say.
    RexNode assignedDefault(Column column) {
        return view == null || takesOnlyDefault(column)
                ? valueOf(column.defaultValue(), column)
                : valueOf(view.defaultOf(column, 1), column);
    }

    private RexNode valueOf(@Nullable StoredExpression defaultValue, Column column) {
        if (column.generation() != null) {
            return Rex.nullOf(column.type());
        }
        return defaultValue == null
                ? binding.domains.defaultOf(column.type())
                : Rex.relabel(
                        EngineExpressions.lift(
                                binding.storedCalls.evaluated(defaultValue), _ -> Rex.TRUE),
                        column.type());
    }

    RexNode inserted(
            Column column,
            Expression written,
            ExpressionBinder expressions,
            Plannable.Overriding overriding) {
        return written instanceof Expression.Default
                ? defaultOf(column)
                : inserted(column, expressions.bind(written), overriding);
    }

    RexNode inserted(Column column, RexNode value, Plannable.Overriding overriding) {
        if (column.generation() != null) {
            throw generatedAlways("cannot insert a non-DEFAULT value into column \"%s\"", column);
        }
        if (column.identity() == Column.Identity.ALWAYS
                && overriding == Plannable.Overriding.NOTHING) {
            throw generatedAlways("cannot insert a non-DEFAULT value into column \"%s\"", column)
                    .hint("Use OVERRIDING SYSTEM VALUE to override.");
        }
        RexNode converted = binding.coercions.assign(value, column.name(), column.type());
        return column.identity() != Column.Identity.NONE
                        && overriding == Plannable.Overriding.USER_VALUE
                ? defaultOf(column)
                : converted;
    }

    static boolean takesOnlyDefault(Column column) {
        return column.identity() == Column.Identity.ALWAYS || column.generation() != null;
    }

    static SqlError generatedAlways(String format, Column column) {
        return SqlError.of(SqlState.GENERATED_ALWAYS, format, column.name())
                .detail(
                        "Column \"%s\" is %s.",
                        column.name(),
                        column.generation() == null
                                ? "an identity column defined as GENERATED ALWAYS"
                                : "a generated column");
    }

    /// A whole row, from the values of some columns.
    List<RexNode> complete(List<Column> given, List<RexNode> values) {
        if (view != null) {
            view.requireDefaultsStored();
        }
        return generating(
                table.columnIds(),
                Lists.map(
                        table.columns(),
                        column ->
                                given.contains(column)
                                        ? values.get(given.indexOf(column))
                                        : defaultOf(column)));
    }

    /// The row after the assignments, where `old` has the row before.
    List<RexNode> updated(List<Field> old, Map<Integer, RexNode> assignments) {
        binding.storedCalls.needForIndexes(table, assignments.keySet());
        return generating(
                assignments.keySet(),
                Lists.map(old, field -> assignments.getOrDefault(field.columnId(), field.value())));
    }

    /// The row with those of its generated columns computed that have one of these ids.
    private List<RexNode> generating(Collection<Integer> ids, List<RexNode> given) {
        List<RexNode> row = new ArrayList<>(given);
        table.columns().stream()
                .flatMap(column -> column.sourceIds().stream())
                .distinct()
                .map(table::positionOf)
                .forEach(place -> row.set(place, Rex.once(row.get(place))));
        for (Column column : table.columns()) {
            if (column.generation() != null && ids.contains(column.id())) {
                row.set(
                        table.positionOf(column.id()),
                        Rex.relabel(
                                EngineExpressions.lift(
                                        binding.storedCalls.evaluated(column.generation().value()),
                                        id -> row.get(table.positionOf(id))),
                                column.type()));
            }
        }
        return row;
    }

    /// The NOT NULL and CHECK constraints, over rows that hold the table's columns in these places.
    List<PlanNode.Check.Rule> rules(List<Integer> places, Collection<Integer> changedIds) {
        List<PlanNode.Check.Rule> rules = new ArrayList<>();
        for (Column column : table.columns()) {
            if (column.notNull() && changedIds.contains(column.id())) {
                Expr.Column value =
                        new Expr.Column(places.get(table.positionOf(column.id())), column.type());
                rules.add(rule(new Expr.Not(new Expr.IsNull(value)), notNullViolation(column)));
            }
        }
        table.constraints(Constraint.Check.class).stream()
                .sorted(Comparator.comparing(Constraint.Check::name))
                .forEach(check -> addCheckRule(check, places, rules));
        return rules;
    }

    private void addCheckRule(
            Constraint.Check check, List<Integer> places, List<PlanNode.Check.Rule> rules) {
        Expr condition =
                binding.storedCalls
                        .evaluated(check.condition())
                        .mapColumns(column -> placed(column, places));
        rules.add(rule(condition, checkViolation(check)));
    }

    private Expr placed(Expr.Column column, List<Integer> places) {
        return new Expr.Column(places.get(table.positionOf(column.index())), column.type());
    }

    private SqlError checkViolation(Constraint.Check check) {
        return SqlError.of(
                        SqlState.CHECK_VIOLATION,
                        "new row for relation \"%s\" violates check constraint \"%s\"",
                        table.name(),
                        check.name())
                .with(SqlError.Field.CONSTRAINT, check.name());
    }

    private SqlError notNullViolation(Column column) {
        return SqlError.of(
                        SqlState.NOT_NULL_VIOLATION,
                        "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                        column.name(),
                        table.name())
                .with(SqlError.Field.COLUMN, column.name());
    }

    private PlanNode.Check.Rule rule(Expr condition, SqlError violation) {
        return new PlanNode.Check.Rule(
                condition,
                violation
                        .with(SqlError.Field.TABLE, table.name())
                        .with(
                                SqlError.Field.SCHEMA,
                                binding.context.catalog().schemaOf(table).name())
                        .report());
    }

    private RelNode checked(RelNode input, List<Integer> places, Collection<Integer> changedIds) {
        List<PlanNode.Check.Rule> rules = rules(places, changedIds);
        return rules.isEmpty() ? input : new CheckRel(input, rules, places);
    }

    /// Rows that have the table's columns, once they have passed its rules.
    RelNode checked(RelNode rows) {
        return checked(
                policies.inserted(rows, range("", 0)),
                Lists.range(0, table.columns().size()),
                table.columnIds());
    }

    /// One of the table's expressions, over a range of its columns.
    RexNode over(RangeVariable row, StoredExpression expression) {
        return EngineExpressions.lift(
                expression.bound(), id -> row.columns().get(table.positionOf(id)).value());
    }

    /// Stores rows that start with the table's columns, and gives them as stored, then the oid of their partition.
    RelNode insert(RelNode rows) {
        return insert(proposed(rows), List.of(WriteAction.PARTITION), List.of(), _ -> null);
    }

    boolean hasTriggers() {
        return binding.firesTriggers
                && Lists.any(
                        binding.context.catalog().withPartitions(table),
                        each -> !each.triggers().isEmpty());
    }

    TriggerBinder triggers(Trigger.Event event, Collection<Integer> assigned) {
        return new TriggerBinder(binding, table, event, assigned);
    }

    /// Rows that start with the table's columns, as its BEFORE INSERT triggers leave them.
    RelNode proposed(RelNode rows) {
        TriggerBinder triggers = triggers(Trigger.Event.INSERT, List.of());
        if (!triggers.hasBefore()) {
            return rows;
        }
        List<RexNode> given = Rels.columns(rows);
        int width = table.columns().size();
        TriggerBinder.Changed changed =
                triggers.before(rows, List.of(), withoutGenerated(given.subList(0, width)));
        return Rels.project(
                changed.rows(),
                Lists.concat(
                        generating(table.columnIds(), changed.values()),
                        given.subList(width, given.size())));
    }

    /// A BEFORE trigger sees nulls, as those columns are computed after it.
    private List<RexNode> withoutGenerated(List<RexNode> row) {
        return Lists.generate(
                row.size(),
                i ->
                        table.columns().get(i).generation() == null
                                ? row.get(i)
                                : Rex.nullOf(table.columns().get(i).type()));
    }

    /// As [#insert(RelNode)] for rows that are [#proposed], with an ON CONFLICT clause that is made from these expressions.
    /// Last come whether a row was updated, and its columns as they were.
    RelNode insert(
            RelNode rows,
            List<RexNode> expressions,
            Function<List<Expr>, WriteAction.@Nullable OnConflict> onConflict) {
        List<Integer> added =
                Lists.concat(
                        List.of(WriteAction.PARTITION, WriteAction.UPDATED),
                        Lists.generate(table.columns().size(), WriteAction::oldColumn));
        return insert(rows, added, expressions, onConflict);
    }

    private RelNode insert(
            RelNode rows,
            List<Integer> added,
            List<RexNode> expressions,
            Function<List<Expr>, WriteAction.@Nullable OnConflict> onConflict) {
        need(Privilege.INSERT, List.of());
        binding.storedCalls.needForIndexes(table, null);
        List<Integer> all = Lists.concat(Lists.range(0, Rels.width(rows)), added);
        RelNode written =
                new WriteRel(
                        checked(rows),
                        table,
                        RowOrigin.keyPosition(table),
                        all,
                        expressions,
                        values -> (_, outputs) -> insertion(onConflict.apply(values), outputs));
        RelNode stored =
                admitted(written, Lists.range(0, table.columns().size()), Rels.width(rows));
        return triggers(Trigger.Event.INSERT, List.of())
                .after(stored, List.of(), Rels.columns(stored).subList(0, table.columns().size()));
    }

    /// @param arbiters see [WriteAction.OnConflict]
    WriteAction.OnConflict onConflict(List<Long> arbiters, WriteAction.@Nullable DoUpdate update) {
        boolean global =
                arbiters.isEmpty()
                        ? Lists.any(
                                binding.context.catalog().withPartitions(table),
                                each -> !each.enforcedKeys().isEmpty())
                        : Lists.any(arbiters, index -> table.globalKeyOf(index).isPresent());
        return new WriteAction.OnConflict(arbiters, global, update);
    }

    private WriteAction insertion(
            WriteAction.@Nullable OnConflict onConflict, List<Integer> outputs) {
        return new WriteAction.Insert(table.ref(), onConflict, outputs);
    }

    /// The same rows, unless one has gone where the statement may not write.
    private RelNode admitted(RelNode written, List<Integer> places, int partitionColumn) {
        Expr partition = new Expr.Column(partitionColumn, SqlType.OID);
        List<PlanNode.Check.Rule> rules =
                Lists.map(
                        binding.context.catalog().detachingBelow(table),
                        closed -> notIn(partition, closed));
        RelNode rows = rules.isEmpty() ? written : new CheckRel(written, rules, places);
        return view == null ? rows : new CheckOptions(view).enforce(rows, places);
    }

    private PlanNode.Check.Rule notIn(Expr partition, Table closed) {
        return rule(
                new Expr.Compare(
                        Comparison.NOT_EQUAL,
                        partition,
                        new Expr.Constant(SqlType.OID, closed.oid())),
                SqlError.of(
                        SqlState.CHECK_VIOLATION,
                        "no partition of relation \"%s\" found for row",
                        table.name()));
    }

    /// Gives the input's columns, then the new row's, then the oid of its partition.
    RelNode update(RelNode input, RangeVariable target, Map<Integer, RexNode> assignments) {
        TriggerBinder triggers = triggers(Trigger.Event.UPDATE, assignments.keySet());
        RelNode written =
                triggers.hasBefore()
                        ? updateAsTriggersSay(input, target, assignments, triggers)
                        : store(input, target, assignments);
        List<RexNode> outputs = Rels.columns(written);
        return triggers.after(
                written,
                Field.values(target.columns()),
                outputs.subList(Rels.width(input), outputs.size() - 1));
    }

    private RelNode updateAsTriggersSay(
            RelNode input,
            RangeVariable target,
            Map<Integer, RexNode> assignments,
            TriggerBinder triggers) {
        List<RexNode> asked =
                Lists.map(
                        target.columns(),
                        field -> assignments.getOrDefault(field.columnId(), field.value()));
        TriggerBinder.Changed changed =
                triggers.before(input, Field.values(target.columns()), withoutGenerated(asked));
        Set<Integer> assignable = triggers.assignable();
        Map<Integer, RexNode> values = new LinkedHashMap<>();
        for (Column column : table.columns()) {
            if (column.generation() != null
                    || assignments.containsKey(column.id())
                    || assignable.contains(column.id())) {
                values.put(column.id(), changed.values().get(table.positionOf(column.id())));
            }
        }
        RelNode written = store(changed.rows(), target, values);
        List<RexNode> outputs = Rels.columns(written);
        return Rels.project(
                written,
                Lists.concat(
                        outputs.subList(0, Rels.width(input)),
                        outputs.subList(Rels.width(changed.rows()), outputs.size())));
    }

    private RelNode store(RelNode input, RangeVariable target, Map<Integer, RexNode> assignments) {
        List<RexNode> columns =
                Lists.concat(Rels.columns(input), updated(target.columns(), assignments));
        int width = columns.size();
        List<Integer> newRow = Lists.range(Rels.width(input), width);
        RowOrigin row = RowOrigin.of(target, columns);
        List<Integer> assigned = List.copyOf(assignments.keySet());
        RelNode written =
                row.write(
                        checked(
                                policies.updated(
                                        Rels.project(input, columns), range("", Rels.width(input))),
                                newRow,
                                assigned),
                        Lists.append(Lists.range(0, width), WriteAction.PARTITION),
                        (place, outputs) ->
                                new WriteAction.Update(
                                        table.ref(),
                                        row.locator(repeated).renumbered(place),
                                        Lists.map(newRow, place::applyAsInt),
                                        assigned,
                                        outputs));
        return admitted(written, newRow, width);
    }

    /// Gives the input's columns.
    RelNode delete(RelNode input, RangeVariable target) {
        need(Privilege.DELETE, null);
        TriggerBinder triggers = triggers(Trigger.Event.DELETE, List.of());
        List<RexNode> old = Field.values(target.columns());
        RelNode chosen =
                triggers.hasBefore()
                        ? Rels.trim(
                                triggers.before(input, old, List.of()).rows(), Rels.width(input))
                        : input;
        return triggers.after(remove(chosen, target), old, List.of());
    }

    private RelNode remove(RelNode input, RangeVariable target) {
        List<RexNode> columns = Rels.columns(input);
        RowOrigin row = RowOrigin.of(target, columns);
        WriteAction.Locator locator = row.locator(repeated);
        return row.write(
                Rels.project(input, columns),
                Lists.range(0, Rels.width(input)),
                (place, outputs) ->
                        new WriteAction.Delete(table.ref(), locator.renumbered(place), outputs));
    }

    /// The table's columns under a name, in a row where they start at `offset`.
    RangeVariable range(String name, int offset) {
        return RangeVariable.of(name, FromBinder.fieldsOf(table.oid(), table.columns()))
                .ofRelation(table.oid())
                .map(value -> RexTrees.shift(value, offset));
    }
}
