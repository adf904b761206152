package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// The integers, and the oids and transaction numbers, which have no sign.
final class IntegerType extends BuiltInType {

    IntegerType(TypeKind kind) {
        super(kind);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return namesObject() && context.names() != null
                ? context.names().oidOf(kind(), text.toString())
                : NumberText.parseInteger(kind(), text.array(), text.start(), text.end());
    }

    @Override
    public String toText(Object value, TextContext context) {
        return namesObject() && context.names() != null
                ? context.names().nameOf(kind(), (Long) value)
                : value.toString();
    }

    @Override
    public boolean namesObject() {
        return switch (kind()) {
            case REGCLASS, REGTYPE, REGPROC, REGPROCEDURE, REGNAMESPACE, REGROLE -> true;
            default -> false;
        };
    }

    @Override
    public boolean textDependsOnSession() {
        return namesObject();
    }

    @Override
    public byte[] encode(Object value) {
        long number = (Long) value;
        return switch (kind()) {
            case INT2 -> ByteBuffer.allocate(2).putShort((short) number).array();
            case INT8, XID8 -> ByteBuffer.allocate(8).putLong(number).array();
            default -> ByteBuffer.allocate(4).putInt((int) number).array();
        };
    }

    @Override
    Object receive(ByteBuffer in) {
        long number =
                switch (kind()) {
                    case INT2 -> in.getShort();
                    case INT4 -> in.getInt();
                    case INT8, XID8 -> in.getLong();
                    default -> Integer.toUnsignedLong(in.getInt());
                };
        return number;
    }
}
