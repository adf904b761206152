package io.coppice.coordinator.session;

import io.coppice.catalog.model.MissingPartitions;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.table.AutomaticPartitions;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/// The partitions that the earlier attempts at one statement have missed.
final class NeededPartitions {
    /// Beyond one for each shard, since an attempt learns what only one of them lacks.
    private static final int MAX_RESTARTS = 100;

    private final Session session;
    private final Map<Long, Set<Long>> keysByTable = new TreeMap<>();
    private int restarts;

    NeededPartitions(Session session) {
        this.session = session;
    }

    /// Runs one attempt of a client's statement. A restart takes the partitions back, so each attempt makes them all.
    <T> T attempt(StatementScope scope, Function<StatementScope, T> body) {
        create(scope);
        try {
            return body.apply(scope);
        } catch (SqlError error) {
            if (note(error)) {
                countRestart(scope);
            }
            throw error;
        }
    }

    /// Times that come from a sequence, or by chance, are others in each attempt.
    private void countRestart(StatementScope scope) {
        int shards =
                keysByTable.keySet().stream()
                        .mapToInt(
                                oid ->
                                        scope.catalog().find(oid).orElse(null)
                                                        instanceof Table table
                                                ? table.distribution().shardCount()
                                                : 1)
                        .sum();
        if (++restarts > MAX_RESTARTS + shards) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "statement needs other partitions each time that it starts again")
                    .hint("If its times are volatile, store the rows in another table first.");
        }
    }

    /// Runs a function's statement. It starts again by itself, so that a loop over many dates stays linear.
    <T> T nest(StatementScope outer, Function<StatementScope, T> body) {
        while (true) {
            try {
                return outer.nest(body);
            } catch (SqlError error) {
                if (!note(error) || !tryToCreate(outer)) {
                    throw error;
                }
                countRestart(outer);
            }
        }
    }

    /// Whether the error has named a key that no earlier one had.
    private boolean note(SqlError error) {
        return MissingPartitions.in(error)
                .map(
                        missing ->
                                keysByTable
                                        .computeIfAbsent(missing.table(), _ -> new HashSet<>())
                                        .addAll(missing.keys()))
                .orElse(false);
    }

    /// False if a statement further out is writing to the table, and so has to start again.
    private boolean tryToCreate(StatementScope outer) {
        try {
            create(outer);
            return true;
        } catch (SqlError error) {
            if (error.state() != SqlState.OBJECT_IN_USE) {
                throw error;
            }
            return false;
        }
    }

    private void create(StatementScope scope) {
        if (!keysByTable.isEmpty()) {
            var _ = scope.nest(this::createIn);
        }
    }

    private StatementScope createIn(StatementScope step) {
        AutomaticPartitions partitions =
                new AutomaticPartitions(
                        new DdlContext(step, new StatementContext(session, step, null)));
        keysByTable.forEach((table, keys) -> partitions.create(new MissingPartitions(table, keys)));
        return step;
    }
}
