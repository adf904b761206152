package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/// A whole statement.
///
/// @param effects writes that run whether or not they are read
/// @param initQueries run first, in order; each gives the value of one more parameter
/// @param stages run next, in order
public record LogicalPlan(
        RelNode root, List<SharedQuery> effects, List<RelNode> initQueries, List<Stage> stages) {
    /// See `DistributedPlan.Stage`. Its plan has no init queries or stages of its own.
    public record Stage(String name, LogicalPlan plan, @Nullable String driver) {}

    public LogicalPlan(RelNode root, List<SharedQuery> effects) {
        this(root, effects, List.of(), List.of());
    }

    /// The plans of its stages, and then itself.
    public List<LogicalPlan> parts() {
        return Lists.append(Lists.map(stages, Stage::plan), this);
    }

    /// Those of all its parts.
    public List<SharedQuery> allEffects() {
        return parts().stream().flatMap(part -> part.effects().stream()).toList();
    }

    /// The same statement, with a new root for each of its [#parts].
    public LogicalPlan with(List<RelNode> roots, List<RelNode> first) {
        List<Stage> changed = new ArrayList<>();
        for (Stage stage : stages) {
            LogicalPlan plan = new LogicalPlan(roots.get(changed.size()), stage.plan().effects());
            changed.add(new Stage(stage.name(), plan, stage.driver()));
        }
        return new LogicalPlan(roots.getLast(), effects, first, changed);
    }
}
