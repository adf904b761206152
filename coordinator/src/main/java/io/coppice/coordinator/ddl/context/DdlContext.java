package io.coppice.coordinator.ddl.context;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Dependency;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableDraft;
import io.coppice.coordinator.txn.CatalogEditor;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.PlanningContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/// The statement that DDL runs in: its catalog, its locks, its notices and its edits of tables.
public record DdlContext(StatementScope scope, DdlHost host) {

    private static final Set<SqlState> DUPLICATES =
            EnumSet.of(
                    SqlState.DUPLICATE_TABLE,
                    SqlState.DUPLICATE_SCHEMA,
                    SqlState.DUPLICATE_COLUMN,
                    SqlState.DUPLICATE_OBJECT);

    public Catalog catalog() {
        return scope.catalog();
    }

    public CatalogEditor editor() {
        return scope.editor();
    }

    public PlanningContext planning() {
        return host.planning(catalog());
    }

    public RolePrivileges rights() {
        return new RolePrivileges(
                catalog(), editor().database(), catalog().role(host.identity().current().oid()));
    }

    public void notice(SqlState state, String format, Object... arguments) {
        host.notice(SqlError.of(state, format, arguments));
    }

    /// Fails with `error`, unless IF EXISTS or IF NOT EXISTS has turned it into a notice.
    public void failOrSkip(boolean skip, SqlError error) {
        if (!skip) {
            throw error;
        }
        boolean duplicate = DUPLICATES.contains(error.state());
        notice(
                duplicate ? error.state() : SqlState.SUCCESSFUL_COMPLETION,
                "%s, skipping",
                requireNonNull(error.getMessage()));
    }

    public Table table(long oid) {
        return catalog().table(oid);
    }

    public void lock(long oid, TableLock mode) {
        scope.lock(oid, mode, false);
    }

    /// Replaces a table with its next version. Any change keeps writers out, and most readers too.
    public Table edit(long oid, Consumer<TableDraft> change) {
        lock(oid, TableLock.SHARE_ROW_EXCLUSIVE);
        requireNotDetaching(table(oid));
        Table next = table(oid).edited(change);
        editor().put(next);
        requireLasting(next);
        return next;
    }

    /// Changes what no datanode minds, and lets writers in meanwhile.
    public void annotate(long oid, Consumer<TableDraft> change) {
        lock(oid, TableLock.SHARE_UPDATE_EXCLUSIVE);
        requireNotDetaching(table(oid));
        editor().put(table(oid).annotated(change));
    }

    /// Such a partition must stay like its parent, whose checks of rows no longer reach it.
    public void requireNotDetaching(Table table) {
        if (table.parent() != null
                && catalog().find(table.parent()).orElse(null) instanceof Table parent
                && parent.isDetaching(table.oid())) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "cannot alter partition \"%s\" with an incomplete detach",
                            table.name())
                    .hint(
                            "Use ALTER TABLE ... DETACH PARTITION ... FINALIZE to complete the pending detach operation.");
        }
    }

    /// A session's temporary objects go with it, and take nothing else along.
    public <T extends Entry & NamedType> void requireLasting(T entry) {
        Schema temporary =
                catalog()
                        .findSchema(editor().database(), planning().searchPath().getFirst())
                        .orElse(null);
        if (temporary == null || temporary.oid() == entry.schema()) {
            return;
        }
        for (Dependency edge : catalog().dependencies().from(entry)) {
            if (catalog().isTemporary(edge.referenced().entry())) {
                throw SqlError.unsupported(
                        "a permanent %s that depends on temporary %s",
                        entry instanceof Table ? "table" : "type",
                        catalog().describe(edge.referenced().entry()));
            }
        }
    }

    public void requireMayChangeLogging(Relation relation) {
        if (catalog().schemaOf(relation).isTemporary()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "cannot change logged status of table \"%s\" because it is temporary",
                    relation.name());
        }
    }

    /// The table and its partitions at every depth, parents first.
    public List<Table> family(long oid) {
        return catalog().withPartitions(table(oid));
    }

    /// Refuses a command on a table, or on one of its partitions, while a deferred constraint has yet to check it.
    public void requireNoDeferredChecks(long oid, String command) {
        family(oid).forEach(table -> editor().requireNoDeferredChecks(table, command));
    }

    /// Changes a column in a table and in its partitions.
    public void editColumn(long oid, String name, UnaryOperator<Column> change) {
        editColumn(oid, false, name, change);
    }

    public void editColumn(long oid, boolean only, String name, UnaryOperator<Column> change) {
        for (Table table : family(oid, only)) {
            Column changed = change.apply(table.findColumn(name).orElseThrow());
            edit(table.oid(), draft -> draft.replace(changed));
        }
    }

    /// The table, with its partitions unless ONLY was written.
    public List<Table> family(long oid, boolean only) {
        return only ? List.of(table(oid)) : family(oid);
    }
}
