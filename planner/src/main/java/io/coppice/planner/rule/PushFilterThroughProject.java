package io.coppice.planner.rule;

import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Reads the definitions of columns in their place. A term stays if that would compute a volatile value again.
///
///     Filter(c > 5)                  Project(c = a + b)
///       Project(c = a + b)      =>     Filter(a + b > 5)
///         input                          input
final class PushFilterThroughProject extends FilterRewrite<LogicalProject> {
    /// A term grows by the definitions of the columns that it reads, and must not double at every level.
    private static final int MAX_GROWTH = 500;

    PushFilterThroughProject() {
        super(LogicalProject.class);
    }

    @Override
    @Nullable RelNode apply(List<RexNode> terms, LogicalProject project) {

        List<RexNode> staying = new ArrayList<>();
        List<RexNode> moved = new ArrayList<>();
        for (RexNode term : terms) {
            RexNode below = RexTrees.substitute(term, project.getProjects());
            if (FilterTerms.isMovable(below)
                    && below.nodeCount() - term.nodeCount() <= MAX_GROWTH) {
                moved.add(below);
            } else {
                staying.add(term);
            }
        }
        if (moved.isEmpty()) {
            return null;
        }
        return Rels.filter(Rels.mapInputs(project, input -> Rels.filter(input, moved)), staying);
    }
}
