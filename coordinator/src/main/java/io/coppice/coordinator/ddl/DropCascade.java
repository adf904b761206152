package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Drops objects and all that depends on them. It notes what went without being named, and without
/// CASCADE then fails, which undoes the statement.
final class DropCascade {
    /// "`object` depends on `needed`".
    private record Casualty(String object, String needed) {}

    private final DdlContext context;
    private final Catalog atStart;
    private final boolean cascade;
    private final Set<Long> condemned = new HashSet<>();
    private final List<Casualty> casualties = new ArrayList<>();

    DropCascade(DdlContext context, boolean cascade) {
        this.context = context;
        this.atStart = context.catalog();
        this.cascade = cascade;
    }

    void drop(Ddl.Drop statement) {
        List<Entry> entries = new ArrayList<>();
        List<String> named = new ArrayList<>();
        for (QualifiedName name : statement.names()) {
            String noun = statement.kind().name().toLowerCase(Locale.ROOT);
            Optional<?> found =
                    switch (statement.kind()) {
                        case DATABASE -> context.catalog().findDatabase(name.name());
                        case SCHEMA -> context.findSchema(name.name());
                        case TYPE -> context.findType(name);
                        case TABLE, VIEW, INDEX, PROJECTION, SEQUENCE, COLUMN, CONSTRAINT ->
                                context.findRelation(name);
                    };
            if (found.isEmpty()) {
                context.failOrSkip(
                        statement.ifExists(),
                        SqlError.of(
                                stateOfMissing(statement.kind()),
                                "%s \"%s\" does not exist",
                                noun,
                                name.name()));
                continue;
            }
            named.add(noun + " " + name);
            if (found.get() instanceof Relation relation) {
                RenameCommands.requireKind(statement.kind(), relation);
            }
            if (statement.table() != null
                    && found.get() instanceof Index index
                    && index.table() != context.table(statement.table()).oid()) {
                throw SqlError.of(
                        SqlState.UNDEFINED_OBJECT,
                        "projection \"%s\" for table \"%s\" does not exist",
                        index.name(),
                        statement.table());
            }
            switch (found.get()) {
                case Database database -> dropDatabase(database, statement.force());
                case Index index -> dropNamedIndex(index);
                default -> entries.add((Entry) found.get());
            }
        }
        remove(entries);
        conclude(named, true);
    }

    private static SqlState stateOfMissing(Ddl.ObjectKind kind) {
        return switch (kind) {
            case DATABASE -> SqlState.INVALID_CATALOG_NAME;
            case SCHEMA -> SqlState.INVALID_SCHEMA_NAME;
            case TABLE, VIEW, SEQUENCE -> SqlState.UNDEFINED_TABLE;
            case INDEX, PROJECTION, TYPE, COLUMN, CONSTRAINT -> SqlState.UNDEFINED_OBJECT;
        };
    }

    /// Drops what the user has not named, without a notice.
    void dropQuietly(List<? extends Entry> entries) {
        remove(entries);
        conclude(entries.stream().map(this::describe).toList(), false);
    }

    private void conclude(List<String> named, boolean withNotice) {
        if (casualties.isEmpty()) {
            return;
        }
        if (!cascade) {
            throw SqlError.of(
                            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                            "cannot drop %s because other objects depend on %s",
                            named.size() == 1 ? named.getFirst() : "desired object(s)",
                            named.size() == 1 ? "it" : "them")
                    .detail(
                            "%s",
                            casualties.stream()
                                    .map(
                                            casualty ->
                                                    casualty.object()
                                                            + " depends on "
                                                            + casualty.needed())
                                    .collect(Collectors.joining("\n")))
                    .hint("Use DROP ... CASCADE to drop the dependent objects too.");
        }
        String lines =
                casualties.stream()
                        .map(casualty -> "drop cascades to " + casualty.object())
                        .collect(Collectors.joining("\n"));
        if (withNotice) {
            context.host()
                    .notice(
                            casualties.size() == 1
                                    ? SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "%s", lines)
                                    : SqlError.of(
                                                    SqlState.SUCCESSFUL_COMPLETION,
                                                    "drop cascades to %d other objects",
                                                    casualties.size())
                                            .detail("%s", lines));
        }
    }

    private String describe(Entry entry) {
        return atStart.describe(entry.oid());
    }

    private void dropDatabase(Database database, boolean force) {
        new NamespaceCommands(context).vacate(database, "drop", force);
        new DropCascade(context, true).dropQuietly(context.catalog().schemas(database.oid()));
        context.editor().drop(database.oid());
    }

    private void remove(List<? extends Entry> entries) {
        for (Entry entry : entries) {
            condemn(entry);
        }
        for (Entry entry : entries) {
            context.catalog().find(entry.oid()).ifPresent(this::remove);
        }
    }

    /// Marks what goes as a matter of course: a table's partitions and sequences go with it.
    private void condemn(Entry entry) {
        condemned.add(entry.oid());
        if (entry instanceof Table table) {
            table.partitionIds()
                    .forEach(
                            partition ->
                                    context.catalog().find(partition).ifPresent(this::condemn));
            new SequenceCommands(context).ownedBy(table.oid(), _ -> true).forEach(this::condemn);
        }
    }

    private void removeDependents(List<? extends Entry> dependents, String needed) {
        for (Entry dependent : dependents) {
            if (!condemned.contains(dependent.oid())) {
                casualties.add(new Casualty(describe(dependent), needed));
                condemn(dependent);
            }
        }
        remove(dependents);
    }

    private void remove(Entry entry) {
        context.lock(entry.oid(), TableLock.ACCESS_EXCLUSIVE);
        removeDependents(new ViewCommands(context).reading(entry.oid(), null), describe(entry));
        switch (entry) {
            case Schema schema ->
                    removeDependents(context.catalog().entriesIn(schema.oid()), describe(schema));
            case Table table -> clearAround(table);
            case Sequence sequence -> dropDefaultsOn(sequence);
            case UserType type -> dropColumnsOf(type);
            case View _, Database _, Comments _, Role _, Access _, ServingGroups _ -> {}
        }
        context.editor().drop(entry.oid());
    }

    private void clearAround(Table table) {
        remove(table.partitionIds().stream().map(context::table).toList());
        dropReferences(table, _ -> true, describe(table));
        remove(new SequenceCommands(context).ownedBy(table.oid(), _ -> true));
        if (table.parent() != null) {
            new PartitionCommands(context).detach(table.parent(), context.table(table.oid()));
        }
        table.indexes().forEach(index -> context.editor().drop(index.oid()));
        table.constraints().forEach(constraint -> context.editor().drop(constraint.oid()));
    }

    private void dropReferences(
            Table parent, Predicate<Constraint.ForeignKey> doomed, String needed) {
        for (Catalog.Reference reference : context.catalog().referencesTo(parent.oid())) {
            if (doomed.test(reference.key()) && !condemned.contains(reference.child().oid())) {
                casualties.add(
                        new Casualty(
                                "constraint "
                                        + reference.key().name()
                                        + " on "
                                        + describe(reference.child()),
                                needed));
                removeConstraint(reference.child().oid(), reference.key());
            }
        }
    }

    private void dropDefaultsOn(Sequence sequence) {
        for (Table table : context.catalog().all(Table.class)) {
            for (Column column : table.columns()) {
                if (SequenceCommands.uses(column.defaultValue(), sequence)
                        && !condemned.contains(table.oid())) {
                    casualties.add(
                            new Casualty(
                                    "default value for column "
                                            + column.name()
                                            + " of "
                                            + describe(table),
                                    describe(sequence)));
                    context.edit(
                            table.oid(),
                            draft -> draft.replace(column.withDefault(null, Column.Identity.NONE)));
                }
            }
        }
    }

    private void dropColumnsOf(UserType type) {
        for (Table table : context.catalog().all(Table.class)) {
            for (Column column :
                    condemned.contains(table.oid())
                            ? List.<Column>of()
                            : EnumCommands.columnsOf(table, type)) {
                casualties.add(
                        new Casualty(
                                "column " + column.name() + " of " + describe(table),
                                describe(type)));
                removeColumn(table.oid(), column);
            }
        }
    }

    private void dropNamedIndex(Index index) {
        Table table = context.table(index.table());
        context.lock(table.oid(), TableLock.ACCESS_EXCLUSIVE);
        if (table.constraints(Constraint.Key.class).stream()
                .anyMatch(key -> key.index() == index.oid())) {
            throw SqlError.of(
                            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                            "cannot drop index %1$s because constraint %1$s on table %2$s requires it",
                            index.name(),
                            table.name())
                    .hint(
                            "You can drop constraint %s on table %s instead.",
                            index.name(), table.name());
        }
        if (index.parent() != null) {
            throw SqlError.of(
                    SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                    "cannot drop index %s because the index of its partitioned table requires it",
                    index.name());
        }
        removeIndex(index);
    }

    /// Removes an index, the key that it keeps, and its copies in partitions.
    void removeIndex(Index index) {
        Table table = context.table(index.table());
        dropReferences(table, key -> key.parentIndex() == index.oid(), "index " + index.name());
        context.edit(
                table.oid(),
                draft -> {
                    draft.indexes.removeIf(old -> old.oid() == index.oid());
                    draft.constraints.removeIf(
                            old -> old instanceof Constraint.Key key && key.index() == index.oid());
                });
        context.editor().drop(index.oid());
        table.partitionIds().stream()
                .flatMap(partition -> context.table(partition).indexes().stream())
                .filter(copy -> Objects.equals(copy.parent(), index.oid()))
                .toList()
                .forEach(this::removeIndex);
    }

    void dropConstraint(long oid, AlterAction.DropConstraint action, boolean only) {
        Table table = context.table(oid);
        Constraint constraint = table.findConstraint(action.name()).orElse(null);
        if (constraint == null) {
            context.failOrSkip(action.ifExists(), ConstraintCommands.missing(table, action.name()));
            return;
        }
        new PartitionCommands(context).requireOwn(table, constraint, "drop");
        if (constraint instanceof Constraint.Key key) {
            removeIndex(table.index(key.index()));
        } else if (only && constraint instanceof Constraint.Check) {
            context.edit(oid, draft -> draft.constraints.remove(constraint));
            context.editor().drop(constraint.oid());
        } else {
            removeConstraint(oid, constraint);
        }
        conclude(List.of("constraint " + action.name() + " on " + describe(table)), true);
    }

    private void removeConstraint(long oid, Constraint constraint) {
        context.lock(oid, TableLock.ACCESS_EXCLUSIVE);
        context.family(oid)
                .forEach(
                        member ->
                                context.edit(
                                        member.oid(),
                                        draft ->
                                                draft.constraints.removeIf(
                                                        old ->
                                                                old.name()
                                                                        .equals(
                                                                                constraint
                                                                                        .name()))));
        context.editor().drop(constraint.oid());
    }

    void dropColumn(long oid, AlterAction.DropColumn action) {
        Table table = context.table(oid);
        PartitionCommands.requireTopmost(table, "drop column from");
        String name = action.column().text();
        if (table.findColumn(name).isEmpty()) {
            context.failOrSkip(
                    action.ifExists(),
                    SqlError.of(
                            SqlState.UNDEFINED_COLUMN,
                            "column \"%s\" of relation \"%s\" does not exist",
                            name,
                            table.name()));
            return;
        }
        context.family(oid)
                .reversed()
                .forEach(
                        member ->
                                removeColumn(member.oid(), member.findColumn(name).orElseThrow()));
        conclude(List.of("column " + name + " of " + describe(table)), true);
    }

    /// Its values stay in the segments until those are next rewritten.
    private void removeColumn(long oid, Column column) {
        context.lock(oid, TableLock.ACCESS_EXCLUSIVE);
        Table table = context.table(oid);
        int id = column.id();
        if (table.distribution() instanceof Distribution.Hashed hashed && hashed.columnId() == id) {
            throw SqlError.unsupported("dropping the distribution column")
                    .hint("Call undistribute_table first.");
        }
        if (table.partitioning() != null && table.partitioning().columnIds().contains(id)) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "cannot drop column \"%s\" because it is part of the partition key of relation \"%s\"",
                    column.name(),
                    table.name());
        }
        String needed = "column " + column.name() + " of " + describe(table);
        removeDependents(new ViewCommands(context).reading(oid, id), needed);
        for (Column generated : GeneratedColumns.reading(table, id)) {
            casualties.add(
                    new Casualty("column " + generated.name() + " of " + describe(table), needed));
            removeColumn(oid, generated);
        }
        context.edit(
                oid,
                draft ->
                        draft.constraints.removeIf(
                                constraint ->
                                        switch (constraint) {
                                            case Constraint.Check check ->
                                                    check.condition().columnIds().contains(id);
                                            case Constraint.ForeignKey key ->
                                                    key.columns().contains(id);
                                            case Constraint.Key _ -> false;
                                        }));
        dropReferences(table, key -> key.parentColumns().contains(id), needed);
        context.table(oid).indexes().stream()
                .filter(index -> index.columnsRead().contains(id))
                .forEach(this::removeIndex);
        context.edit(
                oid,
                draft -> {
                    draft.columns.removeIf(old -> old.id() == id);
                    TableOptions.refresh(draft);
                });
        remove(new SequenceCommands(context).ownedBy(oid, owner -> owner == id));
    }
}
