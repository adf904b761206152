package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Sessions that race for one block of addresses, from different replica groups.
class ExclusionTest extends TwoClients {
    @Override
    boolean acrossGroups() {
        return true;
    }

    @BeforeEach
    void createTable() {
        one.run(
                "CREATE TABLE entry (id int, block cidr, note int, EXCLUDE USING gist (block inet_ops WITH &&))");
        spread("entry", "id");
    }

    private static String claim(int id, String block) {
        return "INSERT INTO entry VALUES (" + id + ", '" + block + "')";
    }

    @Test
    void aConflictingInsertWaitsAndFailsIfTheOtherCommits() {
        one.run("BEGIN", claim(1, "10.0.0.0/8"));
        assertThat(two.attempt(claim(2, "11.0.0.0/8"))).isEqualTo("1");
        CompletableFuture<String> second = two.blockOn(claim(2, "10.1.0.0/16"));

        one.run("COMMIT");

        assertThat(second.join()).isEqualTo("ERROR 23P01");
    }

    @Test
    void itGoesOnIfTheOtherRollsBack() {
        one.run("BEGIN", claim(1, "10.0.0.0/8"));
        CompletableFuture<String> second = two.blockOn(claim(2, "10.1.0.0/16"));

        one.run("ROLLBACK");

        assertThat(second.join()).isEqualTo("1");
    }

    @Test
    void itWaitsForADeleteButNoUpdateFreesTheBlock() {
        one.run(claim(1, "10.0.0.0/8"), "BEGIN", "UPDATE entry SET note = 1");
        CompletableFuture<String> second = two.blockOn(claim(2, "10.1.0.0/16"));
        one.run("COMMIT");
        assertThat(second.join()).isEqualTo("ERROR 23P01");

        one.run("BEGIN", "DELETE FROM entry");
        second = two.blockOn(claim(2, "10.1.0.0/16"));
        one.run("COMMIT");
        assertThat(second.join()).isEqualTo("1");
    }

    @Test
    void aSnapshotDoesNotHideAConflict() {
        two.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT count(*) FROM entry");
        one.run(claim(1, "10.0.0.0/8"));

        assertThat(two.attempt(claim(2, "10.1.0.0/16"))).isEqualTo("ERROR 23P01");
    }

    @Test
    void racingWritersLeaveNoOverlap() {
        List<CompletableFuture<Void>> writers =
                IntStream.range(0, 4)
                        .mapToObj(
                                seed ->
                                        CompletableFuture.runAsync(
                                                () -> race(seed), Thread::startVirtualThread))
                        .toList();
        writers.forEach(CompletableFuture::join);

        assertThat(one.run("SELECT count(*) > 0 FROM entry")).isEqualTo("t");
    }

    private void race(int seed) {
        Random random = new Random(seed);
        try (Client client = new Client(cluster.port())) {
            client.run("SET deadlock_timeout = 20");
            for (int step = 0; step < 100; step++) {
                int id = random.nextInt(8);
                String block = "10." + random.nextInt(6) + ".0.0/" + random.nextInt(16, 20);
                String sql =
                        switch (random.nextInt(6)) {
                            case 0 -> "DELETE FROM entry WHERE id = " + id + " AND note > 0";
                            case 1 -> "UPDATE entry SET note = 1";
                            case 2 -> "UPDATE entry SET id = (id + 1) % 8 WHERE id = " + id;
                            default -> claim(id, block);
                        };
                assertThat(client.attempt(sql)).matches("\\d+|ERROR (23P01|40P01|40001)");
                assertThat(
                                client.run(
                                        "SELECT count(*) - (SELECT count(*) FROM entry) FROM entry a JOIN entry b ON a.block && b.block"))
                        .isEqualTo("0");
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
