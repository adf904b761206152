package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import java.util.List;
import java.util.Objects;

/// Keeps partitions in step with the indexes and constraints of their parents.
record PartitionInheritance(DdlContext context) {
    /// Gives the partitions, at every depth, the indexes and constraints that they lack.
    void passDown(long oid, ExistingRows rows) {
        Table parent = context.table(oid);
        parent.partitionIds()
                .forEach(child -> inherit(parent, child, parent.completeIndexes(), rows));
    }

    void inherit(Table parent, long child, List<Index> indexes, ExistingRows rows) {
        DefinitionCloner copies = new DefinitionCloner(context, parent, child);
        boolean checked = rows == ExistingRows.CHECKED;
        for (Index index : indexes) {
            if (context.table(child).indexes().stream()
                    .noneMatch(own -> Objects.equals(own.parent(), index.oid()))) {
                Index copy = copies.indexOrTwin(index);
                IndexRules.requireEnforceable(context.table(child), copy);
                new TableRewriter(context)
                        .buildIndexes(context.table(child), checked ? List.of(copy) : List.of());
            }
        }
        for (Constraint constraint : parent.constraints()) {
            if (!(constraint instanceof Constraint.Key) && !copies.hasTwin(constraint)) {
                Constraint copy = copies.constraint(constraint);
                if (checked && copy.validated()) {
                    new RowChecks(context).verify(context.table(child), copy);
                }
            }
        }
        passDown(child, rows);
    }
}
