package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement that the session carries out itself.
public sealed interface Utility extends Statement {
    /// Also SET TIME ZONE, ROLE, NAMES and SCHEMA, under their settings' names. No values means DEFAULT.
    record SetSetting(String name, List<String> values, boolean local) implements Utility {}

    /// A null name is ALL.
    record Reset(@Nullable String name) implements Utility {}

    /// A null name is ALL.
    record Show(@Nullable String name) implements Utility {}

    /// The bare words ANALYZE and VERBOSE arrive as options too.
    record Explain(List<Option> options, Sourced<Statement> statement) implements Utility {}

    record Prepare(String name, List<TypeName> parameterTypes, Sourced<Plannable> statement)
            implements Utility {}

    record Execute(String name, List<Expression> arguments) implements Utility {}

    /// A null name is ALL.
    record Deallocate(@Nullable String name) implements Utility {}

    record DeclareCursor(
            String name, boolean binary, Scroll scroll, boolean hold, Sourced<Query> query)
            implements Utility {
        public enum Scroll {
            UNSPECIFIED,
            SCROLL,
            NO_SCROLL
        }
    }

    /// FETCH, or MOVE. NEXT, PRIOR, FIRST and LAST arrive as their counted forms; ALL is `Long.MAX_VALUE`.
    record Fetch(String cursor, Direction direction, long count, boolean move) implements Utility {
        public enum Direction {
            FORWARD,
            BACKWARD,
            ABSOLUTE,
            RELATIVE
        }
    }

    /// A null name is ALL.
    record CloseCursor(@Nullable String name) implements Utility {}

    /// COPY FROM STDIN. The old unparenthesized options arrive under their modern names.
    record CopyIn(
            QualifiedName table,
            List<Name> columns,
            List<Option> options,
            @Nullable Expression where)
            implements Utility {}

    /// COPY TO STDOUT. A table and its columns arrive as the query that selects them.
    ///
    /// @param columns as they were written after a table's name, or null if a query was
    record CopyOut(Sourced<Plannable> query, @Nullable List<Name> columns, List<Option> options)
            implements Utility {}

    /// VACUUM, ANALYZE or both; no tables means all of them.
    record Vacuum(boolean vacuum, boolean analyze, boolean skipLocked, List<Target> tables)
            implements Utility {
        public record Target(QualifiedName table, List<Name> columns) {}
    }

    /// DO, with its body in PL/pgSQL.
    record Do(String body) implements Utility {}

    /// CALL.
    record Call(Sourced<Expression.Call> call) implements Utility {}

    /// BACKUP TO STDOUT.
    record Backup() implements Utility {}

    /// RESTORE FROM STDIN.
    record Restore() implements Utility {}

    record LockTables(List<FromItem.Table> tables, Mode mode, boolean nowait) implements Utility {
        public enum Mode {
            ACCESS_SHARE,
            ROW_SHARE,
            ROW_EXCLUSIVE,
            SHARE_UPDATE_EXCLUSIVE,
            SHARE_ROW_EXCLUSIVE,
            SHARE,
            EXCLUSIVE,
            ACCESS_EXCLUSIVE
        }
    }

    /// The name may be null for a database.
    record Reindex(Extent extent, @Nullable QualifiedName name, boolean concurrently)
            implements Utility {
        public enum Extent {
            INDEX,
            TABLE,
            SCHEMA,
            DATABASE,
            SYSTEM
        }
    }

    /// No names means ALL.
    record SetConstraints(List<QualifiedName> names, boolean deferred) implements Utility {}

    sealed interface OfChannel extends Utility {}

    record Listen(String channel) implements OfChannel {}

    /// A null channel is `*`.
    record Unlisten(@Nullable String channel) implements OfChannel {}

    record Notify(String channel, String payload) implements OfChannel {}

    /// One that asks for what always holds.
    record NoOp(String tag) implements Utility {}

    record Discard(What what) implements Utility {
        public enum What {
            ALL,
            PLANS,
            SEQUENCES,
            TEMP
        }
    }
}
