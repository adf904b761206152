package io.coppice.cli;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// Small statements from several sessions at once, as an application sends them. Sessions that meet
/// run code which one alone never does.
final class TrainingSessions {
    private static final int SESSIONS = 6;
    private static final int PEOPLE = 40_000;
    private static final int READS_PER_WRITE = 2;
    private static final int ROUNDS_PER_RARE_WORK = 10;

    private TrainingSessions() {}

    /// Needs the rehearsal's tables. The sessions take the URLs in turn.
    static void run(List<String> urls, Duration time)
            throws InterruptedException, ExecutionException {
        long deadline = System.nanoTime() + time.toNanos();
        List<Callable<Integer>> sessions = new ArrayList<>();
        for (int i = 0; i < SESSIONS; i++) {
            int session = i;
            sessions.add(() -> work(urls.get(session % urls.size()), session, deadline));
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(SESSIONS)) {
            for (Future<Integer> session : threads.invokeAll(sessions)) {
                session.get();
            }
        }
    }

    /// @return how many rounds it did
    private static int work(String url, int session, long deadline) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement plain = connection.createStatement();
                PreparedStatement read =
                        connection.prepareStatement(
                                "SELECT name, credit FROM people WHERE id = ?");
                PreparedStatement update =
                        connection.prepareStatement(
                                "UPDATE people SET visits = visits + ? WHERE id = ?");
                PreparedStatement insert =
                        connection.prepareStatement(
                                "INSERT INTO visits VALUES (?, now(), 'home')")) {
            int round = 0;
            for (; deadline - System.nanoTime() > 0; round++) {
                int person = round * 971 % (PEOPLE / SESSIONS) * SESSIONS + session + 1;
                boolean rare = round % ROUNDS_PER_RARE_WORK == 0;
                for (int i = 0; i < READS_PER_WRITE; i++) {
                    execute(read, person + i);
                }
                if (rare) {
                    plain.execute("SELECT name FROM people WHERE id = " + person);
                    plain.execute("DELETE FROM people WHERE id = " + (PEOPLE + person));
                    execute(update, 1, person);
                }
                connection.setAutoCommit(false);
                execute(update, round % 5, person);
                execute(read, person);
                execute(insert, rare ? person + 1 : person); // Some commits span groups.
                connection.commit();
                connection.setAutoCommit(true);
            }
            return round;
        }
    }

    private static void execute(PreparedStatement statement, int... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setInt(i + 1, values[i]);
        }
        statement.execute();
    }
}
