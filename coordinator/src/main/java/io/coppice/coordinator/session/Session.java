package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.coordinator.cluster.Usage;
import io.coppice.coordinator.procedural.CallStack;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.Activity;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.coordinator.txn.HeldLock;
import io.coppice.coordinator.txn.Listener;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.Utf8;
import io.coppice.planner.access.Identity;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One client's session. One thread drives it; any may cancel or terminate it. After a method has
/// thrown, call [#fail].
public final class Session implements AutoCloseable {
    private final Sessions shared;
    private final Database database;

    /// As it was when it logged in.
    private final Role login;

    private final TransactionSession transactions;
    private final ClientChannel client;
    private final Portals portals = new Portals();
    private final SearchPaths searchPaths = new SearchPaths(this);
    private final PreparedStatements statements = new PreparedStatements();
    private final Notices notices = new Notices();
    private final RunningTriggers triggers = new RunningTriggers();
    private final CallStack callStack = new CallStack();
    private final TransactionBlock block;
    private final RunningStatement running;
    private final int id;
    private final int secret;
    private final long startTime = Times.now();
    private final StatementExecutor executor;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    Session(
            Sessions shared,
            int id,
            int secret,
            Database database,
            Role login,
            TransactionSession transactions,
            Map<String, String> settings,
            ClientChannel client) {
        this.shared = shared;
        this.id = id;
        this.secret = secret;
        this.database = database;
        this.login = login;
        this.transactions = transactions;
        this.client = client;
        running = new RunningStatement(shared.timers);
        block =
                new TransactionBlock(
                        transactions,
                        portals,
                        shared.settings,
                        settings,
                        this::admit,
                        warning -> notices.add(Severity.WARNING, warning),
                        this::makeDeferredChecks);
        executor = new StatementExecutor(this);
    }

    private void makeDeferredChecks() {
        executor.setConstraints(new Utility.SetConstraints(List.of(), false));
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

    public Listener listener() {
        return transactions.listener();
    }

    public BlockState state() {
        return block.state();
    }

    /// Runs the statements of a simple query, in one transaction unless they say otherwise.
    ///
    /// @param tags told of each statement that completes; of the last, only after the commit
    /// @return false if there were none
    public boolean runScript(String sql, ResultReceiver receiver, Consumer<String> tags) {
        statements.close("");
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
        if (name.isEmpty()) {
            statements.close(name);
        }
        List<Sourced<Statement>> script = Parser.parse(sql);
        if (script.size() > 1) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "cannot insert multiple commands into a prepared statement");
        }
        Sourced<Statement> statement = script.isEmpty() ? null : script.getFirst();
        enter(statement);
        ObjectNames names = new ObjectNames(() -> outsideStatement().planning());
        List<SqlType> declared =
                Lists.map(typeOids, oid -> oid == 0 ? SqlType.UNKNOWN : names.type(oid));
        statements.add(name, executor.describe(statement, declared), statementTime(), null);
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
                                    ? types.get(index).fit(types.get(index).decode(value))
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

    /// Whether the portal inserts one row, in a form that could run together with others of its statement.
    public boolean mayRunInBulk(Portal portal) {
        return !portal.started && ArrayInsert.suits(portal.prepared());
    }

    /// Whether such a portal neither sees nor affects the next, so that the next can be bound before it has run.
    public boolean isIndependent(Portal insert) {
        return BulkInsert.isIndependent(this, insert);
    }

    /// Runs such portals, in as few statements as gives the same result.
    ///
    /// @param tags told of each that completes
    public void runInBulk(List<Execution> inserts, Consumer<String> tags) {
        BulkInsert.run(this, inserts, tags);
    }

    /// Ends a series of extended messages.
    public void sync() {
        running.forgetCancellation();
        block.commitImplicit();
    }

    /// Takes note of an error.
    ///
    /// @return the error to report
    public SqlError fail(SqlError failure) {
        SqlError error = block.blame(failure);
        shared.observer.failed(error);
        if (error.state() == SqlState.DEADLOCK_DETECTED) {
            shared.cluster.usage().add(database.oid(), Usage.Measure.DEADLOCKS, 1);
        }
        block.fail();
        return error;
    }

    public Prepared statement(String name) {
        return statements.get(name).current(() -> block.transaction().catalog());
    }

    public Portal portal(String name) {
        if (state() == BlockState.FAILED && portals.find(name).isEmpty()) {
            throw TransactionBlock.aborted(); // The failure has closed it.
        }
        return portals.get(name, "portal");
    }

    public void closeStatement(String name) {
        statements.close(name);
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
        running.terminate(reason);
        client.hangUp();
    }

    /// Throws the reason for which the session was terminated, if it was.
    public void checkAlive() {
        running.checkAlive();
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
        running.cancel();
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
                running.isActive()
                        ? "active"
                        : switch (state()) {
                            case IDLE, IMPLICIT -> "idle";
                            case EXPLICIT -> "idle in transaction";
                            case FAILED -> "idle in transaction (aborted)";
                        };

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
                running.arrivalTime(),
                running.stateChangeTime(),
                state,
                running.shownText(),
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
        return running.cancellation();
    }

    long statementTime() {
        return running.arrivalTime();
    }

    /// A context for binding and naming, in which nothing can run.
    StatementContext outsideStatement() {
        return new StatementContext(this, null, null);
    }

    ValueText valueText() {
        return new ValueText(
                settings().textContext(block.startTime()),
                new ObjectNames(() -> outsideStatement().planning()));
    }

    Sessions shared() {
        return shared;
    }

    Database database() {
        return database;
    }

    Role login() {
        return login;
    }

    TransactionSession transactions() {
        return transactions;
    }

    ClientChannel client() {
        return client;
    }

    TransactionBlock block() {
        return block;
    }

    SearchPaths searchPaths() {
        return searchPaths;
    }

    Portals portals() {
        return portals;
    }

    PreparedStatements statements() {
        return statements;
    }

    void sendNotices() {
        notices.send(client, settings());
    }

    CallStack callStack() {
        return callStack;
    }

    RunningTriggers triggers() {
        return triggers;
    }

    Notices notices() {
        return notices;
    }

    private void enter(@Nullable Sourced<Statement> statement) {
        block.enter(statement == null ? null : statement.node(), running.arrive());
    }

    <T> T asStatement(Sourced<Statement> statement, Supplier<T> work) {
        enter(statement);
        long start = System.nanoTime();
        try {
            return running.run(statement.text(), settings().millis("statement_timeout"), work);
        } finally {
            shared.observer.ended(this, statement, System.nanoTime() - start);
            sendNotices();
        }
    }
}
