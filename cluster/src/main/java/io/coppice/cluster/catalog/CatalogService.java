package io.coppice.cluster.catalog;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.lease.RenewLease;
import io.coppice.cluster.replica.Replicas;
import io.coppice.consensus.Machine;
import io.coppice.consensus.Member;
import io.coppice.consensus.Replica;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;

/// One coordinator's part in the catalog. It answers requests while its replica leads.
public final class CatalogService implements AutoCloseable {
    private final Transport transport;
    private final Replicas<CatalogCommand, CatalogReplica> replicas;

    /// Founds the cluster with the other coordinators, or joins the one that they have, and registers
    /// this node. It waits for as long as that takes.
    ///
    /// @param coordinators all of them, this one included
    /// @throws IOException with a message for the operator
    public CatalogService(
            NodeFolder folder,
            List<Address> coordinators,
            ClusterClient cluster,
            boolean unguarded,
            boolean hasPasswordFile)
            throws IOException {
        transport = cluster.transport();
        List<Address> founders = new ClusterBootstrap(folder, coordinators, transport).founders();
        if (folder.id() == 0) {
            cluster.register(folder, List.of(), unguarded);
        }
        replicas =
                new Replicas<>(
                        folder,
                        "catalog",
                        folder.sharedLog(),
                        cluster,
                        new Replicas.Kind<>() {
                            @Override
                            public Machine<CatalogCommand> newMachine(int group) {
                                return new CatalogMachine();
                            }

                            @Override
                            public CatalogReplica newService(Replica<CatalogCommand> replica) {
                                return new CatalogReplica(
                                        replica,
                                        cluster,
                                        new PasswordGuard(hasPasswordFile),
                                        folder);
                            }
                        });
        try {
            if (folder.isRegistered()
                    && coordinators.size() <= 1
                    && !replicas.knowsVoters(Topology.CATALOG_GROUP)) {
                throw new IOException(
                        "the catalog's log in "
                                + folder.resolve("catalog")
                                + " is missing, and no other coordinator is named that could send it");
            }
            answerRequests();
            answer(CatalogMessages.IsUpgraded.class, (_, _) -> folder.isUpgraded());
            if (!founders.isEmpty()) {
                replicas.found(
                        Topology.CATALOG_GROUP,
                        founders.stream()
                                .map(founder -> memberOf(founder, folder, founders))
                                .toList());
            }
            cluster.register(folder, founders, unguarded);
        } catch (IOException | RuntimeException e) {
            replicas.close();
            throw e;
        }
    }

    private void answerRequests() {
        answer(CatalogMessages.Enrol.class, CatalogReplica::enrol);
        answer(
                CatalogMessages.ChangeTopology.class,
                (catalog, request) -> catalog.change(request.change()));
        answer(CatalogMessages.ReadTopology.class, (catalog, _) -> catalog.topology());
        answer(CatalogMessages.Heartbeat.class, CatalogReplica::hear);
        answer(RenewLease.class, CatalogReplica::renew);
        answer(
                CatalogMessages.TakeTimestamps.class,
                (catalog, request) -> catalog.takeTimestamps(request.count()));
        answer(
                CatalogMessages.HoldSnapshots.class,
                (catalog, request) -> catalog.holdSnapshots(request.transaction()));
        answer(CatalogMessages.AwaitSnapshot.class, (catalog, _) -> catalog.awaitSnapshot());
        answer(
                CatalogMessages.TakeNumbers.class,
                (catalog, request) -> catalog.take(request.counter(), request.count()));
        answer(CatalogMessages.ReadUndecided.class, (catalog, _) -> catalog.undecided());
        answer(
                CatalogMessages.ReadCatalog.class,
                (catalog, request) -> catalog.read(request.since()));
        answer(
                CatalogMessages.NextValues.class,
                (catalog, request) ->
                        catalog.sequences().next(request.sequence(), request.count()));
        answer(
                CatalogMessages.PeekValue.class,
                (catalog, request) -> catalog.sequences().peek(request.sequence()));
        answer(
                CatalogMessages.SetValue.class,
                (catalog, request) -> {
                    catalog.sequences().set(request.sequence(), request.value(), request.called());
                    return Done.DONE;
                });
        answer(CatalogMessages.PrepareCatalog.class, CatalogReplica::prepare);
        answer(
                CommitMessages.Decide.class,
                (catalog, request) -> catalog.decide(request.proposal()));
    }

    private <R, Q extends Request<R>> void answer(
            Class<Q> type, BiFunction<CatalogReplica, Q, R> handler) {
        transport.handle(
                type,
                LeadershipErrors.reporting(
                        request -> handler.apply(replicas.get(Topology.CATALOG_GROUP), request)));
    }

    @Override
    public void close() throws IOException {
        replicas.close();
    }

    private static Member memberOf(Address founder, NodeFolder folder, List<Address> founders) {
        return Replicas.member(founders.indexOf(founder) + 1, founder, folder.isEmbedded());
    }
}
