package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// `tsvector`, held as the bytes that [TsVector] reads.
final class TsVectorType extends BuiltInType {
    private static final int POSITION_BITS = 14;

    /// As written, so before those that repeat are merged.
    private static final int MAX_WRITTEN_LEXEMES = 1 << 20;

    TsVectorType() {
        super(TypeKind.TSVECTOR);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        LexemeReader in = new LexemeReader(text.toString(), kind());
        List<TsVector.Entry> entries = new ArrayList<>();
        while (in.skipSpaces()) {
            Bytes lexeme = Bytes.of(in.lexeme(""));
            add(entries, new TsVector.Entry(lexeme, in.accept(':') ? marks(in) : new int[0]));
        }
        return TsVector.of(entries).bytes();
    }

    private static void add(List<TsVector.Entry> entries, TsVector.Entry entry) {
        if (entries.size() == MAX_WRITTEN_LEXEMES) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "string is too long for tsvector (more than %d lexemes)",
                    MAX_WRITTEN_LEXEMES);
        }
        entries.add(entry);
    }

    private static int[] marks(LexemeReader in) {
        IntStream.Builder marks = IntStream.builder();
        do {
            int position = in.number();
            if (position == 0) {
                throw in.error("wrong position info in tsvector");
            }
            int weight = 0;
            while (!in.atBreak() && in.peek() != ',') {
                if (in.atDigit()) {
                    in.number();
                    continue;
                }
                int written = in.accept('*') ? 3 : in.weight();
                if (written < 0 || weight != 0) {
                    throw in.syntaxError();
                }
                weight = written;
            }
            marks.add(TsVector.mark(position, weight));
        } while (in.accept(','));
        return marks.build().toArray();
    }

    @Override
    public String toText(Object value, TextContext context) {
        return new TsVector((Bytes) value).toString();
    }

    @Override
    public byte[] encode(Object value) {
        TsVector vector = new TsVector((Bytes) value);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        BinaryFormat.writeInt(out, vector.size());
        for (TsVector.Entry entry : vector.entries()) {
            out.writeBytes(entry.lexeme().toArray());
            out.write(0);
            writeShort(out, entry.marks().length);
            for (int mark : entry.marks()) {
                writeShort(out, TsVector.weight(mark) << POSITION_BITS | TsVector.position(mark));
            }
        }
        return out.toByteArray();
    }

    static void writeShort(ByteArrayOutputStream out, int value) {
        out.write(value >> Byte.SIZE);
        out.write(value);
    }

    @Override
    Object receive(ByteBuffer in) {
        int size = in.getInt();
        if (size < 0) {
            throw BinaryFormat.malformed(this);
        }
        List<TsVector.Entry> entries = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            Bytes lexeme = receiveLexeme(in, this);
            int count = in.getChar();
            if (count > TsVector.MAX_POSITIONS) {
                throw BinaryFormat.malformed(this);
            }
            int[] marks = new int[count];
            int previous = 0;
            for (int j = 0; j < count; j++) {
                int sent = in.getChar();
                int position = sent & TsVector.MAX_POSITION;
                if (position <= previous) {
                    throw BinaryFormat.malformed(this);
                }
                marks[j] = TsVector.mark(position, sent >> POSITION_BITS);
                previous = position;
            }
            add(entries, new TsVector.Entry(lexeme, marks));
        }
        return TsVector.of(entries).bytes();
    }

    /// Reads text up to a zero.
    static Bytes receiveLexeme(ByteBuffer in, SqlType type) {
        ByteArrayOutputStream lexeme = new ByteArrayOutputStream();
        for (byte next = in.get(); next != 0; next = in.get()) {
            lexeme.write(next);
        }
        if (lexeme.size() == 0 || lexeme.size() > TsVector.MAX_LEXEME_BYTES) {
            throw BinaryFormat.malformed(type);
        }
        return Utf8.validate(Bytes.of(lexeme.toByteArray()));
    }
}
