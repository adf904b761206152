package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.TypeKind;

/// Errors that several groups of functions raise.
final class Errors {
    /// The largest value that a function will build.
    private static final int MAX_VALUE_BYTES = 1 << 28;

    private Errors() {}

    static SqlError divisionByZero() {
        return SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero");
    }

    static SqlError outOfRange(TypeKind kind) {
        return SqlError.of(
                SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range", kind.displayName());
    }

    static SqlError invalidArgument(String format, Object... arguments) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, format, arguments);
    }

    static int checkedSize(long bytes) {
        if (bytes > MAX_VALUE_BYTES) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "requested length too large");
        }
        return (int) Math.max(0, bytes);
    }
}
