package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.ddl.DdlRunner;
import io.coppice.coordinator.ddl.context.DdlHost;
import io.coppice.coordinator.dispatch.QueryRunner;
import io.coppice.coordinator.dispatch.SessionSources;
import io.coppice.coordinator.login.Passwords;
import io.coppice.coordinator.manage.ClusterAdmin;
import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.Activity;
import io.coppice.coordinator.system.ClusterStatistics;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.view.SystemCatalog;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.Transaction;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.coordinator.txn.TriggerScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.RoutineRunner;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.access.Identity;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.CursorRows;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.QueryBinding;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.bind.StatementTrigger;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.transport.Address;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One attempt at a statement: what the planner, DDL and the functions that need a session see of it.
/// A nested statement has one of its own, so they form a stack of frames.
final class StatementContext implements SessionView, DdlHost, RoutineRunner {
    private static final int MAX_MESSAGES = 100_000;

    private final Session session;
    private final @Nullable StatementScope scope;
    private final Catalog catalogAtStart;
    private final Identity identity;
    private final Environment environment;
    private final Notices notices = new Notices();
    private final AtomicInteger reported;
    private final int depth;
    private volatile List<String> searchPath;
    private @Nullable RoutineExecutor routines;
    private volatile @Nullable TriggerExecutor triggers;
    private TransientTables transients = TransientTables.NONE;
    private ProceduralHost.Parameters parameters = ProceduralHost.Parameters.NONE;
    private @Nullable Object token;
    private volatile @Nullable CursorPosition currentOf;

    /// @param scope null while a statement is only described
    /// @param inherited the outer statement's, for a nested one
    StatementContext(
            Session session, @Nullable StatementScope scope, @Nullable Identity inherited) {
        this(session, scope, inherited, 0, new AtomicInteger());
    }

    private StatementContext(
            Session session,
            @Nullable StatementScope scope,
            @Nullable Identity inherited,
            int depth,
            AtomicInteger reported) {
        this.reported = reported;
        this.depth = depth;
        this.session = session;
        this.scope = scope;
        Settings settings = session.settings();
        catalogAtStart = scope != null ? scope.catalog() : session.block().transaction().catalog();
        identity = inherited != null ? inherited : session.identity(catalogAtStart);
        environment =
                new Environment(
                        settings.ofKey("timezone"),
                        session.block().startTime(),
                        session.statementTime(),
                        session.database().name(),
                        identity.current().name(),
                        settings.snapshot().current(),
                        scope != null ? scope.editor().newLabels() : List.of(),
                        this,
                        scope != null
                                ? scope.cancellation()::check
                                : () -> session.cancellation().check());
        searchPath = session.searchPaths().of(identity.current(), catalogAtStart);
    }

    /// See [StatementScope#catchUp].
    boolean catchUp() {
        boolean redefined = scope().catchUp();
        if (redefined) {
            searchPath = session.searchPaths().of(identity.current(), scope().catalog());
        }
        return redefined;
    }

    /// Runs `body` as one statement of the session's transaction: again, if it has to restart.
    static <T> T execute(
            Session session, Cancellation cancellation, Function<StatementContext, T> body) {
        return execute(session, cancellation, timeoutsOf(session.settings()), body);
    }

    /// The same for a body that only plans and runs: see [Transaction#executePlan].
    static <T> T executePlan(Session session, Function<StatementContext, T> body) {
        Transaction transaction = session.block().transaction();
        LockWaits.Timeouts timeouts = timeoutsOf(session.settings());
        return attempt(
                session,
                body,
                scoped -> transaction.executePlan(session.cancellation(), timeouts, scoped));
    }

    /// The same, with other patience for locks than the session's.
    static <T> T execute(
            Session session,
            Cancellation cancellation,
            LockWaits.Timeouts timeouts,
            Function<StatementContext, T> body) {
        Transaction transaction = session.block().transaction();
        return attempt(
                session, body, scoped -> transaction.execute(cancellation, timeouts, scoped));
    }

    private static <T> T attempt(
            Session session,
            Function<StatementContext, T> body,
            Function<Function<StatementScope, T>, T> inTransaction) {
        long portals = session.portals().mark();
        NeededPartitions partitions = new NeededPartitions(session);
        Function<StatementScope, T> once =
                scope -> {
                    session.portals().startAttempt(portals);
                    return new StatementContext(session, scope, null)
                            .apply(body, session.notices());
                };
        try {
            return inTransaction.apply(scope -> partitions.attempt(scope, once));
        } catch (SqlError error) {
            throw RolePrivileges.isViolation(error)
                    ? session.outsideStatement().rights().withoutSecrets(error)
                    : error;
        }
    }

    static LockWaits.Timeouts timeoutsOf(Settings settings) {
        long lock = settings.millis("lock_timeout");
        long deadlock = settings.millis("deadlock_timeout");
        return deadlock == 0 ? LockWaits.Timeouts.of(lock) : new LockWaits.Timeouts(lock, deadlock);
    }

    private <T> T apply(Function<? super StatementContext, T> body, Notices outer) {
        try {
            T result = body.apply(this);
            notices.moveTo(outer);
            return result;
        } catch (SqlError error) {
            if (!error.state().mayBeRetried()) {
                notices.moveTo(outer);
            }
            throw error;
        } finally {
            closeRoutines();
        }
    }

    private synchronized void closeRoutines() {
        if (routines != null) {
            routines.close();
        }
        if (triggers != null) {
            triggers.close();
        }
    }

    synchronized RoutineExecutor routines() {
        if (routines == null) {
            routines = new RoutineExecutor(session, this);
        }
        return routines;
    }

    @Override
    public Iterator<@Nullable Object> callRoutine(
            CallSite site, long oid, List<@Nullable Object> arguments) {
        return routines().call(site, oid, arguments);
    }

    @Override
    public synchronized TriggerExecutor triggers() {
        if (triggers == null) {
            triggers = new TriggerExecutor(session, this);
        }
        return triggers;
    }

    @Override
    public @Nullable Object fireBeforeRow(CallSite site, @Nullable Object[] arguments) {
        return triggers().beforeRow(site, arguments);
    }

    @Override
    public void queueAfterRow(List<SqlType> types, @Nullable Object[] arguments) {
        triggers().queue(types, arguments);
    }

    @Override
    public int triggerDepth() {
        return session.triggers().depth();
    }

    /// Lets its statement name these rows.
    StatementContext seeing(TransientTables tables) {
        transients = tables;
        return this;
    }

    /// How many statements enclose this one.
    int depth() {
        return depth;
    }

    /// Runs a statement of a function's body, under the session's settings as they are now.
    ///
    /// @param ownStep whether it nests; otherwise it shares this statement's view of the rows, and must not write
    void runInside(Identity as, boolean ownStep, Consumer<StatementContext> body) {
        Function<StatementContext, StatementContext> work =
                context -> {
                    body.accept(context);
                    return context;
                };
        Function<StatementScope, StatementContext> frame =
                inner ->
                        new StatementContext(session, inner, as, depth + 1, reported)
                                .apply(work, notices);
        try {
            var _ =
                    ownStep
                            ? new NeededPartitions(session).nest(scope(), frame)
                            : frame.apply(scope());
        } catch (SqlError error) {
            // A function's handler can read the detail.
            throw RolePrivileges.isViolation(error)
                    ? new RolePrivileges(catalog(), session.database().oid(), as.current())
                            .withoutSecrets(error)
                    : error;
        }
    }

    @Override
    public void runAs(Role role, Consumer<DdlHost> work) {
        Settings.Snapshot before = settings().snapshot();
        try {
            settings().set("search_path", "pg_catalog, pg_temp", true);
            Identity owner = new Identity(identity.session(), role, true);
            TriggerScope.of(scope())
                    .deferredTriggers()
                    .forbidDuring(() -> runInside(owner, false, work::accept));
        } finally {
            settings().restore(before);
        }
    }

    @Override
    public PlanningContext planningInside(Routine routine) {
        Settings.Snapshot before = settings().snapshot();
        try {
            routine.traits()
                    .settings()
                    .forEach(each -> settings().set(each.name(), each.value(), true));
            return new StatementContext(session, scope, identity, depth, reported).planning();
        } finally {
            settings().restore(before);
        }
    }

    @Override
    public <T> T nest(Function<SessionView, T> body) {
        Settings.Snapshot before = settings().snapshot();
        try {
            return scope().nest(inner -> nestedIn(inner).apply(body, notices));
        } catch (RuntimeException | Error e) {
            settings().restore(before);
            throw e;
        }
    }

    private StatementContext nestedIn(StatementScope inner) {
        return new StatementContext(session, inner, identity, depth + 1, reported);
    }

    PlannedStatement plan(Sourced<? extends Plannable> statement, Arguments arguments) {
        return session.shared()
                .planner
                .plan(statement, arguments.types(), arguments.values(), planning());
    }

    PlannedStatement planAsWritten(Sourced<? extends Plannable> statement, Arguments arguments) {
        return session.shared()
                .planner
                .planAsWritten(statement, arguments.types(), arguments.values(), planning());
    }

    StatementDescription describe(
            Sourced<? extends Plannable> statement, List<SqlType> parameterTypes) {
        return plan(statement, new Arguments(parameterTypes, List.of())).description();
    }

    QueryProfile run(
            PlannedStatement statement, Arguments arguments, boolean timed, BatchSink sink) {
        return run(statement, arguments, timed, this::readSessionRows, sink);
    }

    QueryProfile run(
            PlannedStatement statement,
            Arguments arguments,
            boolean timed,
            SessionSources sources,
            BatchSink sink) {
        authorize(statement);
        return dispatch(statement, arguments, timed, sources, sink);
    }

    /// Sessions share plans whatever their roles, so each use of one is checked.
    void authorize(PlannedStatement statement) {
        new RolePrivileges(scope().catalog(), session.database().oid(), identity.current())
                .require(statement.description().needs());
    }

    void readSessionRows(String source, BatchSink rows) {
        if (!transients.read(source, rows)) {
            SystemCatalog.read(source, this, rows);
        }
    }

    /// Runs a plan whatever the role may do.
    QueryProfile dispatch(
            PlannedStatement statement,
            Arguments arguments,
            boolean timed,
            SessionSources sources,
            BatchSink sink) {
        if (statement.description().writes()) {
            scope().setReplica(settings().isReplica());
        }
        if (depth > 0) {
            session.triggers().requireNoneMissed(statement.plan(), catalog());
        }
        List<StatementTrigger> ofStatement = statement.description().triggers();
        if (!ofStatement.isEmpty()) {
            triggers().beforeStatement(ofStatement);
        }
        QueryProfile profile =
                session.shared()
                        .runner
                        .run(
                                statement.plan(),
                                new QueryRunner.Request(
                                        scope(),
                                        arguments.constantsFor(statement),
                                        environment,
                                        timed,
                                        depth > 0,
                                        sources),
                                sink);
        session.shared().observer.ran(profile);
        cluster()
                .usage()
                .ran(session.database().oid(), statement.plan(), profile, session.statementTime());
        if (triggers != null && statement.description().writes()) {
            triggers().afterStatement(ofStatement);
        }
        return profile;
    }

    @Override
    public long run(PlannedStatement statement, BatchSink rows) {
        rights().require(
                        Lists.filter(
                                statement.description().needs(), RequiredPrivilege::ofRoutine));
        CountingSink counted = new CountingSink(rows);
        Arguments arguments =
                new Arguments(statement.description().parameterTypes(), parameters.values());
        dispatch(statement, arguments, false, this::readSessionRows, counted);
        return counted.rows();
    }

    /// Lets the query of its DDL name these.
    StatementContext given(ProceduralHost.Parameters own) {
        parameters = own;
        return this;
    }

    @Override
    public QueryBinding queryBinding() {
        return parameters.binding();
    }

    @Override
    public PlanningContext planning() {
        return planning(scope != null ? scope.catalog() : catalogAtStart);
    }

    @Override
    public PlanningContext planning(Catalog catalog) {
        return new PlanningContext(
                catalog,
                cluster().topology(),
                session.database().oid(),
                searchPath,
                environment,
                cluster().statistics()::of,
                transients.relations(),
                identity.current().oid());
    }

    @Override
    public StatementScope scope() {
        if (scope == null) {
            throw SqlError.unsupported("calling a function that has effects from here");
        }
        return scope;
    }

    @Override
    public void notice(SqlError notice) {
        notices.add(Severity.NOTICE, notice);
    }

    /// A message of a function's own. All wait for the statement's end, so their number is bounded.
    void report(Severity severity, SqlError message) {
        if (reported.incrementAndGet() > MAX_MESSAGES) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "a statement can raise at most %d notices",
                            MAX_MESSAGES)
                    .hint("Raise fewer, or hide them with client_min_messages.");
        }
        notices.add(severity, message);
    }

    @Override
    public void warn(SqlError warning) {
        notices.add(Severity.WARNING, warning);
    }

    @Override
    public void requireWritable(String command) {
        if (session.block().transaction().isReadOnly()) {
            throw SqlError.of(
                    SqlState.READ_ONLY_SQL_TRANSACTION,
                    "cannot execute %s in a read-only transaction",
                    command);
        }
    }

    @Override
    public void refuseBlock(String command) {
        session.block().refuseBlock(command);
    }

    @Override
    public ClusterAdmin manager() {
        return session.shared().manager;
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public Map<Long, Long> copyDatabase(long template, long database) {
        return new BackupStatements(session).copyDatabase(this, template, database);
    }

    @Override
    public Passwords passwords() {
        return session.shared().passwords;
    }

    @Override
    public DdlRunner ddl() {
        return new DdlRunner(scope(), this);
    }

    @Override
    public TransactionSession transactions() {
        return session.transactions();
    }

    @Override
    public Settings settings() {
        return session.settings();
    }

    @Override
    public Cluster cluster() {
        return session.shared().cluster;
    }

    @Override
    public ClusterStatistics statistics() {
        return session.shared().clusterStatistics;
    }

    @Override
    public int sessionId() {
        return session.id();
    }

    @Override
    public long serverStartTime() {
        return session.shared().startTime;
    }

    @Override
    public Address clientAddress() {
        return session.client().address();
    }

    @Override
    public Address serverAddress() {
        return session.client().serverAddress();
    }

    @Override
    public Stream<NamedStatement> preparedStatements() {
        return session.statements().named();
    }

    @Override
    public List<DeclaredCursor> cursors() {
        return session.portals().declared();
    }

    @Override
    public List<Activity> activities() {
        return session.shared().peers.activities();
    }

    @Override
    public void signal(int sessionId, boolean terminate) {
        session.shared().peers.signal(sessionId, terminate);
    }

    @Override
    public @Nullable Object cursorAddress(
            String cursor, Table table, CursorRows.Part part, boolean moving) {
        CursorPosition position = session.portals().positionOf(cursor);
        currentOf = position;
        return position.address(this, table, part, moving);
    }

    /// Gives a statement of a function a [#token] of its own.
    StatementContext knownAs(Object own) {
        token = own;
        return this;
    }

    /// The same for all attempts at one statement, and for no other.
    Object token() {
        return token != null ? token : scope().cancellation();
    }

    /// Tells the cursor of its WHERE CURRENT OF, if it has had one, what has come of it.
    void reportToCursor(StatementDescription.Command command, long rows) {
        CursorPosition position = currentOf;
        if (position != null && command != StatementDescription.Command.SELECT) {
            position.report(this, command == StatementDescription.Command.DELETE, rows);
        }
    }
}
