package io.coppice.coordinator.procedural;

import io.coppice.engine.error.RaisedError;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlError.Field;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Procedural;
import java.util.Map;
import java.util.Objects;

/// RAISE and ASSERT.
record Raising(CallFrame frame) {
    void raise(Procedural.Raise step) {
        RaisedError raised =
                new RaisedError(step.message(), i -> frame.textOf(step.arguments().get(i)));
        if (step.condition() != null) {
            raised.set(RaisedError.CODE, step.condition());
        }
        step.options()
                .forEach(using -> raised.set(using.option().name(), frame.textOf(using.value())));
        switch (step.level()) {
            case EXCEPTION -> throw raised.toError(SqlState.RAISE_EXCEPTION);
            case WARNING -> frame.host().report(step.level(), raised.toError(SqlState.WARNING));
            default ->
                    frame.host()
                            .report(step.level(), raised.toError(SqlState.SUCCESSFUL_COMPLETION));
        }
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
            case ROW_COUNT, PG_ROUTINE_OID, PG_CONTEXT ->
                    throw new IllegalArgumentException(item.name());
        };
    }
}
