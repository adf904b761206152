package io.coppice.coordinator.copy;

import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Writes PostgreSQL's formats of COPY TO, one piece a row.
public final class CopyWriter implements CopyTarget {
    private static final String CONTROL_BYTES = "\b\f\n\r\t\013";
    private static final String CONTROL_LETTERS = "bfnrtv";
    private static final Bytes END_MARKER = Bytes.of("\\.");

    private final CopyOptions options;
    private final List<String> names;
    private final boolean[] forceQuote;
    private final ValueText valueText;
    private final Consumer<Bytes> output;
    private final ByteBuf row = Unpooled.buffer();

    /// Checks the options against the columns, and writes nothing yet.
    ///
    /// @param output only borrows each piece
    public CopyWriter(
            List<String> names, CopyOptions options, ValueText valueText, Consumer<Bytes> output) {
        this.options = options;
        this.names = names;
        this.valueText = valueText;
        this.output = output;
        forceQuote = options.forceQuote().among(names);
    }

    @Override
    public void start() {
        if (options.isBinary()) {
            row.writeBytes(BinaryRows.SIGNATURE).writeLong(0);
        } else if (options.header() == CopyOptions.Header.PRESENT) {
            for (int column = 0; column < names.size(); column++) {
                writeText(column, Bytes.of(names.get(column)), false);
            }
            endLine();
        }
    }

    @Override
    public void write(Batch batch) {
        for (int index = 0; index < batch.size(); index++) {
            if (options.isBinary()) {
                writeBinary(batch, index);
                continue;
            }
            for (int column = 0; column < names.size(); column++) {
                writeText(
                        column, valueText.format(batch.column(column), index), forceQuote[column]);
            }
            endLine();
        }
    }

    @Override
    public void finish() {
        if (options.isBinary()) {
            row.writeShort(-1);
            send();
        }
    }

    private void writeBinary(Batch batch, int index) {
        row.writeShort(names.size());
        for (Vector column : batch.columns()) {
            if (column.isNull(index)) {
                row.writeInt(-1);
            } else {
                byte[] value = column.type().encode(column.value(index));
                row.writeInt(value.length).writeBytes(value);
            }
        }
        send();
    }

    private void writeText(int column, @Nullable Bytes value, boolean quoted) {
        if (column > 0) {
            row.writeByte(options.delimiter());
        }
        if (value == null) {
            writePlain(options.nullText());
        } else if (!options.isCsv()) {
            writeEscaped(value);
        } else if (quoted || needsQuotes(value)) {
            writeQuoted(value);
        } else {
            writePlain(value);
        }
    }

    private void writePlain(Bytes value) {
        row.writeBytes(value.array(), value.start(), value.length());
    }

    private void writeEscaped(Bytes value) {
        byte[] array = value.array();
        int plainFrom = value.start();
        for (int i = value.start(); i < value.end(); i++) {
            byte b = array[i];
            int control = b < ' ' ? CONTROL_BYTES.indexOf(b) : -1;
            if (control >= 0 || b == '\\' || b == options.delimiter()) {
                row.writeBytes(array, plainFrom, i - plainFrom)
                        .writeByte('\\')
                        .writeByte(control >= 0 ? CONTROL_LETTERS.charAt(control) : b);
                plainFrom = i + 1;
            }
        }
        row.writeBytes(array, plainFrom, value.end() - plainFrom);
    }

    private boolean needsQuotes(Bytes value) {
        for (int i = value.start(); i < value.end(); i++) {
            byte b = value.array()[i];
            if (b == options.delimiter() || b == options.quote() || b == '\n' || b == '\r') {
                return true;
            }
        }
        return value.equals(options.nullText()) || (names.size() == 1 && value.equals(END_MARKER));
    }

    private void writeQuoted(Bytes value) {
        row.writeByte(options.quote());
        for (int i = value.start(); i < value.end(); i++) {
            byte b = value.array()[i];
            if (b == options.quote() || b == options.escape()) {
                row.writeByte(options.escape());
            }
            row.writeByte(b);
        }
        row.writeByte(options.quote());
    }

    private void endLine() {
        row.writeByte('\n');
        if (!options.encoding().equals(StandardCharsets.UTF_8)) {
            transcode();
        }
        send();
    }

    private void transcode() {
        try {
            ByteBuffer encoded =
                    options.encoding()
                            .newEncoder()
                            .encode(CharBuffer.wrap(row.toString(StandardCharsets.UTF_8)));
            row.clear().writeBytes(encoded);
        } catch (CharacterCodingException _) {
            throw SqlError.of(
                    SqlState.UNTRANSLATABLE_CHARACTER,
                    "a character has no equivalent in encoding \"%s\"",
                    options.encoding());
        }
    }

    private void send() {
        output.accept(
                new Bytes(row.array(), row.arrayOffset(), row.arrayOffset() + row.writerIndex()));
        row.clear();
    }
}
