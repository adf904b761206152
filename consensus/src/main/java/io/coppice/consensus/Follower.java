package io.coppice.consensus;

/// Another member of a group, as its leader sees it.
///
/// @param responsive whether it has answered within an election timeout
/// @param matchIndex the last entry that it is known to have
public record Follower(int node, boolean responsive, long matchIndex) {}
