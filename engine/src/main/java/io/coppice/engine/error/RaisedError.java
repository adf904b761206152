package io.coppice.engine.error;

import io.coppice.engine.error.SqlError.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Gathers what one RAISE says.
public final class RaisedError {
    public static final String CODE = "ERRCODE";
    private static final String MESSAGE = "MESSAGE";

    private final Map<String, String> options = new HashMap<>();

    /// @param format its pieces, between which the arguments go; none if it has no format
    public RaisedError(List<String> format, IntFunction<@Nullable String> argument) {
        if (!format.isEmpty()) {
            StringBuilder message = new StringBuilder(format.getFirst());
            for (int i = 1; i < format.size(); i++) {
                message.append(Objects.requireNonNullElse(argument.apply(i - 1), "<NULL>"));
                message.append(format.get(i));
            }
            options.put(MESSAGE, message.toString());
        }
    }

    /// @param option as USING has it, in capitals
    public void set(String option, @Nullable String text) {
        if (text == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "RAISE statement option cannot be null");
        }
        if (options.put(option, text) != null) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "RAISE option already specified: %s", option);
        }
    }

    /// @param state that of its level
    public SqlError toError(SqlState state) {
        String condition = options.get(CODE);
        String message =
                options.getOrDefault(MESSAGE, Objects.requireNonNullElse(condition, state.code()));
        SqlError error = SqlError.of(state, "%s", message);
        if (condition != null && !condition.equals(SqlState.SUCCESSFUL_COMPLETION.code())) {
            error.with(
                    Field.CODE,
                    Conditions.isCode(condition)
                            ? condition
                            : Conditions.codesOf(condition).getFirst());
        }
        options.forEach(
                (option, text) -> {
                    if (!option.equals(CODE) && !option.equals(MESSAGE)) {
                        error.with(
                                option.equals("DATATYPE") ? Field.DATA_TYPE : Field.valueOf(option),
                                text);
                    }
                });
        return error;
    }
}
