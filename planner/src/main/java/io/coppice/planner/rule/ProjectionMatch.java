package io.coppice.planner.rule;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.plan.ProjectionRead;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RollupRel;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.Simplifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Tries to answer an aggregate from one projection of one table below it.
///
/// On the way up from the table, each column is an expression over the table's columns, then the projection's, and then
/// those of the node that is being built. Where a value is needed, the table's columns must give way to the projection's.
final class ProjectionMatch {
    /// Expressions could double at each node that they are put into.
    private static final int MAX_PARTS = 2000;

    private final ScanRel scan;
    private final Index projection;
    private final List<RexNode> keys;
    private final List<PartialAggregate> partials;
    private final int width;
    private final int stored;

    /// The conditions between the table and the aggregate, which the scan does not apply, may drop rows.
    private boolean dropsRows;

    private boolean bounded;
    private RelNode built;
    private List<RexNode> columns;

    /// Where the projection's columns start among those of `built`.
    private int offset;

    ProjectionMatch(ScanRel scan, Index projection) {
        this.scan = scan;
        this.projection = projection;
        keys = Lists.map(projection.keys(), key -> overScan(key.expression().bound()));
        partials =
                Lists.map(
                        projection.partials(),
                        each -> each.map(input -> EngineExpressions.lower(overScan(input))));
        width = Rels.width(scan);
        stored = keys.size() + partials.size();
        built = scan;
        columns = Rels.columns(scan);
    }

    private RexNode overScan(Expr expression) {
        return Simplifier.simplify(
                EngineExpressions.lift(expression, id -> Rels.column(scan, scan.indexOf(id))));
    }

    /// A node between the table and the aggregate.
    ///
    /// @param input which of its inputs leads to the table
    record Step(RelNode node, int input) {}

    /// @param path from the table upwards
    @Nullable RelNode answer(AggregateRel aggregate, List<Step> path) {
        boolean filtered = !path.isEmpty() && path.getFirst().node() instanceof LogicalFilter;
        List<RexNode> terms =
                filtered
                        ? RexTrees.conjuncts(
                                ((LogicalFilter) path.getFirst().node()).getCondition())
                        : List.of();
        if (!readProjection(terms)) {
            return null;
        }
        for (Step step : path.subList(filtered ? 1 : 0, path.size())) {
            if (!pass(step) || Lists.any(columns, column -> column.nodeCount() > MAX_PARTS)) {
                return null;
            }
        }
        return merge(aggregate);
    }

    /// Whether it is likely to have fewer rows to read than another that also answers. Under a bound on time,
    /// the rows of a whole bucket may have to be read, so there the finer is better.
    boolean isBetterThan(ProjectionMatch other) {
        if (keys.size() != other.keys.size()) {
            return keys.size() < other.keys.size();
        }
        return bounded
                ? other.follows(this) && !follows(other)
                : follows(other) && !other.follows(this);
    }

    private boolean follows(ProjectionMatch finer) {
        ProjectionKeys theirs = new ProjectionKeys(finer.keys, width, width, _ -> true);
        return keys.stream().allMatch(key -> theirs.equalOf(key) != null);
    }

    /// The filter over the keys sees only stored groups, so nothing is computed for its sake.
    private boolean readProjection(List<RexNode> terms) {
        ProjectionKeys restating = new ProjectionKeys(keys, width, width, _ -> true);
        List<RexNode> overKeys = new ArrayList<>();
        List<ProjectionRead.Bound> bounds = new ArrayList<>();
        for (RexNode term : terms) {
            RexNode restated = restating.valueOf(term);
            ProjectionRead.Bound bound = restating.boundOf(term);
            if (RexTrees.needsSession(term) || !RexTrees.isExecutable(term)) {
                return false;
            } else if (restated != null) {
                overKeys.add(RexTrees.shift(restated, -width));
            } else if (bound != null) {
                bounds.add(bound);
            } else {
                return false;
            }
        }
        bounded = !bounds.isEmpty();
        built =
                new RollupRel(
                        new RollupRel.Source(
                                scan, projection, keys, partials, terms, Rex.and(overKeys), bounds),
                        Lists.range(0, stored));
        return true;
    }

    private boolean pass(Step step) {
        if (step.node() instanceof LogicalProject project) {
            columns = Lists.map(project.getProjects(), this::resolve);
            return true;
        }
        dropsRows = true;
        if (step.node() instanceof JoinRel join) {
            return join(join, step.input() == 0);
        }
        RexNode condition = valueOf(resolve(((LogicalFilter) step.node()).getCondition()));
        if (condition != null) {
            built = Rels.filter(built, condition);
        }
        return condition != null;
    }

    /// A group that is joined twice counts twice, as each of its rows would have.
    private boolean join(JoinRel join, boolean onLeft) {
        RelNode other = onLeft ? join.getRight() : join.getLeft();
        int first = width + stored;
        int own = Rels.width(built);
        List<RexNode> others =
                Lists.map(
                        Rels.columns(other),
                        column -> RexTrees.shift(column, onLeft ? first + own : first));
        if (onLeft) {
            columns = Lists.concat(columns, others);
        } else {
            offset += others.size();
            columns =
                    Lists.concat(
                            others,
                            Lists.map(
                                    columns,
                                    column ->
                                            RexTrees.renumber(
                                                    column,
                                                    i -> i < first ? i : i + others.size())));
        }
        RexNode condition = valueOf(resolve(join.getCondition()));
        if (condition == null) {
            return false;
        }
        if (!join.givesRightColumns()) {
            columns = columns.subList(0, join.leftWidth());
            columns =
                    join.givesMark()
                            ? Lists.append(columns, Rex.column(first + own, SqlType.BOOL))
                            : columns;
        }
        built = new JoinRel(join.kind, onLeft ? built : other, onLeft ? other : built, condition);
        return true;
    }

    private @Nullable RelNode merge(AggregateRel aggregate) {
        List<RexNode> inputs = new ArrayList<>();
        for (int key : aggregate.keys) {
            RexNode value = restating().equalOf(columns.get(key));
            if (value == null) {
                return null;
            }
            inputs.add(overBuilt(value));
        }
        List<AggregateCall> calls = new ArrayList<>();
        List<RexNode> results = new ArrayList<>(Rels.columns(aggregate));
        for (AggregateCall call : aggregate.calls) {
            AggregateCall merging = fromStates(call, inputs);
            AggregateCall answer = merging != null ? merging : fromKeys(call, inputs);
            if (answer == null) {
                return null;
            }
            if (merging != null && call.signature().equals(AggregateCall.COUNT)) {
                int place = aggregate.keys.size() + calls.size();
                results.set(
                        place,
                        Rex.coalesce(List.of(results.get(place), Rex.int8(0)), SqlType.INT8));
            }
            calls.add(answer);
        }
        return Rels.project(
                new AggregateRel(
                        Rels.project(built, inputs), Lists.range(0, aggregate.keys.size()), calls),
                results);
    }

    /// The call over states that the projection keeps, which adds what it reads to `inputs`.
    private @Nullable AggregateCall fromStates(AggregateCall call, List<RexNode> inputs) {
        if (GroupedStates.stateType(call) == null) {
            return null;
        }
        List<RexNode> arguments = Lists.map(call.arguments(), columns::get);
        RexNode filter = call.filter() == null ? Rex.TRUE : columns.get(call.filter());
        int state = stateOf(call, arguments, filter);
        RexNode groups = Rex.TRUE;
        if (state < 0 && arguments.stream().allMatch(ProjectionKeys::isHarmless)) {
            state = stateOf(call, arguments, Rex.TRUE);
            groups = filter;
        }
        if (state < 0 && call.signature().equals(AggregateCall.COUNT)) {
            state = partials.indexOf(PartialAggregate.COUNT_ROWS);
            groups = Rex.and(Lists.concat(List.of(filter), Lists.map(arguments, Rex::isNotNull)));
        }
        RexNode chosen = valueOf(groups);
        if (state < 0 || chosen == null) {
            return null;
        }
        AggregateCall merging =
                partials.get(state)
                        .overStates(
                                Lists.intern(
                                        inputs, Rels.column(built, offset + keys.size() + state)));
        return chosen.equals(Rex.TRUE)
                ? merging
                : new AggregateCall(
                        merging.signature(),
                        merging.arguments(),
                        false,
                        Lists.intern(inputs, chosen),
                        List.of(),
                        merging.type());
    }

    /// The position among the partials, or -1.
    private int stateOf(AggregateCall call, List<RexNode> arguments, RexNode filter) {
        boolean countsRows =
                call.signature().equals(AggregateCall.COUNT)
                        && arguments.stream().allMatch(this::isNeverNull);
        List<RexNode> read = countsRows ? List.of() : arguments;
        if (Lists.any(
                Lists.append(read, filter),
                input -> !RexTrees.isExecutable(input) || !isUsable(input))) {
            return -1;
        }
        return partials.indexOf(
                new PartialAggregate(
                        call.signature(),
                        Lists.map(read, EngineExpressions::lower),
                        EngineExpressions.lower(filter),
                        call.type(),
                        requireNonNull(GroupedStates.stateType(call))));
    }

    private boolean isNeverNull(RexNode value) {
        return RexTrees.columns(value).length() <= width && RelProperties.isNeverNull(scan, value);
    }

    /// A call that does not care how often a value comes needs no state if the keys give its values.
    private @Nullable AggregateCall fromKeys(AggregateCall call, List<RexNode> inputs) {
        if (!call.distinct()
                && !Set.of(AggregateCall.MIN, AggregateCall.MAX, AggregateCall.ANY_VALUE)
                        .contains(call.signature())) {
            return null;
        }
        Map<Integer, Integer> places = new HashMap<>();
        for (int column : CallColumns.read(place -> CallColumns.renumber(call, place))) {
            RexNode value = valueOf(columns.get(column));
            if (value == null) {
                return null;
            }
            places.put(column, Lists.intern(inputs, value));
        }
        return CallColumns.renumber(call, column -> requireNonNull(places.get(column)));
    }

    /// What an expression over the last node's columns is.
    private RexNode resolve(RexNode expression) {
        return RexTrees.substitute(expression, columns);
    }

    /// Over the columns of `built`, or null if it differs within a group.
    private @Nullable RexNode valueOf(RexNode resolved) {
        RexNode value = restating().valueOf(resolved);
        return value == null ? null : overBuilt(value);
    }

    private RexNode overBuilt(RexNode restated) {
        return RexTrees.renumber(
                restated, i -> i < width + stored ? i - width + offset : i - width - stored);
    }

    private ProjectionKeys restating() {
        return new ProjectionKeys(keys, width, width, this::isUsable);
    }

    /// Where no groups are stored, keys and states are computed for all the rows that the scan gives.
    private boolean isUsable(RexNode computed) {
        return !dropsRows || ProjectionKeys.isHarmless(computed);
    }
}
