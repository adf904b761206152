package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.function.TriggerCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import java.util.HashSet;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Finds the calls in a write that may read the table which it changes: of users' functions, and of BEFORE triggers.
final class ReadingCalls {
    private final Catalog catalog;
    private final Table table;
    private final RoutineReach reach;

    ReadingCalls(PlanningContext context, Table table) {
        this.table = table;
        catalog = context.catalog();
        reach = new RoutineReach(context, table);
    }

    /// Looks into the shared queries that it reads too.
    boolean areAnywhereIn(RelNode rel) {
        return areAnywhereIn(rel, new HashSet<>());
    }

    private boolean areAnywhereIn(RelNode rel, Set<SharedQuery> seen) {
        return Rels.contains(
                rel,
                node ->
                        areIn(node)
                                || (node instanceof SharedRel reading
                                        && seen.add(reading.query)
                                        && areAnywhereIn(reading.query.body(), seen)));
    }

    /// Whether the node itself makes one, for each of its rows.
    boolean areIn(RelNode node) {
        if (node instanceof CheckRel check) {
            return Lists.any(check.rules, rule -> rule.condition().contains(this::isOne));
        }
        return Lists.any(Rels.expressions(node), this::areIn)
                || (node instanceof LateralRel lateral && areAnywhereIn(lateral.right));
    }

    boolean areIn(RexNode expression) {
        return RexTrees.contains(expression, this::isOne);
    }

    private boolean isOne(Expr part) {
        return part instanceof Expr.Call call
                && RoutineCalls.isOne(call.signature())
                && reaches(call.arguments().getFirst());
    }

    /// A subquery that reads nothing of the row runs once, before any is written.
    private boolean isOne(RexNode part) {
        if (RexTrees.callKind(part) instanceof CallKind.Subquery subquery) {
            return Rels.isCorrelated(subquery.query()) && areAnywhereIn(subquery.query());
        }
        if (RexTrees.isCallOf(part, TriggerCalls.BEFORE)) {
            return firesOne(TriggerBinder.eventOf(part));
        }
        return RexTrees.isRoutineCall(part)
                && reaches(EngineExpressions.lower(RexTrees.operand(part, 0)));
    }

    private boolean reaches(Expr routine) {
        return routine instanceof Expr.Constant(_, Long oid) && reach.isReachedBy(oid);
    }

    private boolean firesOne(Trigger.Event event) {
        return Lists.any(
                new RowTriggers(catalog, table, event, table.columnIds()).find(false),
                trigger -> reach.isReachedBy(trigger.function()));
    }
}
