package io.coppice.engine.plan;

/// A part of a plan that runs as one task on each of its shards, or as one on the coordinator.
public record Fragment(int id, PlanNode root, Site site, Routing routing) {}
