package io.coppice.cluster.catalog;

import io.coppice.cluster.client.NodeFolder;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Decides whether a coordinator with an empty folder starts a new cluster or joins its peers'.
///
/// It starts one only when every peer has said that it has none. A majority would not do: two new
/// coordinators would found a second cluster while the one that they were to join was away.
final class ClusterBootstrap {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterBootstrap.class);
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int ROUNDS_BETWEEN_WARNINGS = 100;

    record DescribePeer() implements Request<Peer> {}

    record Peer(boolean inCluster, List<Address> peers) {}

    private final NodeFolder folder;
    private final List<Address> peers;
    private final Transport transport;

    ClusterBootstrap(NodeFolder folder, List<Address> coordinators, Transport transport) {
        this.folder = folder;
        this.transport = transport;
        peers =
                coordinators.stream()
                        .distinct()
                        .sorted(Comparator.comparing(Address::toString))
                        .toList();
        transport.handle(DescribePeer.class, _ -> new Peer(folder.isRegistered(), peers));
    }

    /// All who start the cluster with this node, in the order of their ids; none if it has started.
    List<Address> founders() throws IOException {
        requireSameRelease();
        if (folder.isRegistered() || (folder.id() == 0 && someoneHasCluster())) {
            return List.of();
        }
        if (folder.id() == 0) {
            folder.takeId(peers.indexOf(transport.address()) + 1);
        }
        return peers;
    }

    /// Its replica of the catalog must not join peers that could not read what it logs.
    private void requireSameRelease() throws IOException {
        for (Address address : peers) {
            try {
                transport.call(address, new DescribePeer());
            } catch (SqlError e) {
                if (e.state() == SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE) {
                    throw new IOException(
                            "coordinator " + address + " runs another release: " + e.getMessage(),
                            e);
                }
            }
        }
    }

    private boolean someoneHasCluster() throws IOException {
        for (int round = 1; ; round++) {
            Map<Address, Peer> answers = new HashMap<>();
            for (Address address : peers) {
                try {
                    answers.put(address, transport.call(address, new DescribePeer()));
                } catch (SqlError e) {
                    if (round % ROUNDS_BETWEEN_WARNINGS == 0) {
                        LOG.warn(
                                "Waiting for coordinator {}: {}",
                                address,
                                e.report()
                                        .fields()
                                        .getOrDefault(SqlError.Field.DETAIL, e.report().message()));
                    }
                }
            }
            if (answers.values().stream().anyMatch(Peer::inCluster)) {
                return true;
            }
            if (answers.size() == peers.size()) {
                if (answers.values().stream().anyMatch(peer -> !peer.peers().equals(peers))) {
                    throw new IOException(
                            "the coordinators of a new cluster must all be given the same --peers");
                }
                return false;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
