package io.coppice.coordinator.procedural;

import io.coppice.catalog.model.Routine;
import io.coppice.catalog.print.Naming;
import io.coppice.catalog.print.RoutinePrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.Conditions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.ProgramValidator;
import io.coppice.planner.bind.RoutineInstance;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Step;
import io.coppice.sql.parser.Parser;
import io.coppice.sql.parser.ProceduralHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs one call of a function in PL/pgSQL, or one DO.
///
/// A step returns null to go on, or else the EXIT, CONTINUE or RETURN that is under way.
public final class Interpreter implements CallStack.Frame {
    private final @Nullable Routine routine;
    private final CallFrame frame;
    private final SqlSteps sql;
    private final Loops loops;
    private final Results results;

    /// What is being done, for an error's context. It stays as it is when that fails.
    private int line;

    /// Empty while a block gives its variables their first values.
    private String title = "";

    /// The error whose handler is running.
    private @Nullable SqlError handled;

    /// The last one that has this call in its context.
    private @Nullable SqlError located;

    private Interpreter(@Nullable Routine routine, CallFrame frame, Results results) {
        this.routine = routine;
        this.frame = frame;
        this.results = results;
        sql = new SqlSteps(frame);
        loops = new Loops(frame, sql, this::run);
    }

    /// @param arguments the boxed values of its inputs
    /// @param caller gets its one value, or each of its set
    public static void call(
            RoutineInstance instance,
            Procedural.Program program,
            List<@Nullable Object> arguments,
            ExpressionCache expressions,
            ProceduralHost host,
            Consumer<@Nullable Object> caller) {
        Routine routine = instance.routine();
        List<Routine.Parameter> parameters = routine.parameters();
        CallFrame frame = new CallFrame(program, parameters.size(), expressions, host);
        frame.collateBy(instance.collation());
        if (instance.hasResultVariable()) {
            frame.define(parameters.size() + 1, instance.result(), null);
        }
        List<SqlType> outputTypes =
                routine.outputs().size() > 1
                        ? instance.result().parts()
                        : List.of(instance.result());
        List<Integer> outputs = new ArrayList<>();
        for (int slot = 0, input = 0; slot < parameters.size(); slot++) {
            Routine.Mode mode = parameters.get(slot).mode();
            if (mode.isInput()) {
                frame.define(slot, instance.argumentTypes().get(input), arguments.get(input));
                input++;
            } else {
                frame.define(slot, outputTypes.get(outputs.size()), null);
            }
            if (mode.isOutput()) {
                outputs.add(slot);
            }
        }
        new Interpreter(routine, frame, new Results(frame, instance.result(), outputs, caller))
                .runWhole(program);
    }

    /// Runs a trigger's function, and gives the row that it returns.
    ///
    /// @param held takes its INSERTs, if they are to run later
    public static void fire(
            Routine function,
            Procedural.Program program,
            TriggerEvent event,
            @Nullable HeldInserts held,
            ExpressionCache expressions,
            ProceduralHost host,
            Consumer<@Nullable Object> caller) {
        CallFrame frame =
                new CallFrame(program, ProceduralHeader.OF_TRIGGER.size(), expressions, host);
        frame.holdInserts(held);
        List<Value> constants = expressions.constantsOf(event);
        SqlType row = constants.getFirst().type();
        frame.define(0, new Value(row, event.newRow()));
        frame.define(1, new Value(row, event.oldRow()));
        for (int slot = 2; slot < constants.size(); slot++) {
            frame.define(slot, constants.get(slot));
        }
        new Interpreter(
                        function,
                        frame,
                        new Results(frame, event.resultType(row), List.of(), caller))
                .runWhole(program);
    }

    /// DO.
    public static void runAnonymous(String body, ProceduralHost host) {
        Procedural.Program program;
        try {
            program = Parser.program(body, ProceduralHeader.ANONYMOUS);
            if (!program.outline().declarations().isEmpty()) {
                new ProgramValidator(host.planning()).check(program);
            }
        } catch (SqlError error) {
            throw error.withoutPosition();
        }
        CallFrame frame = new CallFrame(program, 0, new ExpressionCache(), host);
        new Interpreter(null, frame, new Results(frame, SqlType.VOID, List.of(), _ -> {}))
                .runWhole(program);
    }

    private void runWhole(Procedural.Program program) {
        frame.callStack().push(this);
        try {
            Procedural ending = run(program.body());
            if (returnsSet() || ending instanceof Procedural.Return) {
                return;
            }
            line = 0;
            if (results.outputs().isEmpty() && !results.type().equals(SqlType.VOID)) {
                throw SqlError.of(
                        SqlState.FUNCTION_EXECUTED_NO_RETURN_STATEMENT,
                        "control reached end of %s without RETURN",
                        routine != null && routine.isTrigger() ? "trigger procedure" : "function");
            }
            results.give(null);
        } catch (SqlError error) {
            throw locate(error);
        } finally {
            frame.callStack().pop(this);
        }
    }

    private boolean returnsSet() {
        return routine != null && routine.returnsSet();
    }

    @SuppressWarnings("ReferenceEquality") // RAISE on its own throws the very same error again.
    private SqlError locate(SqlError error) {
        if (error != located) {
            located = error.within(place(this::naming));
        }
        return error;
    }

    private Naming naming() {
        return new NameResolver(frame.planning()).naming();
    }

    private String place(Supplier<Naming> naming) {
        String name =
                routine == null
                        ? ProceduralHeader.ANONYMOUS.name()
                        : new RoutinePrinter(naming.get(), routine).signature();
        String activity =
                title.isEmpty()
                        ? " during statement block local variable initialization"
                        : " at " + title;
        return "PL/pgSQL function " + name + (line == 0 ? "" : " line " + line + activity);
    }

    @Override
    public List<String> lines(Naming naming) {
        String place = place(() -> naming);
        String statement = frame.runningStatement();
        return statement == null ? List.of(place) : List.of(statement, place);
    }

    private @Nullable Procedural run(List<Step> steps) {
        for (Step step : steps) {
            Procedural pending = run(step);
            if (pending != null) {
                return pending;
            }
        }
        return null;
    }

    private @Nullable Procedural run(Step step) {
        int outerLine = line;
        String outerTitle = title;
        line = step.line();
        title = step.title();
        Procedural pending = run(step.action());
        line = outerLine;
        title = outerTitle;
        return pending;
    }

    private @Nullable Procedural run(Procedural action) {
        switch (action) {
            case Procedural.Block block -> {
                return block(block);
            }
            case Procedural.If(var branches, var otherwise) -> {
                return run(choose(branches, otherwise));
            }
            case Procedural.Case(var subject, var branches, var otherwise) -> {
                if (subject != null) {
                    frame.assign(subject.target(), subject.value());
                }
                return run(choose(branches, otherwise));
            }
            case Procedural.Loop loop -> {
                return loops.run(loop);
            }
            case Procedural.ForRange loop -> {
                return loops.run(loop);
            }
            case Procedural.ForRows loop -> {
                return loops.run(loop);
            }
            case Procedural.ForEach loop -> {
                return loops.run(loop);
            }
            case Procedural.Jump jump -> {
                return jump.condition() == null || frame.holds(jump.condition()) ? jump : null;
            }
            case Procedural.Return(var value) -> {
                if (!returnsSet()) {
                    results.give(value);
                }
                return action;
            }
            case Procedural.Assign(var target, var value) -> frame.assign(target, value);
            case Procedural.ReturnNext(var value) -> results.giveNext(value);
            case Procedural.ReturnQuery(var source) -> returnQuery(source);
            case Procedural.Raise raise -> new Raising(frame).raise(raise);
            case Procedural.RaiseAgain _ -> {
                located = requireHandled("RAISE without parameters");
                throw located;
            }
            case Procedural.Assert check -> new Raising(frame).check(check);
            case Procedural.Perform(var query) -> sql.perform(query);
            case Procedural.Run statement -> sql.run(statement);
            case Procedural.GetDiagnostics(_, var items) ->
                    items.forEach(each -> frame.assign(each.target(), diagnostic(each.item())));
            case Procedural.Open(var cursor, var source, boolean scrolls) ->
                    new CursorSteps(frame, sql).open(cursor, source, scrolls, false);
            case Procedural.Fetch fetch -> new CursorSteps(frame, sql).fetch(fetch);
            case Procedural.Close(var cursor) -> new CursorSteps(frame, sql).close(cursor);
            case Procedural.EndTransaction(var command) -> frame.host().endTransaction(command);
        }
        return null;
    }

    private List<Step> choose(List<Procedural.Branch> branches, @Nullable List<Step> otherwise) {
        for (Procedural.Branch branch : branches) {
            if (frame.holds(branch.condition())) {
                return branch.body();
            }
        }
        if (otherwise == null) {
            throw SqlError.of(SqlState.CASE_NOT_FOUND, "case not found")
                    .hint("CASE statement is missing ELSE part.");
        }
        return otherwise;
    }

    private @Nullable Procedural block(Procedural.Block block) {
        title = "";
        for (Procedural.Declaration declaration : block.declarations()) {
            line = declaration.line();
            new Declarations(frame).declare(declaration);
        }
        Procedural pending = block.handlers().isEmpty() ? run(block.body()) : guarded(block);
        boolean endsHere =
                pending instanceof Procedural.Jump jump
                        && !jump.label().isEmpty()
                        && jump.label().equals(block.label());
        return endsHere ? null : pending;
    }

    private @Nullable Procedural guarded(Procedural.Block block) {
        ProceduralHost outer = frame.host();
        AtomicReference<@Nullable Procedural> pending = new AtomicReference<>();
        try {
            outer.subtransaction(
                    inner -> {
                        frame.setHost(inner);
                        try {
                            pending.set(run(block.body()));
                        } finally {
                            frame.setHost(outer);
                        }
                    });
            return pending.get();
        } catch (SqlError error) {
            for (Procedural.Handler handler : block.handlers()) {
                if (Conditions.catches(handler.conditions(), handler.others(), error)) {
                    return handle(
                            frame.planning().catalog().withSchemaName(locate(error)),
                            block,
                            handler);
                }
            }
            throw error;
        }
    }

    private @Nullable Procedural handle(
            SqlError error, Procedural.Block block, Procedural.Handler handler) {
        frame.host().checkCancelled();
        frame.define(block.error().getFirst().slot(), SqlType.TEXT, Bytes.of(error.code()));
        frame.define(
                block.error().getLast().slot(), SqlType.TEXT, Bytes.of(error.report().message()));
        SqlError outer = handled;
        handled = error;
        try {
            return run(handler.body());
        } finally {
            handled = outer;
        }
    }

    private SqlError requireHandled(String what) {
        if (handled == null) {
            throw SqlError.of(
                    SqlState.STACKED_DIAGNOSTICS_ACCESSED_WITHOUT_ACTIVE_HANDLER,
                    "%s cannot be used outside an exception handler",
                    what);
        }
        return handled;
    }

    private Value diagnostic(Procedural.Item item) {
        return switch (item) {
            case ROW_COUNT -> new Value(SqlType.INT8, sql.rowCount());
            case PG_ROUTINE_OID -> new Value(SqlType.OID, routine == null ? 0 : routine.oid());
            case PG_CONTEXT -> withCallers(place(this::naming));
            case PG_EXCEPTION_CONTEXT -> withCallers(ofHandled(item));
            default -> Value.text(ofHandled(item));
        };
    }

    private String ofHandled(Procedural.Item item) {
        return Raising.describe(requireHandled("GET STACKED DIAGNOSTICS"), item);
    }

    private Value withCallers(String context) {
        return Value.text(
                String.join(
                        "\n",
                        Lists.concat(List.of(context), frame.callStack().around(this, naming()))));
    }

    private void returnQuery(Procedural.Source source) {
        try (ProceduralHost.Rows rows = new RowSources(frame).toReturn(source)) {
            RowStream stream = new RowStream(rows, RowStream.PAGE_ROWS);
            results.requireColumns(stream.type().parts());
            long count = 0;
            for (; stream.hasNext(); count++) {
                frame.host().checkCancelled();
                results.giveRow(stream.next());
            }
            sql.noteRows(count);
        }
    }
}
