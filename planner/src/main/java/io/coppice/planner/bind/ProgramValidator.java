package io.coppice.planner.bind;

import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Procedural;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// Finds the mistakes in a body of PL/pgSQL that its grammar cannot, before any of it runs.
public final class ProgramValidator {
    private final PlanningContext context;

    /// By slot, those that are known before a call.
    private final Map<Integer, SqlType> types = new HashMap<>();

    public ProgramValidator(PlanningContext context) {
        this.context = context;
    }

    /// For CREATE FUNCTION.
    public void check(Routine routine, Consumer<SqlError> warn) {
        Procedural.Program program = RoutineInstance.of(routine).program();
        List<SqlType> parameters =
                routine.isTrigger()
                        ? List.of(SqlType.RECORD, SqlType.RECORD)
                        : Lists.map(routine.parameters(), Routine.Parameter::type);
        for (int slot = 0; slot < parameters.size(); slot++) {
            if (!parameters.get(slot).polymorphic()) {
                types.put(slot, parameters.get(slot));
            }
        }
        for (String name : program.outline().shadowing()) {
            SqlError finding =
                    SqlError.of(
                            SqlState.DUPLICATE_ALIAS,
                            "variable \"%s\" shadows a previously defined variable",
                            name);
            ExtraCheck.SHADOWED_VARIABLES.report(finding, context.environment(), warn);
        }
        try {
            check(program);
        } catch (SqlError error) {
            throw error.within("compilation of PL/pgSQL function \"" + routine.name() + "\"");
        }
    }

    public void check(Procedural.Program program) {
        VariableTypes declared = new VariableTypes(new NameResolver(context), this::typeOf);
        for (Procedural.Declaration declaration : program.outline().declarations()) {
            try {
                types.put(declaration.variable().slot(), declared.of(declaration));
            } catch (SqlError error) {
                // What Coppice lacks is no mistake, and fails only the call that reaches it.
                if (error.state() != SqlState.FEATURE_NOT_SUPPORTED) {
                    throw error;
                }
            }
        }
        for (Procedural.Variable variable : program.outline().scalars()) {
            if (typeOf(new Procedural.Target(variable, null)).base().kind() == TypeKind.RECORD) {
                throw SqlError.of(
                        SqlState.SYNTAX_ERROR, "\"%s\" is not a scalar variable", variable.name());
            }
        }
    }

    /// Text, which passes every check, stands for a type that only a call tells.
    private SqlType typeOf(Procedural.Target target) {
        SqlType type = types.getOrDefault(target.variable().slot(), SqlType.TEXT);
        if (target.field() == null) {
            return type;
        }
        CompositeType row = CompositeType.fieldsOf(type);
        return row == null
                ? SqlType.TEXT
                : row.parts()
                        .get(
                                ProceduralStatement.placeOf(
                                        target.field(), target.variable().name(), type));
    }
}
