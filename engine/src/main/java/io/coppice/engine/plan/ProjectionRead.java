package io.coppice.engine.plan;

import java.util.List;

/// How a [PlanNode.Rollup] finds its rows in an aggregate projection, whose columns are its keys and then its states.
///
/// @param outputs the projection's column for each of the node's
/// @param filter over the projection's keys. With the bounds, it says what the scan's filter says
public record ProjectionRead(
        long oid, String name, List<Integer> outputs, Expr filter, List<Bound> bounds) {
    /// `time comparison value`, where the projection has only the bucket of each time.
    ///
    /// @param key the projection's column that has the bucket
    /// @param bucket computes it from `time`, and never falls as that rises
    /// @param time over the scan's columns
    /// @param comparison an inequality
    /// @param value reads no column
    public record Bound(int key, Expr bucket, Expr time, Comparison comparison, Expr value) {}
}
