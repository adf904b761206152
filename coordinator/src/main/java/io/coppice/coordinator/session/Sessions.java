package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Role;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.cluster.Usage;
import io.coppice.coordinator.dispatch.QueryRunner;
import io.coppice.coordinator.login.Passwords;
import io.coppice.coordinator.login.ScramVerifier;
import io.coppice.coordinator.manage.ClusterAdmin;
import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.Activity;
import io.coppice.coordinator.system.ClusterStatistics;
import io.coppice.coordinator.system.StatementStatistics;
import io.coppice.coordinator.txn.HeldLock;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.coordinator.txn.Transactions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.Times;
import io.coppice.planner.Planner;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.transport.Address;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/// The sessions of one coordinator, and what they share.
public final class Sessions implements AutoCloseable {
    private static final long STACK_BYTES = 16 << 20;

    /// Each coordinator has a range of ids, so that an id names one session in the cluster.
    private static final int IDS_PER_NODE = 1_000_000;

    private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(5);

    final Cluster cluster;
    final ClusterAdmin manager;
    final Planner planner;
    final QueryRunner runner;
    final SpillFolder spillFolder;
    final ServerSettings settings;
    final Passwords passwords;
    final StatementMetrics observer;
    final ClusterSessions peers;
    final ClusterStatistics clusterStatistics;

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
    private @Nullable Retention retention;
    private int lastId;
    private boolean closed;

    /// @param clients where they connect to this coordinator
    public Sessions(
            Cluster cluster,
            Transactions transactions,
            SpillFolder spillFolder,
            ServerSettings settings,
            Passwords passwords,
            Address clients,
            MeterRegistry meters) {
        this.settings = settings;
        this.passwords = passwords;

        this.cluster = cluster;
        planner = new Planner(cluster.statistics()::epoch);
        this.transactions = transactions;
        manager = new ClusterAdmin(cluster, transactions);
        this.spillFolder = spillFolder;
        runner = new QueryRunner(cluster.transport(), spillFolder);
        timers.setRemoveOnCancelPolicy(true);
        observer = new StatementMetrics(meters, settings);
        meters.gauge("coppice.sessions", open, Map::size);
        clusterStatistics = new ClusterStatistics(cluster, statistics);
        peers = new ClusterSessions(cluster, this, clients);
        transactions.onSessionLost(this::terminate);
    }

    /// Call it once the cluster is ready.
    public synchronized void startRetention() {
        if (!closed) {
            retention = new Retention(this);
        }
    }

    private void terminate(long transactionSession, SqlError reason) {
        open.values().stream()
                .filter(session -> session.transactions().id() == transactionSession)
                .forEach(session -> session.terminate(reason));
    }

    /// Where clients can reach the coordinators that are running, as `host:port,host:port`.
    public String coordinators() {
        return peers.clientAddresses();
    }

    /// What a client must prove that it knows, if anything.
    public Optional<ScramVerifier> verifierOf(String user) {
        return passwords.demandedOf(user, cluster.catalog());
    }

    public Session open(
            String user, String databaseName, Map<String, String> settings, ClientChannel client) {
        Catalog catalog = cluster.catalog();
        Role role = catalog.findRole(user).orElseThrow(() -> noSuchRole(user));
        if (!role.has(Role.Attribute.LOGIN)) {
            throw SqlError.of(
                    SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
                    "role \"%s\" is not permitted to log in",
                    user);
        }
        Database database =
                catalog.findDatabase(databaseName).orElseThrow(() -> noSuchDatabase(databaseName));
        if (!database.traits().allowsConnections()) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "database \"%s\" is not currently accepting connections",
                    databaseName);
        }
        new RolePrivileges(catalog, database.oid(), role)
                .require(database.oid(), Privilege.CONNECT);
        Map<String, String> startup = new LinkedHashMap<>(database.settingsOf(Role.PUBLIC));
        startup.putAll(role.settings());
        startup.putAll(database.settingsOf(role.oid()));
        settings.forEach(
                (name, value) -> {
                    String key = name.toLowerCase(Locale.ROOT);
                    Settings.requireMaySet(key, role.has(Role.Attribute.SUPERUSER));
                    startup.put(key, value);
                });
        return start(role, database, startup, client);
    }

    /// A superuser's session for the server's own work.
    Session openWithoutClient(long database, Map<String, String> settings, Logger log) {
        Catalog catalog = cluster.catalog();
        return start(
                catalog.role(Role.BOOTSTRAP),
                (Database) catalog.find(database).orElseThrow(),
                new LinkedHashMap<>(settings),
                new NoClient(cluster.address(), log));
    }

    private Session start(
            Role role, Database database, Map<String, String> startup, ClientChannel client) {
        startup.put(Settings.AUTHORIZATION, role.name());
        TransactionSession own = transactions.openSession(database.oid());
        try {
            return register(
                    role,
                    database,
                    id ->
                            new Session(
                                    this,
                                    id,
                                    secrets.nextInt(),
                                    database,
                                    role,
                                    own,
                                    startup,
                                    client));
        } catch (SqlError refused) {
            own.close();
            throw refused;
        }
    }

    private static SqlError noSuchRole(String user) {
        return SqlError.of(
                        SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
                        "role \"%s\" does not exist",
                        user)
                .hint("A new cluster has the role \"%s\".", Role.BOOTSTRAP_NAME);
    }

    private static SqlError noSuchDatabase(String databaseName) {
        return SqlError.of(
                SqlState.INVALID_CATALOG_NAME, "database \"%s\" does not exist", databaseName);
    }

    /// A request with the wrong secret is dropped without an answer.
    public void cancel(int id, int secret) {
        find(id).filter(session -> session.secret() == secret).ifPresent(Session::cancel);
    }

    Optional<Session> find(int id) {
        return Optional.ofNullable(open.get(id));
    }

    List<Activity> activities() {
        Map<Long, List<HeldLock>> locks = transactions.heldLocks();
        return open.values().stream()
                .map(
                        session ->
                                session.activity(
                                        locks.getOrDefault(session.transactions().id(), List.of())))
                .toList();
    }

    void forget(Session session) {
        open.remove(session.id());
    }

    private synchronized Session register(
            Role role, Database database, IntFunction<Session> withId) {
        if (closed) {
            throw SqlError.of(SqlState.CANNOT_CONNECT_NOW, "the database system is shutting down");
        }
        if (open.size() >= settings.maxConnections()) {
            throw SqlError.of(SqlState.TOO_MANY_CONNECTIONS, "sorry, too many clients already")
                    .detail("This coordinator's max_connections is %d.", settings.maxConnections());
        }
        if (!role.has(Role.Attribute.SUPERUSER)) {
            requireRoom(
                    "role",
                    role.name(),
                    role.connectionLimit(),
                    other -> other.login().oid() == role.oid());
            requireRoom(
                    "database",
                    database.name(),
                    database.traits().connectionLimit(),
                    other -> other.database().oid() == database.oid());
        }
        int firstId = cluster.client().node() % (Integer.MAX_VALUE / IDS_PER_NODE) * IDS_PER_NODE;
        do {
            lastId = (lastId + 1) % IDS_PER_NODE;
        } while (open.containsKey(firstId + lastId));
        Session session = withId.apply(firstId + lastId);
        open.put(session.id(), session);
        cluster.usage().add(database.oid(), Usage.Measure.SESSIONS, 1);
        return session;
    }

    private void requireRoom(String kind, String name, int limit, Predicate<Session> counts) {
        if (limit >= 0 && open.values().stream().filter(counts).count() >= limit) {
            throw SqlError.of(
                    SqlState.TOO_MANY_CONNECTIONS,
                    "too many connections for %s \"%s\"",
                    kind,
                    name);
        }
    }

    /// Ends every session, and waits a little for them to roll back.
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            if (retention != null) {
                retention.close();
            }
        }
        peers.close();
        manager.close();
        List<Session> ending = List.copyOf(open.values());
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
