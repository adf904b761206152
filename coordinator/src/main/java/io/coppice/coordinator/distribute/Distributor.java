package io.coppice.coordinator.distribute;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Topology;
import io.coppice.coordinator.algebra.AggregateRel;
import io.coppice.coordinator.algebra.CheckRel;
import io.coppice.coordinator.algebra.EngineExpressions;
import io.coppice.coordinator.algebra.JoinRel;
import io.coppice.coordinator.algebra.Program;
import io.coppice.coordinator.algebra.RecursionRel;
import io.coppice.coordinator.algebra.Rels;
import io.coppice.coordinator.algebra.RexTrees;
import io.coppice.coordinator.algebra.RowsRel;
import io.coppice.coordinator.algebra.ScanRel;
import io.coppice.coordinator.algebra.SessionRel;
import io.coppice.coordinator.algebra.SharedQuery;
import io.coppice.coordinator.algebra.SharedRel;
import io.coppice.coordinator.algebra.SortRel;
import io.coppice.coordinator.algebra.UnionRel;
import io.coppice.coordinator.algebra.UnnestRel;
import io.coppice.coordinator.algebra.WindowRel;
import io.coppice.coordinator.algebra.WorkTableRel;
import io.coppice.coordinator.algebra.WriteRel;
import io.coppice.coordinator.optimize.Estimator;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Places each node of a statement, from the leaves up.
public final class Distributor {
    final Estimator estimator;
    final PlanOptions options;
    final Exchanges exchanges;
    final ScanPlacer scans;

    /// Where the recursion runs whose step is being placed.
    Placement recursionSite = new Placement.Coordinator();

    /// Whether the node being placed is under a LIMIT that takes its first rows as they come.
    boolean mayStopEarly;

    private final Map<SharedQuery, Placed> shared = new HashMap<>();

    public Distributor(Catalog catalog, Estimator estimator, PlanOptions options) {
        this.estimator = estimator;
        this.options = options;
        this.exchanges = new Exchanges(Topology.HOME_GROUP);
        this.scans = new ScanPlacer(catalog, estimator, options);
    }

    public DistributedPlan distribute(Program program, int parameterCount) {
        List<DistributedPlan.InitPlan> initPlans =
                Lists.generate(
                        program.initQueries().size(),
                        i ->
                                new DistributedPlan.InitPlan(
                                        parameterCount + i,
                                        new DistributedPlan(
                                                exchanges.finish(
                                                        place(program.initQueries().get(i))),
                                                List.of())));
        program.effects().forEach(this::share);
        return new DistributedPlan(exchanges.finish(place(program.root())), initPlans);
    }

    Placed place(RelNode rel) {
        boolean above = mayStopEarly;
        mayStopEarly =
                rel instanceof SortRel sort
                        ? sort.keys.isEmpty()
                        : above && !(rel instanceof AggregateRel);
        Placed placed = placeByKind(rel);
        mayStopEarly = above;
        return placed;
    }

    private Placed placeByKind(RelNode rel) {
        return switch (rel) {
            case ScanRel scan -> scans.place(scan, List.of());
            case RowsRel rows ->
                    fitFor(
                            rel,
                            new Placed(
                                    new PlanNode.ValueRows(
                                            Lists.map(rows.rows, Distributor::lower),
                                            Rels.types(rel)),
                                    new Placement.Everywhere(false)));
            case SessionRel session ->
                    new Placed(
                            new PlanNode.SessionRows(session.source, Rels.types(rel)),
                            new Placement.Coordinator());
            case WorkTableRel table ->
                    new Placed(
                            new PlanNode.WorkTable(table.recursion, Rels.types(rel)),
                            recursionSite);
            case SharedRel reading -> reread(share(reading.query));
            case LogicalFilter filter -> filter(filter);
            case LogicalProject project -> input(project).project(lower(project.getProjects()));
            case CheckRel check -> check(check);
            case UnnestRel unnest -> {
                Placed input = input(unnest);
                yield input.under(
                        new PlanNode.Unnest(
                                input.node(),
                                Lists.generate(
                                        unnest.calls.size(),
                                        i ->
                                                new PlanNode.Unnest.SetCall(
                                                        (Expr.Call)
                                                                EngineExpressions.lower(
                                                                        unnest.calls.get(i)),
                                                        unnest.callColumns.get(i))),
                                unnest.ordinality));
            }
            case WindowRel window -> new WindowPlacer(this, window).place();
            case RecursionRel recursion -> new RecursionPlacer(this, recursion).place();
            case UnionRel union -> union(union);
            case JoinRel join -> new JoinPlacer(this, join).place();
            case AggregateRel aggregate -> new AggregatePlacer(this, aggregate).place();
            case SortRel sort -> new SortPlacer(this, sort).place();
            case WriteRel write -> new WritePlacer(this, write).place();
            default ->
                    throw new IllegalStateException(
                            rel.getRelTypeName() + " was not optimized away");
        };
    }

    static List<Expr> lower(List<RexNode> expressions) {
        return Lists.map(expressions, EngineExpressions::lower);
    }

    /// The node's input, in a place where the node's expressions can be evaluated.
    Placed input(RelNode rel) {
        return fitFor(rel, place(rel.getInput(0)));
    }

    /// Only the coordinator has the session. What may differ between runs is computed once, not by each reader.
    Placed fitFor(RelNode rel, Placed input) {
        List<RexNode> expressions = Rels.expressions(rel);
        if (expressions.stream().anyMatch(RexTrees::needsSession)) {
            return exchanges.gather(input);
        }
        return Rels.dependsOnRowOrder(rel) || expressions.stream().anyMatch(RexTrees::isVolatile)
                ? exchanges.pinned(input)
                : input;
    }

    private Placed filter(LogicalFilter filter) {
        if (filter.getInput() instanceof ScanRel scan
                && !RexTrees.needsSession(filter.getCondition())) {
            return fitFor(filter, scans.place(scan, RexTrees.conjuncts(filter.getCondition())));
        }
        Placed ranked = WindowPlacer.placeFirstRanks(this, filter);
        Placed input = ranked == null ? input(filter) : fitFor(filter, ranked);
        return input.under(
                new PlanNode.Filter(input.node(), EngineExpressions.lower(filter.getCondition())));
    }

    private Placed check(CheckRel check) {
        Placed placed = place(check.input());
        boolean needsSession =
                check.rules.stream()
                        .anyMatch(
                                rule ->
                                        rule.condition()
                                                .contains(
                                                        part ->
                                                                part instanceof Expr.Call call
                                                                        && Functions.bySignature(
                                                                                        call
                                                                                                .signature())
                                                                                .coordinatorOnly()));
        Placed input = needsSession ? exchanges.gather(placed) : placed;
        return input.under(new PlanNode.Check(input.node(), check.rules, check.shownColumns));
    }

    /// Rows that are spread over shards stay there. Others go to whichever tasks read them.
    private Placed share(SharedQuery query) {
        Placed reading = shared.get(query);
        if (reading == null) {
            Placed body = place(query.body());
            boolean whole = body.placement().isWhole();
            reading =
                    new Placed(
                            exchanges.send(
                                    body,
                                    whole ? new Routing.Broadcast() : new Routing.SameShard(),
                                    query.name()),
                            whole ? new Placement.Everywhere(false) : body.placement());
            shared.put(query, reading);
        }
        return reading;
    }

    /// Each reading is a node of its own.
    private static Placed reread(Placed reading) {
        PlanNode.Receive first = (PlanNode.Receive) reading.node();
        return reading.under(
                new PlanNode.Receive(first.fragmentId(), first.alias(), first.types()));
    }

    private Placed union(UnionRel union) {
        List<Placed> inputs = Lists.map(union.getInputs(), this::place);
        Function<List<Placed>, PlanNode> append =
                parts -> new PlanNode.Append(Lists.map(parts, Placed::node), Rels.types(union));
        List<Placement> placements = Lists.map(inputs, Placed::placement);
        if (placements.stream().allMatch(Placement.Everywhere.class::isInstance)) {
            return new Placed(
                    append.apply(inputs),
                    new Placement.Everywhere(placements.contains(new Placement.Everywhere(true))));
        }
        boolean recurs = inputs.stream().anyMatch(Placed::isInRecursion);
        Optional<Placement> spread =
                (recurs ? List.of(recursionSite) : placements)
                        .stream().filter(placement -> !placement.isWhole()).findFirst();
        if (spread.isEmpty() || inputs.stream().anyMatch(input -> input.node().writes())) {
            Placement target =
                    recurs
                            ? recursionSite
                            : placements.stream()
                                    .filter(
                                            candidate ->
                                                    !(candidate instanceof Placement.Everywhere)
                                                            && placements.stream()
                                                                    .allMatch(
                                                                            other ->
                                                                                    other
                                                                                            .isAvailableAt(
                                                                                                    candidate)))
                                    .findFirst()
                                    .orElse(new Placement.Coordinator());
            return new Placed(
                    append.apply(Lists.map(inputs, input -> exchanges.copyTo(input, target))),
                    target.withKeys(ImmutableBitSet.of()));
        }
        Layout layout = ((Placement.Shards) spread.get()).layout();
        List<Placed> parts = Lists.map(inputs, input -> exchanges.spreadOver(input, layout));
        ImmutableBitSet keys =
                parts.stream()
                        .map(
                                part ->
                                        part.placement() instanceof Placement.Shards shards
                                                        && shards.layout().equals(layout)
                                                ? shards.keys()
                                                : ImmutableBitSet.of())
                        .reduce(ImmutableBitSet::intersect)
                        .orElseThrow();
        return new Placed(append.apply(parts), Placement.Shards.all(layout, keys));
    }
}
