package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A physical node and where it runs.
record PlacedNode(PlanNode node, Placement placement) {
    /// A node over this one that keeps its columns in their places.
    PlacedNode under(PlanNode parent) {
        return new PlacedNode(parent, placement);
    }

    PlacedNode at(Placement other) {
        return new PlacedNode(node, other);
    }

    int width() {
        return node.types().size();
    }

    List<Expr> columns() {
        List<SqlType> types = node.types();
        return Lists.generate(types.size(), i -> new Expr.Column(i, types.get(i)));
    }

    /// A mere choice of columns is left to the scan or the join that makes them.
    PlacedNode project(List<Expr> expressions) {
        List<Expr> own = columns();
        if (expressions.equals(own)) {
            return this;
        }
        List<Integer> sources = Lists.map(expressions, PlacedNode::columnIndex);
        boolean chooses =
                own.containsAll(expressions) && Set.copyOf(sources).size() == sources.size();
        PlanNode projected =
                switch (node) {
                    case PlanNode.Scan scan when chooses ->
                            new PlanNode.Scan(
                                    scan.table(),
                                    scan.alias(),
                                    scan.columns(),
                                    scan.filter(),
                                    Lists.map(sources, scan.outputs()::get),
                                    scan.index(),
                                    scan.inverted());
                    case PlanNode.Join join when chooses ->
                            join.withOutputs(Lists.map(sources, join.outputs()::get));
                    case PlanNode.ValueRows(var rows, var types)
                            when rows.size() == 1 && types.isEmpty() ->
                            new PlanNode.ValueRows(
                                    List.of(expressions), Lists.map(expressions, Expr::type));
                    default -> new PlanNode.Project(node, expressions);
                };
        return new PlacedNode(projected, placement.select(sources));
    }

    private static int columnIndex(Expr expression) {
        return expression instanceof Expr.Relabel(var input, _)
                ? columnIndex(input)
                : expression instanceof Expr.Column column ? column.index() : -1;
    }

    /// Whether it reads the rows of a recursion in progress, which cannot leave its fragment.
    boolean isInRecursion() {
        return readsWorkTable(node, Set.of());
    }

    private static boolean readsWorkTable(PlanNode node, Set<Integer> finished) {
        return switch (node) {
            case PlanNode.WorkTable table -> !finished.contains(table.recursionId());
            case PlanNode.Recursion recursion -> {
                Set<Integer> done = Set.copyOf(Lists.append(finished, recursion.id()));
                yield node.inputs().stream().anyMatch(input -> readsWorkTable(input, done));
            }
            default -> node.inputs().stream().anyMatch(input -> readsWorkTable(input, finished));
        };
    }

    /// The layout of its rows, if they are spread by this expression.
    @Nullable ShardLayout layoutBy(RexNode key) {
        if (!(placement instanceof Placement.Shards shards)) {
            return null;
        }
        int column = shards.layout().columnBehind(key);
        return column >= 0 && shards.keys().get(column) ? shards.layout() : null;
    }
}
