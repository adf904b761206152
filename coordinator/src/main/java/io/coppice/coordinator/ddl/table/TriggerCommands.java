package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.RoutineLookup;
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

/// The statements about triggers. Each checks its own privileges.
public record TriggerCommands(DdlContext context) {
    /// Returns the command tag.
    public String run(TriggerCommand command) {
        switch (command) {
            case TriggerCommand.Create create -> create(create);
            case TriggerCommand.Rename rename -> rename(rename);
            case TriggerCommand.Drop drop -> drop(drop);
        }
        return switch (command) {
            case TriggerCommand.Create _ -> "CREATE TRIGGER";
            case TriggerCommand.Rename _ -> "ALTER TRIGGER";
            case TriggerCommand.Drop _ -> "DROP TRIGGER";
        };
    }

    private void create(TriggerCommand.Create statement) {
        if (new ObjectLookup(context).relation(statement.table()) instanceof View) {
            throw SqlError.unsupported("a trigger on a view");
        }
        Table table = new ObjectLookup(context).table(statement.table());
        context.rights().require(table.oid(), Privilege.TRIGGER);
        if (table.partitioning() != null || table.parent() != null) {
            throw onPartitions();
        }
        context.lock(table.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
        Optional<Trigger> old = table.findTrigger(statement.name());
        if (old.isPresent() && !statement.orReplace()) {
            throw duplicate(statement.name(), table);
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
                        statement.before(),
                        statement.forEachRow(),
                        Lists.map(statement.events(), event -> Trigger.Event.valueOf(event.name())),
                        columnsOf(statement, table),
                        condition,
                        functionOf(statement).oid(),
                        statement.arguments(),
                        Trigger.Firing.ORIGIN);
        context.edit(
                table.oid(),
                draft -> {
                    old.ifPresent(draft.triggers::remove);
                    draft.triggers.add(trigger);
                });
    }

    static SqlError onPartitions() {
        return SqlError.unsupported("a trigger on a partitioned table or a partition");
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
        Table table = owned(statement);
        Trigger old = require(table, statement.name());
        if (!old.name().equals(statement.newName())
                && table.findTrigger(statement.newName()).isPresent()) {
            throw duplicate(statement.newName(), table);
        }
        context.edit(
                table.oid(),
                draft ->
                        draft.triggers.set(
                                draft.triggers.indexOf(old), old.named(statement.newName())));
    }

    private void drop(TriggerCommand.Drop statement) {
        if (new ObjectLookup(context).findRelation(statement.table()).isEmpty()) {
            context.failOrSkip(statement.ifExists(), ObjectLookup.noRelation(statement.table()));
            return;
        }
        Table table = owned(statement);
        table.findTrigger(statement.name())
                .ifPresentOrElse(
                        old -> context.edit(table.oid(), draft -> draft.triggers.remove(old)),
                        () ->
                                context.failOrSkip(
                                        statement.ifExists(), missing(table, statement.name())));
    }

    private Table owned(TriggerCommand statement) {
        Table table = new ObjectLookup(context).table(statement.table());
        context.rights().requireOwner(table.oid());
        context.lock(table.oid(), TableLock.ACCESS_EXCLUSIVE);
        return table;
    }

    static Trigger require(Table table, String name) {
        return table.findTrigger(name).orElseThrow(() -> missing(table, name));
    }

    private static SqlError missing(Table table, String name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT,
                "trigger \"%s\" for table \"%s\" does not exist",
                name,
                table.name());
    }

    private static SqlError duplicate(String name, Table table) {
        return SqlError.of(
                SqlState.DUPLICATE_OBJECT,
                "trigger \"%s\" for relation \"%s\" already exists",
                name,
                table.name());
    }
}
