package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Privilege;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/// Binds the SET list of an UPDATE, a MERGE or an ON CONFLICT.
///
/// @param old the table's columns before the change
record AssignmentBinder(TargetTable target, RangeVariable old, ExpressionBinder expressions) {
    /// The values that SET gives, by column id.
    Map<Integer, RexNode> bind(List<Plannable.Assignment> assignments) {
        Map<Integer, RexNode> values = new LinkedHashMap<>();
        Set<Integer> whole = new HashSet<>();
        for (Plannable.Assignment assignment : assignments) {
            List<Optional<RexNode>> sources = sources(assignment);
            if (sources.size() != assignment.columns().size()) {
                throw SqlError.of(
                                SqlState.SYNTAX_ERROR,
                                "number of columns does not match number of values")
                        .at(assignment.value().position());
            }
            for (int i = 0; i < sources.size(); i++) {
                ColumnTarget named = assignment.columns().get(i);
                Column column = target.column(named.column());
                target.need(Privilege.UPDATE, List.of(column));
                if (TargetTable.takesOnlyDefault(column) && sources.get(i).isPresent()) {
                    throw TargetTable.generatedAlways(
                            "column \"%s\" can only be updated to DEFAULT", column);
                }
                boolean partial = !named.isWhole();
                if (partial ? whole.contains(column.id()) : values.containsKey(column.id())) {
                    throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "multiple assignments to same column \"%s\"",
                            column.name());
                }
                RexNode source = sources.get(i).orElse(null);
                if (!partial) {
                    whole.add(column.id());
                    values.put(
                            column.id(),
                            source == null
                                    ? target.assignedDefault(column)
                                    : assigned(source, column));
                } else if (source == null) {
                    throw PartBinder.noDefault(named);
                } else {
                    RexNode stored =
                            old.columns().get(target.table().positionOf(column.id())).value();
                    RexNode before = values.getOrDefault(column.id(), stored);
                    values.put(
                            column.id(), new PartBinder(expressions).assign(before, named, source));
                }
            }
        }
        // A domain's constraints hold for the value once all its parts are in place.
        values.replaceAll((id, value) -> assigned(value, target.table().column(id)));
        for (Column column : target.table().columns()) {
            if (column.sourceIds().stream().anyMatch(values::containsKey)) {
                values.put(column.id(), target.defaultOf(column));
            }
        }
        return values;
    }

    /// An empty value is DEFAULT.
    private List<Optional<RexNode>> sources(Plannable.Assignment assignment) {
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
                    default -> throw badRowSource(assignment);
                };
    }

    private static SqlError badRowSource(Plannable.Assignment assignment) {
        return SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
                .at(assignment.value().position());
    }

    private RexNode assigned(RexNode value, Column column) {
        return expressions.coercions().assign(value, column.name(), column.type());
    }
}
