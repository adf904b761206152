package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.RoutineFinder;
import io.coppice.sql.ast.RoutineCommand;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Finds the function that a statement names.
public record RoutineLookup(DdlContext context) {
    /// The errors that IF EXISTS passes over.
    public static final Set<SqlState> MISSING =
            Set.of(
                    SqlState.UNDEFINED_FUNCTION,
                    SqlState.UNDEFINED_OBJECT,
                    SqlState.INVALID_SCHEMA_NAME);

    public Routine require(RoutineCommand.Target target) {
        NameResolver names = new ObjectLookup(context).resolverFor(target.name());
        Optional<Routine> found = new RoutineFinder(names).find(target);
        if (found.isEmpty() && target.kind().includes(false) && isBuiltIn(target, names)) {
            throw SqlError.unsupported("changing the built-in function %s", target.name());
        }
        return found.orElseThrow(() -> new RoutineFinder(names).missing(target));
    }

    private static boolean isBuiltIn(RoutineCommand.Target target, NameResolver names) {
        List<SqlType> inputs =
                target.inputs() == null ? null : Lists.map(target.inputs(), names::signatureType);
        boolean inCatalog =
                target.name().schema() == null || target.name().schema().equals("pg_catalog");
        return inCatalog
                && Lists.any(
                        Functions.byName(target.name().name()),
                        each -> inputs == null || each.argumentTypes().equals(inputs));
    }

    /// The function of a schema that has this name and these types of input.
    public Optional<Routine> namesake(Routine routine) {
        return context.catalog().routines(routine.schema(), routine.name()).stream()
                .filter(other -> other.inputOids().equals(routine.inputOids()))
                .findFirst();
    }
}
