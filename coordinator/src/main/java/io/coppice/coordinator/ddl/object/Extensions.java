package io.coppice.coordinator.ddl.object;

import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Ddl;
import java.util.List;

/// The extensions that are built in. No other can be added.
public final class Extensions {
    /// Owns the schema of its name, which is how `pg_dump` knows to leave that out.
    public static final String OWN = "coppice";

    public static final List<String> BUILT_IN = List.of(OWN, "pg_stat_statements");

    public static final String VERSION = "1.0";

    /// Every PostgreSQL database has it, so schema files ask for it whether or not they use it.
    private static final String PLPGSQL = "plpgsql";

    private Extensions() {}

    public static void create(DdlContext context, Ddl.CreateExtension statement) {
        String name = statement.name();
        if (BUILT_IN.contains(name)) {
            context.notice(
                    SqlState.DUPLICATE_OBJECT, "extension \"%s\" already exists, skipping", name);
        } else {
            context.failOrSkip(
                    name.equals(PLPGSQL) && statement.ifNotExists(),
                    SqlError.unsupported("extension \"%s\"", name));
        }
    }
}
