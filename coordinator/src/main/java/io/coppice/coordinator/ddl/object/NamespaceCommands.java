package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.RoleName;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/// Databases and schemas.
public record NamespaceCommands(DdlContext context) {
    /// What a database has whatever is asked for. Asking for anything else is refused.
    private static final Map<String, Set<String>> FIXED_OPTIONS =
            Map.of(
                    "encoding",
                    Set.of("utf8", "utf-8", "unicode", "default"),
                    "template",
                    Set.of("template0", "template1", "default"),
                    "locale_provider",
                    Set.of("libc", "builtin"),
                    "builtin_locale",
                    Set.of("c", "c.utf-8"),
                    "locale",
                    Set.of("c", "posix", "c.utf-8", "c.utf8"),
                    "lc_collate",
                    Set.of("c", "posix", "c.utf-8", "c.utf8"),
                    "lc_ctype",
                    Set.of("c", "posix", "c.utf-8", "c.utf8"));

    public void create(Ddl.CreateDatabase statement) {
        Role owner = context.rights().role();
        for (Option option : statement.options()) {
            String value = String.valueOf(option.value());
            if (option.name().equals("owner")) {
                owner = new OwnerCommands(context).heir(new RoleName(value, false));
            } else if (!FIXED_OPTIONS
                    .getOrDefault(option.name(), Set.of())
                    .contains(value.toLowerCase(Locale.ROOT))) {
                throw SqlError.unsupported("a database with %s = %s", option.name(), value)
                        .at(option.position());
            }
        }
        claimDatabase(statement.name());
        Database database = new Database(context.editor().newOid(), statement.name());
        context.editor().put(database);
        new OwnerCommands(context).adopt(database, owner.oid());
        Schema schema = new Schema(context.editor().newOid(), database.oid(), Schema.PUBLIC);
        context.editor().put(schema);
        context.editor().put(Access.ofPublicSchema(schema.oid()));
    }

    public void create(Ddl.CreateSchema statement) {
        OwnerCommands owners = new OwnerCommands(context);
        Role owner =
                statement.owner() == null
                        ? context.rights().role()
                        : owners.heir(statement.owner());
        String name = Objects.requireNonNullElse(statement.name(), owner.name());
        if (claimSchema(name, statement.ifNotExists())) {
            Schema schema =
                    new Schema(context.editor().newOid(), context.editor().database(), name);
            context.editor().put(schema);
            owners.adopt(schema, owner.oid());
        }
    }

    private void claimDatabase(String name) {
        context.editor().lockName(0, name);
        if (context.catalog().findDatabase(name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_DATABASE, "database \"%s\" already exists", name);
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

    /// @param force whether other sessions may be using it; they end at their next statement
    public void vacate(Database database, String verb, boolean force) {
        if (database.oid() == context.editor().database()) {
            throw SqlError.of(
                    SqlState.OBJECT_IN_USE, "cannot %s the currently open database", verb);
        }
        if (!force && !context.editor().tryToVacate(database.oid())) {
            throw SqlError.of(
                    SqlState.OBJECT_IN_USE,
                    "database \"%s\" is being accessed by other users",
                    database.name());
        }
    }

    public void renameDatabase(String name, String newName) {
        Database database = new ObjectLookup(context).database(name);
        claimDatabase(newName);
        vacate(database, "rename", false);
        context.editor().put(new Database(database.oid(), newName));
    }

    public void renameSchema(String name, String newName) {
        Schema schema = new ObjectLookup(context).schema(name);
        claimSchema(newName, false);
        context.lock(schema.oid(), TableLock.ACCESS_EXCLUSIVE);

        context.editor().put(new Schema(schema.oid(), schema.database(), newName));
    }
}
