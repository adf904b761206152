package io.coppice.coordinator.explain;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.Keywords;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Describes one plan node, without its inputs, under the name that PostgreSQL has for its job.
record NodeEntries(Wording wording) {

    /// Empty for a node that is not shown.
    Optional<Entry> of(PlanNode node, int shardIndex) {
        return Optional.ofNullable(
                switch (node) {
                    case PlanNode.Scan scan -> scan(scan, shardIndex);
                    case PlanNode.ValueRows values ->
                            Entry.of(values.rows().size() > 1 ? "Values Scan" : "Result");
                    case PlanNode.SessionRows rows ->
                            Entry.of("Function Scan")
                                    .about("on " + rows.source(), "Function Name", rows.source());
                    case PlanNode.Filter(var input, var condition) ->
                            Entry.of("Result")
                                    .with(
                                            "Filter",
                                            wording.text(condition, wording.namesOf(input)));
                    case PlanNode.Unnest unnest -> unnest(unnest);
                    case PlanNode.Join join -> join(join);
                    case PlanNode.Aggregate aggregate -> aggregate(aggregate);
                    case PlanNode.Sort(var input, var keys) ->
                            Entry.of("Sort").with("Sort Key", sortKeys(keys, input));
                    case PlanNode.Limit _ -> Entry.of("Limit");
                    case PlanNode.Window window ->
                            Entry.of("WindowAgg")
                                    .with(
                                            "Partition Key",
                                            columns(window.partition(), window.input()))
                                    .with("Sort Key", sortKeys(window.order(), window.input()));
                    case PlanNode.Append _ -> Entry.of("Append");
                    case PlanNode.Recursion _ -> Entry.of("Recursive Union");
                    case PlanNode.Shuffle(var input, var routing) ->
                            routing instanceof Routing.Repartition by
                                    ? Entry.of("Repartition")
                                            .with("Hash Key", columns(by.columns(), input))
                                    : Entry.of("Broadcast");
                    case PlanNode.WorkTable _ -> Entry.of("WorkTable Scan");
                    case PlanNode.Write write -> write(write.action(), shardIndex);
                    case PlanNode.Project _, PlanNode.Check _, PlanNode.Receive _ -> null;
                });
    }

    private Entry scan(PlanNode.Scan scan, int shardIndex) {
        List<Wording.Name> columns = Wording.bareColumns(scan);
        IndexLookup index = scan.index();
        if (index == null) {
            return aliased(Entry.of("Seq Scan"), scan, shardIndex)
                    .with("Filter", wording.condition(scan.filter(), columns));
        }
        String name = ofShard(index.name(), scan.table(), shardIndex);
        Entry entry =
                Entry.of(
                                index.order() == IndexLookup.Order.BACKWARD
                                        ? "Index Scan Backward"
                                        : "Index Scan")
                        .about("using " + name, "Index Name", name);
        List<Expr> rest = new ArrayList<>(scan.filter().conjuncts());
        rest.removeAll(index.condition().conjuncts());
        return aliased(entry, scan, shardIndex)
                .with("Index Cond", wording.condition(index.condition(), columns))
                .with("Filter", wording.condition(Expr.allOf(rest), columns));
    }

    private static Entry aliased(Entry entry, PlanNode.Scan scan, int shardIndex) {
        return on(entry, scan.table(), shardIndex)
                .about(Keywords.quoteIfNeeded(scan.alias()), "Alias", scan.alias());
    }

    private static Entry on(Entry entry, TableRef table, int shardIndex) {
        String name = ofShard(table.name(), table, shardIndex);
        return entry.about("on " + name, "Relation Name", name);
    }

    private static String ofShard(String name, TableRef table, int shardIndex) {
        return Keywords.quoteIfNeeded(name + "_" + table.shardId(shardIndex));
    }

    private Entry unnest(PlanNode.Unnest unnest) {
        List<Wording.Name> columns = wording.namesOf(unnest.input());
        return Entry.of("ProjectSet")
                .with(
                        "Function Call",
                        unnest.calls().stream()
                                .map(set -> wording.text(set.call(), columns))
                                .toList());
    }

    private Entry join(PlanNode.Join join) {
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
        List<String> keys = join.keys().stream().map(key -> equality(key, join)).toList();
        String type =
                keys.isEmpty()
                        ? "Nested Loop" + (kind.isEmpty() ? "" : kind + " Join")
                        : "Hash" + kind + " Join";
        return Entry.of(type)
                .with(
                        "Hash Cond",
                        keys.size() > 1 ? Wording.infix("AND", keys) : String.join("", keys))
                .with("Join Filter", wording.condition(join.residual(), wording.bothSides(join)));
    }

    private String equality(PlanNode.Join.Key key, PlanNode.Join join) {
        return Wording.infix(
                key.nullsMatch() ? "IS NOT DISTINCT FROM" : "=",
                List.of(
                        wording.text(key.probe(), wording.namesOf(join.probe())),
                        wording.text(key.build(), wording.namesOf(join.build()))));
    }

    private Entry aggregate(PlanNode.Aggregate node) {
        String stage =
                switch (node.stage()) {
                    case WHOLE -> "";
                    case PARTIAL -> "Partial ";
                    case FINAL -> "Finalize ";
                };
        return Entry.of(stage + (node.keys().isEmpty() ? "Aggregate" : "HashAggregate"))
                .with("Group Key", columns(node.keys(), node.input()));
    }

    private static Entry write(WriteAction action, int shardIndex) {
        String type =
                switch (action) {
                    case WriteAction.Insert _ -> "Insert";
                    case WriteAction.Update _ -> "Update";
                    case WriteAction.Delete _ -> "Delete";
                    case WriteAction.LockRows _ -> "LockRows";
                };
        Entry entry = on(Entry.of(type), action.table(), shardIndex);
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
