package io.coppice.planner.bind;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.Procedural;
import java.util.function.Function;

/// Resolves the declarations of PL/pgSQL.
///
/// @param earlier gives the type of a variable that has been declared, or of a field of one
public record VariableTypes(NameResolver names, Function<Procedural.Target, SqlType> earlier) {
    public SqlType of(Procedural.Declaration declaration) {
        SqlType type = resolve(declaration.type());
        if (SqlType.RECORD.equals(type.element())) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "variable \"%s\" has pseudo-type record[]",
                    declaration.variable().name());
        }
        if (declaration.collation() != null) {
            CollationRules.requireSuited(declaration.collation(), type, 0);
        }
        return type;
    }

    private SqlType resolve(Procedural.DeclaredType written) {
        return switch (written) {
            case Procedural.Named(var name) -> names.type(name);
            case Procedural.OfRow(var table, boolean array) -> arrayIf(array, names.rowType(table));
            case Procedural.OfColumn(var table, var column, boolean array) ->
                    arrayIf(array, names.columnType(table, column));
            case Procedural.OfVariable(var target, boolean array) ->
                    arrayIf(array, earlier.apply(target));
        };
    }

    private static SqlType arrayIf(boolean array, SqlType type) {
        return array && type.element() == null ? SqlType.arrayOf(type) : type;
    }
}
