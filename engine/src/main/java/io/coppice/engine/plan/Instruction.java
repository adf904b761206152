package io.coppice.engine.plan;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;

/// A statement of an [Expr.Code]. Its expressions read the variables as parameters.
///
/// A `place` ends the line that an error's context gets. A `label` tells a loop or a block from those around it.
public sealed interface Instruction {
    @Stored(tag = "Assign", fields = "place slot value")
    record Assign(String place, int slot, Expr value) implements Instruction {}

    /// Changes one field of a variable, whose others are null if it was.
    @Stored(tag = "AssignField", fields = "place slot row field value")
    record AssignField(String place, int slot, SqlType row, int field, Expr value)
            implements Instruction {}

    @Stored(tag = "If", fields = "place branches otherwise")
    record If(String place, List<Branch> branches, List<Instruction> otherwise)
            implements Instruction {}

    @Stored(fields = "condition body")
    record Branch(Expr condition, List<Instruction> body) {}

    @Stored(tag = "While", fields = "place label condition body")
    record While(String place, int label, Expr condition, List<Instruction> body)
            implements Instruction {}

    /// @param found the variable that is then told whether the body has run
    @Stored(tag = "ForRange", fields = "place label counter found from to step reverse body")
    record ForRange(
            String place,
            int label,
            int counter,
            int found,
            Expr from,
            Expr to,
            Expr step,
            boolean reverse,
            List<Instruction> body)
            implements Instruction {}

    @Stored(tag = "ForEach", fields = "place label element found array body")
    record ForEach(
            String place, int label, int element, int found, Expr array, List<Instruction> body)
            implements Instruction {}

    /// EXIT or CONTINUE.
    @Stored(tag = "Jump", fields = "label exits")
    record Jump(int label, boolean exits) implements Instruction {}

    /// @param error the variables `SQLSTATE` and `SQLERRM`, if it has handlers
    @Stored(tag = "Block", fields = "label body handlers error")
    record Block(int label, List<Instruction> body, List<Handler> handlers, List<Integer> error)
            implements Instruction {}

    @Stored(fields = "conditions others body")
    record Handler(List<String> conditions, boolean others, List<Instruction> body) {}

    @Stored(tag = "Return", fields = "place value")
    record Return(String place, Expr value) implements Instruction {}

    /// Returns the one value of a query's one row, or null if it has none.
    @Stored(tag = "ReturnQuery", fields = "stages")
    record ReturnQuery(List<QueryStage> stages) implements Instruction {}

    /// RAISE EXCEPTION.
    ///
    /// @param message the pieces of its format, between which the arguments go; or none
    @Stored(tag = "Fail", fields = "place message arguments options")
    record Fail(String place, List<String> message, List<Expr> arguments, List<Option> options)
            implements Instruction {}

    /// @param name as USING has it, in capitals
    @Stored(fields = "name value")
    record Option(String name, Expr value) {}

    /// RAISE on its own, in a handler.
    @Stored(tag = "FailAgain")
    record FailAgain() implements Instruction {}

    /// The same with each expression changed, also in the statements inside it.
    default Instruction map(UnaryOperator<Expr> change) {
        UnaryOperator<List<Instruction>> all =
                steps -> steps.stream().map(step -> step.map(change)).toList();
        return switch (this) {
            case Assign(var place, int slot, var value) ->
                    new Assign(place, slot, change.apply(value));
            case AssignField(var place, int slot, var row, int field, var value) ->
                    new AssignField(place, slot, row, field, change.apply(value));
            case If(var place, var branches, var otherwise) -> {
                UnaryOperator<Branch> changed =
                        old -> new Branch(change.apply(old.condition()), all.apply(old.body()));
                yield new If(place, branches.stream().map(changed).toList(), all.apply(otherwise));
            }
            case While(var place, int label, var condition, var body) ->
                    new While(place, label, change.apply(condition), all.apply(body));
            case ForRange loop ->
                    new ForRange(
                            loop.place(),
                            loop.label(),
                            loop.counter(),
                            loop.found(),
                            change.apply(loop.from()),
                            change.apply(loop.to()),
                            change.apply(loop.step()),
                            loop.reverse(),
                            all.apply(loop.body()));
            case ForEach(var place, int label, int element, int found, var array, var body) ->
                    new ForEach(place, label, element, found, change.apply(array), all.apply(body));
            case Block(int label, var body, var handlers, var error) -> {
                UnaryOperator<Handler> changed =
                        old -> new Handler(old.conditions(), old.others(), all.apply(old.body()));
                yield new Block(
                        label, all.apply(body), handlers.stream().map(changed).toList(), error);
            }
            case Return(var place, var value) -> new Return(place, change.apply(value));
            case ReturnQuery(var stages) ->
                    new ReturnQuery(stages.stream().map(stage -> stage.map(change)).toList());
            case Fail(var place, var message, var arguments, var options) -> {
                UnaryOperator<Option> changed =
                        old -> new Option(old.name(), change.apply(old.value()));
                yield new Fail(
                        place,
                        message,
                        arguments.stream().map(change).toList(),
                        options.stream().map(changed).toList());
            }
            case Jump _, FailAgain _ -> this;
        };
    }
}
