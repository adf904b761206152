package io.coppice.catalog.client;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.client.CatalogMessages.Heartbeat;
import io.coppice.catalog.client.CatalogMessages.Membership;
import io.coppice.catalog.client.CatalogMessages.Moment;
import io.coppice.catalog.client.CatalogMessages.News;
import io.coppice.catalog.client.CatalogMessages.TakeTimestamps;
import io.coppice.catalog.model.Topology;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One node's way to the leader of any group, the catalog's included. Any thread may call it.
public final class ClusterClient {
    /// Long enough for an election and a lease, short enough that nobody thinks a statement hangs.
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

    /// Answered only by the leader of a replica group.
    public record AreYouLeader(int group) implements Request<Done> {}

    /// A reply, and the leader that gave it.
    public record Answer<R>(Address leader, R reply) {}

    private final Transport transport;
    private final List<Address> coordinators;
    private final Map<Integer, Address> leaders = new ConcurrentHashMap<>();
    private final AtomicReference<Topology> topology =
            new AtomicReference<>(new Topology(0, List.of(), List.of()));
    private final TimestampBatcher timestamps = new TimestampBatcher(this::takeTimestamps);
    private volatile int node;
    private volatile boolean closed;

    public ClusterClient(Transport transport, List<Address> coordinators) {
        this.transport = transport;
        this.coordinators = coordinators;
    }

    /// Registers this node, waiting for as long as the catalog has no leader.
    public void register(NodeFolder folder) throws IOException {
        while (true) {
            try {
                Membership membership =
                        callAgainIfLost(
                                Topology.CATALOG_GROUP, folder.registration(transport.address()));
                folder.belongTo(membership.cluster());
                learn(membership.topology());
                node = membership.node();
                return;
            } catch (SqlError e) {
                if (e.state() != SqlState.CANNOT_CONNECT_NOW) {
                    throw new IOException(e.getMessage(), e);
                }
            }
        }
    }

    public Transport transport() {
        return transport;
    }

    /// This node's id.
    public int node() {
        return node;
    }

    /// The topology as of the last heartbeat.
    public Topology topology() {
        return requireNonNull(topology.get());
    }

    /// Reports to the catalog, learns the topology, and returns the horizon.
    public long heartbeat(long oldestSnapshot) {
        News news = callAgainIfLost(Topology.CATALOG_GROUP, new Heartbeat(node, oldestSnapshot));
        learn(news.topology());
        return news.horizon();
    }

    private void learn(Topology heard) {
        topology.updateAndGet(known -> heard.version() > known.version() ? heard : known);
    }

    /// A timestamp later than every one that had been given when this call began.
    public Moment now() {
        Address oracle = leaders.get(Topology.CATALOG_GROUP);
        return oracle != null && transport.isDirect(oracle) ? takeTimestamps(1) : timestamps.next();
    }

    private Moment takeTimestamps(int count) {
        return callAgainIfLost(Topology.CATALOG_GROUP, new TakeTimestamps(count));
    }

    public <R> R callNode(int id, Request<R> request) {
        Topology.Node target =
                topology().nodes().stream()
                        .filter(known -> known.id() == id)
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        SqlError.of(
                                                SqlState.NODE_UNREACHABLE,
                                                "node %d is not known here yet",
                                                id));
        return transport.call(target.address(), request);
    }

    /// The node that last answered as a replica group's leader.
    public Address leaderOf(int group) {
        Address known = leaders.get(group);
        return known != null ? known : ask(group, new AreYouLeader(group), true).leader();
    }

    /// Makes [#leaderOf] ask again.
    public void doubtLeaders() {
        leaders.keySet().removeIf(group -> group != Topology.CATALOG_GROUP);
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
        long start = System.nanoTime();
        for (int attempt = 0; ; attempt++) {
            Address known = leaders.get(group);
            Address target = known != null ? known : candidate(group, attempt);
            try {
                if (target != null) {
                    R reply = transport.call(target, request);
                    if (known == null) {
                        leaders.put(group, target);
                    }
                    return new Answer<>(target, reply);
                }
            } catch (SqlError e) {
                if (!wasNotCarriedOut(e) && !(repeatable && mayHaveBeenCarriedOut(e))) {
                    throw e;
                }
                leaders.remove(group, target);
            }
            pause(group, attempt, start);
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

    private @Nullable Address candidate(int group, int attempt) {
        List<Address> members = members(group);
        return members.isEmpty() ? null : members.get(attempt % members.size());
    }

    private List<Address> members(int group) {
        return group == Topology.CATALOG_GROUP
                ? coordinators
                : topology().members(group).stream().map(Topology.Node::address).toList();
    }

    private void pause(int group, int attempt, long startNanos) {
        if (closed) {
            throw SqlError.of(SqlState.ADMIN_SHUTDOWN, "this node is shutting down");
        }
        if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
            throw SqlError.of(
                            SqlState.CANNOT_CONNECT_NOW,
                            "%s has no leader",
                            group == Topology.CATALOG_GROUP
                                    ? "the catalog"
                                    : "replica group " + group)
                    .detail("Its nodes are %s.", members(group))
                    .hint("A majority of them must be running and able to reach each other.");
        }
        LockSupport.parkNanos(
                Math.min(LONGEST_PAUSE.toNanos(), TimeUnit.MILLISECONDS.toNanos(attempt)));
    }

    /// Ends the searches for leaders that are under way.
    public void stop() {
        closed = true;
    }
}
