package io.coppice.coordinator.wire;

import io.coppice.coordinator.session.FormatCodes;
import io.coppice.coordinator.session.Severity;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.planner.bind.ResultColumn;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Writes the server's messages. They gather until a flush, which waits while the client is not
/// reading: that holds back the query that makes the rows. One thread uses it at a time.
final class MessageOutput {
    private static final char NOT_SENT = 0;
    private static final Logger LOG = LoggerFactory.getLogger(MessageOutput.class);
    private static final int FLUSH_BYTES = 64 << 10;

    private static final Duration PATIENCE_AT_THE_END = Duration.ofMillis(250);

    private final ClientSocket socket;
    private final ByteBuf buffer = Unpooled.buffer();
    private volatile boolean impatient;

    private volatile boolean writing;
    private volatile long writeStartNanos;

    /// Null until the first write, when encryption is settled.
    private @Nullable OutputStream output;

    MessageOutput(ClientSocket socket) {
        this.socket = socket;
    }

    /// A message without a body.
    void send(char type) {
        send(type, _ -> {});
    }

    /// Nothing of the message stays if `body` fails.
    void send(char type, Consumer<ByteBuf> body) {
        int start = buffer.writerIndex();
        try {
            body.accept(buffer.writeByte(type).writeInt(0));
        } catch (RuntimeException | Error e) {
            buffer.writerIndex(start);
            throw e;
        }
        buffer.setInt(start + 1, buffer.writerIndex() - start - 1);
        if (buffer.writerIndex() >= FLUSH_BYTES) {
            flush();
        }
    }

    void parameterStatus(String name, String value) {
        send('S', out -> string(string(out, name), value));
    }

    void commandComplete(String tag) {
        send('C', out -> string(out, tag));
    }

    void report(Severity severity, SqlError error) {
        SqlError.Report report = error.report();
        send(
                severity == Severity.ERROR || severity == Severity.FATAL ? 'E' : 'N',
                out -> {
                    string(out.writeByte('S'), severity.name());
                    string(out.writeByte('V'), severity.name());
                    if (!report.fields().containsKey(SqlError.Field.CODE)) {
                        string(out.writeByte('C'), report.state().code());
                    }
                    string(out.writeByte('M'), report.message());
                    report.fields().forEach((field, text) -> writeField(out, field, text));
                    out.writeByte(0);
                });
    }

    void rowDescription(List<ResultColumn> columns, FormatCodes formats) {
        send(
                'T',
                out -> {
                    out.writeShort(columns.size());
                    for (int i = 0; i < columns.size(); i++) {
                        ResultColumn column = columns.get(i);
                        SqlType type = column.type().base();
                        string(out, column.name())
                                .writeInt((int) column.tableOid())
                                .writeShort(column.columnId())
                                .writeInt(type.oid())
                                .writeShort(type.kind().widthBytes())
                                .writeInt(CatalogObjects.modifierOf(type))
                                .writeShort(formats.isBinary(i) ? 1 : 0);
                    }
                });
    }

    void dataRows(Batch batch, FormatCodes formats, ValueText valueText) {
        for (int row = 0; row < batch.size(); row++) {
            int index = row;
            send(
                    'D',
                    out -> {
                        out.writeShort(batch.columns().length);
                        for (int i = 0; i < batch.columns().length; i++) {
                            Bytes value =
                                    encode(batch.column(i), index, formats.isBinary(i), valueText);
                            if (value == null) {
                                out.writeInt(-1);
                            } else {
                                out.writeInt(value.length())
                                        .writeBytes(value.array(), value.start(), value.length());
                            }
                        }
                    });
        }
    }

    private static @Nullable Bytes encode(
            Vector column, int row, boolean binary, ValueText valueText) {
        return binary && !column.isNull(row)
                ? Bytes.of(column.type().encode(column.value(row)))
                : valueText.format(column, row);
    }

    /// @param type `G` to ask for data, `H` to announce it
    void copyResponse(char type, boolean binary, int columns) {
        int format = binary ? 1 : 0;
        send(
                type,
                out -> {
                    out.writeByte(format).writeShort(columns);
                    IntStream.range(0, columns).forEach(_ -> out.writeShort(format));
                });
    }

    /// A client that has gone is no error here: reading finds that out.
    void flush() {
        writeStartNanos = System.nanoTime();
        writing = true;
        try {
            if (output == null) {
                output = socket.plain().getOutputStream();
            }
            buffer.readBytes(output, buffer.readableBytes());
        } catch (IOException e) {
            LOG.debug("A client did not get its answer", e);
        } finally {
            writing = false;
            buffer.clear();
        }
        if (buffer.capacity() > 4 * FLUSH_BYTES) {
            buffer.capacity(FLUSH_BYTES);
        }
    }

    /// From now on a client that does not read loses its connection. Any thread may call it.
    void stopWaiting() {
        impatient = true;
    }

    /// Ends a write that has outlasted our patience. The server's timer calls this.
    void watch() {
        if (impatient
                && writing
                && System.nanoTime() - writeStartNanos > PATIENCE_AT_THE_END.toNanos()) {
            socket.close();
        }
    }

    /// Sends what is left, and the word that nothing follows.
    void close() {
        stopWaiting();
        flush();
        writing = true;
        try {
            socket.plain().shutdownOutput();
        } catch (IOException e) {
            LOG.debug("A client had already gone", e);
        }
    }

    static ByteBuf string(ByteBuf out, String text) {
        out.writeCharSequence(text.replace('\0', ' '), StandardCharsets.UTF_8);
        return out.writeByte(0);
    }

    private static void writeField(ByteBuf out, SqlError.Field field, String text) {
        char code = code(field);
        if (code != NOT_SENT) {
            string(out.writeByte(code), text);
        }
    }

    private static char code(SqlError.Field field) {
        return switch (field) {
            case MISSING_KEYS -> NOT_SENT;
            case DETAIL -> 'D';
            case HINT -> 'H';
            case POSITION -> 'P';
            case CONTEXT -> 'W';
            case SCHEMA, SCHEMA_OID -> 's';
            case TABLE -> 't';
            case COLUMN -> 'c';
            case DATA_TYPE -> 'd';
            case CONSTRAINT -> 'n';
            case ROUTINE -> 'R';
            case CODE -> 'C';
        };
    }
}
