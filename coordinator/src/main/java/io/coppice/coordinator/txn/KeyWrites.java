package io.coppice.coordinator.txn;

import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.cluster.shard.KeyMessages.LeafKey;
import io.coppice.engine.collect.Lists;
import io.coppice.transport.Request;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// Has the key tables follow what a statement has written. It joins only the groups that entries go to, so a
/// row whose entry lies in its own group still commits in one log entry.
record KeyWrites(StatementAttempt attempt) {
    /// All old entries go before any new one comes, so rows may trade their keys.
    void follow(List<WrittenTable> written) {
        if (!Lists.any(written, each -> !each.table().globalKeys().isEmpty())) {
            return;
        }
        Set<LeafKey> removing = new LinkedHashSet<>();
        Set<LeafKey> adding = new LinkedHashSet<>();
        for (WrittenTable each : written) {
            Table table = each.table();
            for (GlobalKey key : table.enforcedKeys()) {
                LeafKey leafKey = new LeafKey(table.oid(), key.index());
                boolean changes =
                        each.routing() || each.touches(table.index(key.index()).columnsRead());
                if (changes || each.deleted() || (each.inserted() && attempt.hasNested())) {
                    removing.add(leafKey);
                }
                if (changes || each.inserted()) {
                    adding.add(leafKey);
                }
            }
        }
        follow(true, List.copyOf(removing));
        follow(false, List.copyOf(adding));
    }

    private void follow(boolean removing, List<LeafKey> keys) {
        if (keys.isEmpty()) {
            return;
        }
        for (int group : attempt.handle().joined().keySet()) {
            Function<TransactionHandle, Request<KeyMessages.Unsent>> request =
                    handle -> new KeyMessages.FollowRows(group, handle, removing, keys);
            KeyMessages.Unsent unsent = attempt.callJoined(group, request);
            if (unsent.tooMany()) {
                keys.forEach(key -> attempt.reach(attempt.catalog().table(key.table())));
                unsent = attempt.callJoined(group, request);
            }
            unsent.entries().forEach(this::deliver);
        }
    }

    private void deliver(KeyMessages.Entries entries) {
        Table keyTable = attempt.catalog().table(entries.keyTable());
        int group = keyTable.distribution().groups().get(entries.shardIndex());
        attempt.callJoined(group, handle -> new KeyMessages.EditEntries(group, handle, entries));
    }
}
