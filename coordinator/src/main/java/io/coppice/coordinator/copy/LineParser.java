package io.coppice.coordinator.copy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Utf8;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Turns one piece of [LineBlock] into rows. It works column by column, and yet fails with the error
/// that reading line by line would meet first.
final class LineParser {
    private static final int QUOTED_CHARACTERS = 100;

    private final TextRows.Shape shape;
    private final CopyOptions options;
    private final LineBlock lines;
    private final FieldSplitter fields;
    private final int width;
    private final int[] lineOfRow;
    private int rows;
    private @Nullable SqlError failure;

    LineParser(TextRows.Shape shape, LineBlock lines) {
        this.shape = shape;
        this.lines = lines;
        options = shape.options();
        width = shape.columns().size();
        fields = new FieldSplitter(options, lines, width);
        lineOfRow = new int[lines.count()];
    }

    Batch parse() {
        for (int line = 0; line < lines.count() && failure == null; line++) {
            lineOfRow[rows] = line;
            try {
                rows += split(line) ? 1 : 0;
            } catch (SqlError e) {
                failure =
                        e.report().fields().containsKey(SqlError.Field.CONTEXT)
                                ? e
                                : inLine(e, line);
            }
        }
        Vector[] columns = new Vector[width];
        for (int column = 0; column < width; column++) {
            ColumnConverter parser =
                    new ColumnConverter(fields.column(column, type(column)), shape.valueText());
            try {
                columns[column] = parser.parse(rows);
            } catch (SqlError e) {
                rows = parser.row();
                failure = inValue(e, column, rows);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return new Batch(rows, columns);
    }

    /// Checks that the one line names the columns.
    void matchHeader() {
        try {
            int count = fields.split(0, 0);
            if (count != width) {
                throw badFormat(
                        "wrong number of fields in header line: got %d, expected %d", count, width);
            }
            for (int i = 0; i < width; i++) {
                if (!fields.value(i, 0).toString().equals(name(i))) {
                    throw badFormat(
                            "column name mismatch in header line field %d: got \"%s\", expected \"%s\"",
                            i + 1, fields.value(i, 0), name(i));
                }
            }
        } catch (SqlError e) {
            throw inLine(e, 0);
        }
    }

    /// Returns false if ON_ERROR leaves the line out.
    private boolean split(int line) {
        int count = width == 0 && lines.line(line).length() == 0 ? 0 : fields.split(line, rows);
        if (count > width) {
            throw badFormat("extra data after last expected column");
        }
        for (int column = 0; shape.forces() && column < count; column++) {
            boolean isNull =
                    fields.isNull(column, rows)
                            ? !shape.forceNotNull()[column]
                            : shape.forceNull()[column]
                                    && fields.value(column, rows).equals(options.nullText());
            fields.setNull(column, rows, isNull);
        }
        // As in PostgreSQL, a malformed value before a gap comes first.
        if ((count < width || options.rejectLimit() != 0) && !isWellFormed(count)) {
            return false;
        }
        if (count < width) {
            throw badFormat("missing data for column \"%s\"", name(count));
        }
        return true;
    }

    /// A trial run of the row just split.
    private boolean isWellFormed(int count) {
        for (int column = 0; column < count; column++) {
            try {
                Object value =
                        fields.isNull(column, rows)
                                ? null
                                : shape.valueText().parse(type(column), fields.value(column, rows));
                if (options.rejectLimit() != 0) {
                    shape.domains().check(type(column), value);
                }
            } catch (SqlError malformed) {
                if (options.rejectLimit() != 0
                        && shape.skipped().incrementAndGet() <= options.rejectLimit()) {
                    return false;
                }
                throw inValue(
                        options.rejectLimit() == 0 ? malformed : tooManyRejected(), column, rows);
            }
        }
        return true;
    }

    private SqlError tooManyRejected() {
        return SqlError.of(
                SqlState.INVALID_TEXT_REPRESENTATION,
                "skipped more than REJECT_LIMIT (%d) rows due to data type incompatibility",
                options.rejectLimit());
    }

    private SqlError inLine(SqlError error, int line) {
        return CopyRowReader.located(
                error, shape.table(), lines.number(line), ": " + quoted(lines.line(line)));
    }

    private SqlError inValue(SqlError error, int column, int row) {
        return CopyRowReader.located(
                error,
                shape.table(),
                lines.number(lineOfRow[row]),
                ", column " + name(column) + ": " + quoted(fields.value(column, row)));
    }

    private SqlType type(int column) {
        return shape.columns().get(column).type();
    }

    private String name(int column) {
        return shape.columns().get(column).name();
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
