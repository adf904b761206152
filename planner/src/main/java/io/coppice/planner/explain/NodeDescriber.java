package io.coppice.planner.explain;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.InvertedLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.Keywords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Describes one plan node, without its inputs, under the name that PostgreSQL has for its job.
record NodeDescriber(ExpressionLabels wording) {

    /// Empty for a node that is not shown.
    Optional<ExplainNode> of(PlanNode node, int shardIndex) {
        return Optional.ofNullable(
                switch (node) {
                    case PlanNode.Scan scan -> scan(scan, shardIndex);
                    case PlanNode.ValueRows values ->
                            ExplainNode.of(values.rows().size() > 1 ? "Values Scan" : "Result");
                    case PlanNode.SessionRows rows ->
                            ExplainNode.of("Function Scan")
                                    .about("on " + rows.source(), "Function Name", rows.source());
                    case PlanNode.Filter(var input, var condition) -> {
                        String text = wording.text(condition, wording.namesOf(input));
                        yield ExplainNode.of("Result").with("Filter", text);
                    }
                    case PlanNode.Unnest unnest -> unnest(unnest);
                    case PlanNode.Join join -> join(join);
                    case PlanNode.Aggregate aggregate -> aggregate(aggregate);
                    case PlanNode.Sort(var input, var keys) ->
                            ExplainNode.of("Sort").with("Sort Key", sortKeys(keys, input));
                    case PlanNode.Limit _ -> ExplainNode.of("Limit");
                    case PlanNode.Window window -> {
                        List<String> partition = columns(window.partition(), window.input());
                        yield ExplainNode.of("WindowAgg")
                                .with("Partition Key", partition)
                                .with("Sort Key", sortKeys(window.order(), window.input()));
                    }
                    case PlanNode.Append _ -> ExplainNode.of("Append");
                    case PlanNode.Recursion _ -> ExplainNode.of("Recursive Union");
                    case PlanNode.Shuffle(var input, var routing) ->
                            routing instanceof Routing.Repartition by
                                    ? repartition(input, by)
                                    : ExplainNode.of("Broadcast");
                    case PlanNode.WorkTable _ -> ExplainNode.of("WorkTable Scan");
                    case PlanNode.Write write -> write(write.action(), shardIndex);
                    case PlanNode.SkipLocked skip ->
                            on(ExplainNode.of("SkipLocked"), skip.lock().table(), shardIndex);
                    case PlanNode.LockInTurn _ -> ExplainNode.of("LockRows");
                    case PlanNode.Materialize _ -> ExplainNode.of("Materialize");
                    case PlanNode.Rollup _,
                            PlanNode.Project _,
                            PlanNode.Check _,
                            PlanNode.Receive _ ->
                            null;
                });
    }

    private ExplainNode repartition(PlanNode input, Routing.Repartition by) {
        return ExplainNode.of("Repartition").with("Hash Key", columns(by.columns(), input));
    }

    private ExplainNode scan(PlanNode.Scan scan, int shardIndex) {
        List<ExpressionLabels.Name> columns = ExpressionLabels.bareColumns(scan);
        IndexLookup index = scan.index();
        InvertedLookup inverted = scan.inverted();
        if (inverted != null) {
            String names =
                    inverted.probes()
                            .map(probe -> ofShard(probe.name(), scan.table(), shardIndex))
                            .distinct()
                            .collect(Collectors.joining(", "));
            return indexScan("Index Scan", names, inverted.condition(), scan, shardIndex);
        }
        if (index == null) {
            return aliased(ExplainNode.of("Seq Scan"), scan, shardIndex)
                    .with("Filter", wording.condition(scan.filter(), columns));
        }
        return indexScan(
                index.order() == IndexLookup.Order.BACKWARD ? "Index Scan Backward" : "Index Scan",
                ofShard(index.name(), scan.table(), shardIndex),
                index.condition(),
                scan,
                shardIndex);
    }

    private ExplainNode indexScan(
            String type, String name, Expr condition, PlanNode.Scan scan, int shardIndex) {
        List<ExpressionLabels.Name> columns = ExpressionLabels.bareColumns(scan);
        ExplainNode entry = ExplainNode.of(type).about("using " + name, "Index Name", name);
        List<Expr> rest = new ArrayList<>(scan.filter().conjuncts());
        rest.removeAll(condition.conjuncts());
        return aliased(entry, scan, shardIndex)
                .with(
                        "Index Cond",
                        wording.condition(
                                condition, Lists.concat(columns, wording.outerKeysOf(scan))))
                .with("Filter", wording.condition(Expr.allOf(rest), columns));
    }

    private static ExplainNode aliased(ExplainNode entry, PlanNode.Scan scan, int shardIndex) {
        return on(entry, scan.table(), shardIndex)
                .about(Keywords.quoteIfNeeded(scan.alias()), "Alias", scan.alias());
    }

    private static ExplainNode on(ExplainNode entry, TableRef table, int shardIndex) {
        String name = ofShard(table.name(), table, shardIndex);
        return entry.about("on " + name, "Relation Name", name);
    }

    private static String ofShard(String name, TableRef table, int shardIndex) {
        return Keywords.quoteIfNeeded(name + "_" + table.shardId(shardIndex));
    }

    private ExplainNode unnest(PlanNode.Unnest unnest) {
        List<ExpressionLabels.Name> columns = wording.namesOf(unnest.input());
        return ExplainNode.of("ProjectSet")
                .with(
                        "Function Call",
                        unnest.calls().stream()
                                .map(set -> wording.text(set.call(), columns))
                                .toList());
    }

    private ExplainNode join(PlanNode.Join join) {
        String kind =
                switch (join.kind()) {
                    case INNER -> "";
                    case LEFT -> " Left";
                    case RIGHT -> " Right";
                    case FULL -> " Full";
                    case SEMI -> " Semi";
                    case ANTI -> " Anti";
                    case RIGHT_SEMI -> " Right Semi";
                    case RIGHT_ANTI -> " Right Anti";
                    case MARK, MARK_IN -> " Mark";
                };
        List<String> keys = Lists.map(join.keys(), key -> equality(key, join));
        if (!join.alternatives().isEmpty()) {
            keys.add(
                    ExpressionLabels.infix(
                            "OR", Lists.map(join.alternatives(), key -> equality(key, join))));
        }
        String type =
                keys.isEmpty() || join.looksUp()
                        ? "Nested Loop" + (kind.isEmpty() ? "" : kind + " Join")
                        : "Hash" + kind + " Join";
        return ExplainNode.of(type)
                .with(
                        join.looksUp() ? "Join Cond" : "Hash Cond",
                        keys.size() > 1
                                ? ExpressionLabels.infix("AND", keys)
                                : String.join("", keys))
                .with("Join Filter", wording.condition(join.residual(), wording.bothSides(join)));
    }

    private String equality(PlanNode.Join.Key key, PlanNode.Join join) {
        return ExpressionLabels.infix(
                key.nullsMatch() ? "IS NOT DISTINCT FROM" : "=",
                List.of(
                        wording.text(key.probe(), wording.namesOf(join.probe())),
                        wording.text(key.build(), wording.namesOf(join.build()))));
    }

    private ExplainNode aggregate(PlanNode.Aggregate node) {
        String stage =
                switch (node.stage()) {
                    case WHOLE -> "";
                    case PARTIAL -> "Partial ";
                    case FINAL -> "Finalize ";
                };
        return ExplainNode.of(stage + (node.keys().isEmpty() ? "Aggregate" : "HashAggregate"))
                .with("Group Key", columns(node.keys(), node.input()));
    }

    private static ExplainNode write(WriteAction action, int shardIndex) {
        String type =
                switch (action) {
                    case WriteAction.Insert _ -> "Insert";
                    case WriteAction.Update _ -> "Update";
                    case WriteAction.Delete _ -> "Delete";
                    case WriteAction.LockRows _ -> "LockRows";
                };
        ExplainNode entry = on(ExplainNode.of(type), action.table(), shardIndex);
        if (action instanceof WriteAction.Insert insert && insert.onConflict() != null) {
            entry.with(
                    "Conflict Resolution",
                    insert.onConflict().update() == null ? "NOTHING" : "UPDATE");
        }
        return entry;
    }

    private List<String> columns(List<Integer> chosen, PlanNode input) {
        return chosen.stream()
                .map(column -> wording.text(wording.namesOf(input).get(column)))
                .toList();
    }

    private List<String> sortKeys(List<SortKey> keys, PlanNode input) {
        return keys.stream().map(key -> wording.text(key, wording.namesOf(input))).toList();
    }
}
