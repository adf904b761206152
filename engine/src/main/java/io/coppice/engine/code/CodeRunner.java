package io.coppice.engine.code;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.Conditions;
import io.coppice.engine.error.RaisedError;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.ScalarCompiler;
import io.coppice.engine.expr.StepBudget;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Instruction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs an [Expr.Code], on one thread. Each statement becomes a closure, and each expression is compiled when it is first reached.
public final class CodeRunner implements ScalarCompiler.ParameterSource {
    private static final int GO_ON = 0;
    private static final int RETURNED = -1;
    private static final int STEPS_PER_TURN = 1 << 16;

    /// Returns [#GO_ON], [#RETURNED], or the [#signal] of a jump that is under way.
    private interface Step {
        int run();
    }

    private final Expr.Code code;
    private final Environment environment;
    private final Runnable checkpoint;
    private final @Nullable StepBudget budget;
    private final @Nullable Object[] variables;
    private final Step body;
    private @Nullable Object result;
    private @Nullable SqlError handled;
    private int steps;

    public CodeRunner(Expr.Code code, Environment given) {
        this.code = code;
        budget = given.checkpoint() == null ? new StepBudget() : null;
        environment = budget == null ? given : given.checkedBy(budget);
        checkpoint = requireNonNull(environment.checkpoint());
        variables = new Object[code.variables()];
        body = compile(code.body());
    }

    /// @param arguments the code, and then the values of the first variables
    public @Nullable Object call(@Nullable Object[] arguments) {
        for (int i = 1; i < arguments.length; i++) {
            if (arguments[i] == null && code.strict()) {
                return null;
            }
            variables[i - 1] = owned(arguments[i]);
        }
        Arrays.fill(variables, arguments.length - 1, variables.length, null);
        if (budget != null) {
            budget.renew();
        }
        checkpoint.run();
        var _ = body.run();
        return result;
    }

    @Override
    public @Nullable Object get(int slot) {
        return variables[slot];
    }

    private static @Nullable Object owned(@Nullable Object value) {
        return value instanceof Bytes lent ? Bytes.of(lent.toArray()) : value;
    }

    private static int signal(int label, boolean exits) {
        return 2 * label + (exits ? 1 : 2);
    }

    private Step compile(List<Instruction> instructions) {
        Step[] parts = new Step[instructions.size()];
        Arrays.setAll(parts, i -> compile(instructions.get(i)));
        if (parts.length == 1) {
            return parts[0];
        }
        return () -> {
            for (Step part : parts) {
                int pending = part.run();
                if (pending != GO_ON) {
                    return pending;
                }
            }
            return GO_ON;
        };
    }

    private Step compile(Instruction instruction) {
        return switch (instruction) {
            case Instruction.Assign(var place, int slot, var value) -> {
                Operand operand = new Operand(place, value);
                yield () -> {
                    variables[slot] = owned(operand.value());
                    return GO_ON;
                };
            }
            case Instruction.AssignField assign -> assignField(assign);
            case Instruction.If choice -> choose(choice);
            case Instruction.While loop -> repeat(loop);
            case Instruction.ForRange loop -> count(loop);
            case Instruction.ForEach loop -> iterate(loop);
            case Instruction.Jump(int label, boolean exits) -> () -> signal(label, exits);
            case Instruction.Block block -> block(block);
            case Instruction.Return(var place, var value) -> {
                Operand operand = new Operand(place, value);
                yield () -> {
                    result = owned(operand.value());
                    return RETURNED;
                };
            }
            case Instruction.ReturnQuery query -> query(query);
            case Instruction.Fail fail -> fail(fail);
            case Instruction.FailAgain _ ->
                    () -> {
                        throw requireNonNull(handled);
                    };
        };
    }

    private Step assignField(Instruction.AssignField assign) {
        Operand operand = new Operand(assign.place(), assign.value());
        CompositeType type = (CompositeType) assign.row();
        return () -> {
            Object value = owned(operand.value());
            SqlRow old = (SqlRow) variables[assign.slot()];
            @Nullable Object[] fields =
                    old == null ? new Object[type.parts().size()] : old.values().toArray();
            fields[assign.field()] = value;
            List<@Nullable Object> values = Arrays.<@Nullable Object>asList(fields);
            variables[assign.slot()] =
                    old == null ? type.row(values) : new SqlRow(old.names(), old.types(), values);
            return GO_ON;
        };
    }

    private Step query(Instruction.ReturnQuery query) {
        return () -> {
            // A parameter gives its constant a type of its own.
            List<Expr> arguments =
                    Lists.generate(
                            variables.length,
                            slot -> new Expr.Constant(SqlType.UNKNOWN, variables[slot]));
            result = owned(new StageRunner(environment, arguments).valueOf(query.stages()));
            return RETURNED;
        };
    }

    private Step choose(Instruction.If choice) {
        List<Instruction.Branch> branches = choice.branches();
        Operand[] conditions = new Operand[branches.size()];
        Step[] bodies = new Step[branches.size()];
        Arrays.setAll(conditions, i -> new Operand(choice.place(), branches.get(i).condition()));
        Arrays.setAll(bodies, i -> compile(branches.get(i).body()));
        Step otherwise = compile(choice.otherwise());
        return () -> {
            for (int i = 0; i < conditions.length; i++) {
                if (conditions[i].holds()) {
                    return bodies[i].run();
                }
            }
            return otherwise.run();
        };
    }

    private Step repeat(Instruction.While loop) {
        Operand condition = new Operand(loop.place(), loop.condition());
        LoopBody turn = new LoopBody(loop.place(), loop.label(), loop.body());
        return () -> {
            int pending = GO_ON;
            while (pending == GO_ON && condition.holds()) {
                pending = turn.run();
            }
            return turn.end(pending);
        };
    }

    private Step count(Instruction.ForRange loop) {
        Operand from = new Operand(loop.place(), loop.from());
        Operand to = new Operand(loop.place(), loop.to());
        Operand by = new Operand(loop.place(), loop.step());
        LoopBody turn = new LoopBody(loop.place(), loop.label(), loop.body());
        long sign = loop.reverse() ? -1 : 1;
        int counter = loop.counter();
        return () -> {
            long first = from.integer();
            long last = to.integer();
            long step = by.integer();
            if (step <= 0) {
                throw locate(
                        SqlError.of(
                                SqlState.INVALID_PARAMETER_VALUE,
                                "BY value of FOR loop must be greater than zero"),
                        loop.place());
            }
            int pending = GO_ON;
            for (long next = first;
                    pending == GO_ON && sign * next <= sign * last;
                    next += sign * step) {
                variables[counter] = next;
                pending = turn.run();
            }
            variables[loop.found()] = sign * first <= sign * last;
            return turn.end(pending);
        };
    }

    private Step iterate(Instruction.ForEach loop) {
        Operand array = new Operand(loop.place(), loop.array());
        LoopBody turn = new LoopBody(loop.place(), loop.label(), loop.body());
        return () -> {
            List<@Nullable Object> elements = ((SqlArray) requireNonNull(array.value())).elements();
            int pending = GO_ON;
            for (int i = 0; pending == GO_ON && i < elements.size(); i++) {
                variables[loop.element()] = elements.get(i);
                pending = turn.run();
            }
            variables[loop.found()] = !elements.isEmpty();
            return turn.end(pending);
        };
    }

    /// Nothing needs undoing: a body writes only variables, and those keep their values.
    private Step block(Instruction.Block block) {
        Step guarded = compile(block.body());
        List<Step> handlers = Lists.map(block.handlers(), handler -> compile(handler.body()));
        int exit = signal(block.label(), true);
        return () -> {
            int pending;
            try {
                pending = guarded.run();
            } catch (SqlError error) {
                pending = handle(error, block, handlers);
            }
            return pending == exit ? GO_ON : pending;
        };
    }

    private int handle(SqlError error, Instruction.Block block, List<Step> handlers) {
        // Whether memory or the stack suffices differs between replicas, whose keys must not.
        boolean exhausted =
                error.state() == SqlState.OUT_OF_MEMORY
                        || error.state() == SqlState.STATEMENT_TOO_COMPLEX;
        for (int i = 0; i < handlers.size() && !exhausted; i++) {
            Instruction.Handler handler = block.handlers().get(i);
            if (Conditions.catches(handler.conditions(), handler.others(), error)) {
                checkpoint.run();
                variables[block.error().getFirst()] = Bytes.of(error.code());
                variables[block.error().getLast()] = Bytes.of(error.report().message());
                SqlError outer = handled;
                handled = error;
                try {
                    return handlers.get(i).run();
                } finally {
                    handled = outer;
                }
            }
        }
        throw error;
    }

    private Step fail(Instruction.Fail fail) {
        List<Operand> arguments =
                Lists.map(fail.arguments(), each -> new Operand(fail.place(), each));
        List<Operand> options =
                Lists.map(fail.options(), each -> new Operand(fail.place(), each.value()));
        return () -> {
            RaisedError raised = new RaisedError(fail.message(), i -> arguments.get(i).text());
            List<@Nullable String> texts = new ArrayList<>();
            options.forEach(option -> texts.add(option.text()));
            try {
                for (int i = 0; i < texts.size(); i++) {
                    raised.set(fail.options().get(i).name(), texts.get(i));
                }
                throw raised.toError(SqlState.RAISE_EXCEPTION);
            } catch (SqlError error) {
                throw locate(error, fail.place());
            }
        };
    }

    private SqlError locate(SqlError error, String place) {
        return error.within(code.title() + place);
    }

    private final class LoopBody {
        private final String place;
        private final int label;
        private final Step inside;

        LoopBody(String place, int label, List<Instruction> instructions) {
            this.place = place;
            this.label = label;
            inside = compile(instructions);
        }

        int run() {
            try {
                checkpoint.run();
            } catch (SqlError error) {
                throw locate(error, place);
            }
            if (++steps % STEPS_PER_TURN == 0) {
                giveWay();
            }
            int pending = inside.run();
            return pending == signal(label, false) ? GO_ON : pending;
        }

        /// What is still under way once the loop has ended.
        int end(int pending) {
            return pending == signal(label, true) ? GO_ON : pending;
        }
    }

    @SuppressWarnings(
            "ThreadPriorityCheck") // Tasks are virtual threads, which nothing else takes off their
    // core.
    private static void giveWay() {
        Thread.yield();
    }

    private final class Operand {
        private final String place;
        private final Expr expression;
        private ScalarCompiler.@Nullable Scalar compiled;

        Operand(String place, Expr expression) {
            this.place = place;
            this.expression = expression;
        }

        @Nullable Object value() {
            try {
                if (compiled == null) {
                    compiled = new ScalarCompiler(environment).compile(expression);
                }
                return compiled.evaluate(CodeRunner.this);
            } catch (SqlError error) {
                throw locate(error, place);
            }
        }

        boolean holds() {
            return value() instanceof Boolean truth && truth;
        }

        long integer() {
            return (Long) requireNonNull(value());
        }

        @Nullable String text() {
            Object value = value();
            return value == null
                    ? null
                    : expression.type().toText(value, environment.textContext());
        }
    }
}
