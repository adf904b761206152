package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import java.nio.ByteBuffer;

/// In a signature, a type that each call decides. No value has it.
final class PolymorphicType extends BuiltInType {
    private static final int COMPATIBLE_ARRAY_OID = 5078;

    PolymorphicType(TypeKind kind) {
        super(kind);
    }

    @Override
    public boolean polymorphic() {
        return true;
    }

    @Override
    public int arrayOid() {
        return kind() == TypeKind.ANYCOMPATIBLE ? COMPATIBLE_ARRAY_OID : TypeKind.ARRAY.oid();
    }

    @Override
    public String internalName() {
        return kind() == TypeKind.ENUM ? "anyenum" : super.internalName();
    }

    @Override
    Object read(Bytes text, TextContext context) {
        throw SqlError.unsupported("input of type %s", displayName());
    }

    @Override
    public byte[] encode(Object value) {
        throw new IllegalArgumentException("No value has the type " + this);
    }

    @Override
    Object receive(ByteBuffer in) {
        throw BinaryFormat.malformed(this);
    }
}
