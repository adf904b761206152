package io.coppice.planner.distribute;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Topology;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RollupRel;
import io.coppice.planner.algebra.RowsRel;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnionRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WorkTableRel;
import io.coppice.planner.algebra.WriteRel;
import io.coppice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    final WrittenPartitions written;

    /// Where the recursion runs whose step is being placed.
    Placement recursionSite = new Placement.Coordinator();

    /// Whether the node being placed is under a LIMIT that takes its first rows as they come.
    boolean mayStopEarly;

    /// Whether the statement has a WITH that writes.
    boolean hasEffects;

    /// Whether it runs in stages, which nothing that is computed first may overtake.
    boolean hasStages;

    private final Catalog catalog;
    private final List<DistributedPlan.InitPlan> initPlans = new ArrayList<>();
    private int nextParameter;
    private final Map<SharedQuery, PlacedNode> shared = new HashMap<>();
    private final Set<SharedQuery> heldBack = new HashSet<>();

    public Distributor(Catalog catalog, Estimator estimator, PlanOptions options) {
        this.catalog = catalog;
        this.estimator = estimator;
        this.options = options;
        this.exchanges = new Exchanges(Topology.HOME_GROUP);
        this.scans = new ScanPlacer(catalog, estimator, options);
        this.written = new WrittenPartitions(catalog, estimator.values(), scans);
    }

    public DistributedPlan distribute(LogicalPlan program, int parameterCount) {
        nextParameter = parameterCount;
        program.initQueries().forEach(query -> computeFirst(place(query)));
        hasStages = !program.stages().isEmpty();
        List<DistributedPlan.Stage> stages =
                Lists.map(
                        program.stages(),
                        stage ->
                                new DistributedPlan.Stage(
                                        stage.name(), part(stage.plan()), stage.driver()));
        DistributedPlan main = part(program);
        return new DistributedPlan(
                main.fragments(),
                List.copyOf(initPlans),
                stages,
                main.sequels(),
                scans.parents(),
                written.byTable());
    }

    /// The fragments and sequels of a stage, or of what follows the stages.
    private DistributedPlan part(LogicalPlan program) {
        shared.clear();
        heldBack.clear();
        hasEffects = !program.effects().isEmpty();
        WriteOrder order = new WriteOrder(catalog, program);
        List<SharedQuery> sequels = order.sequels();
        heldBack.addAll(Lists.filter(program.effects(), order::holdsBack));
        Lists.except(program.effects(), sequels).forEach(this::share);
        List<Fragment> fragments = exchanges.finish(place(program.root()));
        List<DistributedPlan> last = Lists.map(sequels, this::sequel);
        return new DistributedPlan(fragments, List.of(), List.of(), last, List.of(), Map.of());
    }

    /// Makes an init plan of the fragments so far, and returns the parameters that its row becomes.
    List<Expr> computeFirst(PlacedNode row) {
        DistributedPlan.InitPlan init =
                new DistributedPlan.InitPlan(
                        nextParameter, new DistributedPlan(exchanges.finish(row), List.of()));
        initPlans.add(init);
        nextParameter += row.width();
        return Lists.generate(
                row.width(), i -> new Expr.Parameter(init.parameter() + i, init.types().get(i)));
    }

    private DistributedPlan sequel(SharedQuery effect) {
        return new DistributedPlan(
                exchanges.finish(place(effect.body()).project(List.of())), List.of());
    }

    PlacedNode place(RelNode rel) {
        boolean above = mayStopEarly;
        mayStopEarly =
                rel instanceof SortRel sort
                        ? sort.keys.isEmpty()
                        : above && !(rel instanceof AggregateRel);
        PlacedNode placed = placeByKind(rel);
        mayStopEarly = above;
        return placed;
    }

    private PlacedNode placeByKind(RelNode rel) {
        return switch (rel) {
            case ScanRel scan -> scans.place(scan, List.of());
            case RollupRel rollup -> new RollupPlacer(this, catalog, rollup).place();
            case RowsRel rows -> {
                List<List<Expr>> values = Lists.map(rows.rows, Distributor::lower);
                yield fitFor(
                        rel,
                        new PlacedNode(
                                new PlanNode.ValueRows(values, Rels.types(rel)),
                                new Placement.Everywhere(false)));
            }
            case SessionRel session ->
                    new PlacedNode(
                            new PlanNode.SessionRows(session.source, Rels.types(rel)),
                            new Placement.Coordinator());
            case WorkTableRel table ->
                    new PlacedNode(
                            new PlanNode.WorkTable(table.recursion, Rels.types(rel)),
                            recursionSite);
            case SharedRel reading -> reread(share(reading.query));
            case LogicalFilter filter -> filter(filter);
            case LogicalProject project -> input(project).project(lower(project.getProjects()));
            case CheckRel check -> check(check);
            case UnnestRel unnest -> {
                PlacedNode input = input(unnest);
                yield input.under(
                        new PlanNode.Unnest(
                                input.node(),
                                Lists.generate(unnest.calls.size(), i -> setCallAt(i, unnest)),
                                unnest.ordinality));
            }
            case WindowRel window -> new WindowPlacer(this, window).place();
            case RecursionRel recursion -> new RecursionPlacer(this, recursion).place();
            case UnionRel union -> union(union);
            case JoinRel join -> {
                PlacedNode byLookups = new LookupJoinPlacer(this, join).place();
                yield byLookups != null
                        ? byLookups
                        : new JoinPlacer(this, JoinSides.place(this, join)).place();
            }
            case AggregateRel aggregate -> new AggregatePlacer(this, aggregate).place();
            case SortRel sort -> new SortPlacer(this, sort).place();
            case WriteRel write -> new WritePlacer(this, write).place();
            case LockRel lock -> new LockPlacer(this, lock).place();
            default ->
                    throw new IllegalStateException(
                            rel.getRelTypeName() + " was not optimized away");
        };
    }

    private static PlanNode.Unnest.SetCall setCallAt(int i, UnnestRel unnest) {
        return new PlanNode.Unnest.SetCall(
                (Expr.Call) EngineExpressions.lower(unnest.calls.get(i)),
                unnest.callColumns.get(i));
    }

    static List<Expr> lower(List<RexNode> expressions) {
        return Lists.map(expressions, EngineExpressions::lower);
    }

    /// The node's input, in a place where the node's expressions can be evaluated.
    PlacedNode input(RelNode rel) {
        return fitFor(rel, place(rel.getInput(0)));
    }

    /// Only the coordinator has the session. What may differ between runs is computed once, not by each reader.
    PlacedNode fitFor(RelNode rel, PlacedNode input) {
        List<RexNode> expressions = Rels.expressions(rel);
        if (WriteOrder.callsAfterWrite(rel)) {
            return exchanges.materialize(input, !hasEffects);
        }
        if (expressions.stream().anyMatch(RexTrees::needsSession)) {
            return exchanges.gather(input);
        }
        return Rels.dependsOnRowOrder(rel) || expressions.stream().anyMatch(RexTrees::isVolatile)
                ? exchanges.pinned(input)
                : input;
    }

    private PlacedNode filter(LogicalFilter filter) {
        if (filter.getInput() instanceof ScanRel scan
                && !RexTrees.needsSession(filter.getCondition())) {
            return fitFor(filter, scans.place(scan, RexTrees.conjuncts(filter.getCondition())));
        }
        PlacedNode ranked = WindowPlacer.placeFirstRanks(this, filter);
        PlacedNode input = ranked == null ? input(filter) : fitFor(filter, ranked);
        return input.under(
                new PlanNode.Filter(input.node(), EngineExpressions.lower(filter.getCondition())));
    }

    private PlacedNode check(CheckRel check) {
        PlacedNode placed = place(check.input());
        boolean needsSession =
                check.rules.stream()
                        .anyMatch(rule -> rule.condition().contains(Functions::needsSession));
        PlacedNode input = needsSession ? exchanges.gather(placed) : placed;
        return input.under(new PlanNode.Check(input.node(), check.rules, check.shownColumns));
    }

    /// Rows that are spread over shards stay there. Others go to whichever tasks read them.
    private PlacedNode share(SharedQuery query) {
        PlacedNode reading = shared.get(query);
        if (reading == null) {
            PlacedNode body = place(query.body());
            if (heldBack.contains(query)) {
                body = exchanges.materialize(body, true);
            }
            boolean whole = body.placement().isWhole();
            reading =
                    new PlacedNode(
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
    private static PlacedNode reread(PlacedNode reading) {
        PlanNode.Receive first = (PlanNode.Receive) reading.node();
        return reading.under(
                new PlanNode.Receive(first.fragmentId(), first.alias(), first.types()));
    }

    private PlacedNode union(UnionRel union) {
        List<PlacedNode> inputs = Lists.map(union.getInputs(), this::place);
        Function<List<PlacedNode>, PlanNode> append =
                parts -> new PlanNode.Append(Lists.map(parts, PlacedNode::node), Rels.types(union));
        List<Placement> placements = Lists.map(inputs, PlacedNode::placement);
        if (placements.stream().allMatch(Placement.Everywhere.class::isInstance)) {
            return new PlacedNode(
                    append.apply(inputs),
                    new Placement.Everywhere(placements.contains(new Placement.Everywhere(true))));
        }
        boolean recurs = inputs.stream().anyMatch(PlacedNode::isInRecursion);
        Optional<Placement> spread =
                (recurs ? List.of(recursionSite) : placements)
                        .stream().filter(placement -> !placement.isWhole()).findFirst();
        if (spread.isEmpty() || inputs.stream().anyMatch(input -> input.node().writes())) {
            Placement target =
                    recurs
                            ? recursionSite
                            : placements.stream()
                                    .filter(candidate -> suitsAll(candidate, placements))
                                    .findFirst()
                                    .orElse(new Placement.Coordinator());
            return new PlacedNode(
                    append.apply(Lists.map(inputs, input -> exchanges.copyTo(input, target))),
                    target.withKeys(ImmutableBitSet.of()));
        }
        ShardLayout layout = ((Placement.Shards) spread.get()).layout();
        List<PlacedNode> parts = Lists.map(inputs, input -> exchanges.spreadOver(input, layout));
        ImmutableBitSet keys =
                parts.stream()
                        .map(part -> keysIn(part, layout))
                        .reduce(ImmutableBitSet::intersect)
                        .orElseThrow();
        return new PlacedNode(append.apply(parts), Placement.Shards.all(layout, keys));
    }

    private static boolean suitsAll(Placement candidate, List<Placement> placements) {
        return !(candidate instanceof Placement.Everywhere)
                && placements.stream().allMatch(other -> other.isAvailableAt(candidate));
    }

    private static ImmutableBitSet keysIn(PlacedNode part, ShardLayout layout) {
        return part.placement() instanceof Placement.Shards shards && shards.layout().equals(layout)
                ? shards.keys()
                : ImmutableBitSet.of();
    }
}
