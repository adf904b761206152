package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.algebra.Rels;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;

/// Rows and their names. Each field's value is the column of `rel` in the same place.
record BoundQuery(RelNode rel, List<Field> fields) {
    /// `rel`, with the names and origins of `like`.
    static BoundQuery of(RelNode rel, List<Field> like) {
        return new BoundQuery(
                rel, Lists.generate(like.size(), i -> like.get(i).withValue(Rels.column(rel, i))));
    }

    static BoundQuery projecting(RelNode input, List<Field> outputs) {
        return of(Rels.project(input, Field.values(outputs)), outputs);
    }

    BoundQuery withRel(RelNode other) {
        return of(other, fields);
    }

    /// The expressions behind the columns, where literals of unknown type can still be seen.
    List<RexNode> definitions() {
        return rel instanceof LogicalProject project ? project.getProjects() : Rels.columns(rel);
    }

    /// What [#definitions] read.
    RelNode definitionsInput() {
        return rel instanceof LogicalProject project ? project.getInput() : rel;
    }

    /// The same rows with each of [#definitions] changed.
    BoundQuery convert(BiFunction<Integer, RexNode, RexNode> change) {
        List<RexNode> definitions = definitions();
        return withRel(
                Rels.project(
                        definitionsInput(),
                        Lists.generate(
                                definitions.size(), i -> change.apply(i, definitions.get(i)))));
    }

    /// Gives the first columns other names.
    static List<Field> rename(List<Field> fields, List<String> names, String owner) {
        if (names.size() > fields.size()) {
            throw SqlError.of(
                    SqlState.INVALID_COLUMN_REFERENCE,
                    "%s has %d columns available but %d columns specified",
                    owner,
                    fields.size(),
                    names.size());
        }
        return Lists.generate(
                fields.size(),
                i -> i < names.size() ? fields.get(i).withName(names.get(i)) : fields.get(i));
    }
}
