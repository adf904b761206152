package io.coppice.coordinator.session;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.system.Activity;
import io.coppice.engine.error.SqlError;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// The sessions of all coordinators, and where clients can reach each coordinator. One that does not
/// answer is left out.
final class ClusterSessions implements AutoCloseable {
    record ListSessions() implements Request<SessionList> {}

    record SessionList(List<Activity> sessions) {}

    record SignalSession(int id, boolean terminate) implements Request<Done> {}

    record WhereAreClientsServed() implements Request<Address> {}

    private final Cluster cluster;
    private final PeriodicTask discovery;
    private volatile String clientAddresses;

    ClusterSessions(Cluster cluster, Sessions own, Address clients) {
        this.cluster = cluster;
        clientAddresses = clients.toString();
        Transport transport = cluster.transport();
        transport.handle(ListSessions.class, _ -> new SessionList(own.activities()));
        transport.handle(WhereAreClientsServed.class, _ -> clients);
        transport.handle(
                SignalSession.class,
                signal -> {
                    own.find(signal.id())
                            .ifPresent(signal.terminate() ? Session::terminate : Session::cancel);
                    return Done.DONE;
                });
        discovery =
                PeriodicTask.every(Duration.ofSeconds(2), "coordinator-discovery", this::discover);
    }

    /// Goes by the last heartbeat, so that closing never waits for a catalog without a leader.
    private void discover() {
        List<Topology.Node> known = cluster.topology().nodes(Topology.Role.COORDINATOR);
        clientAddresses =
                ask(known, new WhereAreClientsServed()).stream()
                        .map(Address::toString)
                        .collect(Collectors.joining(","));
    }

    /// As `host:port,host:port`.
    String clientAddresses() {
        return clientAddresses;
    }

    List<Activity> activities() {
        return ask(cluster.coordinators(), new ListSessions()).stream()
                .flatMap(list -> list.sessions().stream())
                .toList();
    }

    void signal(int id, boolean terminate) {
        ask(cluster.coordinators(), new SignalSession(id, terminate));
    }

    private <R> List<R> ask(List<Topology.Node> nodes, Request<R> request) {
        List<R> answers = new ArrayList<>();
        for (Topology.Node node : nodes) {
            try {
                answers.add(cluster.transport().call(node.address(), request));
            } catch (SqlError _) {
                // It is down, or has not finished starting.
            }
        }
        return answers;
    }

    @Override
    public void close() {
        discovery.close();
    }
}
