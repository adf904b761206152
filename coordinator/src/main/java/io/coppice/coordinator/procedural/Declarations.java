package io.coppice.coordinator.procedural;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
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
        SqlType type = resolve(declaration.type());
        if (SqlType.RECORD.equals(type.element())) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "variable \"%s\" has pseudo-type record[]",
                    declaration.variable().name());
        }
        frame.define(declaration.variable().slot(), type, null);
        return type;
    }

    private SqlType resolve(Procedural.DeclaredType written) {
        return switch (written) {
            case Procedural.Named(var name) -> new NameResolver(frame.planning()).type(name);
            case Procedural.OfRow(var table, boolean array) ->
                    arrayIf(array, new NameResolver(frame.planning()).rowType(table));
            case Procedural.OfColumn(var table, var column, boolean array) ->
                    arrayIf(array, new NameResolver(frame.planning()).columnType(table, column));
            case Procedural.OfVariable(var target, boolean array) ->
                    arrayIf(
                            array,
                            Objects.requireNonNullElse(frame.typeOf(target), SqlType.RECORD));
        };
    }

    private static SqlType arrayIf(boolean array, SqlType type) {
        return array && type.element() == null ? SqlType.arrayOf(type) : type;
    }
}
