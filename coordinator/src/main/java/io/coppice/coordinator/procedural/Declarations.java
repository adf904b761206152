package io.coppice.coordinator.procedural;

import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.VariableTypes;
import io.coppice.sql.ast.Procedural;
import java.util.Objects;

/// Gives variables their types and first values.
record Declarations(CallFrame frame) {
    void declare(Procedural.Declaration declaration) {
        SqlType type = define(declaration);
        Procedural.Target whole = new Procedural.Target(declaration.variable(), null);
        if (declaration.initial() != null) {
            frame.assign(whole, declaration.initial());
        } else if (type.hasDomain()) {
            frame.assign(whole, new Value(SqlType.TEXT, null)); // The domain may forbid it.
        }
    }

    /// Leaves it null.
    SqlType define(Procedural.Declaration declaration) {
        NameResolver names = new NameResolver(frame.planning());
        SqlType type = new VariableTypes(names, this::typeOf).of(declaration);
        frame.define(declaration.variable().slot(), type, null);
        frame.collate(declaration, names);
        return type;
    }

    private SqlType typeOf(Procedural.Target target) {
        return Objects.requireNonNullElse(frame.typeOf(target), SqlType.RECORD);
    }
}
