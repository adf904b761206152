package io.coppice.cluster.replica;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.replica.ReplicaMessages.Condition;
import io.coppice.consensus.ConsensusServer;
import io.coppice.consensus.Machine;
import io.coppice.consensus.Member;
import io.coppice.consensus.Replica;
import io.coppice.consensus.SharedLog;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Certificates;
import io.coppice.transport.Done;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The replicas that one node holds.
///
/// Only a group's founders make a replica of their own accord, and only once. Any other is made, or
/// made again, at the call of the group's leader, while the node has no vote: a voter that forgot its
/// log could undo a commit.
///
/// @param <C> the commands in their logs
/// @param <T> what runs on each
public final class Replicas<C, T extends ReplicaService> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);

    /// A replica that stops is opened again. If it stops once more within this time, it is lost.
    private static final Duration PROBATION = Duration.ofSeconds(15);

    /// What differs between the catalog and the datanodes' groups.
    public interface Kind<C, T> {
        Machine<C> newMachine(int group);

        T newService(Replica<C> replica);

        /// Deletes what the machine keeps outside the log's folder.
        default void erase(int group) throws IOException {}
    }

    private record Held<C, T>(Replica<C> replica, T service, PeriodicTask reconciler) {}

    private final NodeFolder folder;
    private final ClusterClient cluster;
    private final Kind<C, T> kind;
    private final ConsensusServer<C> server;
    private final Map<Integer, Held<C, T>> held = new ConcurrentHashMap<>();
    private final Map<Integer, Long> reopenedNanos = new ConcurrentHashMap<>();

    /// The only copies that have been opened again, and have not led since.
    private final Set<Integer> onLastTry = ConcurrentHashMap.newKeySet();

    private final PeriodicTask task;
    private boolean closed;

    /// Recovers the replicas that the node has already.
    ///
    /// @param sharedLog null unless all nodes of the cluster are embedded in this process
    /// @throws IOException with a message for the operator
    public Replicas(
            NodeFolder folder,
            String logs,
            @Nullable SharedLog sharedLog,
            ClusterClient cluster,
            Kind<C, T> kind)
            throws IOException {
        this.folder = folder;
        this.cluster = cluster;
        this.kind = kind;
        Transport transport = cluster.transport();
        Certificates files = transport.certificates();
        ConsensusServer.Tls tls =
                files == null
                        ? null
                        : new ConsensusServer.Tls(
                                files.authority(), files.certificate(), files.key());
        server =
                new ConsensusServer<>(
                        new ConsensusServer.Options(
                                folder.id(),
                                folder.resolve(logs),
                                transport.address().host(),
                                logPort(transport.address(), folder.isEmbedded()),
                                folder.isEmbedded(),
                                // The release before could not read that log.
                                folder.isUpgraded() ? sharedLog : null,
                                this::isOnlyCopy,
                                tls),
                        kind::newMachine);
        requireOnlyCopiesSound();
        server.replicas().forEach(this::hold);
        answerRequests(transport);
        task = PeriodicTask.every(Duration.ofMillis(250), "replicas", this::followTopology);
    }

    public static Member member(int node, Address address, boolean embedded) {
        return new Member(node, address.host() + ":" + logPort(address, embedded));
    }

    static Member member(Topology.Node node) {
        return member(node.id(), node.address(), node.embedded());
    }

    private static int logPort(Address node, boolean embedded) {
        return embedded ? 0 : node.port() + 1;
    }

    private boolean isOnlyCopy(int group) {
        return cluster.topology()
                .findGroup(group)
                .filter(Topology.ReplicaGroup::hasOneCopy)
                .isPresent();
    }

    /// Nobody could repair these, so the operator must hear of it.
    private void requireOnlyCopiesSound() throws IOException {
        for (Replica<C> replica : server.replicas()) {
            Throwable failure = replica.failure();
            if (failure != null && replica.membership().voters().size() == 1) {
                server.close();
                throw new IOException(
                        "the only copy of "
                                + Topology.nameOf(replica.group())
                                + " cannot be opened: "
                                + failure.getMessage(),
                        failure);
            }
        }
    }

    private void answerRequests(Transport transport) {
        transport.handle(
                ClusterClient.AreYouLeader.class,
                LeadershipErrors.reporting(
                        request -> {
                            if (request.node() != null
                                    && !request.node().equals(folder.identity())) {
                                throw LeadershipErrors.notLeading(request.group());
                            }
                            require(request.group()).replica().serve();
                            return Done.DONE;
                        }));
        transport.handle(
                ReplicaMessages.Inspect.class,
                request ->
                        request.node() == folder.id()
                                ? conditionOf(request.group())
                                : Condition.UNREADY);
        transport.handle(ReplicaMessages.OpenReplica.class, this::openAfresh);
        transport.handle(
                ReplicaMessages.ListReplicas.class,
                _ ->
                        new ReplicaMessages.ReplicaList(
                                held.values().stream().map(this::report).toList(),
                                folder.disk().hasRoom()));
        transport.handle(
                ReplicaMessages.VerifyReplicas.class,
                _ ->
                        new ReplicaMessages.Damage(
                                all().stream()
                                        .flatMap(service -> service.verify().stream())
                                        .toList()));
    }

    /// @throws SqlError `NOT_LEADER` if this node has no replica of it
    public T get(int group) {
        return require(group).service();
    }

    private Held<C, T> require(int group) {
        Held<C, T> found = held.get(group);
        if (found == null) {
            throw LeadershipErrors.notLeading(group);
        }
        return found;
    }

    public List<T> all() {
        return held.values().stream().map(Held::service).toList();
    }

    /// Whether this node's log of a group says who votes in it.
    public boolean knowsVoters(int group) {
        Held<C, T> found = held.get(group);
        return found != null && !found.replica().isBlank();
    }

    /// Looks at the topology now.
    public void wake() {
        task.wake();
    }

    /// Starts a group with an empty log, unless this node has a past in it.
    public synchronized void found(int group, List<Member> founders) throws IOException {
        Held<C, T> known = held.get(group);
        // Until its first entry, a log does not say who votes.
        if (known == null
                ? !folder.hasFounded(group)
                : known.replica().isBlank() && !reopenedNanos.containsKey(group)) {
            open(group, founders);
            folder.noteFounded(group);
        }
    }

    private synchronized void followTopology() {
        if (closed) {
            return;
        }
        if (cluster.node() == 0) {
            // A coordinator registers with its own replica, so it would wait for ever.
            held.forEach(
                    (group, found) -> {
                        if (found.replica().hasStopped()
                                && found.replica().membership().voters().size() == 1) {
                            giveUp(group, failureOf(group));
                        }
                    });
            return;
        }
        Topology topology = cluster.topology();
        for (Topology.ReplicaGroup group : topology.allGroups()) {
            try {
                if (!group.holders().contains(folder.id())) {
                    if (topology.releases(group, folder.id()) && server.hasLog(group.id())) {
                        erase(group.id());
                    }
                } else if (hasStopped(group.id()) && group.hasOneCopy()) {
                    reopenOnlyCopy(group.id());
                } else if (hasStopped(group.id())) {
                    reopen(group.id());
                } else if (group.hasOneCopy()
                        && folder.hasFounded(group.id())
                        && !server.hasLog(group.id())) {
                    throw new IOException("its log is missing");
                } else if (group.founders().contains(folder.id())) {
                    found(
                            group.id(),
                            group.founders().stream()
                                    .map(id -> member(topology.node(id)))
                                    .toList());
                }
            } catch (IOException e) {
                if (group.hasOneCopy() && folder.disk().hasRoom()) {
                    giveUp(group.id(), e);
                } else {
                    LOG.warn(
                            "The replica of {} cannot be opened: {}",
                            Topology.nameOf(group.id()),
                            e.toString());
                }
            }
        }
        onLastTry.removeIf(group -> !hasStopped(group) && leads(group));
    }

    private boolean leads(int group) {
        Held<C, T> found = held.get(group);
        return found != null && found.replica().seemsToLead();
    }

    /// Nobody can send this replica a copy, so if its own log does not bring it back, nothing will.
    private void reopenOnlyCopy(int group) throws IOException {
        if (!folder.disk().hasRoom()) {
            onLastTry.remove(group);
        } else if (onLastTry.add(group)) {
            open(group, List.of());
        } else {
            giveUp(group, failureOf(group));
        }
    }

    private @Nullable Throwable failureOf(int group) {
        Held<C, T> found = held.get(group);
        return found == null ? null : found.replica().failure();
    }

    private void giveUp(int group, @Nullable Throwable cause) {
        cluster.fail(
                "the only copy of "
                        + Topology.nameOf(group)
                        + " cannot go on"
                        + (cause == null ? "" : ": " + cause));
    }

    private boolean hasStopped(int group) {
        Held<C, T> found = held.get(group);
        return found == null ? server.hasLog(group) : found.replica().hasStopped();
    }

    private boolean isOnProbation(int group) {
        Long reopened = reopenedNanos.get(group);
        return reopened != null && !cluster.scheduler().hasPassed(reopened + PROBATION.toNanos());
    }

    private void reopen(int group) throws IOException {
        if (folder.disk().hasRoom() && !isOnProbation(group)) {
            reopenedNanos.put(group, cluster.scheduler().nanos());
            open(group, List.of());
        }
    }

    private synchronized Condition conditionOf(int group) {
        Optional<Topology.ReplicaGroup> plan = cluster.topology().findGroup(group);
        Held<C, T> found = held.get(group);
        if (closed
                || !folder.disk().hasRoom()
                || plan.filter(it -> it.holders().contains(folder.id())).isEmpty()) {
            return Condition.UNREADY;
        }
        if (hasStopped(group)) {
            return isOnProbation(group) ? Condition.LOST : Condition.UNREADY;
        }
        if (found == null) {
            return plan.orElseThrow().founders().contains(folder.id()) && !folder.hasFounded(group)
                    ? Condition.UNREADY
                    : Condition.LOST;
        }
        return found.service().isDamaged() ? Condition.LOST : Condition.SOUND;
    }

    private ReplicaMessages.ReplicaReport report(Held<C, T> found) {
        Replica<C> replica = found.replica();
        return new ReplicaMessages.ReplicaReport(
                replica.group(),
                replica.seemsToLead(),
                replica.membership().voters().contains(folder.id()),
                conditionOf(replica.group()),
                replica.membership().committedIndex());
    }

    private synchronized Done openAfresh(ReplicaMessages.OpenReplica request) {
        int group = request.group();
        Held<C, T> found = held.get(group);
        if (request.node() != folder.id()
                || conditionOf(group) == Condition.UNREADY
                || (found != null
                        && request.leader().isBehind(found.replica().membership().standing()))) {
            throw SqlError.of(
                    SqlState.CANNOT_CONNECT_NOW,
                    "node %d cannot take a replica of %s now",
                    request.node(),
                    Topology.nameOf(group));
        }
        try {
            folder.noteFounded(group);
            erase(group);
            reopenedNanos.put(group, cluster.scheduler().after(PROBATION.negated()));
            open(group, List.of());
            return Done.DONE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void open(int group, List<Member> founders) throws IOException {
        release(group);
        hold(server.open(group, founders));
    }

    private void erase(int group) throws IOException {
        release(group);
        server.erase(group);
        kind.erase(group);
    }

    private void hold(Replica<C> replica) {
        T service = kind.newService(replica);
        MembershipReconciler reconciler = new MembershipReconciler(replica, service, cluster);
        held.put(
                replica.group(),
                new Held<>(
                        replica,
                        service,
                        PeriodicTask.every(
                                Duration.ofMillis(500),
                                "membership-" + replica.group(),
                                reconciler::round)));
    }

    private void release(int group) {
        Held<C, T> found = held.remove(group);
        if (found != null) {
            found.reconciler().stop();
            found.service().close();
        }
    }

    @Override
    public void close() throws IOException {
        task.close();
        synchronized (this) {
            closed = true;
            held.keySet().forEach(this::release);
            server.close();
        }
    }
}
