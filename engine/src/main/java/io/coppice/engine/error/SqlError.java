package io.coppice.engine.error;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.stored.Stored;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/// A failure that a client is told about. It is complete where it is thrown: the message says what
/// failed, the detail gives the facts, and the hint suggests a next step.
public final class SqlError extends RuntimeException {
    private static final long serialVersionUID = 1;

    /// The optional parts of an error report.
    public enum Field {
        DETAIL,
        HINT,
        /// The one-based character position in the statement text.
        POSITION,
        CONTEXT,
        SCHEMA,
        /// Stands for [#SCHEMA] until the error reaches a node that has the catalog.
        SCHEMA_OID,
        TABLE,
        COLUMN,
        DATA_TYPE,
        CONSTRAINT,
        ROUTINE,
        /// The SQLSTATE that RAISE has chosen, which the client gets in place of the state's.
        CODE,
        /// For [SqlState#MISSING_PARTITION]. No client gets it.
        MISSING_KEYS
    }

    /// An error as plain data, to send between nodes.
    @Stored(fields = "state message fields")
    public record Report(SqlState state, String message, Map<Field, String> fields) {
        public SqlError toError() {
            SqlError error = new SqlError(state, message);
            error.fields.putAll(fields);
            return error;
        }
    }

    private final SqlState state;
    private final EnumMap<Field, String> fields = new EnumMap<>(Field.class);

    private SqlError(SqlState state, String message) {
        super(
                message,
                null,
                true,
                !state.restartsStatement()); // A restart is routine, and needs no trace.
        this.state = state;
    }

    /// `format` is a literal; users' text goes in `arguments`.
    public static SqlError of(SqlState state, String format, @Nullable Object... arguments) {
        return new SqlError(state, fill(format, arguments));
    }

    /// Refuses a feature by name: "`feature` is not supported".
    public static SqlError unsupported(String feature, @Nullable Object... arguments) {
        return new SqlError(
                SqlState.FEATURE_NOT_SUPPORTED, fill(feature, arguments) + " is not supported");
    }

    /// What to tell a client about any failure. One that is no SqlError is a bug or a spent resource.
    public static SqlError from(Throwable failure) {
        SqlError error =
                switch (failure) {
                    case SqlError known -> known;
                    case CompletionException wrapper when wrapper.getCause() != null ->
                            from(requireNonNull(wrapper.getCause()));
                    case ExecutionException wrapper when wrapper.getCause() != null ->
                            from(requireNonNull(wrapper.getCause()));
                    case StackOverflowError _ ->
                            of(SqlState.STATEMENT_TOO_COMPLEX, "stack depth limit exceeded");
                    case OutOfMemoryError _ -> of(SqlState.OUT_OF_MEMORY, "out of memory");
                    case UncheckedIOException io
                            when String.valueOf(io.getMessage()).contains("No space left") ->
                            of(SqlState.DISK_FULL, "the disk is full: %s", io.getMessage());
                    case UncheckedIOException io ->
                            of(SqlState.IO_ERROR, "I/O error: %s", io.getMessage());
                    default -> of(SqlState.INTERNAL_ERROR, "internal error: %s", failure);
                };
        if (error.state == SqlState.INTERNAL_ERROR
                && error.getCause() == null
                && !(failure instanceof SqlError)) {
            error.addSuppressed(failure);
        }
        return error;
    }

    public SqlError detail(String format, @Nullable Object... arguments) {
        return with(Field.DETAIL, fill(format, arguments));
    }

    public SqlError hint(String format, @Nullable Object... arguments) {
        return with(Field.HINT, fill(format, arguments));
    }

    /// Points at a one-based character of the statement, unless an inner caller already has.
    public SqlError at(int position) {
        if (position > 0) {
            fields.putIfAbsent(Field.POSITION, Integer.toString(position));
        }
        return this;
    }

    public SqlError with(Field field, String value) {
        fields.put(field, value);
        return this;
    }

    public SqlState state() {
        return state;
    }

    /// The SQLSTATE that a client sees.
    public String code() {
        return fields.getOrDefault(Field.CODE, state.code());
    }

    /// For an error in some text that is not the client's, where a position would mislead.
    public SqlError withoutPosition() {
        fields.remove(Field.POSITION);
        return this;
    }

    /// Adds a line to the context, for the next frame outwards.
    public SqlError within(String frame) {
        fields.merge(Field.CONTEXT, frame, (inner, outer) -> inner + "\n" + outer);
        return withoutPosition();
    }

    public Report report() {
        return new Report(state, requireNonNull(getMessage()), Map.copyOf(fields));
    }

    @SuppressWarnings(
            "AnnotateFormatMethod") // Callers may pass a message with no arguments as it is.
    private static String fill(String format, @Nullable Object... arguments) {
        return arguments.length == 0 ? format : String.format(Locale.ROOT, format, arguments);
    }
}
