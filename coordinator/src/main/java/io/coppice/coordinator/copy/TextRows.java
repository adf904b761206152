package io.coppice.coordinator.copy;

import io.coppice.catalog.model.Column;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.builtin.DomainConstraints;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Cuts input in the text and CSV formats into pieces of whole lines.
final class TextRows implements CopyRowReader {
    /// What all pieces of one input have in common.
    ///
    /// @param domains for ON_ERROR, which reads one piece at a time. Otherwise the plan checks them
    /// @param forces whether any column is forced to be null or not
    /// @param skipped the rows that ON_ERROR has left out
    record Shape(
            String table,
            List<Column> columns,
            CopyOptions options,
            ValueText valueText,
            DomainConstraints domains,
            boolean forces,
            boolean[] forceNotNull,
            boolean[] forceNull,
            AtomicLong skipped) {}

    private final Shape shape;
    private final LineReader reader;
    private boolean headerPending;
    private boolean ended;
    private int expectedBytes;

    TextRows(
            String table,
            InputBuffer input,
            CopyOptions options,
            List<Column> columns,
            ValueText valueText,
            DomainConstraints domains) {
        List<String> names = columns.stream().map(Column::name).toList();
        boolean[] forceNotNull = options.forceNotNull().among(names);
        boolean[] forceNull = options.forceNull().among(names);
        boolean forces =
                IntStream.range(0, names.size()).anyMatch(i -> forceNotNull[i] || forceNull[i]);
        shape =
                new Shape(
                        table,
                        columns,
                        options,
                        valueText,
                        domains,
                        forces,
                        forceNotNull,
                        forceNull,
                        new AtomicLong());
        reader = new LineReader(input, options);
        headerPending = options.header() != CopyOptions.Header.ABSENT;
    }

    @Override
    public @Nullable Supplier<Batch> next() {
        if (ended) {
            return null;
        }
        LineBlock lines = new LineBlock(expectedBytes);
        try {
            fill(lines);
        } catch (SqlError e) {
            ended = true;
            return () -> {
                new LineParser(shape, lines).parse(); // An error in an earlier line comes first.
                throw e;
            };
        }
        expectedBytes = lines.totalBytes();
        return () -> new LineParser(shape, lines).parse();
    }

    @Override
    public long skippedRows() {
        return shape.skipped().get();
    }

    private void fill(LineBlock lines) {
        while (!ended && !lines.isFull()) {
            Bytes line = nextLine();
            if (line == null) {
                ended = true;
            } else if (headerPending) {
                headerPending = false;
                checkHeader(line);
            } else {
                lines.add(line, reader.number());
            }
        }
    }

    private @Nullable Bytes nextLine() {
        try {
            return reader.next();
        } catch (SqlError e) {
            throw CopyRowReader.located(e, shape.table(), reader.number(), "");
        }
    }

    private void checkHeader(Bytes line) {
        if (shape.options().header() == CopyOptions.Header.MATCH) {
            LineBlock header = new LineBlock(line.length());
            header.add(line, reader.number());
            new LineParser(shape, header).matchHeader();
        }
    }
}
