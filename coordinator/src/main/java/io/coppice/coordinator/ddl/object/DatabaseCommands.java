package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.role.RoleCommands;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.RoleName;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/// Creates, alters, renames and drops databases.
public record DatabaseCommands(DdlContext context) {
    /// The template that has nothing in it, and is not stored.
    private static final String EMPTY_TEMPLATE = "template0";

    private static final Set<String> BYTE_ORDER = Set.of("c", "posix", "c.utf-8", "c.utf8");

    /// What a database has whatever is asked for. Asking for anything else is refused.
    private static final Map<String, Set<String>> FIXED_OPTIONS =
            Map.of(
                    "encoding",
                    Set.of("utf8", "utf-8", "unicode", "6"),
                    "locale_provider",
                    Set.of("libc", "builtin"),
                    "builtin_locale",
                    BYTE_ORDER,
                    "locale",
                    BYTE_ORDER,
                    "lc_collate",
                    BYTE_ORDER,
                    "lc_ctype",
                    BYTE_ORDER,
                    "strategy",
                    Set.of("wal_log", "file_copy"),
                    "tablespace",
                    Set.of("pg_default"));

    private static final Set<String> FOREIGN_OPTIONS =
            Set.of("icu_locale", "icu_rules", "collation_version", "oid");

    public void create(Ddl.CreateDatabase statement) {
        Role owner = context.rights().role();
        Optional<Database> template =
                context.catalog()
                        .findDatabase(Database.DEFAULT_TEMPLATE)
                        .filter(found -> found.traits().template());
        Database.Traits traits = Database.Traits.INITIAL;
        requireDistinct(statement.options());
        for (Option option : statement.options()) {
            String value = option.value();
            if (value == null) {
                continue;
            }
            if (option.name().equals("owner")) {
                owner = new OwnerCommands(context).heir(new RoleName(value, false));
            } else if (option.name().equals("template")) {
                template = template(value);
            } else if (FIXED_OPTIONS.containsKey(option.name())
                    || FOREIGN_OPTIONS.contains(option.name())) {
                requireFixed(option, value);
            } else {
                traits = with(traits, option);
            }
        }
        claimDatabase(statement.name());
        Database database = new Database(context.editor().newOid(), statement.name(), traits);
        context.editor().put(database);
        new OwnerCommands(context).adopt(database, owner.oid());
        if (template.isPresent()) {
            Map<Long, Long> copies =
                    context.host().copyDatabase(template.get().oid(), database.oid());
            new RoleCommands(context).copyDefaultGrants(copies);
        } else {
            Schema schema = new Schema(context.editor().newOid(), database.oid(), Schema.PUBLIC);
            context.editor().put(schema);
            context.editor().put(Access.ofPublicSchema(schema.oid()));
        }
    }

    /// Empty for a database with nothing in it.
    private Optional<Database> template(String name) {
        Database found = context.catalog().findDatabase(name).orElse(null);
        if (found == null && name.equals(EMPTY_TEMPLATE)) {
            return Optional.empty();
        }
        if (found == null) {
            throw SqlError.of(
                    SqlState.INVALID_CATALOG_NAME, "template database \"%s\" does not exist", name);
        }
        if (!found.traits().template() && !context.rights().owns(found.oid())) {
            throw RolePrivileges.denied("permission denied to copy database \"%s\"", name);
        }
        return Optional.of(found);
    }

    private static void requireFixed(Option option, String value) {
        if (!FIXED_OPTIONS
                .getOrDefault(option.name(), Set.of())
                .contains(value.toLowerCase(Locale.ROOT))) {
            throw SqlError.unsupported("a database with %s = %s", option.name(), value)
                    .at(option.position());
        }
    }

    private static void requireDistinct(List<Option> options) {
        Set<String> seen = new HashSet<>();
        for (Option option : options) {
            if (!seen.add(option.name())) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options")
                        .at(option.position());
            }
        }
    }

    public void alter(Ddl.AlterDatabase statement) {
        requireDistinct(statement.options());
        Database database = new ObjectLookup(context).database(statement.name());
        Database.Traits traits = database.traits();
        for (Option option : statement.options()) {
            traits = with(traits, option);
        }
        if (!traits.allowsConnections() && database.oid() == context.editor().database()) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "cannot disallow connections for current database");
        }
        context.editor().lockName(0, database.name());
        context.editor().put(database.with(traits));
    }

    private static Database.Traits with(Database.Traits old, Option option) {
        boolean template = old.template();
        boolean allowsConnections = old.allowsConnections();
        int connectionLimit = old.connectionLimit();
        switch (option.name()) {
            case "is_template" -> template = flag(option, false);
            case "allow_connections" -> allowsConnections = flag(option, true);
            case "connection_limit" -> connectionLimit = limit(option);
            default ->
                    throw SqlError.of(
                                    SqlState.SYNTAX_ERROR,
                                    "option \"%s\" not recognized",
                                    option.name())
                            .at(option.position());
        }
        return new Database.Traits(template, allowsConnections, connectionLimit, old.settings());
    }

    private static boolean flag(Option option, boolean byDefault) {
        return switch (option.value() == null ? null : option.value().toLowerCase(Locale.ROOT)) {
            case null -> byDefault;
            case "true", "on", "1" -> true;
            case "false", "off", "0" -> false;
            default ->
                    throw SqlError.of(
                            SqlState.SYNTAX_ERROR, "%s requires a Boolean value", option.name());
        };
    }

    private static int limit(Option option) {
        String value = Objects.requireNonNullElse(option.value(), "-1");
        if (!value.matches("-?\\d{1,9}")) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "%s requires an integer value", option.name());
        }
        int limit = Integer.parseInt(value);
        if (limit < -1) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "invalid connection limit: %d", limit);
        }
        return limit;
    }

    public void drop(Database database, boolean force) {
        if (database.traits().template()) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "cannot drop a template database");
        }
        vacate(database, "drop", force);
        new DropCascade(context, true).dropQuietly(context.catalog().schemas(database.oid()));
        new DropCascade(context, true).dropQuietly(context.catalog().casts(database.oid()));
        context.editor().drop(database.oid());
    }

    /// @param force whether other sessions may be using it; they end at their next statement
    private void vacate(Database database, String verb, boolean force) {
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

    public void rename(String name, String newName) {
        Database database = new ObjectLookup(context).database(name);
        claimDatabase(newName);
        vacate(database, "rename", false);
        context.editor().put(new Database(database.oid(), newName, database.traits()));
    }

    private void claimDatabase(String name) {
        context.editor().lockName(0, name);
        if (context.catalog().findDatabase(name).isPresent()) {
            throw SqlError.of(SqlState.DUPLICATE_DATABASE, "database \"%s\" already exists", name);
        }
    }
}
