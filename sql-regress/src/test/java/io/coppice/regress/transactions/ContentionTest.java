package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Clients fight over a few keys with every kind of write, while definitions change under them.
class ContentionTest extends TwoClients {
    private static final int CLIENTS = 4;
    private static final int STATEMENTS = Integer.getInteger("coppice.statements", 150);

    /// Each `?` is one of a dozen keys.
    private static final List<String> WRITES =
            List.of(
                    "INSERT INTO account VALUES (?, 0) ON CONFLICT (id) DO UPDATE SET balance = account.balance + 1",
                    "INSERT INTO account VALUES (?, 0)",
                    "INSERT INTO entry (id, account) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET account = excluded.account",
                    "INSERT INTO entry (id, account) VALUES (?, ?)",
                    "UPDATE entry SET id = ? WHERE id = ?",
                    "UPDATE account SET id = ? WHERE id = ?",
                    "UPDATE account SET balance = balance + 1 WHERE id = ?",
                    "DELETE FROM account WHERE id = ?");

    private static final List<String> MAINTENANCE =
            List.of(
                    "VACUUM",
                    "CREATE INDEX IF NOT EXISTS entry_account ON entry (account)",
                    "DROP INDEX IF EXISTS entry_account",
                    "ALTER TABLE entry ADD COLUMN IF NOT EXISTS note text DEFAULT 'x'",
                    "ALTER TABLE entry DROP COLUMN IF EXISTS note",
                    "SELECT alter_distributed_table('entry', shard_count => ?)");

    private static final String BROKEN_ROWS =
            """
            SELECT 'orphan', id FROM entry e WHERE NOT EXISTS (SELECT FROM account a WHERE a.id = e.account)
            UNION ALL SELECT 'entry twice', id FROM entry GROUP BY id HAVING count(*) > 1
            UNION ALL SELECT 'account twice', id FROM account GROUP BY id HAVING count(*) > 1
            """;

    @Override
    boolean acrossGroups() {
        return true;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noSnapshotEverShowsABrokenConstraint(boolean referenceParent) {
        one.run(
                "CREATE TABLE entry (id int PRIMARY KEY, account int NOT NULL REFERENCES account ON DELETE CASCADE ON UPDATE CASCADE)");
        spread("entry", "id");
        if (referenceParent) {
            one.run(
                    "SELECT undistribute_table('account')",
                    "SELECT create_reference_table('account')");
        }

        IntStream.range(0, CLIENTS)
                .mapToObj(
                        seed ->
                                CompletableFuture.runAsync(
                                        () -> work(new Random(seed)), Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(one.run(BROKEN_ROWS)).isEmpty();
    }

    @Test
    void anUpsertThatReadsAnotherTableLosesNoRace() {
        one.run(
                "CREATE TABLE tally (id int PRIMARY KEY, n int)",
                "CREATE TABLE step (id int, size int)",
                "INSERT INTO step SELECT g, 1 FROM generate_series(0, 19) g");
        spread("tally", "id");
        Runnable count =
                () -> {
                    try (Client client = new Client(cluster.port())) {
                        for (int id = 0; id < 20; id++) {
                            client.run(
                                    "INSERT INTO tally VALUES ("
                                            + id
                                            + ", 1) ON CONFLICT (id) DO UPDATE SET n = tally.n + (SELECT size FROM step WHERE id = tally.id)");
                        }
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                };
        Stream.generate(() -> CompletableFuture.runAsync(count, Thread::startVirtualThread))
                .limit(CLIENTS)
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(one.run("SELECT sum(n) FROM tally")).isEqualTo(String.valueOf(20 * CLIENTS));
    }

    private void work(Random random) {
        try (Client client = new Client(cluster.port())) {
            client.run("SET lock_timeout = '100ms'"); // Quicker than waiting for a deadlock to be
            // found.
            for (int i = 0; i < STATEMENTS; i++) {
                List<String> kinds = random.nextInt(25) == 0 ? MAINTENANCE : WRITES;
                String sql =
                        Pattern.compile("\\?")
                                .matcher(kinds.get(random.nextInt(kinds.size())))
                                .replaceAll(_ -> Integer.toString(random.nextInt(1, 13)));
                assertThat(client.attempt(sql)).as(sql).matches("\\d*|ERROR (23503|23505|55P03)");
                if (i % 5 == 0) {
                    assertThat(client.attempt(BROKEN_ROWS)).isIn("", "ERROR 55P03");
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
