package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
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

    /// Gives the partitions, at every depth, a new index. One of them may have an incomplete index that serves,
    /// which leaves the new one incomplete too.
    void passDown(long oid, Index index, ExistingRows rows) {
        Table parent = context.table(oid);
        for (long child : parent.partitionIds()) {
            inherit(parent, child, index, context.table(child).indexes(), rows);
            if (context.table(child).partOf(index.oid()).orElseThrow().incomplete()) {
                context.edit(oid, draft -> draft.replace(index.withIncomplete(true)));
            }
        }
    }

    /// Gives a new partition all that its parent has.
    void inherit(Table parent, long child, ExistingRows rows) {
        parent.indexes()
                .forEach(
                        index ->
                                inherit(
                                        parent,
                                        child,
                                        index,
                                        context.table(child).completeIndexes(),
                                        rows));
        for (Constraint constraint : parent.constraints()) {
            if (constraint instanceof Constraint.Check
                    && rows == ExistingRows.CHECKED
                    && context.table(child).copyOf(constraint).isEmpty()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "child table is missing constraint \"%s\"",
                        constraint.name());
            }
            if (!(constraint instanceof Constraint.Key)) {
                inherit(parent, child, constraint, rows == ExistingRows.CHECKED);
            }
        }
    }

    private void inherit(
            Table parent, long child, Index original, List<Index> candidates, ExistingRows rows) {
        Index part = new DefinitionCloner(context, parent, child).indexOrTwin(original, candidates);
        if (Lists.any(candidates, own -> own.oid() == part.oid())) {
            return;
        }

        if (rows == ExistingRows.CHECKED) {
            new TableRewriter(context).buildIndexes(context.table(child), List.of(part));
        }
        passDown(child, part, rows);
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
        new RowChecks(context).verifyEnforced(table, constraint);
        context.catalog().withCopies(table, constraint).forEach(this::markValid);
    }

    private void markValid(long table, Constraint constraint) {
        Constraint valid = constraint.with(constraint.oid(), constraint.name(), true);
        context.annotate(table, draft -> draft.replace(constraint.oid(), valid));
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
