package io.coppice.coordinator.copy;

import io.coppice.catalog.model.Column;
import io.coppice.coordinator.system.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextFormat;
import io.coppice.engine.types.Utf8;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.LongBuilder;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads rows in the text and CSV formats.
final class TextRows implements RowReader {
    private static final int QUOTED_CHARACTERS = 100;

    private final CopyOptions options;
    private final List<Column> columns;
    private final SqlType[] types;
    private final ValueText valueText;
    private final LineReader lines;
    private final Fields fields;
    private final boolean[] forceNotNull;
    private final boolean[] forceNull;
    private boolean headerPending;
    private @Nullable Bytes line;
    private int column = -1;
    private long skipped;

    TextRows(InputBuffer input, CopyOptions options, List<Column> columns, ValueText valueText) {
        this.options = options;
        this.columns = columns;
        this.valueText = valueText;
        types = columns.stream().map(Column::type).toArray(SqlType[]::new);
        lines = new LineReader(input, options);
        fields = new Fields(options, types.length);
        List<String> names = columns.stream().map(Column::name).toList();
        forceNotNull = options.forceNotNull().among(names);
        forceNull = options.forceNull().among(names);
        headerPending = options.header() != CopyOptions.Header.ABSENT;
    }

    @Override
    public boolean readInto(BatchBuilder rows) {
        for (Bytes text = nextLine(); text != null; text = nextLine()) {
            if (headerPending) {
                headerPending = false;
                checkHeader(text);
                continue;
            }
            checkCount(types.length == 0 && text.length() == 0 ? 0 : fields.split(text));
            if (options.rejectLimit() == 0 || isWellFormed()) {
                for (column = 0; column < types.length; column++) {
                    append(rows.column(column), types[column], value());
                }
                rows.endRow();
                return true;
            }
        }
        return false;
    }

    @Override
    public String place() {
        String place = "line " + lines.number();
        if (column >= 0 && column < types.length) {
            return place
                    + ", column "
                    + columns.get(column).name()
                    + ": "
                    + quoted(fields.value(column));
        }
        return line == null ? place : place + ": " + quoted(line);
    }

    @Override
    public long skippedRows() {
        return skipped;
    }

    private @Nullable Bytes nextLine() {
        column = -1;
        line = null; // An error in finding the line has no line to quote.
        line = lines.next();
        return line;
    }

    private @Nullable Bytes value() {
        if (fields.isNull(column)) {
            return forceNotNull[column] ? options.nullText() : null;
        }
        Bytes value = fields.value(column);
        return forceNull[column] && value.equals(options.nullText()) ? null : value;
    }

    private void append(VectorBuilder builder, SqlType type, @Nullable Bytes text) {
        if (text == null) {
            builder.appendNull();
            return;
        }
        switch (type.kind()) {
            case INT2, INT4, INT8, DATE ->
                    ((LongBuilder) builder)
                            .appendLong(TextFormat.parseLong(type.kind(), text, valueText.time()));
            case TEXT, VARCHAR, BPCHAR ->
                    ((BytesBuilder) builder).appendBytes(Modifiers.fit(type, text));
            case NUMERIC -> builder.append(Modifiers.fit(type, NumberText.parseNumeric(text)));
            default -> builder.append(valueText.parse(type, text));
        }
    }

    /// A trial run, since a row that is half appended cannot be taken back.
    private boolean isWellFormed() {
        try {
            for (column = 0; column < types.length; column++) {
                Bytes text = value();
                if (text != null) {
                    valueText.parse(types[column], text);
                }
            }
            return true;
        } catch (SqlError malformed) {
            if (++skipped > options.rejectLimit()) {
                throw SqlError.of(
                        SqlState.INVALID_TEXT_REPRESENTATION,
                        "skipped more than REJECT_LIMIT (%d) rows due to data type incompatibility",
                        options.rejectLimit());
            }
            return false;
        }
    }

    private void checkCount(int count) {
        if (count > types.length) {
            throw badFormat("extra data after last expected column");
        }
        if (count < types.length) {
            // As in PostgreSQL, a malformed value before the gap is reported first.
            for (column = 0; column < count && options.rejectLimit() == 0; column++) {
                append(VectorBuilder.of(types[column]), types[column], value());
            }
            column = -1;
            throw badFormat("missing data for column \"%s\"", columns.get(count).name());
        }
    }

    private void checkHeader(Bytes text) {
        if (options.header() != CopyOptions.Header.MATCH) {
            return;
        }
        int count = fields.split(text);
        if (count != types.length) {
            throw badFormat(
                    "wrong number of fields in header line: got %d, expected %d",
                    count, types.length);
        }
        for (int i = 0; i < count; i++) {
            String expected = columns.get(i).name();
            if (!fields.value(i).toString().equals(expected)) {
                throw badFormat(
                        "column name mismatch in header line field %d: got \"%s\", expected \"%s\"",
                        i + 1, fields.value(i), expected);
            }
        }
    }

    private static SqlError badFormat(String format, Object... arguments) {
        return SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, format, arguments);
    }

    private static String quoted(Bytes text) {
        int end = Utf8.advance(text.array(), text.start(), text.end(), QUOTED_CHARACTERS);
        return "\""
                + new Bytes(text.array(), text.start(), end)
                + (end < text.end() ? "...\"" : "\"");
    }
}
