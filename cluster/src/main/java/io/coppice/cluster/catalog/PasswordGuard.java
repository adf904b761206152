package io.coppice.cluster.catalog;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.NodeAccess;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.engine.collect.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps a password and an unguarded node out of one cluster, whichever comes first.
///
/// Only the bootstrap role counts: while it can log in without one, the client port lets anyone in too.
record PasswordGuard(boolean hasPasswordFile) {
    boolean hasPassword(Catalog catalog) {
        return hasPasswordFile || closesBootstrapLogin(catalog.find(Role.BOOTSTRAP).orElse(null));
    }

    void checkArrival(TopologyChange.Register node, Catalog catalog) {
        if (node.unguarded() && hasPassword(catalog)) {
            throw NodeAccess.refusal(node.address());
        }
    }

    void checkChanges(List<CatalogMessages.Change> changes, Topology topology) {
        if (Lists.any(changes, change -> closesBootstrapLogin(change.after()))) {
            for (Topology.Node node : topology.presentNodes()) {
                if (node.unguarded()) {
                    throw NodeAccess.refusal(node.address());
                }
            }
        }
    }

    private static boolean closesBootstrapLogin(@Nullable Entry entry) {
        return entry instanceof Role role
                && role.oid() == Role.BOOTSTRAP
                && (role.verifier() != null || !role.has(Role.Attribute.LOGIN));
    }
}
