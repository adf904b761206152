package io.coppice.cluster.client;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Certificates;
import org.jspecify.annotations.Nullable;

/// Who may call a node's ports. A caller can do all that a superuser can.
///
/// @param certificates null to trust anyone who can reach them
/// @param insecure whether the operator has said that this is as it should be
public record NodeAccess(@Nullable Certificates certificates, boolean insecure) {
    /// For nodes that share a JVM, and so have no ports.
    public static final NodeAccess TRUSTING = new NodeAccess(null, true);

    /// Such a node cannot be part of a cluster that has a password.
    public boolean isUnguarded() {
        return certificates == null && !insecure;
    }

    public static SqlError refusal(Address node) {
        return SqlError.of(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "node %s would let anyone on its machine around the cluster's password; give it --certificates, or --insecure",
                node);
    }
}
