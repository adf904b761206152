package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.RoutineCommand;
import java.util.List;
import java.util.Optional;

/// Finds the routine that a statement or a `regprocedure` names.
public record RoutineFinder(NameResolver names) {
    public Optional<Routine> find(RoutineCommand.Target target) {
        List<Routine> named = names.routines(target.name());
        if (target.inputs() == null) {
            return only(
                    Lists.filter(named, each -> target.kind().includes(each.procedure())), target);
        }
        List<Integer> types = Lists.map(target.inputs(), type -> names.signatureType(type).oid());
        Optional<Routine> found =
                only(
                        Lists.filter(
                                named,
                                each ->
                                        each.inputOids().equals(types)
                                                || (target.mayListOutputs()
                                                        && each.procedure()
                                                        && allOids(each).equals(types))),
                        target);
        if (found.isPresent() && !target.kind().includes(found.get().procedure())) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "%s is not a %s",
                    signature(target),
                    target.kind().noun());
        }
        if (found.isPresent()
                && target.kind() == RoutineCommand.Kind.AGGREGATE
                && !found.get().isAggregate()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "function %s is not an aggregate",
                    signature(target));
        }
        return found;
    }

    private static List<Integer> allOids(Routine routine) {
        return Lists.map(routine.parameters(), each -> each.type().oid());
    }

    /// One hides those later in the path that have its inputs.
    private static Optional<Routine> only(List<Routine> candidates, RoutineCommand.Target target) {
        if (candidates.stream().map(Routine::inputOids).distinct().count() > 1) {
            String noun = target.kind().word();
            SqlError error =
                    SqlError.of(
                            SqlState.AMBIGUOUS_FUNCTION,
                            "%s name \"%s\" is not unique",
                            noun,
                            target.name());
            throw target.inputs() != null
                    ? error
                    : error.hint("Specify the argument list to select the %s unambiguously.", noun);
        }
        return candidates.stream().findFirst();
    }

    public SqlError missing(RoutineCommand.Target target) {
        String noun = target.kind().noun();
        return target.inputs() == null
                ? SqlError.of(
                        SqlState.UNDEFINED_FUNCTION,
                        "could not find a %s named \"%s\"",
                        noun,
                        target.name())
                : SqlError.of(
                        SqlState.UNDEFINED_FUNCTION,
                        "%s %s does not exist",
                        noun,
                        signature(target));
    }

    private String signature(RoutineCommand.Target target) {
        List<String> types =
                Lists.map(
                        requireNonNull(target.inputs()),
                        type -> names.signatureType(type).displayName());
        return target.name() + "(" + String.join(", ", types) + ")";
    }
}
