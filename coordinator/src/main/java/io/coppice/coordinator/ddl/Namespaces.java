package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ast.Ddl;
import io.coppice.coordinator.ast.Option;
import io.coppice.coordinator.ast.RoleName;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// Databases and schemas.
record Namespaces(Workbench bench) {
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

    void create(Ddl.CreateDatabase statement) {
        Role owner = bench.rights().role();
        for (Option option : statement.options()) {
            String value = String.valueOf(option.value());
            if (option.name().equals("owner")) {
                owner = new Owners(bench).heir(new RoleName(value, false));
            } else if (!FIXED_OPTIONS
                    .getOrDefault(option.name(), Set.of())
                    .contains(value.toLowerCase(Locale.ROOT))) {
                throw SqlError.unsupported("a database with %s = %s", option.name(), value)
                        .at(option.position());
            }
        }
        claimDatabase(statement.name());
        Database database = new Database(bench.editor().newOid(), statement.name());
        bench.editor().put(database);
        new Owners(bench).adopt(database, owner.oid());
        Schema schema = new Schema(bench.editor().newOid(), database.oid(), Schema.PUBLIC);
        bench.editor().put(schema);
        bench.editor().put(Access.ofPublicSchema(schema.oid()));
    }

    void create(Ddl.CreateSchema statement) {
        if (claimSchema(statement.name(), statement.ifNotExists())) {
            Owners owners = new Owners(bench);
            Schema schema =
                    new Schema(
                            bench.editor().newOid(), bench.editor().database(), statement.name());
            bench.editor().put(schema);
            owners.adopt(
                    schema,
                    (statement.owner() == null
                                    ? bench.rights().role()
                                    : owners.heir(statement.owner()))
                            .oid());
        }
    }

    private void claimDatabase(String name) {
        bench.editor().lockName(0, name);
        if (bench.catalog().findDatabase(name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_DATABASE, "database \"%s\" already exists", name);
        }
    }

    private boolean claimSchema(String name, boolean ifNotExists) {
        if (name.startsWith("pg_")) {
            throw SqlError.of(SqlState.RESERVED_NAME, "unacceptable schema name \"%s\"", name)
                    .detail("The prefix \"pg_\" is reserved for system schemas.");
        }
        bench.editor().lockName(bench.editor().database(), name);
        boolean taken =
                bench.findSchema(name).isPresent() || Workbench.SYSTEM_SCHEMAS.contains(name);
        if (taken) {
            bench.failOrSkip(
                    ifNotExists,
                    SqlError.of(SqlState.DUPLICATE_SCHEMA, "schema \"%s\" already exists", name));
        }
        return !taken;
    }

    Database database(String name) {
        return bench.catalog()
                .findDatabase(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.INVALID_CATALOG_NAME,
                                        "database \"%s\" does not exist",
                                        name));
    }

    /// @param force whether other sessions may be using it; they end at their next statement
    void vacate(Database database, String verb, boolean force) {
        if (database.oid() == bench.editor().database()) {
            throw SqlError.of(
                    SqlState.OBJECT_IN_USE, "cannot %s the currently open database", verb);
        }
        if (!force && !bench.editor().tryToVacate(database.oid())) {
            throw SqlError.of(
                    SqlState.OBJECT_IN_USE,
                    "database \"%s\" is being accessed by other users",
                    database.name());
        }
    }

    void renameDatabase(String name, String newName) {
        Database database = database(name);
        claimDatabase(newName);
        vacate(database, "rename", false);
        bench.editor().put(new Database(database.oid(), newName));
    }

    void renameSchema(String name, String newName) {
        Schema schema = bench.schema(name);
        claimSchema(newName, false);
        bench.lock(schema.oid(), TableLock.ACCESS_EXCLUSIVE);
        for (View view : bench.catalog().all(View.class)) {
            if (view.uses().stream().anyMatch(use -> use.schema() == schema.oid())) {
                throw SqlError.unsupported("renaming a schema that a view reads from")
                        .detail("View %s reads from schema %s.", view.name(), name)
                        .hint("Drop the view, and create it again afterwards.");
            }
        }
        bench.editor().put(new Schema(schema.oid(), schema.database(), newName));
    }
}
