package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/// Transfers, reads and loads run together while the server is killed at random moments.
@Timeout(value = 20, unit = TimeUnit.MINUTES)
@Tag("cluster")
class CrashTest {
    private static final int KILLS = Integer.getInteger("coppice.kills", 3);
    private static final int ACCOUNTS = 20;
    private static final int CLIENTS = 3;
    private static final int LOAD_ROWS = 30_000;

    private final Set<Long> acknowledgedTransfers = ConcurrentHashMap.newKeySet();
    private final Set<Long> acknowledgedLoads = ConcurrentHashMap.newKeySet();
    private final AtomicLong numbers = new AtomicLong();
    private volatile boolean killed;

    private interface Work {
        void run(Client client, Random random) throws SQLException, IOException;
    }

    @Test
    void acknowledgedCommitsSurviveAndAllOthersAreWholeOrAbsent(@TempDir Path data)
            throws Exception {
        Random random = new Random(3);
        for (int round = 0; round <= KILLS; round++) {
            List<CompletableFuture<Void>> clients = new ArrayList<>();
            try (ServerProcess server = new ServerProcess(data);
                    Client client = new Client(server.port)) {
                if (round == 0) {
                    createTables(client);
                }
                verify(client);
                if (round < KILLS) {
                    killed = false;
                    int loads = acknowledgedLoads.size();
                    int transfers = acknowledgedTransfers.size();
                    Stream.concat(
                                    Stream.<Work>generate(() -> this::transfer).limit(CLIENTS),
                                    Stream.of(this::readTotal, this::load))
                            .forEach(
                                    work ->
                                            clients.add(
                                                    repeat(
                                                            new Client(server.port),
                                                            new Random(random.nextLong()),
                                                            work)));
                    while ((acknowledgedLoads.size() == loads
                                    || acknowledgedTransfers.size() < transfers + 20)
                            && clients.stream().noneMatch(CompletableFuture::isDone)) {
                        Thread.sleep(5);
                    }
                    Thread.sleep(random.nextInt(1000));
                    killed = true;
                }
            }
            clients.forEach(CompletableFuture::join);
        }
    }

    private static void createTables(Client client) {
        client.run(
                "CREATE TABLE account (id int PRIMARY KEY, balance int)",
                "CREATE TABLE transfer (id bigint PRIMARY KEY, source int, target int, amount int)",
                "CREATE TABLE cargo (load bigint, line int, PRIMARY KEY (line, load))",
                "SELECT create_distributed_table('account', 'id')",
                "SELECT create_distributed_table('transfer', 'id')",
                "SELECT create_distributed_table('cargo', 'line')",
                "INSERT INTO account SELECT i, 100 FROM generate_series(1, " + ACCOUNTS + ") i");
    }

    private CompletableFuture<Void> repeat(Client client, Random random, Work work) {
        return CompletableFuture.runAsync(
                () -> {
                    try (client) {
                        while (true) {
                            work.run(client, random);
                        }
                    } catch (SQLException | IOException e) {
                        if (!killed) {
                            throw new AssertionError(
                                    "a client failed while the server was running", e);
                        }
                    }
                },
                Thread::startVirtualThread);
    }

    /// Accounts are locked in rising order, so no deadlock is to be expected.
    private void transfer(Client client, Random random) throws SQLException {
        long id = numbers.incrementAndGet();
        int source = random.nextInt(1, ACCOUNTS);
        int target = random.nextInt(source + 1, ACCOUNTS + 1);
        int amount = random.nextInt(-50, 50);
        client.execute("BEGIN");
        client.execute(
                "UPDATE account SET balance = balance - (%d) WHERE id = %d"
                        .formatted(amount, source));
        client.execute(
                "UPDATE account SET balance = balance + (%d) WHERE id = %d"
                        .formatted(amount, target));
        client.execute(
                "INSERT INTO transfer VALUES (%d, %d, %d, %d)"
                        .formatted(id, source, target, amount));
        client.execute("COMMIT");
        acknowledgedTransfers.add(id);
    }

    private void readTotal(Client client, Random random) throws SQLException {
        assertThat(client.execute("SELECT count(*), sum(balance) FROM account"))
                .isEqualTo(ACCOUNTS + "|" + ACCOUNTS * 100);
        if (random.nextInt(50) == 0) {
            client.execute("VACUUM account, transfer");
        }
    }

    private void load(Client client, Random random) throws SQLException, IOException {
        long id = numbers.incrementAndGet();
        String lines =
                IntStream.range(0, LOAD_ROWS)
                        .mapToObj(line -> id + "\t" + line + "\n")
                        .collect(Collectors.joining());
        client.connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY cargo FROM STDIN", new StringReader(lines));
        acknowledgedLoads.add(id);
    }

    private void verify(Client client) {
        assertThat(numbersIn(client.run("SELECT id FROM transfer")))
                .containsAll(acknowledgedTransfers);
        assertThat(
                        client.run(
                                """
                SELECT id FROM account a
                WHERE balance <> 100 + (SELECT coalesce(sum(amount), 0) FROM transfer WHERE target = a.id)
                                     - (SELECT coalesce(sum(amount), 0) FROM transfer WHERE source = a.id)
                """))
                .as("accounts that disagree with the transfers")
                .isEmpty();
        assertThat(
                        client.run(
                                "SELECT load FROM cargo GROUP BY load HAVING count(*) <> "
                                        + LOAD_ROWS))
                .as("partial loads")
                .isEmpty();
        assertThat(numbersIn(client.run("SELECT load FROM cargo WHERE line = 0")))
                .containsAll(acknowledgedLoads);
    }

    private static Set<Long> numbersIn(String rows) {
        return Pattern.compile("\\d+")
                .matcher(rows)
                .results()
                .map(number -> Long.valueOf(number.group()))
                .collect(Collectors.toSet());
    }
}
