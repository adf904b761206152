package io.coppice.planner.algebra;

import com.google.common.collect.ImmutableSet;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/// Builds, inspects and rewrites relational expressions.
///
/// While rules run, each input of a node is one of Hep's vertices. All methods here look through those.
public final class Rels {
    private static final HepProgram NO_RULES = HepProgram.builder().build();

    private Rels() {}

    /// What the nodes of one statement have in common.
    public static RelOptCluster newCluster() {
        // Nodes that look alike stay apart, since equal constants such as 1.0 and 1.00 can differ.
        HepPlanner planner =
                new HepPlanner(NO_RULES, null, /* noDag= */ true, null, RelOptCostImpl.FACTORY);
        // Otherwise it walks the whole graph after each rewrite.
        planner.setLargePlanMode(true);
        return RelOptCluster.create(planner, Rex.BUILDER);
    }

    public static int width(RelNode rel) {
        return rel.getRowType().getFieldCount();
    }

    public static List<SqlType> types(RelNode rel) {
        return Lists.map(
                rel.getRowType().getFieldList(), field -> ValueType.unwrap(field.getType()));
    }

    public static RexNode column(RelNode rel, int index) {
        return new RexInputRef(index, rel.getRowType().getFieldList().get(index).getType());
    }

    public static RexNode lastColumn(RelNode rel) {
        return column(rel, width(rel) - 1);
    }

    public static List<RexNode> columns(RelNode rel) {
        return Lists.generate(width(rel), index -> column(rel, index));
    }

    /// One row of no columns.
    public static RelNode unit(RelOptCluster cluster) {
        return new RowsRel(cluster, List.of(List.of()), List.of());
    }

    public static boolean isUnit(RelNode rel) {
        return rel.stripped() instanceof RowsRel rows && rows.rows.size() == 1 && width(rel) == 0;
    }

    public static RelNode emptyLike(RelNode rel) {
        return new RowsRel(rel.getCluster(), List.of(), types(rel));
    }

    public static boolean isEmpty(RelNode rel) {
        return rel.stripped() instanceof RowsRel rows && rows.rows.isEmpty();
    }

    public static RelNode filter(RelNode input, RexNode condition) {
        return condition.equals(Rex.TRUE)
                ? input
                : new LogicalFilter(
                        input.getCluster(),
                        input.getTraitSet(),
                        input,
                        condition,
                        ImmutableSet.of());
    }

    public static RelNode filter(RelNode input, Collection<RexNode> terms) {
        return filter(input, Rex.and(terms));
    }

    /// Merges with a projection below, unless that would repeat or reorder work that matters.
    public static RelNode project(RelNode input, List<RexNode> expressions) {
        if (input.stripped() instanceof LogicalProject below
                && canInline(below.getProjects(), expressions)) {
            return project(
                    below.getInput(),
                    Lists.map(
                            expressions,
                            expression -> RexTrees.substitute(expression, below.getProjects())));
        }
        if (expressions.size() == width(input) && expressions.equals(columns(input))) {
            return input;
        }
        return new LogicalProject(
                input.getCluster(),
                input.getTraitSet(),
                List.of(),
                input,
                expressions,
                new RowType(Rex.types(expressions)),
                Set.of());
    }

    /// Whether `readers` may take the place of the columns that they read with the definitions of those:
    /// each computed one is read once at most, and a volatile one only as a whole column.
    public static boolean canInline(List<RexNode> definitions, List<RexNode> readers) {
        int[] reads = new int[definitions.size()];
        readers.forEach(reader -> countReads(reader, reads));
        for (int i = 0; i < reads.length; i++) {
            RexNode definition = definitions.get(i);
            boolean fixed = RexTrees.isVolatile(definition);
            boolean computed =
                    !RexTrees.operands(RexTrees.withoutRelabel(definition)).isEmpty()
                            || RexTrees.has(definition, CallKind.Subquery.class);
            if (fixed
                    ? reads[i] != 1 || !readers.contains(Rex.column(i, Rex.type(definition)))
                    : computed && reads[i] > 1) {
                return false;
            }
        }
        return true;
    }

    private static void countReads(RexNode node, int[] reads) {
        if (node instanceof RexInputRef column) {
            reads[column.getIndex()]++;
        }
        RexTrees.operands(node).forEach(operand -> countReads(operand, reads));
    }

    /// The input's columns, then these.
    public static RelNode extend(RelNode input, List<RexNode> expressions) {
        return project(input, Lists.concat(columns(input), expressions));
    }

    public static RelNode select(RelNode input, List<Integer> columns) {
        return project(input, Lists.map(columns, index -> column(input, index)));
    }

    /// The first `count` columns.
    public static RelNode trim(RelNode input, int count) {
        return select(input, Lists.range(0, count));
    }

    public static RelNode distinct(RelNode input) {
        return width(input) == 0
                ? limitOne(input)
                : new AggregateRel(input, Lists.range(0, width(input)), List.of());
    }

    public static RelNode limitOne(RelNode input) {
        return new SortRel(input, List.of(), SortRel.NONE, Rex.int8(1), false);
    }

    public static RelNode crossJoin(RelNode left, RelNode right) {
        return isUnit(left)
                ? right
                : isUnit(right) ? left : new JoinRel(JoinKind.INNER, left, right, Rex.TRUE);
    }

    /// The inputs must have the same types.
    public static RelNode unionAll(List<RelNode> inputs) {
        List<RelNode> flat = new ArrayList<>();
        for (RelNode input : inputs) {
            flat.addAll(
                    input.stripped() instanceof UnionRel union
                            ? union.getInputs()
                            : List.of(input));
        }
        return flat.size() == 1 ? flat.getFirst() : new UnionRel(flat);
    }

    public static RelNode mapInputs(RelNode rel, UnaryOperator<RelNode> change) {
        return withInputs(rel, Lists.map(rel.stripped().getInputs(), change));
    }

    public static RelNode withInputs(RelNode rel, List<RelNode> inputs) {
        RelNode node = rel.stripped();
        return sameInstances(node.getInputs(), inputs)
                ? rel
                : node.copy(node.getTraitSet(), inputs);
    }

    /// The tree with none of Hep's vertices in it, so that it can outlive the phase.
    private static RelNode detached(RelNode rel) {
        return mapInputs(rel.stripped(), Rels::detached);
    }

    public static List<RexNode> expressions(RelNode rel) {
        return switch (rel.stripped()) {
            case LogicalFilter filter -> List.of(filter.getCondition());
            case LogicalProject project -> project.getProjects();
            case JoinRel join -> List.of(join.getCondition());
            case CoppiceRel other -> other.expressions();
            default -> List.of();
        };
    }

    /// Changes the node's own expressions, which must keep their types.
    public static RelNode mapExpressions(RelNode rel, UnaryOperator<RexNode> change) {
        return switch (rel.stripped()) {
            case LogicalFilter filter ->
                    filter(filter.getInput(), change.apply(filter.getCondition()));
            case LogicalProject project ->
                    project(project.getInput(), Lists.map(project.getProjects(), change));
            case JoinRel join ->
                    new JoinRel(
                            join.kind,
                            join.getLeft(),
                            join.getRight(),
                            change.apply(join.getCondition()));
            case CoppiceRel other -> other.mapExpressions(change);
            default -> rel;
        };
    }

    /// Changes the expressions of a whole tree, but not those inside its subqueries.
    public static RelNode mapAllExpressions(RelNode rel, UnaryOperator<RexNode> change) {
        return mapExpressions(mapInputs(rel, input -> mapAllExpressions(input, change)), change);
    }

    /// Whether a node of this tree passes `test`, not counting subqueries or shared queries.
    public static boolean contains(RelNode rel, Predicate<RelNode> test) {
        RelNode node = rel.stripped();
        if (test.test(node)) {
            return true;
        }
        for (RelNode input : node.getInputs()) {
            if (contains(input, test)) {
                return true;
            }
        }
        return false;
    }

    /// As [#contains], but also inside subqueries and lateral joins.
    public static boolean containsDeep(RelNode rel, Predicate<RelNode> test) {
        Predicate<RexNode> inSubquery =
                part ->
                        RexTrees.callKind(part) instanceof CallKind.Subquery subquery
                                && containsDeep(subquery.query(), test);
        return contains(
                rel,
                node ->
                        test.test(node)
                                || (node instanceof LateralRel lateral
                                        && containsDeep(lateral.right, test))
                                || RexTrees.containsAny(expressions(node), inSubquery));
    }

    public static boolean isCorrelated(RelNode rel) {
        return contains(
                rel,
                node ->
                        RexTrees.containsAny(
                                expressions(node),
                                part -> RexTrees.callKind(part) instanceof CallKind.Outer));
    }

    public static boolean isVolatile(RelNode rel) {
        return containsDeep(
                rel,
                node ->
                        writes(node)
                                || (node instanceof SessionRel rows && rows.ofStage)
                                || expressions(node).stream().anyMatch(RexTrees::isVolatile));
    }

    /// Whether the node itself changes or locks rows.
    public static boolean writes(RelNode node) {
        return node instanceof WriteRel || node instanceof LockRel;
    }

    public static boolean callsRoutine(RelNode rel) {
        return containsDeep(rel, node -> Lists.any(expressions(node), RexTrees::callsRoutine));
    }

    /// Whether two runs over one snapshot may give different rows.
    public static boolean isRepeatable(RelNode rel) {
        return !isVolatile(rel) && !contains(rel, Rels::dependsOnRowOrder);
    }

    /// Whether this node's own result may depend on the order in which its input arrives.
    public static boolean dependsOnRowOrder(RelNode rel) {
        return switch (rel.stripped()) {
            case SortRel sort -> sort.limits();
            case WindowRel _ -> true;
            case AggregateRel aggregate -> Lists.any(aggregate.calls, Rels::isOrderSensitive);
            default -> false;
        };
    }

    private static boolean isOrderSensitive(AggregateCall call) {
        return switch (call.signature()) {
            case AggregateCall.COUNT, AggregateCall.MIN, AggregateCall.MAX -> false;
            case AggregateCall.SUM -> call.type().representation() == Representation.FLOAT;
            default -> true;
        };
    }

    @SuppressWarnings("ReferenceEquality") // Identity tells cheaply that a rewrite changed nothing.
    static <T> boolean sameInstances(List<T> before, List<T> after) {
        for (int i = 0; i < before.size(); i++) {
            if (before.get(i) != after.get(i)) {
                return false;
            }
        }
        return true;
    }

    /// The columns of `padded`, then those of `kept`, whose rows are all given.
    public static RelNode rightJoin(RelNode padded, RelNode kept, RexNode condition) {
        IntUnaryOperator place = swapping(width(padded), width(kept));
        return select(
                new JoinRel(JoinKind.LEFT, kept, padded, RexTrees.renumber(condition, place)),
                Lists.generate(width(padded) + width(kept), place::applyAsInt));
    }

    /// Rows of any expressions that read no column.
    public static RelNode values(
            RelOptCluster cluster, List<List<RexNode>> rows, List<SqlType> types) {
        boolean plain = rows.stream().flatMap(List::stream).allMatch(Rels::isPlainValue);
        return plain
                ? new RowsRel(cluster, rows, types)
                : unionAll(Lists.map(rows, row -> project(unit(cluster), row)));
    }

    private static boolean isPlainValue(RexNode value) {
        return RexTrees.isExecutable(value) && !RexTrees.has(value, CallKind.Once.class);
    }

    /// Visits the nodes of a tree, but not those of its subqueries or shared queries.
    public static void forEach(RelNode rel, Consumer<RelNode> action) {
        action.accept(rel.stripped());
        rel.stripped().getInputs().forEach(input -> forEach(input, action));
    }

    /// The indexes of the outer values that a tree reads.
    public static BitSet outerValuesRead(RelNode rel) {
        List<RexNode> all = new ArrayList<>();
        forEach(rel, node -> all.addAll(expressions(node)));
        BitSet read = new BitSet();
        for (RexNode leaf : RexTrees.find(all, part -> RexTrees.operands(part).isEmpty())) {
            if (RexTrees.callKind(leaf) instanceof CallKind.Outer(int index)) {
                read.set(index);
            }
        }
        return read;
    }

    /// Reads outer value `i` as `arguments[i]`, which read no column.
    public static RelNode substituteOuter(RelNode rel, List<RexNode> arguments) {
        return arguments.isEmpty()
                ? rel
                : mapAllExpressions(
                        rel, expression -> RexTrees.substituteOuter(expression, arguments));
    }

    /// Whether its rows depend neither on an enclosing query nor on a recursion in progress.
    public static boolean isSelfContained(RelNode rel) {
        return !isCorrelated(rel)
                && !containsDeep(
                        rel,
                        node ->
                                node instanceof WorkTableRel table
                                        && !runsRecursion(rel, table.recursion));
    }

    private static boolean runsRecursion(RelNode rel, int recursion) {
        return containsDeep(
                rel, node -> node instanceof RecursionRel found && found.recursion == recursion);
    }

    /// Where each column of a join goes when its sides change places.
    public static IntUnaryOperator swapping(int leftWidth, int rightWidth) {
        return column -> column < leftWidth ? column + rightWidth : column - leftWidth;
    }

    /// Readings of rows that are computed once. Those that depend on a recursion's progress cannot be kept, and are
    /// computed for each reader.
    public static Supplier<RelNode> readable(String name, RelNode rel) {
        return isSelfContained(rel) ? new SharedQuery(name, detached(rel), true)::read : () -> rel;
    }

    /// Whether a node itself calls a volatile function of a user's, which may read and write tables.
    public static boolean runsStatements(RelNode rel) {
        return rel instanceof CheckRel check
                ? Lists.any(
                        check.rules, rule -> rule.condition().contains(RoutineCalls::isVolatile))
                : RexTrees.containsAny(expressions(rel), RexTrees::isVolatileRoutineCall);
    }
}
