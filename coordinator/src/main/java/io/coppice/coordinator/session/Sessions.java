package io.coppice.coordinator.session;

import io.coppice.catalog.model.Database;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.dispatch.QueryRunner;
import io.coppice.coordinator.planner.Planner;
import io.coppice.coordinator.settings.KnownSettings;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.StatementStatistics;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.coordinator.txn.Transactions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Times;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/// The sessions of one coordinator, and what they share.
public final class Sessions implements AutoCloseable {
    private static final long STACK_BYTES = 16 << 20;
    private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(5);

    final Cluster cluster;
    final Planner planner;
    final QueryRunner runner;
    final Path spillFolder;
    final StatementStatistics statistics = new StatementStatistics();
    final ExecutorService cursorThreads =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform()
                            .name("cursor-", 1)
                            .daemon()
                            .stackSize(STACK_BYTES)
                            .factory());
    final ScheduledThreadPoolExecutor timers =
            new ScheduledThreadPoolExecutor(
                    1, Thread.ofPlatform().name("timeouts").daemon().factory());
    final long startTime = Times.now();

    private final Transactions transactions;
    private final Map<Integer, Session> open = new ConcurrentHashMap<>();
    private final SecureRandom secrets = new SecureRandom();
    private int lastId;
    private boolean closed;

    public Sessions(Cluster cluster, Transactions transactions, Path spillFolder) {
        this.cluster = cluster;
        planner = new Planner(cluster.statistics()::epoch);
        this.transactions = transactions;
        this.spillFolder = spillFolder;
        runner = new QueryRunner(cluster.transport(), spillFolder);
        timers.setRemoveOnCancelPolicy(true);
    }

    public Session open(
            String user, String databaseName, Map<String, String> settings, Client client) {
        if (!user.equals(KnownSettings.ROLE)) {
            throw SqlError.of(
                            SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
                            "role \"%s\" does not exist",
                            user)
                    .hint("Connect as \"%s\".", KnownSettings.ROLE);
        }
        Database database =
                cluster.catalog()
                        .findDatabase(databaseName)
                        .orElseThrow(
                                () ->
                                        SqlError.of(
                                                SqlState.INVALID_CATALOG_NAME,
                                                "database \"%s\" does not exist",
                                                databaseName));
        TransactionSession own = transactions.openSession(database.oid());
        try {
            return register(
                    id ->
                            new Session(
                                    this, id, secrets.nextInt(), database, own, settings, client));
        } catch (SqlError refused) {
            own.close();
            throw refused;
        }
    }

    /// A request with the wrong secret is dropped without an answer.
    public void cancel(int id, int secret) {
        find(id).filter(session -> session.secret() == secret).ifPresent(Session::cancel);
    }

    Optional<Session> find(int id) {
        return Optional.ofNullable(open.get(id));
    }

    List<Session> all() {
        return List.copyOf(open.values());
    }

    void forget(Session session) {
        open.remove(session.id());
    }

    private synchronized Session register(IntFunction<Session> withId) {
        if (closed) {
            throw SqlError.of(SqlState.CANNOT_CONNECT_NOW, "the database system is shutting down");
        }
        if (open.size() >= Settings.MAX_CONNECTIONS) {
            throw SqlError.of(SqlState.TOO_MANY_CONNECTIONS, "sorry, too many clients already");
        }
        Session session = withId.apply(++lastId);
        open.put(session.id(), session);
        return session;
    }

    /// Ends every session, and waits a little for them to roll back.
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        List<Session> ending = all();
        ending.forEach(Session::terminate);
        CompletableFuture.allOf(
                        ending.stream().map(Session::ended).toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, SHUTDOWN_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        timers.shutdown();
        cursorThreads.shutdown();
        runner.close();
    }
}
