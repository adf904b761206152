package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.ColumnEstimate;
import io.coppice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Chooses the order of joins by the rows that they build, probe, give and move between nodes. A few inputs
/// are searched exhaustively, bushy trees included; of many, the cheapest pair is joined first, again and again.
final class JoinOrder {
    private static final int MAX_EXHAUSTIVE_INPUTS = 9;

    /// More are joined as written.
    private static final int MAX_INPUTS = 128;

    private static final double BUILD_COST = 2;
    private static final double REPARTITION_COST = 3;
    private static final double BROADCAST_COST = 6;

    /// A way to join a set of inputs.
    ///
    /// @param shardKey the class of the column by which its rows are spread, or -1
    private record Tree(
            ImmutableBitSet set,
            ImmutableBitSet neighbors,
            List<Tree> sides,
            double rows,
            double cost,
            int shardKey,
            boolean replicated) {}

    private record Movement(double cost, int shardKey) {}

    /// A node, and the graph's number for each of its columns.
    private record Built(RelNode rel, List<Integer> columns) {
        RexNode read(RexNode expression) {
            return RexTrees.renumber(expression, columns::indexOf);
        }
    }

    private final JoinGraph graph;
    private final Map<ImmutableBitSet, Double> rowCounts = new HashMap<>();

    private JoinOrder(JoinGraph graph) {
        this.graph = graph;
    }

    static RelNode apply(RelNode rel, Estimator estimator) {
        UnaryOperator<RelNode> inside = input -> apply(input, estimator);
        if (!JoinGraph.canReorder(rel)) {
            return Rels.mapInputs(rel, inside);
        }
        JoinGraph graph = new JoinGraph((JoinRel) rel, estimator, inside);
        if (graph.inputs.size() > MAX_INPUTS) {
            return rel;
        }
        JoinOrder search = new JoinOrder(graph);
        List<Tree> leaves = Lists.generate(graph.inputs.size(), search::leaf);
        Built built =
                search.build(
                        search.greedily(
                                leaves.size() <= MAX_EXHAUSTIVE_INPUTS
                                        ? search.exhaustively(leaves)
                                        : leaves));
        List<RexNode> constant =
                graph.conditions.stream()
                        .filter(condition -> condition.inputs().isEmpty())
                        .map(JoinGraph.Condition::term)
                        .toList();
        return Rels.project(
                Rels.filter(built.rel(), constant), Lists.map(graph.outputs, built::read));
    }

    private Tree leaf(int index) {
        JoinGraph.Input input = graph.inputs.get(index);
        List<ImmutableBitSet> edges =
                Lists.concat(
                        Lists.map(graph.classes, graph::inputsOf),
                        Lists.map(graph.conditions, JoinGraph.Condition::inputs));
        int key = Lists.map(input.estimate().columns(), ColumnEstimate::shardKey).indexOf(true);
        return new Tree(
                ImmutableBitSet.of(index),
                ImmutableBitSet.union(Lists.filter(edges, edge -> edge.get(index))),
                List.of(),
                input.estimate().rows(),
                0,
                key < 0 ? -1 : graph.classOf(input.firstColumn() + key),
                input.estimate().replicated());
    }

    /// The best tree of each connected part.
    private List<Tree> exhaustively(List<Tree> leaves) {
        List<Collection<Tree>> bySize = new ArrayList<>(List.of(List.of(), leaves));
        for (int size = 2; size <= leaves.size(); size++) {
            Map<ImmutableBitSet, Tree> best = new LinkedHashMap<>();
            for (int smaller = 1; smaller <= size / 2; smaller++) {
                for (Tree first : bySize.get(size - smaller)) {
                    for (Tree second : bySize.get(smaller)) {
                        Tree tree =
                                first.set().intersects(second.set())
                                        ? null
                                        : join(first, second, false);
                        if (tree != null) {
                            best.merge(
                                    tree.set(),
                                    tree,
                                    BinaryOperator.minBy(Comparator.comparingDouble(Tree::cost)));
                        }
                    }
                }
            }
            bySize.add(best.values());
        }
        List<Tree> parts = new ArrayList<>();
        bySize.reversed().stream()
                .flatMap(Collection::stream)
                .forEachOrdered(
                        tree -> {
                            if (parts.stream()
                                    .noneMatch(part -> part.set().intersects(tree.set()))) {
                                parts.add(tree);
                            }
                        });
        return parts;
    }

    private Tree greedily(List<Tree> parts) {
        List<Tree> left = new ArrayList<>(parts);
        while (left.size() > 1) {
            Tree next = cheapestPair(left, false).or(() -> cheapestPair(left, true)).orElseThrow();
            left.removeIf(part -> part.set().intersects(next.set()));
            left.add(next);
        }
        return left.getFirst();
    }

    private Optional<Tree> cheapestPair(List<Tree> parts, boolean crossing) {
        List<Tree> pairs = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            for (int j = 0; j < i; j++) {
                Tree tree = join(parts.get(j), parts.get(i), crossing);
                if (tree != null) {
                    pairs.add(tree);
                }
            }
        }
        return pairs.stream()
                .min(Comparator.comparingDouble(Tree::rows).thenComparingDouble(Tree::cost));
    }

    private JoinGraph.@Nullable Attachment attachment(Tree tree) {
        return tree.sides().isEmpty() ? graph.attachments.get(tree.set().nth(0)) : null;
    }

    /// Null if the two cannot be joined yet, or only by a cross join that is not asked for.
    private @Nullable Tree join(Tree left, Tree right, boolean crossing) {
        JoinGraph.Attachment attachment = attachment(right);
        if (attachment(left) != null) {
            return attachment == null ? join(right, left, crossing) : null;
        }
        if (attachment != null
                ? !left.set().contains(attachment.required())
                : !crossing && !left.neighbors().intersects(right.set())) {
            return null;
        }
        ImmutableBitSet set = left.set().union(right.set());
        double rows = rowCounts.computeIfAbsent(set, graph::rows);
        Movement movement = movement(left, right, attachment);
        double cost =
                left.cost()
                        + right.cost()
                        + BUILD_COST * Math.min(left.rows(), right.rows())
                        + Math.max(left.rows(), right.rows())
                        + rows
                        + movement.cost();
        return new Tree(
                set,
                left.neighbors().union(right.neighbors()),
                List.of(left, right),
                rows,
                cost,
                movement.shardKey(),
                left.replicated() && right.replicated());
    }

    /// Foresees the cheapest way to bring matching rows together.
    private Movement movement(Tree left, Tree right, JoinGraph.@Nullable Attachment attachment) {
        if (right.replicated() || (left.replicated() && attachment == null)) {
            return new Movement(0, right.replicated() ? left.shardKey() : right.shardKey());
        }
        List<Movement> ways =
                new ArrayList<>(
                        List.of(new Movement(BROADCAST_COST * right.rows(), left.shardKey())));
        if (attachment == null) {
            ways.add(new Movement(BROADCAST_COST * left.rows(), right.shardKey()));
        }
        for (ImmutableBitSet equal :
                attachment == null
                        ? graph.classes
                        : Lists.map(
                                Lists.filter(attachment.terms(), JoinGraph::isColumnEquality),
                                RexTrees::columns)) {
            int onLeft = graph.memberIn(equal, left.set());
            int onRight = graph.memberIn(equal, right.set());
            if (onLeft >= 0 && onRight >= 0) {
                int key = graph.classOf(onLeft);
                double leftRows = left.shardKey() == key ? 0 : left.rows();
                double rightRows = right.shardKey() == graph.classOf(onRight) ? 0 : right.rows();
                ways.add(new Movement(REPARTITION_COST * (leftRows + rightRows), key));
            }
        }
        return Collections.min(ways, Comparator.comparingDouble(Movement::cost));
    }

    private Built build(Tree tree) {
        if (tree.sides().isEmpty()) {
            return buildLeaf(tree.set());
        }
        Tree first = tree.sides().get(0);
        Tree second = tree.sides().get(1);
        Built left = build(first);
        Built right = build(second);
        List<Integer> columns = Lists.concat(left.columns(), right.columns());
        JoinGraph.Attachment attachment = attachment(second);
        List<RexNode> between = termsBetween(first.set(), second.set());
        JoinRel join =
                new JoinRel(
                        attachment == null ? JoinKind.INNER : attachment.kind(),
                        left.rel(),
                        right.rel(),
                        RexTrees.renumber(
                                Rex.and(attachment == null ? between : attachment.terms()),
                                columns::indexOf));
        Built joined = new Built(join, join.givesRightColumns() ? columns : left.columns());
        // A condition on a left join's padded side must see the padding.
        return attachment == null
                ? joined
                : new Built(
                        Rels.filter(
                                join,
                                joined.read(
                                        Rex.and(Lists.concat(between, termsWithin(second.set()))))),
                        joined.columns());
    }

    private List<RexNode> termsBetween(ImmutableBitSet left, ImmutableBitSet right) {
        List<RexNode> terms = new ArrayList<>();
        for (ImmutableBitSet equal : graph.classes) {
            if (graph.memberIn(equal, left) >= 0 && graph.memberIn(equal, right) >= 0) {
                terms.add(
                        Rex.equal(
                                graph.column(graph.memberIn(equal, left)),
                                graph.column(graph.memberIn(equal, right))));
            }
        }
        graph.conditions.stream()
                .filter(
                        condition ->
                                left.union(right).contains(condition.inputs())
                                        && !left.contains(condition.inputs())
                                        && !right.contains(condition.inputs()))
                .forEach(condition -> terms.add(condition.term()));
        return terms;
    }

    private Built buildLeaf(ImmutableBitSet set) {
        JoinGraph.Input input = graph.inputs.get(set.nth(0));
        List<RexNode> terms =
                graph.attachments.containsKey(set.nth(0)) ? List.of() : termsWithin(set);
        return new Built(
                Rels.filter(input.rel(), RexTrees.shift(Rex.and(terms), -input.firstColumn())),
                Lists.range(input.firstColumn(), input.firstColumn() + Rels.width(input.rel())));
    }

    /// The conditions that concern one input alone.
    private List<RexNode> termsWithin(ImmutableBitSet set) {
        List<RexNode> terms =
                Lists.map(
                        Lists.filter(graph.conditions, condition -> condition.inputs().equals(set)),
                        JoinGraph.Condition::term);
        for (ImmutableBitSet equal : graph.classes) {
            int first = graph.memberIn(equal, set);
            equal.forEachInt(
                    column -> {
                        if (column != first && set.get(graph.inputOf(column))) {
                            terms.add(Rex.equal(graph.column(first), graph.column(column)));
                        }
                    });
        }
        return terms;
    }
}
