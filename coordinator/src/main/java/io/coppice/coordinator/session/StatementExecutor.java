package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.coordinator.ddl.DdlRunner;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.table.ReindexCommand;
import io.coppice.coordinator.ddl.table.SetConstraintsCommand;
import io.coppice.coordinator.procedural.Interpreter;
import io.coppice.coordinator.settings.KnownSettings;
import io.coppice.coordinator.settings.Setting;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.function.NotificationFunctions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.planner.explain.ExplainOptions;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TransactionControl;
import io.coppice.sql.ast.Utility;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Describes each kind of statement, and carries it out or hands it to the part that does.
final class StatementExecutor {
    private static final List<ResultColumn> ALL_SETTINGS =
            textColumns("name", "setting", "description");

    private final Session session;
    private final QueryStatements queries;

    StatementExecutor(Session session) {
        this.session = session;
        queries = new QueryStatements(session);
    }

    /// @param declared the types of the first parameters, `unknown` for those to infer
    Prepared describe(@Nullable Sourced<Statement> statement, List<SqlType> declared) {
        return switch (statement == null ? null : statement.node()) {
            case Plannable _ -> {
                StatementDescription description =
                        session.outsideStatement()
                                .describe(plannable(requireNonNull(statement)), declared);
                yield new Prepared(
                        statement,
                        description.parameterTypes(),
                        description.returnsRows() ? description.columns() : null,
                        !description.writes());
            }
            case Utility.Explain(var options, var inner) ->
                    new Prepared(
                            statement,
                            describe(inner, declared).parameterTypes(),
                            planColumns(ExplainOptions.of(options)),
                            false);
            case Utility.DeclareCursor declare ->
                    new Prepared(
                            statement,
                            describe(widen(declare.query()), declared).parameterTypes(),
                            null,
                            false);
            case Utility.Call call ->
                    ProcedureExecutor.describe(session, requireNonNull(statement), call, declared);
            case Utility.Show(var name) ->
                    new Prepared(statement, declared, settingColumns(name), false);
            case Utility.Execute(var name, _) ->
                    new Prepared(statement, declared, session.statement(name).columns(), false);
            case Utility.Fetch fetch when !fetch.move() ->
                    new Prepared(
                            statement,
                            declared,
                            session.portals().get(fetch.cursor(), "cursor").prepared().columns(),
                            false);
            case null -> new Prepared(null, declared, null, false);
            case Ddl _, AccessControl _, TransactionControl _, Utility _ ->
                    new Prepared(statement, declared, null, false);
        };
    }

    /// Runs a statement to its end, and returns its command tag.
    String run(Sourced<Statement> statement, Arguments arguments, ResultReceiver receiver) {
        return switch (statement.node()) {
            case Plannable _ -> queries.run(plannable(statement), arguments, receiver);
            case TransactionControl control -> session.block().run(control);
            case Ddl ddl -> define(ddl, statement.text());
            case AccessControl control ->
                    StatementContext.execute(
                            session,
                            session.cancellation(),
                            context -> {
                                context.requireWritable(commandOf(statement.text()));
                                return context.ddl().run(control).text();
                            });
            case Utility utility -> run(utility, statement.text(), arguments, receiver);
        };
    }

    /// See [Session#execute].
    Optional<String> run(Portal portal, int maxRows, ResultReceiver receiver) {
        Prepared prepared = portal.prepared();
        List<ResultColumn> columns = prepared.columns();
        // A procedure that commits closes its own portal, and gives at most one row.
        boolean isCall = requireNonNull(prepared.statement()).node() instanceof Utility.Call;
        if (!portal.started && (maxRows <= 0 || columns == null || isCall)) {
            portal.started = true;
            return Optional.of(
                    run(
                            requireNonNull(prepared.statement()),
                            portal.arguments,
                            prepared.guard(receiver)));
        }
        if (columns == null) {
            throw SqlError.of(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "portal has already run");
        }
        long wanted = maxRows <= 0 ? Long.MAX_VALUE : maxRows;
        long rows =
                cursorOf(portal)
                        .fetch(
                                Utility.Fetch.Direction.FORWARD,
                                wanted,
                                receiver.start(columns, session.valueText()));
        return rows == wanted
                ? Optional.empty()
                : Optional.of(portal.tag != null ? portal.tag : "SELECT " + rows);
    }

    private String run(Utility utility, String text, Arguments arguments, ResultReceiver receiver) {
        return switch (utility) {
            case Utility.SetSetting(var name, var values, boolean local) ->
                    done(
                            "SET",
                            () -> {
                                if (local) {
                                    session.block().warnOutsideBlock("SET LOCAL");
                                }
                                session.settings().set(name, values, local);
                            });
            case Utility.Reset(var name) ->
                    done(
                            "RESET",
                            name == null
                                    ? session.settings()::resetAll
                                    : () -> session.settings().set(name, List.of(), false));
            case Utility.Show(var name) -> done("SHOW", () -> show(name, receiver));
            case Utility.Explain explain ->
                    done("EXPLAIN", () -> explain(explain, arguments, receiver));
            case Utility.Prepare prepare -> done("PREPARE", () -> prepare(prepare, text));
            case Utility.Execute execute -> {
                Prepared prepared = session.statement(execute.name());
                yield prepared.statement() == null
                        ? "EXECUTE"
                        : run(prepared.statement(), evaluate(execute), prepared.guard(receiver));
            }
            case Utility.Deallocate(var name) ->
                    name == null
                            ? done("DEALLOCATE ALL", session.statements()::closeAll)
                            : done("DEALLOCATE", () -> session.statements().deallocate(name));
            case Utility.DeclareCursor declare ->
                    done("DECLARE CURSOR", () -> declare(declare, text, arguments));
            case Utility.Fetch fetch -> fetch(fetch, receiver);
            case Utility.CloseCursor(var name) ->
                    name == null
                            ? done("CLOSE CURSOR ALL", session.portals()::closeAll)
                            : done(
                                    "CLOSE CURSOR",
                                    () -> {
                                        session.portals().get(name, "cursor");
                                        session.portals().close(name);
                                    });
            case Utility.CopyIn copy -> new CopyStatements(session).in(copy);
            case Utility.CopyOut copy -> new CopyStatements(session).out(copy);
            case Utility.Backup _ -> alone("BACKUP", new BackupStatements(session)::backup);
            case Utility.Restore _ -> alone("RESTORE", new BackupStatements(session)::restore);
            case Utility.Vacuum vacuum ->
                    vacuum.vacuum() ? alone("VACUUM", () -> vacuum(vacuum)) : vacuum(vacuum);
            case Utility.LockTables lock -> {
                session.block().requireBlock("LOCK TABLE");
                yield inStatement("LOCK TABLE", ddl -> ddl.lock(lock));
            }
            case Utility.SetConstraints set -> {
                session.block().warnOutsideBlock("SET CONSTRAINTS");
                yield setConstraints(set);
            }
            case Utility.Reindex reindex -> reindex(reindex);
            case Utility.Do(var body) -> {
                Interpreter.runAnonymous(
                        body, new RoutineFrame(session, new RoutineCaller.Client(session)));
                yield "DO";
            }
            case Utility.Call call ->
                    done("CALL", () -> ProcedureExecutor.run(session, call, arguments, receiver));
            case Utility.OfChannel statement -> useChannel(statement);
            case Utility.NoOp(var tag) -> tag;
            case Utility.Discard(var what) -> discard(what);
        };
    }

    private String useChannel(Utility.OfChannel statement) {
        return StatementContext.execute(
                session,
                session.cancellation(),
                context -> NotificationFunctions.run(statement, context));
    }

    String setConstraints(Utility.SetConstraints statement) {
        return StatementContext.execute(
                session,
                session.cancellation(),
                context ->
                        new SetConstraintsCommand(new DdlContext(context.scope(), context))
                                .run(statement));
    }

    private String reindex(Utility.Reindex statement) {
        boolean ofOneTable =
                statement.extent() == Utility.Reindex.Extent.INDEX
                        || statement.extent() == Utility.Reindex.Extent.TABLE;
        Function<StatementContext, String> rebuild =
                context -> {
                    ReindexCommand command =
                            new ReindexCommand(new DdlContext(context.scope(), context));
                    if (ofOneTable && command.isOfPartitioned(statement)) {
                        session.block().refuseBlock("REINDEX " + statement.extent());
                    }
                    return command.run(statement);
                };
        Supplier<String> work =
                () -> StatementContext.execute(session, session.cancellation(), rebuild);
        return ofOneTable && !statement.concurrently()
                ? work.get()
                : alone(
                        "REINDEX "
                                + (statement.concurrently() ? "CONCURRENTLY" : statement.extent()),
                        work);
    }

    private String define(Ddl ddl, String text) {
        Supplier<String> work =
                () ->
                        StatementContext.execute(
                                session,
                                session.cancellation(),
                                context -> {
                                    context.requireWritable(commandOf(text));
                                    return context.ddl().run(ddl).text();
                                });
        if (ddl instanceof Ddl.CreateIndex index && index.concurrently()) {
            return alone("CREATE INDEX CONCURRENTLY", work);
        }
        Ddl secondHalf = ddl.secondHalf();
        if (secondHalf != null) {
            alone("ALTER TABLE ... DETACH CONCURRENTLY", work);
            session.block().enter(secondHalf, session.statementTime());
            return define(secondHalf, text);
        }
        return ddl.needsOwnTransaction() ? alone(commandOf(text), work) : work.get();
    }

    /// The first words of a statement, for a message about it.
    private static String commandOf(String text) {
        return Stream.of(text.split("\\W+", 6))
                .map(word -> word.toUpperCase(Locale.ROOT))
                .filter(
                        word ->
                                !Set.of("OR", "REPLACE", "UNIQUE", "TEMP", "TEMPORARY")
                                        .contains(word))
                .limit(2)
                .collect(Collectors.joining(" "))
                .replaceFirst("^TRUNCATE.*", "TRUNCATE TABLE");
    }

    /// Runs a statement that must have a transaction to itself.
    private String alone(String command, Supplier<String> work) {
        session.block().refuseBlock(command);
        String tag = work.get();
        session.block().commitImplicit();
        return tag;
    }

    /// Outside a block each table has a transaction of its own, so that none stays locked while another is awaited.
    private String vacuum(Utility.Vacuum statement) {
        String tag = statement.vacuum() ? "VACUUM" : "ANALYZE";
        boolean inBlock = session.block().isBlock();
        List<Long> tables =
                StatementContext.execute(
                        session,
                        session.cancellation(),
                        context -> context.ddl().vacuum(statement).tables());
        for (long table : tables) {
            if (statement.vacuum() && Retention.isDue(session, table)) {
                Retention.drop(session, table, statement.skipLocked());
                session.block().enter(statement, session.statementTime());
            }
            inStatement(tag, ddl -> ddl.vacuum(statement).run(table));
            if (!inBlock) {
                session.block().commitImplicit();
                session.block().enter(statement, session.statementTime());
            }
        }
        return tag;
    }

    private String inStatement(String tag, Consumer<DdlRunner> work) {
        return StatementContext.execute(
                session,
                session.cancellation(),
                context -> done(tag, () -> work.accept(context.ddl())));
    }

    private String discard(Utility.Discard.What what) {
        return switch (what) {
            // A session has none of its own: the cache is shared, and never stale.
            case PLANS -> "DISCARD PLANS";
            case SEQUENCES ->
                    done("DISCARD SEQUENCES", session.transactions().sequences()::discard);
            case TEMP -> inStatement("DISCARD TEMP", DdlRunner::discardTemporary);
            case ALL ->
                    alone(
                            "DISCARD ALL",
                            () -> {
                                session.portals().closeAll();
                                session.statements().closeAll();
                                session.settings().discardAll();
                                session.transactions().advisoryUnlockAll();
                                useChannel(new Utility.Unlisten(null));
                                session.transactions().sequences().discard();
                                return inStatement("DISCARD ALL", DdlRunner::discardTemporary);
                            });
        };
    }

    void show(@Nullable String name, ResultReceiver receiver) {
        Settings settings = session.settings();
        send(
                settingColumns(name),
                name != null
                        ? List.of(List.of(settings.get(name)))
                        : KnownSettings.all().stream()
                                .map(setting -> settingRow(setting, settings))
                                .toList(),
                receiver);
    }

    private static List<String> settingRow(Setting setting, Settings settings) {
        return List.of(setting.name(), settings.get(setting.name()), setting.description());
    }

    private void explain(Utility.Explain explain, Arguments arguments, ResultReceiver receiver) {
        ExplainOptions options = ExplainOptions.of(explain.options());
        List<String> lines =
                explain.statement().node() instanceof Utility.Execute execute
                        ? queries.explain(
                                plannable(session.statement(execute.name()).statement()),
                                evaluate(execute),
                                options)
                        : queries.explain(plannable(explain.statement()), arguments, options);
        sendPlan(lines, options, receiver);
    }

    void sendPlan(List<String> lines, ExplainOptions options, ResultReceiver receiver) {
        send(planColumns(options), lines.stream().map(List::of).toList(), receiver);
    }

    private void prepare(Utility.Prepare prepare, String text) {
        PlanningContext planning = session.outsideStatement().planning();
        List<SqlType> declared =
                prepare.parameterTypes().stream()
                        .map(name -> Planner.resolveType(name, planning).withoutModifier())
                        .toList();
        if (session.block().isBlock()) {
            queries.lockTablesOf(prepare.statement(), declared);
        }
        session.statements()
                .add(
                        prepare.name(),
                        describe(widen(prepare.statement()), declared),
                        session.statementTime(),
                        text);
    }

    private Arguments evaluate(Utility.Execute execute) {
        List<SqlType> types = session.statement(execute.name()).parameterTypes();
        if (execute.arguments().size() != types.size()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "wrong number of parameters for prepared statement \"%s\"",
                            execute.name())
                    .detail(
                            "Expected %d parameters but got %d.",
                            types.size(), execute.arguments().size());
        }
        return StatementContext.execute(
                session,
                session.cancellation(),
                context -> evaluateArguments(context, execute, types));
    }

    private static Arguments evaluateArguments(
            StatementContext context, Utility.Execute execute, List<SqlType> types) {
        PlanningContext planning = context.planning();
        List<Expr> bound =
                IntStream.range(0, types.size())
                        .mapToObj(i -> bindArgument(i, execute, types, planning))
                        .toList();
        Bindings bindings = new Bindings(planning.environment(), List.of());
        return new Arguments(
                types,
                Arrays.asList(Evaluators.projection(bound, bindings).apply(new Batch(1)).row(0)));
    }

    private static Expr bindArgument(
            int i, Utility.Execute execute, List<SqlType> types, PlanningContext planning) {
        return Planner.bindExpression(
                execute.arguments().get(i), null, types.get(i), "EXECUTE parameters", planning);
    }

    private void declare(Utility.DeclareCursor declare, String text, Arguments arguments) {
        if (declare.binary()) {
            throw SqlError.unsupported("DECLARE BINARY CURSOR")
                    .hint("Ask for binary results when binding FETCH.");
        }
        if (!declare.hold()) {
            session.block().requireBlock("DECLARE CURSOR");
        }
        Portal portal =
                new Portal(
                        describe(widen(declare.query()), arguments.types()),
                        arguments,
                        FormatCodes.TEXT,
                        declare.hold());
        session.portals().add(declare.name(), portal);
        queries.declare(portal, declare);
        boolean scrolls = cursorOf(portal).scrolls();
        portal.declaration =
                new SessionView.DeclaredCursor(
                        declare.name(), text, declare.hold(), scrolls, session.statementTime());
    }

    private String fetch(Utility.Fetch fetch, ResultReceiver receiver) {
        Portal portal = session.portals().get(fetch.cursor(), "cursor");
        List<ResultColumn> columns = portal.prepared().columns();
        if (columns == null) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "portal \"%s\" returns no rows",
                    fetch.cursor());
        }
        Cursor cursor = cursorOf(portal);
        return fetch.move()
                ? "MOVE " + cursor.move(fetch.direction(), fetch.count())
                : "FETCH "
                        + cursor.fetch(
                                fetch.direction(),
                                fetch.count(),
                                receiver.start(columns, session.valueText()));
    }

    /// A statement that writes runs to its end however few of its rows are asked for.
    private Cursor cursorOf(Portal portal) {
        Prepared prepared = portal.prepared();
        if (portal.cursor == null && prepared.streams() && !portal.started) {
            portal.cursor =
                    queries.open(plannable(prepared.statement()), portal.arguments, prepared);
        } else if (portal.cursor == null) {
            ResultSpool rows = new ResultSpool(session.shared().spillFolder);
            int width = requireNonNull(prepared.columns()).size();
            portal.cursor =
                    new Cursor(
                            rows,
                            width,
                            Utility.DeclareCursor.Scroll.NO_SCROLL,
                            () -> false,
                            () -> {});
            if (!portal.started) {
                portal.tag =
                        run(
                                requireNonNull(prepared.statement()),
                                portal.arguments,
                                prepared.guard((_, _) -> rows::append));
            }
        }
        portal.started = true;
        return portal.cursor;
    }

    private void send(
            List<ResultColumn> columns, List<List<String>> rows, ResultReceiver receiver) {
        BatchBuilder batch = new BatchBuilder(Prepared.types(columns));
        rows.forEach(row -> batch.appendRow(row.stream().map(Bytes::of).toArray()));
        receiver.start(columns, session.valueText()).accept(batch.build());
    }

    private static String done(String tag, Runnable work) {
        work.run();
        return tag;
    }

    private static List<ResultColumn> settingColumns(@Nullable String name) {
        return name == null ? ALL_SETTINGS : textColumns(Settings.named(name).name());
    }

    private static List<ResultColumn> planColumns(ExplainOptions options) {
        return List.of(new ResultColumn("QUERY PLAN", options.resultType(), 0, 0));
    }

    private static List<ResultColumn> textColumns(String... names) {
        return Stream.of(names).map(name -> new ResultColumn(name, SqlType.TEXT, 0, 0)).toList();
    }

    private static Sourced<Statement> widen(Sourced<? extends Statement> statement) {
        return new Sourced<>(statement.node(), statement.text());
    }

    /// Only EXPLAIN can bring another kind of statement here.
    private static Sourced<Plannable> plannable(@Nullable Sourced<Statement> statement) {
        if (statement != null && statement.node() instanceof Plannable node) {
            return new Sourced<>(node, statement.text());
        }
        throw SqlError.unsupported("EXPLAIN of this kind of statement").hint("Explain its query.");
    }
}
