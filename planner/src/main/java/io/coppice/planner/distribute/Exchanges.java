package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.apache.calcite.util.ImmutableBitSet;

/// Moves rows, by ending a fragment and reading it from another.
final class Exchanges {
    private final int homeGroup;
    private final List<Fragment> fragments = new ArrayList<>();
    private int nextId;

    Exchanges(int homeGroup) {
        this.homeGroup = homeGroup;
    }

    /// Settles on one task for rows that any task could compute.
    PlacedNode pinned(PlacedNode rows) {
        return rows.placement() instanceof Placement.Everywhere(boolean stored)
                ? rows.at(stored ? Placement.Shards.group(homeGroup) : new Placement.Coordinator())
                : rows;
    }

    PlacedNode gather(PlacedNode rows) {
        return copyTo(rows, new Placement.Coordinator());
    }

    /// See [PlanNode.Materialize].
    PlacedNode materialize(PlacedNode rows, boolean relocates) {
        PlacedNode gathered = gather(rows);
        return gathered.under(new PlanNode.Materialize(gathered.node(), relocates));
    }

    /// Gives every task of `target` all the rows. The result says nothing of keys.
    PlacedNode copyTo(PlacedNode rows, Placement target) {
        if (rows.placement().isAvailableAt(target)) {
            return rows.at(target.withKeys(ImmutableBitSet.of()));
        }
        return new PlacedNode(
                move(
                        rows,
                        target instanceof Placement.Coordinator
                                ? new Routing.Gather()
                                : new Routing.Broadcast()),
                target.withKeys(ImmutableBitSet.of()));
    }

    PlacedNode repartition(PlacedNode rows, Expr key, ShardLayout layout) {
        List<Expr> columns = rows.columns();
        int column = Lists.intern(columns, key);
        PlanNode received =
                move(
                        rows.project(columns),
                        new Routing.Repartition(
                                List.of(column), layout.hash(), layout.groups().size()));
        return new PlacedNode(received, Placement.Shards.all(layout, ImmutableBitSet.of(column)))
                .project(rows.columns());
    }

    /// Brings rows with equal values in `columns` together, spread by the one that has the most values.
    PlacedNode bringTogether(
            PlacedNode rows, List<Integer> columns, IntToDoubleFunction distinctValues) {
        if (rows.placement().keepsTogether(columns)) {
            return rows;
        }
        if (columns.isEmpty()) {
            return gather(rows);
        }
        int key =
                Collections.max(columns, Comparator.comparingDouble(distinctValues::applyAsDouble));
        return repartition(
                rows,
                rows.columns().get(key),
                ((Placement.Shards) rows.placement()).layout().forAnyKey());
    }

    /// Puts each row in one of a layout's tasks, no matter which.
    PlacedNode spreadOver(PlacedNode rows, ShardLayout layout) {
        return rows.placement().isSpreadOver(layout)
                ? rows
                : repartition(
                        rows,
                        rows.width() == 0 ? Expr.Constant.TRUE : rows.columns().getFirst(),
                        layout.forAnyKey());
    }

    /// The rows of a recursion in progress stay among its tasks.
    private PlanNode move(PlacedNode rows, Routing routing) {
        return rows.isInRecursion()
                ? new PlanNode.Shuffle(rows.node(), routing)
                : send(rows, routing, aliasOf(rows.node()));
    }

    PlanNode.Receive send(PlacedNode rows, Routing routing, String alias) {
        Site site =
                pinned(rows).placement() instanceof Placement.Shards shards
                        ? new Site.Shards(
                                shards.layout().groups(),
                                shards.layout().hash(),
                                shards.keyCondition())
                        : new Site.Coordinator();
        fragments.add(new Fragment(nextId, rows.node(), site, routing));
        return new PlanNode.Receive(nextId++, alias, rows.node().types());
    }

    boolean hasFragments() {
        return !fragments.isEmpty();
    }

    /// The fragments so far, and a last one that gives these rows. Later fragments belong to another plan.
    List<Fragment> finish(PlacedNode result) {
        send(gather(result), new Routing.Gather(), "");
        List<Fragment> all = List.copyOf(fragments);
        fragments.clear();
        return all;
    }

    /// Rows of one table keep its name.
    private static String aliasOf(PlanNode node) {
        return switch (node) {
            case PlanNode.Scan scan -> scan.alias();
            case PlanNode.Receive receive -> receive.alias();
            case PlanNode.Unary unary -> aliasOf(unary.input());
            default -> "";
        };
    }
}
