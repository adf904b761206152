package io.coppice.cluster.lease;

import io.coppice.transport.Request;

/// From a coordinator to the catalog's leader. Answered with whether the lease still stands.
public record RenewLease(int node, long lease) implements Request<Boolean> {}
