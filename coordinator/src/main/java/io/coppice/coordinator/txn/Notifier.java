package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.coordinator.txn.NotificationOrder.Announcement;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Carries the notifications of each transaction that commits to the listeners of every coordinator.
///
///     sender                      each coordinator with a lease
///       |---- Announce ------------->|   keeps them
///       |  takes a timestamp         |
///       |  commits                   |
///       |---- Publish -------------->|   queues them for its listeners, by timestamp
///
/// A coordinator that never learns the outcome ends the sessions that listen for them.
final class Notifier {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

    /// How long a sender waits for its own notifications, behind another's commit that is stuck.
    private static final long PATIENCE_MILLIS = 1000;

    record Announce(Announcement announcement) implements Request<Done> {}

    record Publish(TransactionId transaction, long timestamp) implements Request<Done> {}

    record Withdraw(TransactionId transaction) implements Request<Done> {}

    record StillSending(TransactionId transaction) implements Request<Sending> {}

    record Sending(boolean yes) {}

    record ListUndecided() implements Request<Undecided> {}

    record Undecided(List<Announcement> announcements) {}

    private final ClusterClient cluster;
    private final ClusterLocks locks;
    private final Set<Listener> listeners = ConcurrentHashMap.newKeySet();
    private final NotificationOrder order = new NotificationOrder();

    /// This coordinator's transactions that are between the two messages. Each completes when it is queued here.
    private final Map<TransactionId, CompletableFuture<Boolean>> sending =
            new ConcurrentHashMap<>();

    /// The lease under which this coordinator has learnt of the commits that began without it.
    private volatile long caughtUpLease;

    Notifier(ClusterClient cluster, ClusterLocks locks) {
        this.cluster = cluster;
        this.locks = locks;
        cluster.transport()
                .handle(Announce.class, note -> change(() -> order.announce(note.announcement())));
        cluster.transport()
                .handle(
                        Publish.class,
                        note -> change(() -> order.commit(note.transaction(), note.timestamp())));
        cluster.transport()
                .handle(Withdraw.class, note -> change(() -> order.drop(note.transaction())));
        cluster.transport()
                .handle(
                        StillSending.class,
                        question -> new Sending(sending.containsKey(question.transaction())));
        cluster.transport().handle(ListUndecided.class, _ -> new Undecided(undecided()));
    }

    private synchronized Done change(Runnable step) {
        step.run();
        for (Announcement due : order.takeDue()) {
            listeners.forEach(listener -> listener.receive(due.database(), due.notifications()));
            CompletableFuture<Boolean> queued = sending.get(due.transaction());
            if (queued != null) {
                queued.complete(true);
            }
        }
        return Done.DONE;
    }

    /// Runs `commit`, and gives a transaction's actions their effect if it succeeds.
    void commit(TransactionId id, Listener own, ChannelActions actions, Runnable commit) {
        long lease = locks.lease().require();
        if (caughtUpLease != lease
                && Lists.any(actions.all(), ChannelAction.Listen.class::isInstance)) {
            catchUp(lease);
        }
        Runnable commitAndListen =
                () -> {
                    commit.run();
                    subscribe(own, actions.all(), lease);
                };
        List<Notification> notifications = actions.notifications();
        if (notifications.isEmpty()) {
            commitAndListen.run();
            return;
        }
        CompletableFuture<Boolean> queued = new CompletableFuture<>();
        sending.put(id, queued);
        try {
            send(new Announcement(id, lease, own.database(), notifications), commitAndListen);
            if (own.wantsAny(own.database(), notifications)) {
                queued.completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS).join();
            }
        } finally {
            sending.remove(id);
        }
    }

    /// A sender that has taken its timestamp before this lease began is then known here, even if it dies.
    private void catchUp(long lease) {
        for (Topology.Node node : cluster.currentTopology().leaseHolders()) {
            if (node.id() != cluster.node()) {
                locks.ask(node, new ListUndecided())
                        .ifPresent(
                                list ->
                                        change(
                                                () ->
                                                        list.announcements()
                                                                .forEach(order::announce)));
            }
        }
        caughtUpLease = lease;
    }

    private void send(Announcement announcement, Runnable commit) {
        TransactionId id = announcement.transaction();
        List<Topology.Node> told = new ArrayList<>();
        long timestamp;
        try {
            timestamp = announce(announcement, told);
            commit.run();
        } catch (SqlError e) {
            if (e.state() != SqlState.TRANSACTION_RESOLUTION_UNKNOWN) {
                told.forEach(node -> attempt(() -> locks.tell(node, new Withdraw(id))));
            }
            throw e;
        }
        // A coordinator may have got its lease, and a listener, during the commit.
        attempt(() -> announce(announcement, told));
        told.forEach(node -> attempt(() -> locks.tell(node, new Publish(id, timestamp))));
    }

    /// Tells the coordinators that are not yet in `told`, and returns a timestamp by which all had been.
    private long announce(Announcement announcement, List<Topology.Node> told) {
        while (true) {
            for (Topology.Node node : untold(told)) {
                told.add(node);
                locks.tell(node, new Announce(announcement));
            }
            long timestamp = cluster.now().timestamp();
            if (untold(told).isEmpty()) {
                return timestamp;
            }
        }
    }

    private List<Topology.Node> untold(List<Topology.Node> told) {
        return Lists.filter(
                cluster.topology().leaseHolders(),
                node -> !Lists.any(told, other -> other.lease() == node.lease()));
    }

    /// The transaction's outcome stands, whatever becomes of this.
    private static void attempt(Runnable message) {
        try {
            message.run();
        } catch (SqlError e) {
            LOG.debug("A coordinator was not told what became of a notification", e);
        }
    }

    private void subscribe(Listener listener, List<ChannelAction> actions, long lease) {
        if (Lists.any(actions, action -> !(action instanceof ChannelAction.Notify))) {
            if (listener.apply(actions, lease)) {
                listeners.add(listener);
            } else {
                listeners.remove(listener);
            }
        }
    }

    void forget(Listener listener) {
        listeners.remove(listener);
    }

    /// How full the fullest queue here is, from 0 to 1.
    double queueUsage() {
        return listeners.stream().mapToDouble(Listener::queueUsage).max().orElse(0);
    }

    /// Ends the sessions that may have missed a notification.
    void review() {
        long lease = locks.lease().number();
        listeners.stream().filter(listener -> !listener.began(lease)).forEach(this::end);
        for (Announcement announcement : undecided()) {
            if (isAbandoned(announcement)) {
                change(() -> giveUp(announcement));
            }
        }
    }

    private synchronized List<Announcement> undecided() {
        return order.undecided();
    }

    private boolean isAbandoned(Announcement announcement) {
        int sender = announcement.transaction().coordinator();
        if (cluster.currentTopology().leaseOf(sender) != announcement.lease()) {
            return true;
        }
        try {
            return !cluster.callNode(sender, new StillSending(announcement.transaction())).yes();
        } catch (SqlError _) {
            return false; // It may still answer while its lease lasts.
        }
    }

    private void giveUp(Announcement announcement) {
        if (order.drop(announcement.transaction())) {
            listeners.stream()
                    .filter(
                            listener ->
                                    listener.wantsAny(
                                            announcement.database(), announcement.notifications()))
                    .forEach(this::end);
        }
    }

    private void end(Listener listener) {
        listeners.remove(listener);
        listener.endForMissedNotification();
    }
}
