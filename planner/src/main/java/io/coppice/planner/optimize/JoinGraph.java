package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.ColumnEstimate;
import io.coppice.planner.estimate.Estimate;
import io.coppice.planner.estimate.Estimator;
import io.coppice.planner.estimate.Selectivity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/// A run of inner, left, semi and anti joins, as its inputs and the conditions between them. The columns of all
/// inputs are numbered through. A set of inputs is a set of their indexes.
final class JoinGraph {
    private static final Set<JoinKind> ATTACHED_KINDS =
            EnumSet.of(JoinKind.LEFT, JoinKind.SEMI, JoinKind.ANTI);

    record Input(RelNode rel, int firstColumn, Estimate estimate) {}

    /// A condition that is no equality of two columns.
    record Condition(RexNode term, ImmutableBitSet inputs, double share) {}

    /// A left, semi or anti join with one input, which can apply once the `required` ones are joined.
    ///
    /// @param share what it multiplies the number of rows by
    record Attachment(JoinKind kind, List<RexNode> terms, ImmutableBitSet required, double share) {}

    final List<Input> inputs = new ArrayList<>();
    final List<Condition> conditions = new ArrayList<>();
    final Map<Integer, Attachment> attachments = new HashMap<>();

    /// Sets of columns that are all equal.
    final List<ImmutableBitSet> classes = new ArrayList<>();

    /// The columns of the whole run.
    final List<RexNode> outputs;

    private final Estimator estimator;
    private final UnaryOperator<RelNode> prepareInput;
    private final List<ColumnEstimate> columns = new ArrayList<>();
    private final List<Integer> inputOfColumn = new ArrayList<>();

    /// By pair of inputs, how many more rows they give than independent key columns would.
    private final Map<ImmutableBitSet, Double> compositeKeys = new HashMap<>();

    JoinGraph(JoinRel top, Estimator estimator, UnaryOperator<RelNode> prepareInput) {
        this.estimator = estimator;
        this.prepareInput = prepareInput;
        this.outputs = flatten(top);
        classes.forEach(this::narrowKeys);
        findCompositeKeys();
    }

    static boolean canReorder(RelNode rel) {
        return rel instanceof JoinRel join
                && !RexTrees.isVolatile(join.getCondition())
                && (join.kind == JoinKind.INNER
                        || (ATTACHED_KINDS.contains(join.kind)
                                && RexTrees.columns(join.getCondition())
                                        .intersects(ImmutableBitSet.range(join.leftWidth()))));
    }

    private List<RexNode> flatten(RelNode rel) {
        if (rel instanceof LogicalProject project
                && canReorder(project.getInput())
                && project.getProjects().stream().allMatch(JoinGraph::isColumnOrConstant)) {
            List<RexNode> below = flatten(project.getInput());
            return Lists.map(project.getProjects(), column -> RexTrees.substitute(column, below));
        }
        if (!canReorder(rel)) {
            return add(rel);
        }
        JoinRel join = (JoinRel) rel;
        List<RexNode> left = flatten(join.getLeft());
        List<RexNode> both =
                Lists.concat(
                        left,
                        join.kind == JoinKind.INNER
                                ? flatten(join.getRight())
                                : add(join.getRight()));
        List<RexNode> terms = Lists.map(join.conjuncts(), term -> RexTrees.substitute(term, both));
        if (join.kind == JoinKind.INNER) {
            terms.forEach(this::addTerm);
            return both;
        }
        int attachment = inputs.size() - 1;
        attachments.put(
                attachment,
                new Attachment(
                        join.kind,
                        terms,
                        inputsOf(RexTrees.columns(terms)).clear(attachment),
                        join.kind == JoinKind.LEFT
                                ? estimator.of(join).rows() / estimator.of(join.getLeft()).rows()
                                : Selectivity.kept(
                                        join.kind,
                                        estimator.of(join.getLeft()),
                                        inputs.getLast().estimate(),
                                        join.conjuncts())));
        return join.kind == JoinKind.LEFT ? both : left;
    }

    private static boolean isColumnOrConstant(RexNode column) {
        return column instanceof RexInputRef || RexTrees.constant(column) != null;
    }

    private List<RexNode> add(RelNode original) {
        RelNode rel = prepareInput.apply(original);
        Input input = new Input(rel, columns.size(), estimator.of(rel));
        columns.addAll(input.estimate().columns());
        inputOfColumn.addAll(Collections.nCopies(Rels.width(rel), inputs.size()));
        inputs.add(input);
        return Lists.map(Rels.columns(rel), column -> RexTrees.shift(column, input.firstColumn()));
    }

    private void addTerm(RexNode term) {
        ImmutableBitSet read = RexTrees.columns(term);
        if (isColumnEquality(term)
                && read.cardinality() == 2
                && inputsOf(read).asList().stream().noneMatch(attachments::containsKey)) {
            List<ImmutableBitSet> touched = Lists.filter(classes, read::intersects);
            classes.removeAll(touched);
            classes.add(ImmutableBitSet.union(Lists.append(touched, read)));
        } else {
            conditions.add(
                    new Condition(
                            term,
                            inputsOf(read),
                            Selectivity.of(new Estimate(Integer.MAX_VALUE, columns, false), term)));
        }
    }

    static boolean isColumnEquality(RexNode term) {
        return term.isA(SqlKind.EQUALS)
                && RexTrees.operands(term).stream()
                        .allMatch(operand -> RexTrees.columnIndex(operand) >= 0);
    }

    private void narrowKeys(ImmutableBitSet equal) {
        double least =
                equal.asList().stream()
                        .mapToDouble(column -> columns.get(column).domain())
                        .min()
                        .orElseThrow();
        equal.forEachInt(
                column ->
                        columns.set(
                                column,
                                Selectivity.meeting(
                                        columns.get(column),
                                        inputs.get(inputOf(column)).estimate().rows(),
                                        least)));
    }

    private void findCompositeKeys() {
        Map<ImmutableBitSet, List<ImmutableBitSet>> shared = new HashMap<>();
        for (ImmutableBitSet equal : classes) {
            for (int first : equal) {
                for (int second : equal) {
                    if (inputOf(first) < inputOf(second)) {
                        shared.computeIfAbsent(
                                        inputsOf(ImmutableBitSet.of(first, second)),
                                        _ -> new ArrayList<>())
                                .add(ImmutableBitSet.of(first, second));
                    }
                }
            }
        }
        shared.forEach(
                (pair, keys) -> {
                    List<ColumnEstimate> left = Lists.map(keys, key -> columns.get(key.nth(0)));
                    List<ColumnEstimate> right = Lists.map(keys, key -> columns.get(key.nth(1)));
                    double independent =
                            IntStream.range(0, keys.size())
                                    .mapToDouble(i -> domainOfPair(i, left, right))
                                    .reduce(1, (a, b) -> a * b);
                    if (keys.size() > 1) {
                        compositeKeys.put(pair, independent / Selectivity.keyValues(left, right));
                    }
                });
    }

    private static double domainOfPair(
            int i, List<ColumnEstimate> left, List<ColumnEstimate> right) {
        return Math.max(left.get(i).domain(), right.get(i).domain());
    }

    int inputOf(int column) {
        return inputOfColumn.get(column);
    }

    ImmutableBitSet inputsOf(ImmutableBitSet someColumns) {
        return ImmutableBitSet.of(Lists.map(someColumns.asList(), inputOfColumn::get));
    }

    RexNode column(int column) {
        Input input = inputs.get(inputOf(column));
        return RexTrees.shift(
                Rels.column(input.rel(), column - input.firstColumn()), input.firstColumn());
    }

    /// One number for all the columns that are equal to this one.
    int classOf(int column) {
        return classes.stream()
                .filter(equal -> equal.get(column))
                .mapToInt(equal -> equal.nth(0))
                .findFirst()
                .orElse(column);
    }

    /// The first of these columns that belongs to one of these inputs, or -1.
    int memberIn(ImmutableBitSet equal, ImmutableBitSet set) {
        for (int column : equal) {
            if (set.get(inputOf(column))) {
                return column;
            }
        }
        return -1;
    }

    /// The rows of the join of a set of inputs, which no order of joining changes.
    double rows(ImmutableBitSet set) {
        double logarithm = 0;
        for (int input : set) {
            Attachment attachment = attachments.get(input);
            logarithm +=
                    Math.log(
                            attachment == null
                                    ? inputs.get(input).estimate().rows()
                                    : attachment.share());
        }
        for (ImmutableBitSet equal : classes) {
            double least = Double.POSITIVE_INFINITY;
            for (int column : equal) {
                if (set.get(inputOf(column))) {
                    double values = columns.get(column).domain();
                    logarithm -= Double.isInfinite(least) ? 0 : Math.log(Math.max(least, values));
                    least = Math.min(least, values);
                }
            }
        }
        for (Condition condition : conditions) {
            logarithm += set.contains(condition.inputs()) ? Math.log(condition.share()) : 0;
        }
        for (var composite : compositeKeys.entrySet()) {
            logarithm += set.contains(composite.getKey()) ? Math.log(composite.getValue()) : 0;
        }
        return Math.clamp(Math.exp(logarithm), 1, 1e100);
    }
}
