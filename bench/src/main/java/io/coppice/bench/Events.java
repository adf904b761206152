package io.coppice.bench;

import io.coppice.sql.ast.Query;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Queries that should read almost nothing of a long stream of events, and a join off the distribution
/// key. Literals change from run to run, and a query matches as many rows whatever the table's size.
@Command(
        name = "events",
        description = "Runs pruned queries over time-ordered events, one to a second.")
final class Events extends Benchmark {
    static final String JOIN = "off-key-join";
    static final String JOIN_AS_CTE = "off-key-cte";

    private static final int JOIN_ROWS = 1_000_000;
    private static final int INCIDENTS = 1000;
    private static final LocalDateTime START = LocalDateTime.of(2026, 1, 1, 0, 0);

    @Option(names = "--millions", paramLabel = "N", description = "Millions of events.")
    int millions = 10;

    /// Its queries take milliseconds, so a server has run hundreds before it counts as warm.
    Events() {
        super(100, 51);
    }

    Events(Path data) {
        this();
        this.data = data;
    }

    @Override
    String title() {
        return millions + " million events";
    }

    @Override
    String dataName() {
        return "events-" + millions + "m";
    }

    @Override
    void load(BenchDatabase database, Path folder) throws SQLException {
        create(
                database,
                "events",
                "id bigint, happened timestamp, minute int, tenant int, request bigint, kind text, amount int",
                "create_distributed_table('events', 'tenant')");
        create(
                database,
                "incidents",
                "id int, event bigint",
                "create_reference_table('incidents')");
        create(
                database,
                "parent",
                "id int, family int",
                "create_distributed_table('parent', 'id')");
        create(
                database,
                "child",
                "id int, parent_id int",
                "create_distributed_table('child', 'id')");
        database.executeIf(
                BenchDatabase.Kind.COPPICE, "CREATE INDEX ON events USING bloom (request)");
        database.execute(
                """
                INSERT INTO events
                SELECT n, timestamp '2026-01-01' + n * interval '1 second', (n - n %% 60) / 60, n * 7919 %% 1009,
                       n * 2654435761 %% 4294967311, 'kind-' || n * 31 %% 17, n * 104729 %% 10007
                FROM generate_series(1::bigint, %d) AS numbers (n)"""
                        .formatted(rows()));
        database.execute(
                "INSERT INTO incidents SELECT n, n * %d FROM generate_series(1::bigint, %d) AS numbers (n)"
                        .formatted(rows() / INCIDENTS, INCIDENTS));
        for (String table : List.of("parent", "child")) {
            database.execute(
                    "INSERT INTO %s SELECT n, (n - n %% 10) / 10 FROM generate_series(1, %d) AS numbers (n)"
                            .formatted(table, JOIN_ROWS));
        }
        for (String index :
                List.of(
                        "events (happened)",
                        "events (request)",
                        "events (id)",
                        "parent (family)",
                        "child (parent_id)")) {
            database.executeIf(BenchDatabase.Kind.POSTGRES, "CREATE INDEX ON " + index);
        }
    }

    @Override
    List<Query> queries() {
        return List.of(
                query(
                        "window",
                        run ->
                                "SELECT kind, count(*), sum(amount) FROM events WHERE "
                                        + during(run, Duration.ofHours(6))
                                        + " GROUP BY kind ORDER BY kind"),
                query(
                        "needle",
                        run ->
                                "SELECT id, tenant, amount FROM events WHERE request = "
                                        + pick(run, rows()) * 2_654_435_761L % 4_294_967_311L
                                        + " ORDER BY id"),
                query(
                        "newest",
                        run ->
                                "SELECT id, kind, amount + "
                                        + run
                                        + " FROM events ORDER BY happened DESC LIMIT 10"),
                query(
                        "newest-of-kind",
                        run ->
                                "SELECT id, amount FROM events WHERE kind = 'kind-"
                                        + pick(run, 16)
                                        + "' ORDER BY happened DESC LIMIT 10"),
                query(
                        "first-groups",
                        run ->
                                "SELECT minute, count(*), max(amount) + "
                                        + run
                                        + " FROM events GROUP BY minute ORDER BY minute LIMIT 10"),
                query(
                        "tenant-day",
                        run ->
                                "SELECT count(*), sum(amount) FROM events WHERE tenant = "
                                        + pick(run, 1000)
                                        + " AND "
                                        + during(run, Duration.ofDays(1))),
                query(
                        "join-lookup",
                        run ->
                                "SELECT e.id, e.kind FROM incidents i JOIN events e ON e.id = i.event WHERE i.id = "
                                        + pick(run, INCIDENTS)),
                query(
                        "range-count",
                        run ->
                                "SELECT count(*) FROM events WHERE "
                                        + during(run, Duration.ofDays(7))),
                query(
                        JOIN,
                        run ->
                                "SELECT count(*), sum(child.id) FROM parent JOIN child ON parent.id = child.parent_id WHERE family = "
                                        + pick(run, 9000)),
                query(
                        JOIN_AS_CTE,
                        run ->
                                "WITH few AS (SELECT * FROM parent WHERE family = "
                                        + pick(run, 9000)
                                        + ") SELECT count(*), sum(child.id) FROM few JOIN child ON few.id = child.parent_id"));
    }

    private long rows() {
        return millions * 1_000_000L;
    }

    private String during(int run, Duration length) {
        LocalDateTime from = START.plusSeconds(pick(run, Math.max(1, rows() - length.toSeconds())));
        return "happened >= timestamp '%s' AND happened < timestamp '%s'"
                .formatted(
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(from),
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(from.plus(length)));
    }

    /// A number from 1 to `limit` that depends only on the run.
    private static long pick(int run, long limit) {
        return new SplittableRandom(run).nextLong(limit) + 1;
    }

    private static Query query(String name, IntFunction<String> sql) {
        return new Query(name, sql, OptionalInt.empty());
    }

    private static void create(
            BenchDatabase database, String table, String columns, String distribution)
            throws SQLException {
        database.execute("DROP TABLE IF EXISTS " + table);
        database.execute("CREATE TABLE " + table + " (" + columns + ")");
        database.executeIf(BenchDatabase.Kind.COPPICE, "SELECT " + distribution);
    }
}
