package io.coppice.planner.algebra;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/// A whole statement.
///
/// @param effects writes that run whether or not they are read
/// @param initQueries run first, in order; each gives the value of one more parameter
public record LogicalPlan(RelNode root, List<SharedQuery> effects, List<RelNode> initQueries) {
    public LogicalPlan(RelNode root, List<SharedQuery> effects) {
        this(root, effects, List.of());
    }
}
