package io.coppice.transport.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.exec.RowConsumer;
import io.coppice.engine.exec.Task;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.plan.Site;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.LongVector;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Four tasks on two hosts, which talk over TCP, feed a result task on a third.
@Timeout(30)
class ExchangeTest {
    private static final List<SqlType> NUMBERS = List.of(SqlType.INT8);
    private static final Site SHARDS =
            new Site.Shards(List.of(0, 1, 0, 1), ShardHash.MODULO, Expr.Constant.TRUE);
    private static final Routing BY_VALUE =
            new Routing.Repartition(List.of(0), ShardHash.MODULO, 4);
    private static final Routing GATHER = new Routing.Gather();
    private static final int ENDLESS = Integer.MAX_VALUE;

    private final List<Transport> transports = new ArrayList<>();
    private final List<Exchange> exchanges = new ArrayList<>();
    private final Queue<ScanHints> hintsSeen = new ConcurrentLinkedQueue<>();

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        for (int i = 0; i < 3; i++) {
            transports.add(Transport.listen(Address.loopback(0), Transport.Mode.TCP));
            exchanges.add(new Exchange(transports.getLast(), new SpillFolder(folder, _ -> {})));
        }
    }

    @AfterEach
    void stop() {
        exchanges.forEach(Exchange::close);
        transports.forEach(Transport::close);
    }

    @Test
    void repartitionBringsEqualKeysTogether() {
        PlanNode distinct =
                new PlanNode.Aggregate(
                        receive(0), List.of(0), List.of(), PlanNode.Aggregate.Stage.WHOLE);

        assertThat(
                        run(
                                onShards(0, counting(30_000), BY_VALUE),
                                onShards(1, distinct, GATHER),
                                result(receive(1))))
                .hasSize(30_000)
                .doesNotHaveDuplicates();
    }

    @Test
    void aFragmentThatIsReadTwiceDoesNotBlockItself() {
        assertThat(
                        run(
                                onShards(0, counting(50_000), new Routing.SameShard()),
                                onShards(1, semiJoin(receive(0), receive(0)), GATHER),
                                result(receive(1))))
                .hasSize(4 * 50_000);
    }

    @Test
    void aLimitEndsSendersThatWouldNeverEnd() {
        PlanNode limit =
                new PlanNode.Limit(
                        receive(1),
                        new Expr.Constant(SqlType.INT8, null),
                        new Expr.Constant(SqlType.INT8, 5L),
                        List.of());

        assertThat(
                        run(
                                onShards(0, counting(ENDLESS), BY_VALUE),
                                onShards(1, receive(0), GATHER),
                                result(limit)))
                .hasSize(5);
    }

    @Test
    void theKeysOfEveryReadersJoinReachTheSenders() {
        List<Long> rows =
                run(
                        onShards(0, counting(6), BY_VALUE),
                        onShards(1, counting(1000), BY_VALUE),
                        onShards(2, semiJoin(receive(1), receive(0)), GATHER),
                        result(receive(2)));

        assertThat(rows).hasSize(4 * 6);
        assertThat(hintsSeen.stream().flatMap(hints -> hints.joinKeys().stream()))
                .hasSize(4)
                .allSatisfy(key -> assertThat(key.filter().keys().size()).isEqualTo(4 * 6));
    }

    @Test
    void aSenderThatFailsNeverLooksFinished() {
        Expr failure =
                new Expr.Raise(
                        SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero").report(),
                        SqlType.INT8);
        PlanNode failing = new PlanNode.Project(counting(10), List.of(failure));

        assertThatThrownBy(() -> run(onShards(0, failing, GATHER), result(receive(0))))
                .hasMessage("division by zero");
    }

    private List<Long> run(Fragment... fragments) {
        List<Schedule.Slot> slots = new ArrayList<>();
        for (Fragment fragment : fragments) {
            for (int shard = 0; shard < (fragment.site().equals(SHARDS) ? 4 : 1); shard++) {
                int host = fragment.site().equals(SHARDS) ? shard % 2 : 2;
                Address node = transports.get(host).address();
                slots.add(new Schedule.Slot(fragment.id(), shard, host, node, node));
            }
        }
        Schedule schedule =
                new Schedule(
                        UUID.randomUUID(),
                        transports.getLast().address(),
                        List.of(fragments),
                        slots,
                        List.of(),
                        Environment.DETACHED,
                        false);
        return exchanges.getLast().with(schedule, result -> coordinate(result, slots));
    }

    private List<Long> coordinate(QueryRun result, List<Schedule.Slot> slots) {
        Schedule schedule = result.schedule();
        for (Transport host : transports.subList(0, 2)) {
            transports.getLast().call(host.address(), new Exchange.OpenQuery(schedule));
        }
        List<Long> rows = new ArrayList<>();
        BatchSink collect =
                batch -> {
                    IntStream.range(0, batch.size()).forEach(i -> rows.add((Long) batch.row(i)[0]));
                    return true;
                };
        Parallel.run(
                3,
                host -> {
                    if (host == 2) {
                        result.runResult(slots.getLast(), this::count, collect);
                    } else {
                        exchanges.get(host).with(schedule, run -> runTasks(run, host));
                    }
                },
                result.cancellation());
        return rows;
    }

    private int runTasks(QueryRun run, int host) {
        List<Schedule.Slot> own =
                run.schedule().slots().stream().filter(slot -> slot.group() == host).toList();
        Parallel.run(own.size(), i -> run.run(own.get(i), this::count), run.cancellation());
        return own.size();
    }

    private boolean count(PlanNode node, RowConsumer demand, Task task) {
        hintsSeen.add(demand.hints());
        long end = Long.parseLong(((PlanNode.SessionRows) node).source());
        for (long from = 0; from < end; from += 1000) {
            task.checkpoint();
            long[] values = LongStream.range(from, Math.min(end, from + 1000)).toArray();
            Batch batch = new Batch(values.length, new LongVector(SqlType.INT8, values, null));
            if (!demand.sink(0).accept(batch)) {
                return false;
            }
        }
        return true;
    }

    private static PlanNode counting(int rows) {
        return new PlanNode.SessionRows(Integer.toString(rows), NUMBERS);
    }

    private static PlanNode receive(int fragment) {
        return new PlanNode.Receive(fragment, "input", NUMBERS);
    }

    private static PlanNode semiJoin(PlanNode probe, PlanNode build) {
        Expr key = new Expr.Column(0, SqlType.INT8);
        return new PlanNode.Join(
                JoinKind.SEMI,
                probe,
                build,
                List.of(new PlanNode.Join.Key(key, key, false)),
                Expr.Constant.TRUE,
                List.of(0));
    }

    private static Fragment onShards(int id, PlanNode root, Routing routing) {
        return new Fragment(id, root, SHARDS, routing);
    }

    private static Fragment result(PlanNode root) {
        return new Fragment(9, root, new Site.Coordinator(), GATHER);
    }
}
