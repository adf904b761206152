package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import java.util.List;
import java.util.Locale;

/// Logged and unlogged tables. All rows are durable here, but PostgreSQL's rules hold, so that a dump restores there.
record TablePersistence(DdlContext context) {
    /// Returns whether the table was otherwise.
    boolean setLogged(long oid, boolean logged) {
        Table table = context.table(oid);
        if (table.partitioning() != null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "ALTER action SET %s cannot be performed on relation \"%s\"",
                            logged ? "LOGGED" : "UNLOGGED",
                            table.name())
                    .detail("This operation is not supported for partitioned tables.");
        }
        context.requireMayChangeLogging(table);
        if (table.tuning().unlogged() != logged) {
            return false;
        }
        for (Table other : logged ? parentsOf(table) : childrenOf(table)) {
            if (other.oid() != oid && other.tuning().unlogged() == logged) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "could not change table \"%s\" to %s because it references %s table \"%s\"",
                        table.name(),
                        logged ? "logged" : "unlogged",
                        logged ? "unlogged" : "logged",
                        other.name());
            }
        }
        context.edit(oid, draft -> draft.tuning = draft.tuning.withUnlogged(!logged));
        for (Sequence owned :
                context.catalog().dependencies().sequencesOwnedBy(ObjectAddress.of(oid))) {
            context.lock(owned.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
            context.editor().put(owned.withUnlogged(!logged));
        }
        return true;
    }

    private List<Table> parentsOf(Table table) {
        return table.constraints(Constraint.ForeignKey.class).stream()
                .flatMap(key -> context.family(key.parent()).stream())
                .toList();
    }

    private List<Table> childrenOf(Table table) {
        return Lists.map(context.catalog().referencesToRowsOf(table), Catalog.Reference::child);
    }

    /// A foreign key's parent must last as long as the rows that refer to it.
    void requireMayReference(Table child, Table parent) {
        Ddl.Persistence own = of(child);
        Ddl.Persistence other = of(parent);
        boolean unlogged = own == Ddl.Persistence.UNLOGGED;
        if (own != other && !(unlogged && other == Ddl.Persistence.PERMANENT)) {
            String kind = own.name().toLowerCase(Locale.ROOT);
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "constraints on %s tables may reference only %s tables",
                    kind,
                    unlogged ? "permanent or unlogged" : kind);
        }
    }

    private Ddl.Persistence of(Table table) {
        if (context.catalog().schemaOf(table).isTemporary()) {
            return Ddl.Persistence.TEMPORARY;
        }
        return table.tuning().unlogged() ? Ddl.Persistence.UNLOGGED : Ddl.Persistence.PERMANENT;
    }
}
