package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.Activity;
import io.coppice.coordinator.system.ObjectNames;
import io.coppice.coordinator.system.ValueText;
import io.coppice.coordinator.txn.HeldLock;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TimeContext;
import io.coppice.engine.types.TimeZones;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.Utf8;
import io.coppice.planner.access.Identity;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.parser.Parser;
import io.coppice.sql.parser.Redaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One client's session. One thread drives it; any may cancel or terminate it. After a method has
/// thrown, call [#fail].
public final class Session implements AutoCloseable {
    private static final int MAX_SHOWN_CHARACTERS = 4000;

    final Sessions shared;
    final Database database;

    /// As it was when it logged in.
    final Role login;

    final TransactionSession transactions;
    final Client client;
    final Portals portals = new Portals();
    final TransactionBlock block;
    final Map<String, Prepared> statements = new HashMap<>();

    /// Running statements add to these from any thread; the session's own sends them.
    final Queue<Map.Entry<Severity, SqlError>> messages = new ConcurrentLinkedQueue<>();

    private final int id;
    private final int secret;
    private final long startTime = Times.now();
    private final StatementExecutor executor;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile Cancellation running = new Cancellation();
    private volatile @Nullable SqlError termination;
    private volatile long statementTime;
    private volatile long idleSince = startTime;
    private volatile String statementText = "";
    private volatile boolean active;

    Session(
            Sessions shared,
            int id,
            int secret,
            Database database,
            Role login,
            TransactionSession transactions,
            Map<String, String> settings,
            Client client) {
        this.shared = shared;
        this.id = id;
        this.secret = secret;
        this.database = database;
        this.login = login;
        this.transactions = transactions;
        this.client = client;
        block =
                new TransactionBlock(
                        transactions,
                        portals,
                        shared.settings,
                        settings,
                        this::admit,
                        warning -> messages.add(Map.entry(Severity.WARNING, warning)));
        executor = new StatementExecutor(this);
    }

    public int id() {
        return id;
    }

    public int secret() {
        return secret;
    }

    public Settings settings() {
        return block.settings();
    }

    public BlockState state() {
        return block.state();
    }

    /// Runs the statements of a simple query, in one transaction unless they say otherwise.
    ///
    /// @param tags told of each statement that completes; of the last, only after the commit
    /// @return false if there were none
    public boolean runScript(String sql, ResultReceiver receiver, Consumer<String> tags) {
        statements.remove("");
        portals.close("");
        List<Sourced<Statement>> script = Parser.parse(sql);
        for (int i = 0; i < script.size(); i++) {
            Sourced<Statement> statement = script.get(i);
            boolean last = i == script.size() - 1;
            tags.accept(
                    asStatement(
                            statement,
                            () -> {
                                block.count(script.size());
                                String tag = executor.run(statement, Arguments.NONE, receiver);
                                if (last) {
                                    block.commitImplicit();
                                }
                                return tag;
                            }));
        }
        block.commitImplicit();
        return !script.isEmpty();
    }

    /// @param typeOids zero, or missing at the end, for a type that is to be inferred
    public void prepare(String name, String sql, List<Integer> typeOids) {
        statements.remove("");
        List<Sourced<Statement>> script = Parser.parse(sql);
        if (script.size() > 1) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "cannot insert multiple commands into a prepared statement");
        }
        Sourced<Statement> statement = script.isEmpty() ? null : script.getFirst();
        enter(statement);
        ObjectNames names = new ObjectNames(() -> outsideStatement().planning());
        keep(
                name,
                executor.describe(
                        statement,
                        typeOids.stream()
                                .map(oid -> oid == 0 ? SqlType.UNKNOWN : names.type(oid))
                                .toList()));
    }

    public void bind(
            String portalName,
            String statementName,
            List<byte @Nullable []> values,
            FormatCodes parameterFormats,
            FormatCodes resultFormats) {
        Prepared prepared = statement(statementName);
        List<SqlType> types = prepared.parameterTypes();
        if (values.size() != types.size()) {
            throw SqlError.of(
                    SqlState.PROTOCOL_VIOLATION,
                    "bind message supplies %d parameters, but prepared statement \"%s\" requires %d",
                    values.size(),
                    statementName,
                    types.size());
        }
        parameterFormats.checkCount(types.size(), "parameters");
        if (prepared.columns() != null) {
            resultFormats.checkCount(prepared.columns().size(), "columns");
        }
        enter(prepared.statement());
        ValueText text = valueText();
        List<@Nullable Object> decoded = new ArrayList<>(values.size());
        for (byte[] value : values) {
            int index = decoded.size();
            decoded.add(
                    value == null
                            ? null
                            : parameterFormats.isBinary(index)
                                    ? types.get(index).decode(value)
                                    : text.parse(types.get(index), Utf8.validate(Bytes.of(value))));
        }
        portals.add(
                portalName,
                new Portal(prepared, new Arguments(types, decoded), resultFormats, false));
    }

    /// Runs a portal that holds a statement.
    ///
    /// @param maxRows zero for all
    /// @return the command tag, or nothing if the portal stopped at `maxRows`
    public Optional<String> execute(Portal portal, int maxRows, ResultReceiver receiver) {
        return asStatement(
                requireNonNull(portal.prepared().statement()),
                () -> {
                    block.count(portal.started ? 0 : 1);
                    return executor.run(portal, maxRows, receiver);
                });
    }

    /// Whether the portal inserts one row, in a way that lets it run together with others of its statement.
    public boolean mayRunInBulk(Portal portal) {
        return !portal.started && BulkInsert.suits(portal.prepared());
    }

    /// Runs such portals as one statement. Returns false, having changed nothing, if they must run one by one.
    public boolean runInBulk(List<Portal> inserts) {
        boolean done =
                asStatement(
                        requireNonNull(inserts.getFirst().prepared().statement()),
                        () -> BulkInsert.run(this, inserts));
        if (done) {
            block.count(inserts.size());
            inserts.forEach(portal -> portal.started = true);
        }
        return done;
    }

    /// Ends a series of extended messages.
    public void sync() {
        running = new Cancellation();
        block.commitImplicit();
    }

    /// Takes note of an error.
    public void fail(SqlError error) {
        shared.observer.failed(error);
        block.fail();
    }

    public Prepared statement(String name) {
        Prepared prepared = statements.get(name);
        if (prepared == null) {
            throw SqlError.of(
                    SqlState.INVALID_SQL_STATEMENT_NAME,
                    name.isEmpty()
                            ? "unnamed prepared statement does not exist%s"
                            : "prepared statement \"%s\" does not exist",
                    name);
        }
        return prepared;
    }

    public Portal portal(String name) {
        return portals.get(name, "portal");
    }

    public void closeStatement(String name) {
        statements.remove(name);
    }

    public void closePortal(String name) {
        portals.close(name);
    }

    /// How long the client may stay silent now; zero is for ever.
    public long idleTimeoutMillis() {
        return settings()
                .millis(
                        state() == BlockState.IDLE
                                ? "idle_session_timeout"
                                : "idle_in_transaction_session_timeout");
    }

    /// Why the session ends when [#idleTimeoutMillis] has passed.
    public SqlError idleTimeout() {
        return state() == BlockState.IDLE
                ? SqlError.of(
                        SqlState.IDLE_SESSION_TIMEOUT,
                        "terminating connection due to idle-session timeout")
                : SqlError.of(
                        SqlState.IDLE_IN_TRANSACTION_SESSION_TIMEOUT,
                        "terminating connection due to idle-in-transaction timeout");
    }

    /// Stops the running statement, and makes the session end.
    public void terminate(SqlError reason) {
        termination = reason;
        running.cancel(reason);
        client.hangUp();
    }

    /// Throws the reason for which the session was terminated, if it was.
    public void checkAlive() {
        SqlError reason = termination;
        if (reason != null) {
            throw reason;
        }
    }

    @Override
    public void close() {
        try (transactions) {
            portals.closeAll();
        } finally {
            shared.forget(this);
            ended.complete(true);
        }
    }

    void cancel() {
        if (active) {
            running.cancel(
                    SqlError.of(
                            SqlState.QUERY_CANCELED, "canceling statement due to user request"));
        }
    }

    void terminate() {
        terminate(
                SqlError.of(
                        SqlState.ADMIN_SHUTDOWN,
                        "terminating connection due to administrator command"));
    }

    CompletableFuture<Boolean> ended() {
        return ended;
    }

    /// The role that logged in.
    String user() {
        return settings().get("session_authorization");
    }

    Activity activity(List<HeldLock> locks) {
        String state =
                active
                        ? "active"
                        : switch (state()) {
                            case IDLE, IMPLICIT -> "idle";
                            case EXPLICIT -> "idle in transaction";
                            case FAILED -> "idle in transaction (aborted)";
                        };
        String shown = Redaction.withoutPasswords(statementText);
        return new Activity(
                id,
                transactions.id(),
                database.oid(),
                database.name(),
                user(),
                settings().get("application_name"),
                client.address(),
                client.encrypted(),
                startTime,
                state() == BlockState.IDLE ? null : block.startTime(),
                statementTime,
                active ? statementTime : idleSince,
                state,
                shown.substring(0, Math.min(shown.length(), MAX_SHOWN_CHARACTERS)),
                locks);
    }

    Identity identity(Catalog catalog) {
        return identity(
                catalog, settings().ofKey(Settings.AUTHORIZATION), settings().ofKey(Settings.ROLE));
    }

    private Identity identity(Catalog catalog, String authorization, String role) {
        return Identity.of(
                catalog,
                database.oid(),
                login.oid(),
                authorization.equals(login.name()) ? null : authorization,
                role);
    }

    private boolean admit(String authorization, String role) {
        // The first call comes while the block is being made.
        Catalog catalog =
                Optional.ofNullable(block)
                        .flatMap(TransactionBlock::catalog)
                        .orElseGet(shared.cluster::catalog);
        return identity(catalog, authorization, role).current().has(Role.Attribute.SUPERUSER);
    }

    /// The running statement's.
    Cancellation cancellation() {
        return running;
    }

    long statementTime() {
        return statementTime;
    }

    /// A context for binding and naming, in which nothing can run.
    StatementContext outsideStatement() {
        return new StatementContext(this, null);
    }

    ValueText valueText() {
        return new ValueText(
                new TimeContext(TimeZones.named(settings().ofKey("timezone")), block.startTime()),
                new ObjectNames(() -> outsideStatement().planning()));
    }

    void keep(String name, Prepared prepared) {
        if (statements.putIfAbsent(name, prepared) != null) {
            throw SqlError.of(
                    SqlState.DUPLICATE_PREPARED_STATEMENT,
                    "prepared statement \"%s\" already exists",
                    name);
        }
    }

    private void enter(@Nullable Sourced<Statement> statement) {
        statementTime = Times.now();
        block.enter(statement == null ? null : statement.node(), statementTime);
    }

    private <T> T asStatement(Sourced<Statement> statement, Supplier<T> work) {
        enter(statement);
        Cancellation cancellation = new Cancellation();
        running = cancellation;
        checkAlive();
        statementText = statement.text();
        active = true;
        long timeoutMillis = settings().millis("statement_timeout");
        Future<?> timer =
                timeoutMillis == 0
                        ? null
                        : shared.timers.schedule(
                                () ->
                                        cancellation.cancel(
                                                SqlError.of(
                                                        SqlState.QUERY_CANCELED,
                                                        "canceling statement due to statement timeout")),
                                timeoutMillis,
                                TimeUnit.MILLISECONDS);
        long start = System.nanoTime();
        try {
            return work.get();
        } finally {
            idleSince = Times.now();
            active = false;
            shared.observer.ended(this, statement, System.nanoTime() - start);
            if (timer != null) {
                timer.cancel(false);
            }
            sendMessages();
        }
    }

    private void sendMessages() {
        for (var message = messages.poll(); message != null; message = messages.poll()) {
            String least = settings().get("client_min_messages");
            if (!least.equals("error")
                    && !(least.equals("warning") && message.getKey() == Severity.NOTICE)) {
                client.report(message.getKey(), message.getValue());
            }
        }
    }
}
