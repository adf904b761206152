package io.coppice.cluster.client;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages.Heartbeat;
import io.coppice.cluster.client.CatalogMessages.Moment;
import io.coppice.cluster.client.CatalogMessages.News;
import io.coppice.cluster.client.CatalogMessages.TakeTimestamps;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One node's way to the leader of any group, the catalog's included. Any thread may call it.
public final class ClusterClient {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterClient.class);

    /// Long enough for an election and a lease, short enough that nobody thinks a statement hangs.
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /// A shared request gives up early, so that each of its callers can keep its own time.
    private static final Duration SHARED_PATIENCE = Duration.ofMillis(500);

    /// Answered only by the leader of a group.
    ///
    /// @param node the identity that the one asked must have, if any
    public record AreYouLeader(int group, @Nullable UUID node) implements Request<Done> {}

    /// A reply, and the leader that gave it.
    public record Answer<R>(Address leader, R reply) {}

    private final Transport transport;
    private final LeaderCache leaders;
    private final AtomicReference<Topology> topology = new AtomicReference<>(Topology.EMPTY);
    private final TimestampBatcher timestamps = new TimestampBatcher(this::takeShared);
    private final Scheduler scheduler;
    private final CompletableFuture<Boolean> termination = new CompletableFuture<>();
    private volatile int node;

    public ClusterClient(Transport transport, List<Address> coordinators) {
        this(transport, coordinators, Scheduler.SYSTEM);
    }

    public ClusterClient(Transport transport, List<Address> coordinators, Scheduler scheduler) {
        this.transport = transport;
        this.scheduler = scheduler;
        leaders = new LeaderCache(transport, coordinators, this::topology, scheduler);
    }

    /// Registers this node, waiting for as long as the catalog has no leader.
    ///
    /// @param founders see `TopologyChange.Register`
    /// @param unguarded see [Topology.Node]
    public void register(NodeFolder folder, List<Address> founders, boolean unguarded)
            throws IOException {
        while (true) {
            try {
                CatalogMessages.Enrolled enrolled =
                        callAgainIfLost(
                                Topology.CATALOG_GROUP,
                                folder.enrolment(transport.address(), founders, unguarded));
                folder.belongTo(enrolled.cluster(), enrolled.node());
                // Whoever sees the id acts on the topology.
                learn(enrolled.topology());
                node = enrolled.node();
                return;
            } catch (SqlError e) {
                if (e.state() != SqlState.CANNOT_CONNECT_NOW) {
                    throw new IOException(e.getMessage(), e);
                }
                String detail = e.report().fields().get(SqlError.Field.DETAIL);
                if (detail != null) {
                    LOG.warn("Waiting to join: {}\n{}", e.getMessage(), detail);
                }
                scheduler.sleep(Duration.ofMillis(50));
            }
        }
    }

    public Transport transport() {
        return transport;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    /// This node's id.
    public int node() {
        return node;
    }

    /// The topology as of the last heartbeat or timestamp.
    public Topology topology() {
        return requireNonNull(topology.get());
    }

    /// The topology as it is now.
    public Topology freshTopology() {
        return learn(callAgainIfLost(Topology.CATALOG_GROUP, new CatalogMessages.ReadTopology()));
    }

    /// [#freshTopology], for the price of a timestamp unless it has changed.
    public Topology currentTopology() {
        now();
        return topology();
    }

    /// Gets this coordinator a new lease in place of any that it had, and returns its number.
    public long takeLease() {
        return change(TopologyChange.Register.again(topology().node(node), true)).leaseOf(node);
    }

    /// Returns the topology after the change. The groups follow it in the background.
    public Topology change(TopologyChange change) {
        return learn(
                callAgainIfLost(
                        Topology.CATALOG_GROUP, new CatalogMessages.ChangeTopology(change)));
    }

    /// Reports to the catalog, learns the topology, and returns the horizon.
    public long heartbeat(long oldestSnapshot) {
        News news = callAgainIfLost(Topology.CATALOG_GROUP, new Heartbeat(node, oldestSnapshot));
        if (learn(news.topology()).node(node).unguarded() && news.hasPassword()) {
            fail(NodeAccess.refusal(transport.address()).report().message());
        }
        return news.horizon();
    }

    private Topology learn(Topology heard) {
        Topology newest =
                topology.updateAndGet(known -> heard.version() > known.version() ? heard : known);
        if (newest.findNode(node).filter(own -> own.state() == Topology.State.REMOVED).isPresent()
                && newest.groupsOn(node).isEmpty()) {
            termination.complete(true);
        }
        return newest;
    }

    /// Completes when this node has been removed from the cluster and no group needs it any more, or
    /// with the error of [#fail].
    public CompletableFuture<Boolean> termination() {
        return termination.copy();
    }

    /// Says that this node cannot go on, and ends the searches for leaders with that reason.
    public void fail(String reason) {
        leaders.stop(reason);
        termination.completeExceptionally(SqlError.of(SqlState.ADMIN_SHUTDOWN, "%s", reason));
    }

    /// A timestamp later than every one that had been given when this call began.
    public Moment now() {
        return withTopology(takeTimestamp());
    }

    /// [#now] for a snapshot. It waits while a commit of both rows and definitions has its timestamp and is undecided.
    ///
    /// @throws SqlError 57P03 if that takes too long
    public Moment readableNow() {
        Moment moment = now();
        return moment.readable() ? moment : awaitReadable();
    }

    private Moment awaitReadable() {
        long deadline = scheduler.after(PATIENCE);
        while (!scheduler.hasPassed(deadline)) {
            Moment moment =
                    callAgainIfLost(Topology.CATALOG_GROUP, new CatalogMessages.AwaitSnapshot());
            if (moment.readable()) {
                return withTopology(moment);
            }
        }
        throw SqlError.of(
                SqlState.CANNOT_CONNECT_NOW, "a change of definitions is still being committed");
    }

    private Moment withTopology(Moment moment) {
        if (moment.topologyVersion() > topology().version()) {
            freshTopology();
        }
        return moment;
    }

    /// A timestamp for a transaction whose marks are set. Whoever takes over its locks does so after
    /// its lease has ended, and so reads at a later one.
    ///
    /// @param lease under which the coordinator granted the transaction's locks, or zero if it has none
    /// @throws SqlError 40001 if that lease has ended
    public long commitTimestamp(int coordinator, long lease) {
        long timestamp = now().timestamp();
        if (lease != 0 && topology().leaseOf(coordinator) != lease) {
            throw SqlError.of(
                            SqlState.SERIALIZATION_FAILURE,
                            "could not serialize access because the transaction's locks were lost")
                    .detail("Its coordinator stood still or was cut off for longer than its lease.")
                    .hint("Run the transaction again.");
        }
        return timestamp;
    }

    /// Whether a timestamp costs no message.
    public boolean isCatalogNear() {
        Address oracle = leaders.lastKnown(Topology.CATALOG_GROUP);
        return oracle != null && transport.isDirect(oracle);
    }

    private Moment takeTimestamp() {
        if (isCatalogNear()) {
            return callAgainIfLost(Topology.CATALOG_GROUP, new TakeTimestamps(1));
        }
        long deadline = scheduler.after(PATIENCE);
        while (true) {
            try {
                return timestamps.next();
            } catch (SqlError e) {
                if (e.state() != SqlState.CANNOT_CONNECT_NOW || scheduler.hasPassed(deadline)) {
                    throw e;
                }
            }
        }
    }

    public <R> R callNode(int id, Request<R> request) {
        Topology.Node target = topology().findNode(id).orElseThrow(() -> unknownNode(id));
        return transport.call(target.address(), request);
    }

    private static SqlError unknownNode(int id) {
        return SqlError.of(SqlState.NODE_UNREACHABLE, "node %d is not known here yet", id);
    }

    /// The node that last answered as a replica group's leader.
    public Address leaderOf(int group) {
        Address known = leaders.lastKnown(group);
        return known != null ? known : leaders.find(group, scheduler.after(PATIENCE));
    }

    /// [#leaderOf] without a search.
    public Optional<Address> lastKnownLeader(int group) {
        return Optional.ofNullable(leaders.lastKnown(group));
    }

    /// @throws SqlError 57P03 unless the group has a leader now, or gets one in time
    public void requireLeader(int group) {
        callAgainIfLost(group, new AreYouLeader(group, null));
    }

    /// Makes [#leaderOf] ask again.
    public void doubtLeaders() {
        leaders.doubtReplicaGroups();
    }

    /// Notices new leaders in the background, before a statement has to.
    public void reviewLeaders() {
        topology().allGroups().stream()
                .filter(group -> group.holders().size() > 1)
                .forEach(group -> leaders.askAround(group.id()));
    }

    /// Finds a group's leader and has it carry out a request at most once.
    public <R> R call(int group, Request<R> request) {
        return ask(group, request, false).reply();
    }

    /// [#call] for a request that does no harm if it is carried out twice.
    public <R> R callAgainIfLost(int group, Request<R> request) {
        return ask(group, request, true).reply();
    }

    /// @throws SqlError 57P03 if no leader is found in time
    public <R> Answer<R> ask(int group, Request<R> request, boolean repeatable) {
        return ask(group, request, repeatable, PATIENCE);
    }

    private <R> Answer<R> ask(
            int group, Request<R> request, boolean repeatable, Duration patience) {
        long deadline = scheduler.after(patience);
        for (int attempt = 0; ; attempt++) {
            Address leader = leaders.find(group, deadline);
            try {
                return new Answer<>(leader, transport.call(leader, request));
            } catch (SqlError e) {
                if (!wasNotCarriedOut(e) && !mayHaveBeenCarriedOut(e)) {
                    throw e;
                }
                leaders.doubt(group, leader);
                if (!repeatable && mayHaveBeenCarriedOut(e)) {
                    throw e;
                }
            }
            leaders.pause(group, attempt, deadline);
        }
    }

    /// Whether an error from a call proves that nothing was done.
    public static boolean wasNotCarriedOut(SqlError error) {
        return error.state() == SqlState.NOT_LEADER || error.state() == SqlState.NODE_UNREACHABLE;
    }

    /// Whether an error from a call leaves open what was done.
    public static boolean mayHaveBeenCarriedOut(SqlError error) {
        return error.state() == SqlState.CONNECTION_FAILURE
                || error.state() == SqlState.TRANSACTION_RESOLUTION_UNKNOWN;
    }

    /// @throws SqlError 57P01 with the reason, after [#stop] or [#fail]
    public void requireRunning() {
        leaders.requireRunning();
    }

    /// Ends the searches for leaders that are under way.
    public void stop() {
        leaders.stop("this node is shutting down");
    }

    private Moment takeShared(int count) {
        return ask(Topology.CATALOG_GROUP, new TakeTimestamps(count), true, SHARED_PATIENCE)
                .reply();
    }
}
