package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/// LISTEN and NOTIFY, as a driver sees them.
@Timeout(60)
class NotificationsTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    private Connection listener;

    @BeforeEach
    void listen() throws SQLException {
        listener = database.connect("");
        run(listener, "LISTEN news");
    }

    @Test
    void anIdleClientIsToldTheChannelThePayloadAndTheSender() throws SQLException {
        database.run("NOTIFY other; NOTIFY news, 'naïve'");

        PGNotification news = listener.unwrap(PGConnection.class).getNotifications(0)[0];
        assertThat(news.getName() + " " + news.getParameter() + " " + news.getPID())
                .isEqualTo("news naïve " + database.run("SELECT pg_backend_pid()"));
    }

    @Test
    void whatIsUndoneOrRepeatedIsNotSent() throws SQLException {
        database.run("BEGIN; NOTIFY news, 'rolled back'; ROLLBACK");
        assertFails(
                "22012",
                () -> database.run("SELECT pg_notify('news', 'failed'), 1 / (random() * 0)::int"));
        database.run(
                """
                BEGIN; NOTIFY news, 'a'; SAVEPOINT s; NOTIFY news, 'b'; NOTIFY news, 'c'; ROLLBACK TO s;
                NOTIFY news, 'a'; NOTIFY news, 'c'; COMMIT""");
        database.run(
                """
                CREATE FUNCTION try() RETURNS void LANGUAGE plpgsql AS $$
                BEGIN
                  BEGIN NOTIFY news, 'caught'; RAISE 'no'; EXCEPTION WHEN others THEN NULL; END;
                  PERFORM pg_notify('news', 'end');
                END $$;
                SELECT try()""");

        assertThat(await(listener, 3)).containsExactly("a", "c", "end");
    }

    @Test
    void aListenerHearsNothingInsideATransactionOrFromAnotherDatabase() throws SQLException {
        run(listener, "BEGIN");
        run(database.connectTo("coppice", "coppice"), "NOTIFY news, 'elsewhere'");
        database.run("NOTIFY news, 'here'");
        run(listener, "SELECT 1");
        assertThat(waiting(listener)).isEmpty();

        run(listener, "NOTIFY news, 'own'; COMMIT");
        assertThat(waiting(listener)).containsExactly("here", "own");
    }

    @Test
    void listeningBeginsAndEndsWithACommit() throws SQLException {
        run(listener, "BEGIN; UNLISTEN news; LISTEN other; ROLLBACK");
        assertThat(run(listener, "SELECT pg_listening_channels()")).isEqualTo("news");

        run(listener, "DISCARD ALL");
        database.run("NOTIFY news, 'unheard'");
        run(listener, "BEGIN; NOTIFY other, 'heard'; LISTEN other; COMMIT");
        assertThat(waiting(listener)).containsExactly("heard");
    }

    @Test
    void updatesOfOneRowAreHeardInTheirOrderAndOnceEach() throws Exception {
        database.createDistributed("counter", "id int PRIMARY KEY, n int");
        database.run(
                """
                INSERT INTO counter VALUES (1, 0);
                CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN PERFORM pg_notify('news', NEW.n::text); RETURN NEW; END $$;
                CREATE TRIGGER tell BEFORE UPDATE ON counter FOR EACH ROW EXECUTE FUNCTION tell()""");
        List<Callable<String>> writers = new ArrayList<>();
        while (writers.size() < 4) {
            Connection writer = database.connect("");
            writers.add(
                    () -> {
                        for (int i = 0; i < 25; i++) {
                            run(writer, "UPDATE counter SET n = n + 1 WHERE id = 1");
                        }
                        return "done";
                    });
        }
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<String> writer : threads.invokeAll(writers)) {
                assertThat(writer.get()).isEqualTo("done");
            }
        }

        assertThat(await(listener, 100))
                .isEqualTo(IntStream.rangeClosed(1, 100).mapToObj(Integer::toString).toList());
    }

    @Test
    void aClientStillHearsAfterACopyThatFailed() throws Exception {
        database.run("CREATE TABLE t (n int)");
        try (RawClient client = RawClient.loggedIn(database)) {
            client.send('Q', "LISTEN news").answers();
            client.send('Q', "COPY t FROM STDIN").answers();
            client.send('f', "given up").answers();
            client.send('c').send('H');
            database.run("SELECT pg_sleep(0.05); NOTIFY news");

            assertThat(client.nextType()).isEqualTo('A');
        }
    }

    @Test
    void aTransactionsNotificationsAreLimited() {
        assertFails(
                "54000",
                () ->
                        database.run(
                                "SELECT pg_notify('news', n || repeat('x', 7000)) FROM generate_series(1, 5000) n"));
    }

    private static List<String> await(Connection connection, int count) throws SQLException {
        List<String> payloads = new ArrayList<>();
        while (payloads.size() < count) {
            payloads.addAll(payloads(connection.unwrap(PGConnection.class).getNotifications(0)));
        }
        return payloads;
    }

    private static List<String> waiting(Connection connection) throws SQLException {
        return payloads(connection.unwrap(PGConnection.class).getNotifications());
    }

    private static List<String> payloads(PGNotification[] notifications) {
        return List.of(notifications).stream().map(PGNotification::getParameter).toList();
    }
}
