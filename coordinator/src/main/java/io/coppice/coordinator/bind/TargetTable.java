package io.coppice.coordinator.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.algebra.CheckRel;
import io.coppice.coordinator.algebra.EngineExpressions;
import io.coppice.coordinator.algebra.Lists;
import io.coppice.coordinator.algebra.Rels;
import io.coppice.coordinator.algebra.Rex;
import io.coppice.coordinator.algebra.RexTrees;
import io.coppice.coordinator.algebra.WriteRel;
import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.ast.Name;
import io.coppice.coordinator.ast.Plannable;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A table that is written: its new rows, with their defaults and rules, and the nodes that store them.
record TargetTable(Binding binding, Table table) {
    private Column column(Name name) {
        return table.findColumn(name.text())
                .orElseThrow(
                        () ->
                                SqlError.of(
                                                SqlState.UNDEFINED_COLUMN,
                                                "column \"%s\" of relation \"%s\" does not exist",
                                                name,
                                                table.name())
                                        .at(name.position()));
    }

    /// The columns that `count` values go to: those named, or the first ones.
    List<Column> columnsFor(List<Name> names, int count, IntUnaryOperator positionOfValue) {
        List<Column> columns = new ArrayList<>(names.isEmpty() ? table.columns() : List.of());
        for (Name name : names) {
            if (columns.contains(column(name))) {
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
                    .at(names.get(count).position());
        }
        return columns.subList(0, count);
    }

    private static RexNode defaultOf(Column column) {
        return column.defaultValue() == null
                ? Rex.nullOf(column.type())
                : Rex.relabel(
                        EngineExpressions.lift(column.defaultValue().bound(), _ -> Rex.TRUE),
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

    private static SqlError generatedAlways(String format, Column column) {
        return SqlError.of(SqlState.GENERATED_ALWAYS, format, column.name())
                .detail(
                        "Column \"%s\" is an identity column defined as GENERATED ALWAYS.",
                        column.name());
    }

    /// A whole row, from the values of some columns.
    List<RexNode> complete(List<Column> given, List<RexNode> values) {
        return Lists.map(
                table.columns(),
                column ->
                        given.contains(column)
                                ? values.get(given.indexOf(column))
                                : defaultOf(column));
    }

    /// The values that SET gives, by column id.
    Map<Integer, RexNode> assignments(
            List<Plannable.Assignment> assignments, ExpressionBinder expressions) {
        binding.need(table.oid(), Privilege.UPDATE);
        Map<Integer, RexNode> values = new LinkedHashMap<>();
        for (Plannable.Assignment assignment : assignments) {
            List<Optional<RexNode>> sources = sources(assignment, expressions);
            if (sources.size() != assignment.columns().size()) {
                throw SqlError.of(
                                SqlState.SYNTAX_ERROR,
                                "number of columns does not match number of values")
                        .at(assignment.value().position());
            }
            for (int i = 0; i < sources.size(); i++) {
                Column column = column(assignment.columns().get(i));
                if (column.identity() == Column.Identity.ALWAYS && sources.get(i).isPresent()) {
                    throw generatedAlways("column \"%s\" can only be updated to DEFAULT", column);
                }
                RexNode value =
                        sources.get(i)
                                .map(
                                        source ->
                                                binding.coercions.assign(
                                                        source, column.name(), column.type()))
                                .orElseGet(() -> defaultOf(column));
                if (values.put(column.id(), value) != null) {
                    throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "multiple assignments to same column \"%s\"",
                            column.name());
                }
            }
        }
        return values;
    }

    /// An empty value is DEFAULT.
    private static List<Optional<RexNode>> sources(
            Plannable.Assignment assignment, ExpressionBinder expressions) {
        Function<Expression, Optional<RexNode>> bind =
                value ->
                        value instanceof Expression.Default
                                ? Optional.empty()
                                : Optional.of(expressions.bind(value));
        return !assignment.multiple()
                ? List.of(bind.apply(assignment.value()))
                : switch (assignment.value()) {
                    case Expression.RowConstructor row -> Lists.map(row.fields(), bind);
                    case Expression.ScalarQuery query ->
                            Lists.map(new SubqueryBinder(expressions).row(query), Optional::of);
                    default ->
                            throw SqlError.of(
                                            SqlState.FEATURE_NOT_SUPPORTED,
                                            "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
                                    .at(assignment.value().position());
                };
    }

    /// The row after the assignments, where `old` has the row before.
    static List<RexNode> updated(List<Field> old, Map<Integer, RexNode> assignments) {
        return Lists.map(old, field -> assignments.getOrDefault(field.columnId(), field.value()));
    }

    /// The NOT NULL and CHECK constraints, over rows that hold the table's columns in these places.
    List<PlanNode.Check.Rule> rules(List<Integer> places, Collection<Integer> changedIds) {
        List<PlanNode.Check.Rule> rules = new ArrayList<>();
        for (Column column : table.columns()) {
            if (column.notNull() && changedIds.contains(column.id())) {
                rules.add(
                        rule(
                                new Expr.Not(
                                        new Expr.IsNull(
                                                new Expr.Column(
                                                        places.get(table.positionOf(column.id())),
                                                        column.type()))),
                                SqlError.of(
                                                SqlState.NOT_NULL_VIOLATION,
                                                "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                                                column.name(),
                                                table.name())
                                        .with(SqlError.Field.COLUMN, column.name())));
            }
        }
        table.constraints(Constraint.Check.class).stream()
                .sorted(Comparator.comparing(Constraint.Check::name))
                .forEach(
                        check ->
                                rules.add(
                                        rule(
                                                check.condition()
                                                        .bound()
                                                        .mapColumns(
                                                                column ->
                                                                        new Expr.Column(
                                                                                places.get(
                                                                                        table
                                                                                                .positionOf(
                                                                                                        column
                                                                                                                .index())),
                                                                                column.type())),
                                                SqlError.of(
                                                                SqlState.CHECK_VIOLATION,
                                                                "new row for relation \"%s\" violates check constraint \"%s\"",
                                                                table.name(),
                                                                check.name())
                                                        .with(
                                                                SqlError.Field.CONSTRAINT,
                                                                check.name()))));
        return rules;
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

    /// Stores rows that have the table's columns, and gives them as stored.
    RelNode insert(RelNode rows) {
        return insert(rows, List.of(), _ -> null);
    }

    /// As [#insert(RelNode)], with an ON CONFLICT clause that is made from these expressions.
    RelNode insert(
            RelNode rows,
            List<RexNode> expressions,
            Function<List<Expr>, WriteAction.@Nullable OnConflict> onConflict) {
        binding.need(table.oid(), Privilege.INSERT);
        List<Integer> all = Lists.range(0, table.columns().size());
        return new WriteRel(
                checked(rows, all, table.columnIds()),
                table,
                StoredRow.keyPosition(table),
                all,
                expressions,
                values ->
                        (_, outputs) ->
                                new WriteAction.Insert(
                                        table.ref(), onConflict.apply(values), outputs));
    }

    /// Gives the input's columns, then the new row's.
    RelNode update(RelNode input, RangeVariable target, Map<Integer, RexNode> assignments) {
        List<RexNode> columns =
                Lists.concat(Rels.columns(input), updated(target.columns(), assignments));
        int width = columns.size();
        List<Integer> newRow = Lists.range(Rels.width(input), width);
        StoredRow row = StoredRow.of(target, columns);
        List<Integer> assigned = List.copyOf(assignments.keySet());
        return Rels.trim(
                row.write(
                        checked(Rels.project(input, columns), newRow, assigned),
                        (place, outputs) ->
                                new WriteAction.Update(
                                        table.ref(),
                                        row.locator(place),
                                        Lists.map(newRow, place::applyAsInt),
                                        assigned,
                                        outputs)),
                width);
    }

    /// Gives the input's columns.
    RelNode delete(RelNode input, RangeVariable target) {
        binding.need(table.oid(), Privilege.DELETE);
        List<RexNode> columns = Rels.columns(input);
        StoredRow row = StoredRow.of(target, columns);
        return Rels.trim(
                row.write(
                        Rels.project(input, columns),
                        (place, outputs) ->
                                new WriteAction.Delete(table.ref(), row.locator(place), outputs)),
                Rels.width(input));
    }

    /// The table's columns under a name, in a row where they start at `offset`.
    RangeVariable range(String name, int offset) {
        return RangeVariable.of(name, FromBinder.fieldsOf(table.oid(), table.columns()))
                .map(value -> RexTrees.shift(value, offset));
    }
}
