package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.regress.transactions.Client;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What the suites cannot ask of PostgreSQL: two sessions, batches, and refusals.
class TriggersTest {
    private static EmbeddedCluster cluster;
    private static Client client;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
        client.run(
                """
                CREATE TABLE list (id int PRIMARY KEY);
                CREATE TABLE entry (list int REFERENCES list ON DELETE CASCADE, place int, edits int DEFAULT 0);
                SELECT create_distributed_table('list', 'id'), create_distributed_table('entry', 'list');
                CREATE TABLE seen (what text);
                CREATE VIEW entries AS SELECT * FROM entry;
                CREATE VIEW outer_entries AS SELECT * FROM entries;
                INSERT INTO list VALUES (1), (2), (3);
                CREATE FUNCTION numbered() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  NEW.place := (SELECT count(*) + 1 FROM entry WHERE list = NEW.list); RETURN NEW; END $$;
                CREATE FUNCTION edited() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  NEW.edits := OLD.edits + 1; INSERT INTO seen VALUES (TG_OP || ' ' || OLD::text); RETURN coalesce(NEW, OLD); END $$;
                CREATE TRIGGER numbered BEFORE INSERT ON entry FOR EACH ROW WHEN (NEW.place IS NULL) EXECUTE FUNCTION numbered();
                CREATE TRIGGER edited BEFORE UPDATE ON entry FOR EACH ROW EXECUTE FUNCTION edited();
                CREATE TRIGGER removed AFTER DELETE ON entry FOR EACH ROW EXECUTE FUNCTION edited();
                CREATE TRIGGER kept INSTEAD OF INSERT OR DELETE ON entries FOR EACH ROW EXECUTE FUNCTION edited();
                INSERT INTO entry VALUES (3)""");
    }

    @AfterAll
    static void stop() throws Exception {
        client.close();
        cluster.close();
    }

    @Test
    void anAuditTriggerLeavesAWriteInBatchesThoughBothTablesReferToAThird() {
        client.run(
                """
                CREATE TABLE author (id int PRIMARY KEY);
                CREATE TABLE post (author int REFERENCES author ON DELETE CASCADE, body text);
                CREATE TABLE audit (author int REFERENCES author, was text);
                CREATE FUNCTION audited() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  INSERT INTO audit VALUES (OLD.author, OLD.body); RETURN NEW; END $$;
                CREATE TRIGGER audited BEFORE UPDATE ON post FOR EACH ROW EXECUTE FUNCTION audited()""");
        assertThat(client.run("EXPLAIN UPDATE post SET body = ''"))
                .contains("post")
                .doesNotContain("For Each Row Of");

        client.run(
                """
                CREATE OR REPLACE FUNCTION audited() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  DELETE FROM author WHERE id < OLD.author; RETURN NEW; END $$""");
        assertThat(client.run("EXPLAIN UPDATE post SET body = ''")).contains("For Each Row Of");
    }

    @Test
    void eachInsertOfABatchSeesThoseBefore() throws Exception {
        try (PreparedStatement insert =
                client.connection.prepareStatement("INSERT INTO entry (list) VALUES (?)")) {
            for (int i = 0; i < 200; i++) {
                insert.setInt(1, 1);
                insert.addBatch();
            }
            insert.executeBatch();
        }
        assertThat(client.run("SELECT count(DISTINCT place), max(place) FROM entry WHERE list = 1"))
                .isEqualTo("200|200");
    }

    @Test
    void eachInsertOfABatchOnAViewFiresInTurn() throws Exception {
        client.run(
                """
                CREATE TABLE step (n int);
                CREATE VIEW steps AS SELECT n FROM step;
                CREATE FUNCTION add_step() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO step VALUES (NEW.n); RETURN NEW; END';
                CREATE TRIGGER add_step INSTEAD OF INSERT ON steps FOR EACH ROW EXECUTE FUNCTION add_step()""");
        try (PreparedStatement insert =
                        client.connection.prepareStatement(
                                "INSERT INTO steps VALUES (? + (SELECT count(*) FROM step))");
                PreparedStatement plain =
                        client.connection.prepareStatement("INSERT INTO steps VALUES (?)")) {
            for (int i = 0; i < 100; i++) {
                insert.setInt(1, 1);
                insert.addBatch();
                plain.setInt(1, 0);
                plain.addBatch();
            }
            insert.executeBatch();
            assertThat(plain.executeBatch()).containsOnly(1);
        }
        assertThat(client.run("SELECT count(*), count(DISTINCT n) FROM step")).isEqualTo("200|101");
    }

    @Test
    void aTriggerCountsOnceAndSeesTheRowThatItWaitedFor() throws Exception {
        client.run("INSERT INTO entry VALUES (2)");
        try (Client other = new Client(cluster.port())) {
            other.run("BEGIN", "UPDATE entry SET place = place + 10 WHERE list = 2");
            CompletableFuture<String> waiting =
                    client.blockOn(
                            "UPDATE entry SET place = place + 100 WHERE list = 2 RETURNING *");
            other.run("COMMIT");
            assertThat(waiting.join()).isEqualTo("2|111|2");
        }
        assertThat(client.run("SELECT * FROM seen ORDER BY 1"))
                .isEqualTo("UPDATE (2,1,0) / UPDATE (2,11,1)");
    }

    @ParameterizedTest
    @CsvSource({"READ COMMITTED, 10, 2", "REPEATABLE READ, 11, 0"})
    void aCascadeDoesNotMissAChildThatItWaitedFor(String isolation, int id, String fired)
            throws Exception {
        client.run(
                "INSERT INTO list VALUES (" + id + ")", "INSERT INTO entry VALUES (" + id + ", 1)");
        try (Client other = new Client(cluster.port())) {
            other.run("BEGIN", "INSERT INTO entry VALUES (" + id + ", 2)");
            client.run("BEGIN ISOLATION LEVEL " + isolation);
            CompletableFuture<String> waiting = client.blockOn("DELETE FROM list WHERE id = " + id);
            other.run("COMMIT");
            assertThat(waiting.join().equals("ERROR 40001")).isEqualTo(fired.equals("0"));
            client.run("COMMIT");
        }
        assertThat(
                        client.run(
                                "WITH gone AS (DELETE FROM seen WHERE what LIKE 'DELETE%' RETURNING 1) SELECT count(*) FROM gone"))
                .isEqualTo(fired);
    }

    @Test
    void aTriggerCannotKeepARowWhoseParentIsGone() throws Exception {
        client.run(
                """
                CREATE TABLE pinned (list int REFERENCES list ON DELETE CASCADE);
                CREATE FUNCTION stay() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                CREATE TRIGGER stay BEFORE DELETE ON pinned FOR EACH ROW EXECUTE FUNCTION stay();
                INSERT INTO list VALUES (20);
                INSERT INTO pinned VALUES (20)""");
        assertThat(client.attempt("DELETE FROM list WHERE id = 20")).isEqualTo("ERROR 23503");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM outer_entries",
                "INSERT INTO entries VALUES (3) ON CONFLICT DO NOTHING",
                "MERGE INTO entries USING list ON id = list WHEN MATCHED THEN DELETE",
                "CREATE TEMP TABLE brief (); CREATE CONSTRAINT TRIGGER t AFTER INSERT ON entry FROM brief FOR EACH ROW EXECUTE FUNCTION edited()"
            })
    void whatCouldGoWrongIsRefusedAndChangesNothing(String sql) {
        assertThat(client.attempt(sql)).isEqualTo("ERROR 0A000");
        assertThat(client.run("SELECT * FROM entry WHERE list = 3")).isEqualTo("3|1|0");
    }
}
