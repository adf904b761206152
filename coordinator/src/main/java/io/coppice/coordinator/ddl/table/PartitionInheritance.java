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
import java.util.function.UnaryOperator;

/// Keeps partitions in step with the indexes and constraints of their parents.
record PartitionInheritance(DdlContext context) {
    /// Gives the partitions, at every depth, a new check or foreign key. The caller verifies their rows.
    void passDown(long oid, Constraint constraint) {
        Table parent = context.table(oid);
        for (long child : parent.partitionIds()) {
            inherit(parent, child, constraint, false);
        }
    }

    /// Gives the partitions, at every depth, the indexes that they lack.
    void passDown(long oid, ExistingRows rows) {
        Table parent = context.table(oid);
        parent.partitionIds()
                .forEach(child -> inheritIndexes(parent, child, parent.completeIndexes(), rows));
    }

    /// Gives a new partition all that its parent has.
    void inherit(Table parent, long child, ExistingRows rows) {
        inheritIndexes(parent, child, parent.indexes(), rows);
        for (Constraint constraint : parent.constraints()) {
            if (!(constraint instanceof Constraint.Key)) {
                inherit(parent, child, constraint, rows == ExistingRows.CHECKED);
            }
        }
    }

    private void inheritIndexes(Table parent, long child, List<Index> indexes, ExistingRows rows) {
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
        passDown(child, rows);
    }

    private void inherit(Table parent, long child, Constraint original, boolean verifies) {
        DefinitionCloner copies = new DefinitionCloner(context, parent, child);
        Constraint twin =
                original instanceof Constraint.ForeignKey key
                        ? copies.adoptTwin(key)
                        : copies.twinOf((Constraint.Check) original);
        if (twin == null) {
            Constraint copy = copies.inherited(original);
            passDown(child, copy);
            if (verifies && copy.validated()) {
                new RowChecks(context).verify(context.table(child), copy);
            }
        } else if (original.validated() && !twin.validated()) {
            validate(context.table(child), twin);
        }
    }

    /// Verifies a table's rows, and marks a constraint as valid there and in its partitions.
    void validate(Table table, Constraint constraint) {
        new RowChecks(context).verify(table, constraint);
        changeWithCopies(table, constraint, each -> each.with(each.oid(), each.name(), true));
    }

    void changeWithCopies(Table table, Constraint constraint, UnaryOperator<Constraint> change) {
        context.catalog()
                .withCopies(table, constraint)
                .forEach(
                        (owner, each) ->
                                context.edit(
                                        owner,
                                        draft -> draft.replace(each.oid(), change.apply(each))));
    }
}
