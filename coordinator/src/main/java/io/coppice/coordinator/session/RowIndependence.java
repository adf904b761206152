package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Tells whether rows fare the same in one INSERT as in an INSERT each, given that the one succeeds.
final class RowIndependence {
    private static final String NEXT_VALUE = "nextval(regclass)";
    private static final String STATEMENT_TIME = "statement_timestamp()";

    private RowIndependence() {}

    /// Whether an INSERT computes each row from its arguments alone, and draws from sequences in the rows' order.
    ///
    /// @param expansions how many steps may call set-returning functions
    static boolean ofValues(DistributedPlan plan, int expansions) {
        return ofSteps(stepsOf(plan), expansions);
    }

    /// The same for one whose arguments are rows that the session supplies.
    static boolean ofSuppliedRows(DistributedPlan plan) {
        List<PlanNode> steps = stepsOf(plan);
        List<PlanNode> others =
                Lists.filter(steps, step -> !(step instanceof PlanNode.SessionRows));
        return plan.initPlans().isEmpty()
                && others.size() == steps.size() - 1
                && ofSteps(others, 0);
    }

    static boolean draws(DistributedPlan plan) {
        return Lists.any(stepsOf(plan), step -> has(step, RowIndependence::draws));
    }

    private static boolean ofSteps(List<PlanNode> steps, int expansions) {
        // Two steps would each draw for a whole batch in turn, and after the write the rows have no
        // order.
        List<PlanNode> drawing = Lists.filter(steps, step -> has(step, RowIndependence::draws));
        return Lists.only(steps, PlanNode.Unnest.class).size() <= expansions
                && !Lists.any(
                        steps,
                        step -> !isRowWise(step) || has(step, RowIndependence::seesEarlierRows))
                && (drawing.isEmpty()
                        || (drawing.size() == 1 && precedesWrite(drawing.getFirst())));
    }

    /// Whether the checks that wait for the end of a statement cannot be met by a later row on an earlier one's behalf.
    static boolean ofConstraints(DistributedPlan plan, Table table, Catalog catalog) {
        List<Table> written = catalog.withPartitions(table);
        Set<String> changed = new HashSet<>();
        for (PlanNode.Write write : Lists.only(stepsOf(plan), PlanNode.Write.class)) {
            if (write.action() instanceof WriteAction.Insert insert
                    && insert.onConflict() != null) {
                changed.addAll(changedColumns(insert.onConflict(), table));
            }
        }
        return !Lists.any(
                written,
                each ->
                        callsRoutine(each)
                                || !each.triggers().isEmpty()
                                || refersToItself(each, catalog)
                                || hasKeyOver(each, changed));
    }

    private static List<PlanNode> stepsOf(DistributedPlan plan) {
        List<PlanNode> steps = new ArrayList<>();
        plan.allFragments().forEach(fragment -> steps.addAll(fragment.nodes()));
        return steps;
    }

    /// A window and a sort only number the rows and bring them back in order.
    private static boolean isRowWise(PlanNode step) {
        return switch (step) {
            case PlanNode.ValueRows _,
                    PlanNode.Unnest _,
                    PlanNode.Project _,
                    PlanNode.Check _,
                    PlanNode.Receive _,
                    PlanNode.Window _,
                    PlanNode.Sort _,
                    PlanNode.Write _ ->
                    true;
            default -> false;
        };
    }

    private static boolean precedesWrite(PlanNode step) {
        return !step.writes() && !Lists.any(step.preorder(), PlanNode.Receive.class::isInstance);
    }

    private static boolean has(PlanNode step, Predicate<Expr.Call> test) {
        return Lists.any(
                expressionsOf(step),
                expression ->
                        CodeCalls.reaches(
                                expression,
                                part -> part instanceof Expr.Call call && test.test(call)));
    }

    private static List<Expr> expressionsOf(PlanNode step) {
        return switch (step) {
            case PlanNode.ValueRows values -> values.rows().stream().flatMap(List::stream).toList();
            case PlanNode.Project project -> project.expressions();
            case PlanNode.Check check -> Lists.map(check.rules(), PlanNode.Check.Rule::condition);
            case PlanNode.Write(_, WriteAction.Insert(_, WriteAction.OnConflict clause, _), _)
                    when clause != null ->
                    expressionsOf(clause.update());
            default -> List.of();
        };
    }

    private static List<Expr> expressionsOf(WriteAction.@Nullable DoUpdate update) {
        return update == null
                ? List.of()
                : Lists.append(
                        Lists.concat(
                                update.newRow(),
                                Lists.map(update.rules(), PlanNode.Check.Rule::condition)),
                        update.condition());
    }

    private static boolean draws(Expr.Call call) {
        return call.signature().equals(NEXT_VALUE);
    }

    /// A user's function may read any table, whatever it declares. A built-in one has effects only through the session.
    private static boolean seesEarlierRows(Expr.Call call) {
        FunctionDefinition function = Functions.bySignature(call.signature());
        boolean hasEffects =
                function.coordinatorOnly() && function.volatility() == Volatility.VOLATILE;
        return (hasEffects && !draws(call))
                || RoutineCalls.isOne(call.signature())
                || call.signature().equals(STATEMENT_TIME);
    }

    private static boolean callsRoutine(Table table) {
        return Lists.any(
                table.expressions(), expression -> RoutineCalls.isCalledIn(expression.bound()));
    }

    private static boolean refersToItself(Table table, Catalog catalog) {
        return Lists.any(
                table.constraints(Constraint.ForeignKey.class),
                key ->
                        catalog.rootOf(catalog.table(key.parent())).oid()
                                == catalog.rootOf(table).oid());
    }

    private static boolean hasKeyOver(Table table, Set<String> columns) {
        return Lists.any(
                table.indexes(),
                index ->
                        index.isDeclaredUnique()
                                && Lists.any(
                                        index.columnsRead(),
                                        id -> columns.contains(table.column(id).name())));
    }

    /// The names of those to which DO UPDATE can give another value. `id = excluded.id` gives none if they met on `id`.
    private static List<String> changedColumns(WriteAction.OnConflict clause, Table table) {
        WriteAction.DoUpdate update = clause.update();
        List<String> names = new ArrayList<>();
        int width = table.columns().size();
        for (int position = 0; update != null && position < width; position++) {
            Column column = table.columns().get(position);
            int source =
                    update.newRow().get(position) instanceof Expr.Column(int index, _) ? index : -1;
            if (source != position
                    && !(source == width + position && isInEveryArbiter(column, clause, table))) {
                names.add(column.name());
            }
        }
        return names;
    }

    private static boolean isInEveryArbiter(
            Column column, WriteAction.OnConflict clause, Table table) {
        return !Lists.any(
                clause.arbiters(),
                index -> !table.index(index).leadingColumnIds().contains(column.id()));
    }
}
