package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import java.util.Objects;

/// Creates and renames schemas.
public record NamespaceCommands(DdlContext context) {
    public void create(Ddl.CreateSchema statement) {
        OwnerCommands owners = new OwnerCommands(context);
        Role owner =
                statement.owner() == null
                        ? context.rights().role()
                        : owners.heir(statement.owner());
        String name = Objects.requireNonNullElse(statement.name(), owner.name());
        // Schema files that a framework has dumped create every schema that it saw.
        if (claimSchema(
                name, statement.ifNotExists() || name.equals(AvailableExtension.OWN.name()))) {
            Schema schema =
                    new Schema(context.editor().newOid(), context.editor().database(), name);
            context.editor().put(schema);
            owners.adopt(schema, owner.oid());
        }
    }

    private boolean claimSchema(String name, boolean ifNotExists) {
        if (name.startsWith("pg_")) {
            throw SqlError.of(SqlState.RESERVED_NAME, "unacceptable schema name \"%s\"", name)
                    .detail("The prefix \"pg_\" is reserved for system schemas.");
        }
        context.editor().lockName(context.editor().database(), name);
        boolean taken =
                new ObjectLookup(context).findSchema(name).isPresent()
                        || ObjectLookup.SYSTEM_SCHEMAS.contains(name);
        if (taken) {
            context.failOrSkip(
                    ifNotExists,
                    SqlError.of(SqlState.DUPLICATE_SCHEMA, "schema \"%s\" already exists", name));
        }
        return !taken;
    }

    public void renameSchema(String name, String newName) {
        Schema schema = new ObjectLookup(context).schema(name);
        claimSchema(newName, false);
        context.lock(schema.oid(), TableLock.ACCESS_EXCLUSIVE);

        context.editor().put(new Schema(schema.oid(), schema.database(), newName));
    }
}
