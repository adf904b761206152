package io.coppice.engine.types;

import io.coppice.engine.types.TsQuery.And;
import io.coppice.engine.types.TsQuery.Binary;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsQuery.Node;
import io.coppice.engine.types.TsQuery.Not;
import io.coppice.engine.types.TsQuery.Or;
import io.coppice.engine.types.TsQuery.Phrase;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/// `tsquery`. As in PostgreSQL, its order and equality pay no heed to weights and prefixes.
final class TsQueryType extends BuiltInType {
    // The codes of the binary form, which has an operator before its right and then its left
    // operand.
    private static final int LEXEME = 1;
    private static final int OPERATOR = 2;
    private static final int NOT = 1;
    private static final int AND = 2;
    private static final int OR = 3;
    private static final int PHRASE = 4;

    private static final int CRC_POLYNOMIAL = 0xEDB88320;

    TsQueryType() {
        super(TypeKind.TSQUERY);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return TsQueryReader.read(text.toString());
    }

    @Override
    public byte[] encode(Object value) {
        TsQuery query = (TsQuery) value;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        BinaryFormat.writeInt(out, query.size());
        if (query.root() != null) {
            send(query.root(), out);
        }
        return out.toByteArray();
    }

    private static void send(Node node, ByteArrayOutputStream out) {
        out.write(node instanceof Lexeme ? LEXEME : OPERATOR);
        switch (node) {
            case Lexeme lexeme -> {
                out.write(lexeme.weights());
                out.write(lexeme.prefix() ? 1 : 0);
                out.writeBytes(lexeme.text().toArray());
                out.write(0);
            }
            case Not not -> {
                out.write(NOT);
                send(not.operand(), out);
            }
            case Binary both -> {
                out.write(code(both));
                if (both instanceof Phrase phrase) {
                    TsVectorType.writeShort(out, phrase.distance());
                }
                send(both.right(), out);
                send(both.left(), out);
            }
        }
    }

    private static int code(Node node) {
        return switch (node) {
            case Lexeme _ -> 0;
            case Not _ -> NOT;
            case And _ -> AND;
            case Or _ -> OR;
            case Phrase _ -> PHRASE;
        };
    }

    @Override
    Object receive(ByteBuffer in) {
        int size = in.getInt();
        TsQuery query = size == 0 ? TsQuery.EMPTY : new TsQuery(receive(in, 1, new int[] {0}));
        if (query.size() != size) {
            throw BinaryFormat.malformed(this);
        }
        return query;
    }

    private Node receive(ByteBuffer in, int depth, int[] received) {
        if (depth > TsQuery.MAX_DEPTH) {
            throw TsQuery.tooDeep();
        }
        if (++received[0] > TsQuery.MAX_NODES) {
            throw TsQuery.tooLarge();
        }
        int kind = in.get();
        int detail = in.get();
        if (kind == LEXEME && detail >= 0 && detail <= 0xF) {
            boolean prefix = in.get() != 0;
            return new Lexeme(TsVectorType.receiveLexeme(in, this), prefix, detail);
        }
        if (kind != OPERATOR || detail < NOT || detail > PHRASE) {
            throw BinaryFormat.malformed(this);
        }
        int distance = detail == PHRASE ? TsQuery.checkDistance(in.getShort()) : 0;
        Node right = receive(in, depth + 1, received);
        if (detail == NOT) {
            return new Not(right);
        }
        Node left = receive(in, depth + 1, received);
        return switch (detail) {
            case AND -> new And(left, right);
            case OR -> new Or(left, right);
            default -> new Phrase(left, right, distance);
        };
    }

    @Override
    public int compare(Object left, Object right) {
        return key(left).compareTo(key(right));
    }

    @Override
    public boolean hasEqualForms() {
        return true;
    }

    @Override
    public long hash(Object value) {
        return Hashes.ofBytes(key(value));
    }

    static Bytes key(Object value) {
        KeyBuilder key = new KeyBuilder();
        writeQuery((TsQuery) value, key);
        return Bytes.of(key.toArray());
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        writeQuery((TsQuery) value, key);
    }

    private static void writeQuery(TsQuery query, KeyBuilder key) {
        key.putInt(query.size());
        key.putInt(query.lexemes().stream().mapToInt(lexeme -> lexeme.text().length() + 1).sum());
        if (query.root() != null) {
            writeNode(query.root(), key);
        }
    }

    private static void writeNode(Node node, KeyBuilder key) {
        key.putByte(~code(node));
        switch (node) {
            case Lexeme lexeme -> {
                key.putInt(~checksum(lexeme.text()));
                key.putString(lexeme.text());
            }
            case Not not -> writeNode(not.operand(), key);
            case Binary both -> {
                writeNode(both.right(), key);
                writeNode(both.left(), key);
                if (both instanceof Phrase phrase) {
                    key.putInt(~phrase.distance());
                }
            }
        }
    }

    /// PostgreSQL orders a query's lexemes by this: the steps of CRC-32, fed from the high end.
    private static int checksum(Bytes text) {
        int sum = -1;
        for (byte next : text.toArray()) {
            int step = (sum >>> 24 ^ next) & 0xFF;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                step = step >>> 1 ^ ((step & 1) == 0 ? 0 : CRC_POLYNOMIAL);
            }
            sum = step ^ sum << Byte.SIZE;
        }
        return ~sum;
    }
}
