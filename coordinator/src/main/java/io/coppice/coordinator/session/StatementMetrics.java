package io.coppice.coordinator.session;

import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.QueryProfile.ScanProfile;
import io.coppice.engine.types.JsonWriter;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TransactionControl;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.parser.Redaction;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Counts what a coordinator's statements do, and logs the slow ones. No label holds a user's text.
final class StatementMetrics {
    private static final Logger SLOW = LoggerFactory.getLogger("slow-query");
    private static final int MAX_LOGGED_CHARACTERS = 4000;
    private static final Duration[] LATENCY_BUCKETS =
            LongStream.of(
                            250,
                            1_000,
                            2_500,
                            10_000,
                            25_000,
                            100_000,
                            250_000,
                            1_000_000,
                            2_500_000,
                            10_000_000,
                            60_000_000)
                    .mapToObj(micros -> Duration.ofNanos(1000 * micros))
                    .toArray(Duration[]::new);

    private enum Kind {
        SELECT,
        WRITE,
        COPY,
        DDL,
        TRANSACTION,
        OTHER
    }

    private record ScanCount(
            String name, ToLongFunction<ScanProfile> amount, LongAdder total, String... tags) {
        static ScanCount of(String name, ToLongFunction<ScanProfile> amount, String... tags) {
            return new ScanCount(name, amount, new LongAdder(), tags);
        }
    }

    private final MeterRegistry meters;
    private final long slowNanos;
    private final List<Timer> latencies;
    private final LongAdder exchangedBytes = new LongAdder();
    private final LongAdder spilledBytes = new LongAdder();
    private final LongAdder pruningNanos = new LongAdder();
    private final List<ScanCount> scanCounts =
            List.of(
                    ScanCount.of("coppice.scan.shards", _ -> 1),
                    ScanCount.of("coppice.scan.chunks", ScanProfile::read, "outcome", "read"),
                    ScanCount.of(
                            "coppice.scan.chunks", ScanProfile::answered, "outcome", "answered"),
                    ScanCount.of(
                            "coppice.scan.chunks",
                            ScanProfile::skippedByMinMax,
                            "outcome",
                            "skipped_by_min_max"),
                    ScanCount.of(
                            "coppice.scan.chunks",
                            ScanProfile::skippedByBloom,
                            "outcome",
                            "skipped_by_bloom"),
                    ScanCount.of(
                            "coppice.scan.chunks",
                            ScanProfile::skippedByTopK,
                            "outcome",
                            "skipped_by_top_k"),
                    ScanCount.of(
                            "coppice.scan.chunks",
                            ScanProfile::skippedByJoin,
                            "outcome",
                            "skipped_by_join"),
                    ScanCount.of(
                            "coppice.scan.chunks",
                            ScanProfile::skippedByLimit,
                            "outcome",
                            "skipped_by_limit"),
                    ScanCount.of("coppice.scan.rows", ScanProfile::scannedRows),
                    ScanCount.of("coppice.scan.matched.rows", ScanProfile::matchedRows));

    StatementMetrics(MeterRegistry meters, ServerSettings settings) {
        this.meters = meters;
        slowNanos = TimeUnit.MILLISECONDS.toNanos(settings.slowStatementMillis());
        latencies = Stream.of(Kind.values()).map(kind -> latencyTimer(kind, meters)).toList();
        for (ScanCount count : scanCounts) {
            FunctionCounter.builder(count.name(), count.total(), LongAdder::sum)
                    .tags(count.tags())
                    .register(meters);
        }
        FunctionCounter.builder("coppice.exchanged.bytes", exchangedBytes, LongAdder::sum)
                .register(meters);
        FunctionCounter.builder("coppice.spilled.bytes", spilledBytes, LongAdder::sum)
                .register(meters);
        FunctionCounter.builder("coppice.pruning.seconds", pruningNanos, nanos -> nanos.sum() / 1e9)
                .register(meters);
    }

    /// A statement has ended, well or not.
    void ended(Session session, Sourced<Statement> statement, long nanos) {
        latencies.get(kindOf(statement.node()).ordinal()).record(nanos, TimeUnit.NANOSECONDS);
        if (slowNanos > 0 && nanos >= slowNanos) {
            String text = Redaction.withoutLiterals(statement.text());
            SLOW.warn(
                    "{} ms pid={} user={} database={} statement={}",
                    TimeUnit.NANOSECONDS.toMillis(nanos),
                    session.id(),
                    JsonWriter.quote(session.user()),
                    JsonWriter.quote(session.database().name()),
                    JsonWriter.quote(
                            text.substring(0, Math.min(text.length(), MAX_LOGGED_CHARACTERS))));
        }
    }

    void failed(SqlError error) {
        meters.counter("coppice.errors", "sqlstate", error.state().code()).increment();
    }

    void ran(QueryProfile profile) {
        for (QueryProfile.FragmentProfile fragment : profile.fragments().values()) {
            for (QueryProfile.TaskProfile task : fragment.tasks()) {
                count(exchangedBytes, task.sentBytes());
                task.nodes().forEach(this::ran);
            }
        }
    }

    private void ran(QueryProfile.NodeProfile node) {
        count(spilledBytes, node.spilledBytes());
        ScanProfile scan = node.scan();
        if (scan != null) {
            count(pruningNanos, scan.pruningNanos());
            scanCounts.forEach(one -> count(one.total(), one.amount().applyAsLong(scan)));
        }
    }

    /// Most amounts are zero, and adding one would still take the counter from another core.
    private static void count(LongAdder total, long amount) {
        if (amount != 0) {
            total.add(amount);
        }
    }

    private static Kind kindOf(Statement statement) {
        return switch (statement) {
            case io.coppice.sql.ast.Query _ -> Kind.SELECT;
            case Plannable _ -> Kind.WRITE;
            case Utility.CopyIn _, Utility.CopyOut _ -> Kind.COPY;
            case Ddl _, AccessControl _ -> Kind.DDL;
            case TransactionControl _ -> Kind.TRANSACTION;
            case Utility _ -> Kind.OTHER;
        };
    }

    private static Timer latencyTimer(Kind kind, MeterRegistry meters) {
        return Timer.builder("coppice.statements")
                .tag("kind", kind.name().toLowerCase(Locale.ROOT))
                .serviceLevelObjectives(LATENCY_BUCKETS)
                .register(meters);
    }
}
