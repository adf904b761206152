package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.BuiltInTrigger;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.RoutineLookup;
import io.coppice.coordinator.ddl.object.CommentCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.definition.TriggerConditions;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.TriggerCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The statements about triggers. Each checks its own privileges.
public record TriggerCommands(DdlContext context) {
    /// Returns the command tag.
    public String run(TriggerCommand command) {
        switch (command) {
            case TriggerCommand.Create create -> create(create);
            case TriggerCommand.Rename rename -> rename(rename);
            case TriggerCommand.Drop drop -> drop(drop);
            case TriggerCommand.Comment comment ->
                    new CommentCommands(context)
                            .setComment(
                                    ObjectLookup.trigger(
                                                    owned(
                                                            comment,
                                                            TableLock.SHARE_UPDATE_EXCLUSIVE),
                                                    comment.name())
                                            .oid(),
                                    Comments.ITSELF,
                                    comment.text());
        }
        return switch (command) {
            case TriggerCommand.Create _ -> "CREATE TRIGGER";
            case TriggerCommand.Rename _ -> "ALTER TRIGGER";
            case TriggerCommand.Drop _ -> "DROP TRIGGER";
            case TriggerCommand.Comment _ -> "COMMENT";
        };
    }

    private void create(TriggerCommand.Create statement) {
        Table table = new ObjectLookup(context).triggerOwner(statement.table());
        new TriggerRules(
                        statement,
                        table,
                        context.catalog().find(table.oid()).orElseThrow() instanceof View)
                .check();
        context.rights().require(table.oid(), Privilege.TRIGGER);
        context.lock(table.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
        Optional<Trigger> old =
                TriggerStore.replaced(table, statement.name(), statement.orReplace());
        if (old.isPresent() && old.get().parent() != null) {
            throw TriggerStore.taken(table, statement.name(), "is an internal or a child trigger");
        }
        Definition condition = TriggerConditions.define(statement, table, context.planning());
        if (condition != null) {
            condition
                    .references()
                    .forEach(used -> context.lock(used.entry(), TableLock.ACCESS_SHARE));
        }
        Trigger trigger =
                new Trigger(
                        old.map(Trigger::oid).orElseGet(context.editor()::newOid),
                        statement.name(),
                        Trigger.Timing.valueOf(statement.timing().name()),
                        statement.forEachRow(),
                        Lists.map(statement.events(), event -> Trigger.Event.valueOf(event.name())),
                        columnsOf(statement, table),
                        condition,
                        functionOf(statement).oid(),
                        statement.arguments(),
                        Trigger.Firing.ORIGIN,
                        statement.oldTable(),
                        statement.newTable(),
                        statement.deferral() == null
                                ? null
                                : Deferral.valueOf(statement.deferral().name()),
                        null,
                        referencedBy(statement, table));
        new TriggerStore(context).put(table, trigger, statement.orReplace());
    }

    private @Nullable Long referencedBy(TriggerCommand.Create statement, Table table) {
        if (statement.referenced() == null) {
            return null;
        }
        Relation relation = new ObjectLookup(context).relation(statement.referenced());
        if (!(relation instanceof Table || relation instanceof View)
                || (context.catalog().isTemporary(relation.oid())
                        && !context.catalog().isTemporary(table.oid()))) {
            throw SqlError.unsupported("a constraint trigger FROM this kind of relation");
        }
        context.rights().require(relation.oid(), Privilege.TRIGGER);
        context.lock(relation.oid(), TableLock.ACCESS_SHARE);
        return relation.oid();
    }

    private static List<Integer> columnsOf(TriggerCommand.Create statement, Table table) {
        List<Integer> ids = new ArrayList<>();
        for (Name name : statement.columns()) {
            int id = ObjectLookup.column(table, name).id();
            if (ids.contains(id)) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", name);
            }
            ids.add(id);
        }
        return ids;
    }

    private Routine functionOf(TriggerCommand.Create statement) {
        String schema = statement.function().schema();
        Optional<BuiltInTrigger> builtIn = BuiltInTrigger.named(statement.function().name());
        if (builtIn.isPresent() && (schema == null || schema.equals("pg_catalog"))) {
            return builtIn.get().routine();
        }
        Routine function =
                new RoutineLookup(context)
                        .require(new RoutineCommand.Target(statement.function(), List.of()));
        context.rights().require(function.oid(), Privilege.EXECUTE);
        if (!function.isTrigger()) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "function %s must return type trigger",
                    statement.function());
        }
        context.lock(function.oid(), TableLock.ACCESS_SHARE);
        return function;
    }

    private void rename(TriggerCommand.Rename statement) {
        Table table = owned(statement, TableLock.ACCESS_EXCLUSIVE);
        Trigger old = ObjectLookup.trigger(table, statement.name());
        if (old.parent() != null) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot rename trigger \"%s\" on table \"%s\"",
                            old.name(),
                            table.name())
                    .hint(
                            "Rename the trigger on the partitioned table \"%s\" instead.",
                            parentOf(table).name());
        }
        String name = statement.newName();
        TriggerStore store = new TriggerStore(context);
        store.withCopies(
                table,
                old,
                (owner, each) -> {
                    if (!each.name().equals(name) && owner.findTrigger(name).isPresent()) {
                        throw TriggerStore.taken(owner, name, "already exists");
                    }
                    store.replace(owner, each.named(name));
                });
    }

    private void drop(TriggerCommand.Drop statement) {
        if (new ObjectLookup(context).findRelation(statement.table()).isEmpty()) {
            context.failOrSkip(statement.ifExists(), ObjectLookup.noRelation(statement.table()));
            return;
        }
        Table table = owned(statement, TableLock.ACCESS_EXCLUSIVE);
        Trigger old = table.findTrigger(statement.name()).orElse(null);
        if (old == null) {
            context.failOrSkip(
                    statement.ifExists(), ObjectLookup.noTrigger(table, statement.name()));
        } else if (old.parent() == null) {
            new TriggerStore(context).remove(table, old);
        } else {
            String original = "trigger " + old.name() + " on table " + parentOf(table).name();
            throw SqlError.of(
                            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                            "cannot drop trigger %s on table %s because %s requires it",
                            old.name(),
                            table.name(),
                            original)
                    .hint("You can drop %s instead.", original);
        }
    }

    private Table parentOf(Table partition) {
        return context.table(requireNonNull(partition.parent()));
    }

    private Table owned(TriggerCommand statement, TableLock mode) {
        Table table = new ObjectLookup(context).triggerOwner(statement.table());
        context.rights().requireOwner(table.oid());
        context.lock(table.oid(), mode);
        return table;
    }
}
