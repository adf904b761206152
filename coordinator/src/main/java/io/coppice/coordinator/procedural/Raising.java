package io.coppice.coordinator.procedural;

import io.coppice.engine.error.Conditions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlError.Field;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.RaiseOption;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/// RAISE and ASSERT.
record Raising(CallFrame frame) {
    private static final Map<RaiseOption, Field> FIELDS =
            Map.of(
                    RaiseOption.DETAIL, Field.DETAIL,
                    RaiseOption.HINT, Field.HINT,
                    RaiseOption.COLUMN, Field.COLUMN,
                    RaiseOption.CONSTRAINT, Field.CONSTRAINT,
                    RaiseOption.DATATYPE, Field.DATA_TYPE,
                    RaiseOption.TABLE, Field.TABLE,
                    RaiseOption.SCHEMA, Field.SCHEMA);

    void raise(Procedural.Raise step) {
        Map<RaiseOption, String> options = optionsOf(step);
        String condition = options.get(RaiseOption.ERRCODE);
        SqlState state =
                switch (step.level()) {
                    case EXCEPTION -> SqlState.RAISE_EXCEPTION;
                    case WARNING -> SqlState.WARNING;
                    default -> SqlState.SUCCESSFUL_COMPLETION;
                };
        String message =
                options.getOrDefault(
                        RaiseOption.MESSAGE, Objects.requireNonNullElse(condition, state.code()));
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
                    Field field = FIELDS.get(option);
                    if (field != null) {
                        error.with(field, text);
                    }
                });
        if (step.level() == Procedural.Level.EXCEPTION) {
            throw error;
        }
        frame.host().report(step.level(), error);
    }

    private Map<RaiseOption, String> optionsOf(Procedural.Raise step) {
        Map<RaiseOption, String> options = new EnumMap<>(RaiseOption.class);
        if (step.condition() != null) {
            options.put(RaiseOption.ERRCODE, step.condition());
        }
        if (!step.message().isEmpty()) {
            StringBuilder message = new StringBuilder(step.message().getFirst());
            for (int i = 0; i < step.arguments().size(); i++) {
                message.append(
                        Objects.requireNonNullElse(
                                frame.textOf(step.arguments().get(i)), "<NULL>"));
                message.append(step.message().get(i + 1));
            }
            options.put(RaiseOption.MESSAGE, message.toString());
        }
        for (Procedural.Using using : step.options()) {
            String text = frame.textOf(using.value());
            if (text == null) {
                throw SqlError.of(
                        SqlState.NULL_VALUE_NOT_ALLOWED, "RAISE statement option cannot be null");
            }
            if (options.put(using.option(), text) != null) {
                throw SqlError.of(
                        SqlState.SYNTAX_ERROR,
                        "RAISE option already specified: %s",
                        using.option());
            }
        }
        return options;
    }

    void check(Procedural.Assert step) {
        if (frame.planning().environment().enabled("plpgsql.check_asserts", true)
                && !frame.holds(step.condition())) {
            String message = step.message() == null ? null : frame.textOf(step.message());
            throw SqlError.of(
                    SqlState.ASSERT_FAILURE,
                    "%s",
                    Objects.requireNonNullElse(message, "assertion failed"));
        }
    }

    /// Whether a handler takes an error. None takes the end of an attempt or a session, or a fault of Coppice's.
    static boolean catches(Procedural.Handler handler, SqlError error) {
        SqlState state = error.state();
        if (state.mayBeRetried()
                || state == SqlState.ADMIN_SHUTDOWN
                || state == SqlState.INTERNAL_ERROR) {
            return false;
        }
        String code = error.code();
        boolean ordinary =
                !code.equals(SqlState.QUERY_CANCELED.code())
                        && !code.equals(SqlState.ASSERT_FAILURE.code());
        return (handler.others() && ordinary)
                || handler.conditions().stream()
                        .anyMatch(condition -> Conditions.covers(condition, code));
    }

    /// What GET STACKED DIAGNOSTICS tells of an error.
    static String describe(SqlError error, Procedural.Item item) {
        SqlError.Report report = error.report();
        Map<Field, String> fields = report.fields();
        return switch (item) {
            case RETURNED_SQLSTATE -> error.code();
            case MESSAGE_TEXT -> report.message();
            case PG_EXCEPTION_DETAIL -> fields.getOrDefault(Field.DETAIL, "");
            case PG_EXCEPTION_HINT -> fields.getOrDefault(Field.HINT, "");
            case PG_EXCEPTION_CONTEXT -> fields.getOrDefault(Field.CONTEXT, "");
            case COLUMN_NAME -> fields.getOrDefault(Field.COLUMN, "");
            case CONSTRAINT_NAME -> fields.getOrDefault(Field.CONSTRAINT, "");
            case PG_DATATYPE_NAME -> fields.getOrDefault(Field.DATA_TYPE, "");
            case TABLE_NAME -> fields.getOrDefault(Field.TABLE, "");
            case SCHEMA_NAME -> fields.getOrDefault(Field.SCHEMA, "");
            case ROW_COUNT, PG_ROUTINE_OID -> throw new IllegalArgumentException(item.name());
        };
    }
}
