package io.coppice.coordinator.ddl.drop;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/// Takes objects out of the catalog, once [DropCascade] has found all that must go.
record ObjectRemover(DdlContext context, Set<ObjectAddress> doomed) {
    void removeAll(List<ObjectAddress> objects) {
        Set<Long> changedTypes = new LinkedHashSet<>();
        for (ObjectAddress object : objects) {
            if (object.kind() == ObjectAddress.Kind.ENTRY) {
                removeEntry(object.entry());
            } else if (!doomed.contains(ObjectAddress.of(object.entry()))) {
                Entry entry = context.catalog().find(object.entry()).orElseThrow();
                removePart(entry, object);
                if (object.kind() == ObjectAddress.Kind.COLUMN || entry instanceof Domain) {
                    changedTypes.add(entry.oid());
                }
            }
        }
        new TypeDependents(context).refresh(changedTypes);
    }

    private void removePart(Entry entry, ObjectAddress part) {
        switch (entry) {
            case CompositeRelation type -> {
                List<Column> kept =
                        Lists.filter(type.columns(), column -> column.id() != part.columnId());
                context.editor().put(type.withColumns(kept));
            }
            case Domain domain -> {
                List<Domain.Rule> kept =
                        Lists.filter(domain.constraints(), rule -> rule.oid() != part.oid());
                context.editor().put(domain.withConstraints(kept));
                context.editor().drop(part.oid());
            }
            case View view when part.kind() == ObjectAddress.Kind.TRIGGER -> {
                context.editor()
                        .put(
                                view.withTriggers(
                                        Lists.filter(
                                                view.triggers(),
                                                each -> each.oid() != part.oid())));
                context.editor().drop(part.oid());
            }
            case View view -> {
                UnaryOperator<Column> dropDefault =
                        column -> column.withDefault(null, Column.Identity.NONE);
                context.editor().put(view.withColumn(part.columnId(), dropDefault));
            }
            default -> removeFromTable((Table) entry, part);
        }
    }

    private void removeEntry(long oid) {
        if (context.catalog().find(oid).orElse(null) instanceof Table table) {
            if (table.parent() != null && !doomed.contains(ObjectAddress.of(table.parent()))) {
                leaveParent(table.parent(), oid);
            }
            table.indexes().forEach(index -> context.editor().drop(index.oid()));
            table.triggers().forEach(trigger -> context.editor().drop(trigger.oid()));
            table.constraints().forEach(constraint -> context.editor().drop(constraint.oid()));
            table.rowSecurity().policies().forEach(policy -> context.editor().drop(policy.oid()));
        }
        if (context.catalog().find(oid).orElse(null) instanceof View view) {
            view.triggers().forEach(trigger -> context.editor().drop(trigger.oid()));
        }
        if (context.catalog().find(oid).orElse(null) instanceof Domain domain) {
            domain.constraints().forEach(rule -> context.editor().drop(rule.oid()));
        }
        context.editor().drop(oid);
    }

    private void leaveParent(long parent, long partition) {
        context.lock(parent, TableLock.ACCESS_EXCLUSIVE);
        context.edit(
                parent,
                draft ->
                        draft.partitioning = requireNonNull(draft.partitioning).without(partition));
    }

    private void removeFromTable(Table table, ObjectAddress part) {
        switch (part.kind()) {
            case COLUMN -> removeColumn(table, table.column(part.columnId()));
            case DEFAULT ->
                    context.edit(table.oid(), draft -> draft.replace(withoutDefault(table, part)));
            case CONSTRAINT, INDEX -> {
                // A key cannot be without its index, even for a moment.
                context.edit(
                        table.oid(),
                        draft -> {
                            draft.indexes.removeIf(index -> index.oid() == part.oid());
                            draft.constraints.removeIf(constraint -> goesWith(constraint, part));
                        });
                context.editor().drop(part.oid());
            }
            case TRIGGER -> {
                context.edit(
                        table.oid(),
                        draft -> draft.triggers.removeIf(each -> each.oid() == part.oid()));
                context.editor().drop(part.oid());
            }
            case POLICY -> {
                context.edit(
                        table.oid(),
                        draft -> draft.rowSecurity = draft.rowSecurity.without(part.oid()));
                context.editor().drop(part.oid());
            }
            case ENTRY -> throw new IllegalArgumentException("not a part: " + part);
        }
    }

    private static boolean goesWith(Constraint constraint, ObjectAddress part) {
        return constraint.oid() == part.oid()
                || (constraint instanceof Constraint.Key key && key.index() == part.oid());
    }

    private static Column withoutDefault(Table table, ObjectAddress part) {
        return table.column(part.columnId())
                .withDefault(null, Column.Identity.NONE)
                .withGeneration(null);
    }

    /// Its values stay in the segments until those are next rewritten.
    private void removeColumn(Table table, Column column) {
        if (table.distribution() instanceof Distribution.Hashed hashed
                && hashed.columnId() == column.id()) {
            throw SqlError.unsupported("dropping the distribution column")
                    .hint("Call undistribute_table first.");
        }

        context.edit(
                table.oid(),
                draft -> {
                    draft.columns.removeIf(old -> old.id() == column.id());
                    TableOptions.refresh(draft);
                });
        Access access = context.catalog().access(table.oid());
        if (!access.onColumn(column.id()).isEmpty()) {
            context.editor().put(access.withColumn(column.id(), List.of()));
        }
    }
}
