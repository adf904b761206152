package io.coppice.consensus;

/// A node in a group. The address, `host:port`, is never dialled in a group of one, so it may change there.
public record Member(int node, String address) {}
