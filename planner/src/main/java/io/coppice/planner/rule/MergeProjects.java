package io.coppice.planner.rule;

import io.coppice.planner.algebra.Rels;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.jspecify.annotations.Nullable;

/// Joins two projections that other rules have brought together, unless a value would be computed twice.
///
///     Project(c + 1)              Project(a * b + 1)
///       Project(c = a * b)   =>     input
///         input
final class MergeProjects extends Rewrite<LogicalProject> {
    MergeProjects() {
        super(LogicalProject.class, LogicalProject.class);
    }

    @Override
    @Nullable RelNode apply(LogicalProject project) {
        LogicalProject below = (LogicalProject) project.getInput().stripped();
        return Rels.canInline(below.getProjects(), project.getProjects())
                ? Rels.project(below, project.getProjects())
                : null;
    }
}
