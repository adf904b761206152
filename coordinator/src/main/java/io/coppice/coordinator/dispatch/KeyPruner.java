package io.coppice.coordinator.dispatch;

import io.coppice.catalog.model.KeyTable;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Finds the shards that a fragment needs when it reads rows by a global key, by asking the key table first.
final class KeyPruner {
    private record Lookup(long keyTable, List<Expr.Constant> key) {}

    private final Transport transport;
    private final StatementScope scope;
    private final Bindings bindings;

    /// The partitions of a table share their key table.
    private final Map<Lookup, List<Integer>> answers = new HashMap<>(2);

    KeyPruner(Transport transport, StatementScope scope, Bindings bindings) {
        this.transport = transport;
        this.scope = scope;
        this.bindings = bindings;
    }

    /// Some of `shards`, and never none.
    List<Integer> prune(Fragment fragment, List<Integer> shards) {
        BitSet needed = shardsGivingRows(fragment.root(), shards.size());
        if (needed == null) {
            return shards;
        }
        List<Integer> kept = Lists.filter(shards, needed::get);
        return kept.isEmpty() ? shards.subList(0, 1) : kept;
    }

    /// The shards on which a node has any rows to work on, or null if they are not known.
    private @Nullable BitSet shardsGivingRows(PlanNode node, int candidates) {
        return switch (node) {
            case PlanNode.Scan scan -> shardsOf(scan, candidates);
            case PlanNode.Unary unary -> shardsGivingRows(unary.input(), candidates);
            case PlanNode.Append append -> union(append.inputs(), candidates);
            case PlanNode.Join join when !join.writes() -> shardsOf(join, candidates);
            default -> null;
        };
    }

    private @Nullable BitSet shardsOf(PlanNode.Join join, int candidates) {
        JoinKind kind = join.kind();
        boolean needsProbeRows =
                kind != JoinKind.RIGHT && kind != JoinKind.FULL && kind != JoinKind.RIGHT_ANTI;
        BitSet shards = needsProbeRows ? shardsGivingRows(join.probe(), candidates) : null;
        return shards != null || kind.needsUnmatchedProbeRows()
                ? shards
                : shardsGivingRows(join.build(), candidates);
    }

    private @Nullable BitSet union(List<PlanNode> inputs, int candidates) {
        BitSet all = new BitSet();
        for (PlanNode input : inputs) {
            BitSet some = shardsGivingRows(input, candidates);
            if (some == null) {
                return null;
            }
            all.or(some);
        }
        return all;
    }

    /// Each key costs two visits, so with many it is cheaper to visit every shard.
    private @Nullable BitSet shardsOf(PlanNode.Scan scan, int candidates) {
        IndexLookup lookup = scan.index();
        if (lookup == null || !lookup.hasPlainRanges() || 2 * lookup.ranges().size() > candidates) {
            return null;
        }
        KeyTable keyTable = scope.keyTableFor(scan.table().id(), lookup.indexId()).orElse(null);
        if (keyTable == null
                || !scope.catalog().table(scan.table().id()).index(lookup.indexId()).isUnique()) {
            return null;
        }
        BitSet shards = new BitSet();
        for (IndexLookup.Range range : lookup.ranges()) {
            List<Expr.Constant> key =
                    Lists.only(Lists.map(range.prefix(), bindings::bind), Expr.Constant.class);
            List<Integer> found = key.size() == keyTable.keyWidth() ? locate(keyTable, key) : null;
            if (found == null) {
                return null;
            }
            found.forEach(shards::set);
        }
        return shards;
    }

    /// Null if the key table is gone, which a statement that cannot start again must not mind.
    private @Nullable List<Integer> locate(KeyTable keyTable, List<Expr.Constant> key) {
        try {
            return answers.computeIfAbsent(
                    new Lookup(keyTable.oid(), key), _ -> ask(keyTable, key));
        } catch (SqlError e) {
            if (e.state() != SqlState.RESTART_STATEMENT) {
                throw e;
            }
            return null;
        }
    }

    private List<Integer> ask(KeyTable keyTable, List<Expr.Constant> key) {
        int shard = keyTable.shardOf(key.stream().map(Expr.Constant::value).toArray());
        int group = keyTable.table().distribution().groups().get(shard);
        Address leader = scope.leaderOf(group, false);
        var request =
                new KeyMessages.LocateRows(
                        group, scope.handle(), keyTable.table().ref(), shard, key);
        return transport.call(leader, request).indexes();
    }
}
