package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.RaisedError;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Instruction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Step;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds the statements of a body in PL/pgSQL to [Instruction]s. It fails with an [SqlError] at whatever needs a table or
/// the session, or has no fixed type, and at any mistake. The body is then left to the coordinator's interpreter.
final class CodeBinder {
    /// An enclosing loop or block, whose place in `enclosing` is its label.
    private record Level(String name, boolean loop) {}

    private final CodeVariables variables;
    private final SqlType result;
    private final List<Integer> outputs;
    private final int found;
    private final List<Level> enclosing = new ArrayList<>();
    private int handlers;

    /// @param outputs the slots of the OUT parameters
    /// @param found that of FOUND
    CodeBinder(CodeVariables variables, SqlType result, List<Integer> outputs, int found) {
        this.variables = variables;
        this.result = result;
        this.outputs = outputs;
        this.found = found;
    }

    /// @param noun what an error calls the function
    List<Instruction> bind(Procedural.Program program, String noun) {
        variables.define(found, SqlType.BOOL);
        List<Instruction> body = new ArrayList<>();
        body.add(new Instruction.Assign("", found, Expr.Constant.FALSE));
        add(program.body(), body);
        SqlError ranOut =
                SqlError.of(
                        SqlState.FUNCTION_EXECUTED_NO_RETURN_STATEMENT,
                        "control reached end of %s without RETURN",
                        noun);
        body.add(
                new Instruction.Return(
                        "",
                        outputs.isEmpty() ? new Expr.Raise(ranOut.report(), result) : ofOutputs()));
        return body;
    }

    private List<Instruction> bind(List<Step> steps) {
        List<Instruction> bound = new ArrayList<>();
        variables.nested(() -> steps.forEach(step -> add(step, bound)));
        return bound;
    }

    private void add(Step step, List<Instruction> to) {
        String place = " line " + step.line() + " at " + step.title();
        switch (step.action()) {
            case Procedural.Block block -> addBlock(block, to);
            case Procedural.Assign(var target, var value) ->
                    to.add(variables.assign(place, target, value));
            case Procedural.Run(Procedural.Written(var query), Procedural.Into(_, var targets))
                    when targets.size() == 1
                            && variables.typeOf(targets.getFirst()).base().kind()
                                    != TypeKind.RECORD -> {
                to.add(variables.assign(place, targets.getFirst(), query));
                to.add(new Instruction.Assign(place, found, Expr.Constant.TRUE));
            }
            case Procedural.If(var branches, var otherwise) ->
                    to.add(choice(place, branches, otherwise));
            case Procedural.Case(var subject, var branches, var otherwise) -> {
                if (subject != null) {
                    Expr value = variables.value(subject.value(), null);
                    variables.define(subject.target().variable().slot(), value.type());
                    to.add(
                            new Instruction.Assign(
                                    place, subject.target().variable().slot(), value));
                }
                to.add(choice(place, branches, otherwise));
            }
            case Procedural.Loop(var label, var condition, var body) ->
                    to.add(
                            new Instruction.While(
                                    place,
                                    enclosing.size(),
                                    conditionOf(condition),
                                    loopBody(label, body)));
            case Procedural.ForRange loop -> to.add(forRange(place, loop));
            case Procedural.ForEach loop -> to.add(forEach(place, loop));
            case Procedural.Jump jump -> {
                List<Instruction> leave =
                        List.of(new Instruction.Jump(labelOf(jump), jump.exits()));
                Instruction.Branch taken =
                        new Instruction.Branch(conditionOf(jump.condition()), leave);
                to.add(new Instruction.If(place, List.of(taken), List.of()));
            }
            case Procedural.Return(var value) ->
                    to.add(
                            new Instruction.Return(
                                    place,
                                    value == null
                                            ? ofOutputs()
                                            : variables.valueOfType(value, result)));
            case Procedural.Raise raise when raise.level() == Procedural.Level.EXCEPTION ->
                    to.add(fail(place, raise));
            case Procedural.RaiseAgain _ when handlers > 0 -> to.add(new Instruction.FailAgain());
            default -> throw CodeVariables.unsuited();
        }
    }

    private Expr conditionOf(@Nullable Sql written) {
        return written == null ? Expr.Constant.TRUE : variables.value(written, SqlType.BOOL);
    }

    private void addBlock(Procedural.Block block, List<Instruction> to) {
        for (Procedural.Declaration declaration : block.declarations()) {
            to.add(
                    variables.declare(
                            " line "
                                    + declaration.line()
                                    + " during statement block local variable initialization",
                            declaration));
        }
        int label = enclosing.size();
        enclosing.add(new Level(block.label(), false));
        List<Instruction> body = bind(block.body());
        List<Integer> error = Lists.map(block.error(), Procedural.Variable::slot);
        error.forEach(slot -> variables.define(slot, SqlType.TEXT));
        handlers++;
        List<Instruction.Handler> bound = new ArrayList<>();
        for (Procedural.Handler handler : block.handlers()) {
            bound.add(
                    new Instruction.Handler(
                            handler.conditions(), handler.others(), bind(handler.body())));
        }
        handlers--;
        enclosing.removeLast();
        to.add(new Instruction.Block(label, body, bound, error));
    }

    /// A branch that is never taken, such as that for another `TG_OP`, may hold anything.
    private Instruction choice(
            String place, List<Procedural.Branch> branches, @Nullable List<Step> otherwise) {
        List<Instruction.Branch> bound = new ArrayList<>();
        for (Procedural.Branch branch : branches) {
            Expr condition = conditionOf(branch.condition());
            if (condition.equals(Expr.Constant.TRUE)) {
                return new Instruction.If(place, bound, bind(branch.body()));
            }
            if (!(condition instanceof Expr.Constant)) {
                bound.add(new Instruction.Branch(condition, bind(branch.body())));
            }
        }
        if (otherwise != null) {
            return new Instruction.If(place, bound, bind(otherwise));
        }
        SqlError missing =
                SqlError.of(SqlState.CASE_NOT_FOUND, "case not found")
                        .hint("CASE statement is missing ELSE part.");
        return new Instruction.If(
                place,
                bound,
                List.of(new Instruction.Return(place, new Expr.Raise(missing.report(), result))));
    }

    private List<Instruction> loopBody(String name, List<Step> body) {
        enclosing.add(new Level(name, true));
        List<Instruction> bound = bind(body);
        enclosing.removeLast();
        return bound;
    }

    private int labelOf(Procedural.Jump jump) {
        for (int label = enclosing.size() - 1; label >= 0; label--) {
            Level level = enclosing.get(label);
            if (jump.label().isEmpty() ? level.loop() : jump.label().equals(level.name())) {
                return label;
            }
        }
        throw CodeVariables.unsuited();
    }

    private Instruction forRange(String place, Procedural.ForRange loop) {
        Expr from = limit(loop.from(), "lower bound");
        Expr to = limit(loop.to(), "upper bound");
        Expr step =
                loop.step() == null
                        ? new Expr.Constant(SqlType.INT4, 1L)
                        : limit(loop.step(), "BY value");
        int counter = loop.counter().slot();
        variables.define(counter, SqlType.INT4);
        return new Instruction.ForRange(
                place,
                enclosing.size(),
                counter,
                found,
                from,
                to,
                step,
                loop.reverse(),
                loopBody(loop.label(), loop.body()));
    }

    private Expr limit(Sql written, String what) {
        return CodeVariables.notNull(
                variables.value(written, SqlType.INT4), what + " of FOR loop cannot be null");
    }

    private Instruction forEach(String place, Procedural.ForEach loop) {
        Expr array = variables.value(loop.array(), null);
        SqlType element = array.type().base().element();
        Procedural.Target target = loop.targets().getFirst();
        if (loop.slice() != 0
                || loop.targets().size() != 1
                || element == null
                || variables.typeOf(target).base().element() != null) {
            throw CodeVariables.unsuited();
        }
        int slot = variables.add(element);
        Instruction take = variables.assign(place, target, slot);
        return new Instruction.ForEach(
                place,
                enclosing.size(),
                slot,
                found,
                CodeVariables.notNull(array, "FOREACH expression must not be null"),
                Lists.concat(List.of(take), loopBody(loop.label(), loop.body())));
    }

    private Instruction fail(String place, Procedural.Raise raise) {
        List<Instruction.Option> options = new ArrayList<>();
        if (raise.condition() != null) {
            options.add(
                    new Instruction.Option(
                            RaisedError.CODE,
                            new Expr.Constant(SqlType.TEXT, Bytes.of(raise.condition()))));
        }
        for (Procedural.Using using : raise.options()) {
            options.add(new Instruction.Option(using.option().name(), printable(using.value())));
        }
        return new Instruction.Fail(
                place, raise.message(), Lists.map(raise.arguments(), this::printable), options);
    }

    private Expr printable(Sql written) {
        Expr value = variables.value(written, null);
        if (value.type().contains(SqlType::namesObject)) {
            throw CodeVariables.unsuited();
        }
        return value;
    }

    private Expr ofOutputs() {
        List<RexNode> values = Lists.map(outputs, variables::read);
        return EngineExpressions.lower(
                switch (values.size()) {
                    case 0 -> throw CodeVariables.unsuited();
                    case 1 -> values.getFirst();
                    default -> RowValues.of((CompositeType) result, values);
                });
    }
}
