package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Database;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.StatementStatistics;
import io.coppice.coordinator.system.StatementStatistics.Counter;
import io.coppice.coordinator.system.StatementStatistics.Totals;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.planner.access.RolePrivileges;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// What statements have cost: in Coppice's terms for this coordinator, and in PostgreSQL's for all.
final class StatementViews {
    private static final Pattern PARAMETER = Pattern.compile("\\$(\\d{1,5})");

    private StatementViews() {}

    static List<SystemRelation<?>> all() {
        return List.of(own(), standard());
    }

    private static SystemRelation<?> own() {
        SystemRelation<Totals> relation =
                CoppiceViews.view(
                                "stat_statements",
                                6,
                                view -> view.statistics().ownStatements().totals().stream())
                        .lookup("database_name text", StatementViews::databaseName)
                        .lookup(
                                "role_name text",
                                (view, row) -> AccessText.of(view).roleName(row.key().role()))
                        .lookup("query text", StatementViews::visibleText)
                        .column("calls int8", row -> row.timing().calls())
                        .column("total_time_ms float8", row -> row.timing().total())
                        .column("mean_time_ms float8", row -> row.timing().mean())
                        .column("rows int8", Totals::rows);
        for (Counter counter : Counter.values()) {
            String name = counter.name().toLowerCase(Locale.ROOT);
            relation.column(name + " int8", row -> row.counts()[counter.ordinal()]);
        }
        return relation;
    }

    private static String visibleText(SessionView view, Totals row) {
        return mayRead(view, row) ? row.key().text(() -> "?") : RolePrivileges.HIDDEN;
    }

    /// Planning is a part of the time of execution.
    private static SystemRelation<?> standard() {
        return SystemRelation.of(
                        "pg_stat_statements",
                        12_103,
                        view -> view.statistics().statements().stream())
                .column("userid oid", row -> row.key().role())
                .column("dbid oid", row -> row.key().database())
                .constant("toplevel bool", true)
                .lookup(
                        "queryid int8",
                        (view, row) ->
                                mayRead(view, row)
                                        ? Hashes.ofBytes(Bytes.of(row.key().query()))
                                        : null)
                .lookup(
                        "query text",
                        (view, row) ->
                                mayRead(view, row)
                                        ? withParameters(row.key())
                                        : RolePrivileges.HIDDEN)
                .constant(
                        "plans int8, total_plan_time float8, min_plan_time float8, max_plan_time float8, mean_plan_time float8, stddev_plan_time float8",
                        0)
                .column("calls int8", row -> row.timing().calls())
                .column("total_exec_time float8", row -> row.timing().total())
                .column("min_exec_time float8", row -> row.timing().min())
                .column("max_exec_time float8", row -> row.timing().max())
                .column("mean_exec_time float8", row -> row.timing().mean())
                .column("stddev_exec_time float8", row -> row.timing().deviation())
                .column("rows int8", Totals::rows)
                .nulls(
                        """
                        shared_blks_hit int8, shared_blks_read int8, shared_blks_dirtied int8,
                        shared_blks_written int8, local_blks_hit int8, local_blks_read int8,
                        local_blks_dirtied int8, local_blks_written int8, temp_blks_read int8,
                        temp_blks_written int8, shared_blk_read_time float8, shared_blk_write_time float8,
                        wal_records int8, wal_fpi int8, wal_bytes numeric""");
    }

    /// Literals are numbered after the statement's own parameters.
    private static String withParameters(StatementStatistics.Key key) {
        int last =
                PARAMETER
                        .matcher(key.query())
                        .results()
                        .mapToInt(found -> Integer.parseInt(found.group(1)))
                        .max()
                        .orElse(0);
        AtomicInteger number = new AtomicInteger(last);
        return key.text(() -> "$" + number.incrementAndGet());
    }

    private static @Nullable String databaseName(SessionView view, Totals row) {
        return view.catalog().find(row.key().database()).orElse(null) instanceof Database database
                ? database.name()
                : null;
    }

    private static boolean mayRead(SessionView view, Totals row) {
        return view.rights().watches(row.key().role());
    }
}
