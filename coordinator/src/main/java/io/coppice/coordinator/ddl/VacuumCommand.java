package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.Utility;
import java.util.List;

/// VACUUM, ANALYZE or both.
public record VacuumCommand(DdlContext context, Utility.Vacuum statement) {
    /// The tables and partitions to work on.
    public List<Long> tables() {
        Catalog catalog = context.catalog();
        List<Table> asked =
                statement.tables().isEmpty()
                        ? Lists.filter(catalog.userTables(), this::isTopLevelTableHere)
                        : Lists.map(
                                Lists.filter(statement.tables(), this::isStored), this::tableOf);
        RolePrivileges rights = context.rights();
        List<Table> allowed =
                Lists.filter(
                        asked,
                        table ->
                                rights.owns(rights.database())
                                        || rights.holds(table.oid(), Privilege.MAINTAIN));
        for (Table table : Lists.except(asked, allowed)) {
            warn(SqlState.WARNING, "permission denied to %s \"%s\", skipping it", table);
        }
        return allowed.stream()
                .flatMap(root -> catalog.withPartitions(root).stream())
                .map(Table::oid)
                .toList();
    }

    public void run() {
        tables().forEach(this::run);
    }

    /// A table that has been dropped meanwhile is passed over.
    public void run(long oid) {
        if (!(context.catalog().find(oid).orElse(null) instanceof Table table) || !lock(table)) {
            return;
        }
        if (statement.vacuum()) {
            context.editor().vacuum(table);
            keyTablesOf(table).forEach(context.editor()::vacuum);
        }
        if (statement.analyze() || !statement.vacuum()) {
            context.lock(
                    oid, TableLock.ACCESS_SHARE); // Its statistics are those of its partitions.
        }
        context.editor().analyze(table);
    }

    /// One that partitions share goes with the table above them.
    private List<Table> keyTablesOf(Table table) {
        return table.enforcedKeys().stream()
                .filter(key -> context.catalog().keyTable(key).servedIndex() == key.index())
                .map(key -> context.table(key.keyTable()))
                .toList();
    }

    private boolean lock(Table table) {
        try {
            context.scope()
                    .lockOnly(
                            table.oid(), TableLock.SHARE_UPDATE_EXCLUSIVE, statement.skipLocked());
            return true;
        } catch (SqlError error) {
            if (!statement.skipLocked() || error.state() != SqlState.LOCK_NOT_AVAILABLE) {
                throw error;
            }
            warn(error.state(), "skipping %s of \"%s\" --- lock not available", table);
            return false;
        }
    }

    private void warn(SqlState state, String format, Table table) {
        context.host()
                .warn(
                        SqlError.of(
                                state,
                                format,
                                statement.vacuum() ? "vacuum" : "analyze",
                                table.name()));
    }

    private boolean isTopLevelTableHere(Table table) {
        return table.parent() == null
                && context.catalog().schemaOf(table).database() == context.editor().database();
    }

    /// System relations are computed, and need no upkeep.
    private boolean isStored(Utility.Vacuum.Target target) {
        return !new ObjectLookup(context).isSystemRelation(target.table());
    }

    private Table tableOf(Utility.Vacuum.Target target) {
        Table table = ObjectLookup.withRows(new ObjectLookup(context).relation(target.table()));
        target.columns().forEach(column -> ObjectLookup.column(table, column));
        return table;
    }
}
