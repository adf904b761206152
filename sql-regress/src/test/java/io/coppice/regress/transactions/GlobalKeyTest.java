package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// Keys that no shard can check by itself. Each `team` of table `player` is on a shard of its own.
class GlobalKeyTest extends TwoClients {
    @Override
    boolean acrossGroups() {
        return true;
    }

    @BeforeEach
    void createPlayers() {
        one.run(
                "DROP TABLE IF EXISTS player, goal, game, spare CASCADE",
                "CREATE TABLE player (id int PRIMARY KEY, team int, goals int DEFAULT 0)",
                "INSERT INTO player VALUES (1, 0), (2, 1)");
        spread("player", "team");
    }

    /// Before the clients are closed, and after their transactions have ended.
    @AfterEach
    void keysAgreeWithTheirRows() {
        assertThat(one.run("SELECT coppice.verify_segments()")).isEqualTo("ok");
    }

    @Test
    void theSecondToWantAKeyWaitsAndFailsIfTheFirstCommits() {
        one.run("BEGIN", "INSERT INTO player VALUES (7, 0)");
        CompletableFuture<String> rival = two.blockOn("INSERT INTO player VALUES (7, 1)");
        one.run("COMMIT");

        assertThat(rival.join()).isEqualTo("ERROR 23505");
    }

    @Test
    void theSecondGetsTheKeyIfTheFirstTakesItBack() {
        one.run("BEGIN", "SAVEPOINT before", "INSERT INTO player VALUES (7, 0)");
        CompletableFuture<String> rival = two.blockOn("INSERT INTO player VALUES (7, 1)");
        one.run("ROLLBACK TO before");

        assertThat(rival.join()).isEqualTo("1");
        assertThat(one.run("COMMIT", "SELECT team FROM player WHERE id = 7")).isEqualTo("1");
    }

    @Test
    void aKeyIsFreeOnceItsDeleteCommits() {
        one.run("BEGIN", "DELETE FROM player WHERE id = 1");
        CompletableFuture<String> rival = two.blockOn("INSERT INTO player VALUES (1, 3)");
        one.run("COMMIT");

        assertThat(rival.join()).isEqualTo("1");
    }

    @Test
    void twoWhoWantEachOthersKeysDeadlock() {
        one.run("BEGIN", "INSERT INTO player VALUES (7, 0)");
        two.run("BEGIN", "INSERT INTO player VALUES (8, 1)");
        CompletableFuture<String> first = one.blockOn("INSERT INTO player VALUES (8, 2)");
        String second = two.attempt("INSERT INTO player VALUES (7, 3)");

        assertThat(List.of(first.join(), second)).containsExactlyInAnyOrder("ERROR 40P01", "1");
        one.run("ROLLBACK");
        two.run("ROLLBACK");
    }

    @Test
    void aWaitForAKeyCanTimeOut() {
        one.run("BEGIN", "INSERT INTO player VALUES (7, 0)");
        two.run("SET statement_timeout = 100");
        assertThat(two.attempt("INSERT INTO player VALUES (7, 1)")).isEqualTo("ERROR 57014");
        assertThat(two.attempt("INSERT INTO player VALUES (7, 1) ON CONFLICT DO NOTHING"))
                .isEqualTo("ERROR 57014");
        one.run("ROLLBACK");
    }

    @Test
    void theErrorNamesTheUsersTableAndKey() {
        ServerErrorMessage error =
                catchThrowableOfType(
                                PSQLException.class,
                                () -> one.execute("INSERT INTO player VALUES (1, 3)"))
                        .getServerErrorMessage();

        assertThat(error.getMessage())
                .isEqualTo("duplicate key value violates unique constraint \"player_pkey\"");
        assertThat(error.getDetail()).isEqualTo("Key (id)=(1) already exists.");
        assertThat(List.of(error.getSchema(), error.getTable(), error.getConstraint()))
                .containsExactly("public", "player", "player_pkey");
    }

    @Test
    void anUpsertWaitsAndThenUpdatesTheWinnersRow() {
        one.run("BEGIN", "INSERT INTO player VALUES (7, 0)");
        CompletableFuture<String> upsert =
                two.blockOn(
                        "INSERT INTO player VALUES (7, 1) ON CONFLICT (id) DO UPDATE SET goals = 5 RETURNING team, goals");
        one.run("UPDATE player SET team = 2 WHERE id = 7", "COMMIT");

        assertThat(upsert.join()).isEqualTo("2|5");
    }

    @Test
    void racingUpsertsLoseNoUpdate() {
        String upsert =
                "INSERT INTO player VALUES (%d, %d, 1) ON CONFLICT (id) DO UPDATE SET goals = player.goals + 1, team = excluded.team";
        CompletableFuture<Void> rival =
                CompletableFuture.runAsync(
                        () ->
                                IntStream.range(10, 110)
                                        .forEach(id -> two.run(upsert.formatted(id, 0))));
        IntStream.range(10, 110).forEach(id -> one.run(upsert.formatted(id, 1)));
        rival.join();

        assertThat(one.run("SELECT count(*), sum(goals) FROM player WHERE id >= 10"))
                .isEqualTo("100|200");
    }

    @Test
    void anUpdateFollowsARowThatMovesWhileItWaits() {
        one.run("BEGIN", "UPDATE player SET team = 3 WHERE id = 1");
        CompletableFuture<String> update =
                two.blockOn("UPDATE player SET goals = 1 WHERE id = 1 RETURNING team");
        one.run("COMMIT");

        assertThat(update.join()).isEqualTo("3");
    }

    @Test
    void aReferenceFollowsItsParentAndThenHoldsIt() {
        one.run("CREATE TABLE goal (player int REFERENCES player)");
        one.run("BEGIN", "UPDATE player SET team = 3 WHERE id = 1");
        two.run("BEGIN");
        CompletableFuture<String> insert = two.blockOn("INSERT INTO goal VALUES (1)");
        one.run("COMMIT");
        assertThat(insert.join()).isEqualTo("1");

        CompletableFuture<String> moveAndDelete =
                one.blockOn(
                        "UPDATE player SET team = 2 WHERE id = 1; DELETE FROM player WHERE id = 1");
        two.run("COMMIT");
        assertThat(moveAndDelete.join()).isEqualTo("ERROR 23503");
    }

    @Test
    void anOldSnapshotFindsRowsWhereTheyWere() {
        one.run(
                "UPDATE player SET goals = id",
                "BEGIN ISOLATION LEVEL REPEATABLE READ",
                "SELECT 1 FROM account");
        two.run("UPDATE player SET team = 3 WHERE id = 2", "CREATE UNIQUE INDEX ON player (goals)");

        assertThat(one.run("SELECT team FROM player WHERE id = 2")).isEqualTo("1");
        assertThat(one.run("SELECT team FROM player WHERE goals = 2")).isEqualTo("1");
        one.run("COMMIT");
    }

    @Test
    void aLookupVisitsOnlyTheShardThatItsKeyNames() {
        for (String sql :
                List.of(
                        "SELECT * FROM player",
                        "UPDATE player SET goals = 1",
                        "DELETE FROM player")) {
            assertThat(one.run("EXPLAIN ANALYZE " + sql + " WHERE id = 2"))
                    .as(sql)
                    .contains("Total Shards: total=4 queried=1");
        }
    }

    @Test
    void entriesCountAsPartOfTheirIndex() {
        one.run(
                "INSERT INTO player SELECT n, n FROM generate_series(3, 5000) n",
                "CREATE INDEX twin ON player (id)",
                "VACUUM player");

        assertThat(
                        one.run(
                                "SELECT pg_relation_size('player_pkey') > pg_relation_size('twin') + 5000"))
                .isEqualTo("t");
    }

    @Test
    void keysMoveWithTheirShards() {
        one.run("INSERT INTO player SELECT n, n FROM generate_series(3, 100) n");
        String moves =
                "SELECT shard_id || ', ' || 3 - replica_group FROM coppice.shards WHERE table_name = 'player' LIMIT 3";
        Stream.of(one.run(moves).split(" / "))
                .forEach(move -> one.run("SELECT move_shard(" + move + ")"));

        assertThat(
                        one.run(
                                "INSERT INTO player SELECT n, n + 1 FROM generate_series(1, 101) n ON CONFLICT DO NOTHING"))
                .isEqualTo("1");
        assertThat(one.run("DELETE FROM player WHERE id <= 50")).isEqualTo("50");
    }

    @Test
    void aKeyWithoutThePartitionColumnHoldsAcrossPartitions() {
        createGames();

        assertThat(one.attempt("INSERT INTO game VALUES (1, 15, 0)")).isEqualTo("ERROR 23505");
        assertThat(one.attempt("INSERT INTO late VALUES (1, 15, 0)")).isEqualTo("ERROR 23505");
        assertThat(
                        one.run(
                                "INSERT INTO game VALUES (1, 15, 0) ON CONFLICT (id) DO UPDATE SET day = 12 RETURNING tableoid::regclass"))
                .isEqualTo("late");
        spread("game", "team");
        assertThat(one.attempt("INSERT INTO game VALUES (1, 5, 1)")).isEqualTo("ERROR 23505");
        one.run("CREATE TABLE goal (game int REFERENCES game)", "INSERT INTO goal VALUES (1), (2)");
        assertThat(one.attempt("INSERT INTO goal VALUES (3)")).isEqualTo("ERROR 23503");
        assertThat(one.attempt("DELETE FROM game WHERE id = 2")).isEqualTo("ERROR 23503");
    }

    @Test
    void aPartitionTakesItsKeysWithIt() {
        createGames();
        spread("game", "team");

        one.run("TRUNCATE early", "INSERT INTO game VALUES (1, 15, 1)");
        one.run(
                "ALTER TABLE game DETACH PARTITION late",
                "ALTER TABLE late RENAME TO spare",
                "INSERT INTO game VALUES (2, 5, 3)");
        assertThat(one.attempt("INSERT INTO spare VALUES (2, 15, 2)")).isEqualTo("ERROR 23505");
        String attach = "ALTER TABLE game ATTACH PARTITION spare FOR VALUES FROM (10) TO (20)";
        assertThat(one.attempt(attach)).isEqualTo("ERROR 23505");
        one.run("DELETE FROM spare WHERE id = 2", attach);
        assertThat(one.attempt("INSERT INTO game VALUES (1, 5, 0)")).isEqualTo("ERROR 23505");
        one.run("DROP TABLE spare", "INSERT INTO game VALUES (1, 5, 0)");
    }

    @Test
    void aKeyThatIsAttachedPartByPartHoldsOnceItIsWhole() {
        createGames();
        one.run(
                "CREATE UNIQUE INDEX by_team ON ONLY game (team)",
                "CREATE UNIQUE INDEX early_team ON early (team)",
                "CREATE UNIQUE INDEX late_team ON late (team)",
                "ALTER INDEX by_team ATTACH PARTITION early_team",
                "INSERT INTO game VALUES (3, 15, 0)");
        String last = "ALTER INDEX by_team ATTACH PARTITION late_team";

        assertThat(one.attempt(last)).isEqualTo("ERROR 23505");
        one.run("DELETE FROM game WHERE id = 3", last);
        assertThat(one.attempt("INSERT INTO game VALUES (3, 15, 0)")).isEqualTo("ERROR 23505");
    }

    @Test
    void aCopyOfTheDatabaseHasKeysOfItsOwn() throws SQLException {
        one.run("CREATE DATABASE twin TEMPLATE coppice", "DELETE FROM player");
        String url = "jdbc:postgresql://127.0.0.1:" + cluster.port() + "/twin?user=coppice";
        try (Connection twin = DriverManager.getConnection(url);
                Statement statement = twin.createStatement()) {
            assertThat(
                            statement.executeUpdate(
                                    "INSERT INTO player VALUES (1, 3), (5, 3) ON CONFLICT DO NOTHING"))
                    .isOne();
        }
        one.run("DROP DATABASE twin");
    }

    private void createGames() {
        one.run(
                "CREATE TABLE game (id int PRIMARY KEY, day int, team int) PARTITION BY RANGE (day)",
                "CREATE TABLE early PARTITION OF game FOR VALUES FROM (0) TO (10)",
                "CREATE TABLE late PARTITION OF game FOR VALUES FROM (10) TO (20)",
                "INSERT INTO game VALUES (1, 5, 0), (2, 15, 1)");
    }
}
