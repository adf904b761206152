package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.replica.ReplicaMessages;
import io.coppice.coordinator.manage.ShardMoves;
import io.coppice.coordinator.system.SessionView;
import io.coppice.transport.Address;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The views of schema `coppice` that show nodes, replicas and moves. They ask each node, and need no
/// replica group to have a leader.
final class ClusterViews {
    /// @param replicas null if it does not answer
    private record Host(
            Topology topology, Topology.Node node, ReplicaMessages.@Nullable ReplicaList replicas) {
        Stream<ReplicaMessages.ReplicaReport> reports() {
            return replicas == null ? Stream.empty() : replicas.replicas().stream();
        }

        Stream<Copy> copies() {
            return topology.groupsOn(node.id()).stream()
                    .map(group -> new Copy(this, group, reportOf(group)));
        }

        private Optional<ReplicaMessages.ReplicaReport> reportOf(Topology.ReplicaGroup group) {
            return reports().filter(report -> report.group() == group.id()).findFirst();
        }
    }

    private record Copy(
            Host host,
            Topology.ReplicaGroup group,
            Optional<ReplicaMessages.ReplicaReport> report) {
        String state() {
            ReplicaMessages.ReplicaList answer = host.replicas();
            if (answer == null) {
                return "unreachable";
            }
            if (group.leaving().contains(host.node().id())) {
                return "leaving";
            }
            return report.filter(ReplicaMessages.ReplicaReport::votes)
                    .map(
                            voter ->
                                    switch (voter.condition()) {
                                        case SOUND -> voter.leads() ? "leader" : "follower";
                                        case LOST -> "damaged";
                                        case UNREADY -> answer.hasRoom() ? "joining" : "disk full";
                                    })
                    .orElse("joining");
        }
    }

    private ClusterViews() {}

    private static Stream<Host> hosts(SessionView view) {
        Topology topology = view.cluster().client().freshTopology();
        Map<Integer, ReplicaMessages.ReplicaList> answers =
                view.cluster().askEach(topology.presentNodes(), new ReplicaMessages.ListReplicas());
        return topology.presentNodes().stream()
                .map(node -> new Host(topology, node, answers.get(node.id())));
    }

    private static @Nullable Integer portOf(Address address) {
        return address.isInProcess() ? null : address.port();
    }

    static SystemRelation<?> nodes() {
        return CoppiceViews.view("nodes", 1, ClusterViews::hosts)
                .column("node_id int4", host -> host.node().id())
                .column("role text", host -> host.node().role().name().toLowerCase(Locale.ROOT))
                .column("host text", host -> host.node().address().host())
                .column("port int4", host -> portOf(host.node().address()))
                .column("state text", host -> host.node().state().name().toLowerCase(Locale.ROOT))
                .column("reachable bool", host -> host.replicas() != null)
                .column(
                        "replica_groups int4[]",
                        host -> host.copies().map(copy -> copy.group().id()).toList())
                .column(
                        "leads int4[]",
                        host ->
                                host.reports()
                                        .filter(ReplicaMessages.ReplicaReport::leads)
                                        .map(ReplicaMessages.ReplicaReport::group)
                                        .sorted()
                                        .toList());
    }

    static SystemRelation<?> replicas() {
        return CoppiceViews.view(
                        "replicas",
                        20,
                        view ->
                                hosts(view)
                                        .flatMap(Host::copies)
                                        .sorted(Comparator.comparingInt(copy -> copy.group().id())))
                .column("replica_group int4", copy -> copy.group().id())
                .column("node_id int4", copy -> copy.host().node().id())
                .column("state text", Copy::state)
                .column("should_lead bool", ClusterViews::shouldLead)
                .column(
                        "log_index int8",
                        copy -> copy.report().map(ReplicaMessages.ReplicaReport::committed));
    }

    private static boolean shouldLead(Copy copy) {
        return copy.group().id() != Topology.CATALOG_GROUP
                && copy.group().nodes().getFirst() == copy.host().node().id();
    }

    static SystemRelation<?> shardMoves() {
        return CoppiceViews.view("shard_moves", 21, view -> view.manager().moves().all().stream())
                .column("shard_id int8", move -> Optional.ofNullable(move.shard()))
                .column("from_group int4", ShardMoves.Report::source)
                .column("to_group int4", ShardMoves.Report::target)
                .column("started timestamptz", ShardMoves.Report::started)
                .column("phase text", ShardMoves.Report::phase)
                .column("rows_sent int8", ShardMoves.Report::rowsSent)
                .column("row_count int8", ShardMoves.Report::rows)
                .column("blocked_ms float8", ShardMoves.Report::blockedMillis)
                .column("error text", move -> Optional.ofNullable(move.error()));
    }
}
