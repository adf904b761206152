package io.coppice.engine.types;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// The type whose values are the labels of an [EnumType].
final class EnumeratedType extends SqlType {
    private final EnumType labels;

    EnumeratedType(EnumType labels) {
        super(TypeKind.ENUM, -1, null);
        this.labels = labels;
    }

    @Override
    StoredType stored() {
        return new StoredType(kind(), -1, null, labels, null, null, null);
    }

    @Override
    public EnumType enumType() {
        return labels;
    }

    @Override
    public int oid() {
        return labels.oid();
    }

    @Override
    public int arrayOid() {
        return labels.arrayOid();
    }

    @Override
    public String internalName() {
        return labels.name();
    }

    @Override
    public boolean isUserDefined() {
        return true;
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return labels.valueOf(text.toString(), context);
    }

    @Override
    public String toText(Object value, TextContext context) {
        return ((EnumValue) value).label();
    }

    @Override
    public byte[] encode(Object value) {
        return ((EnumValue) value).label().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    Object receive(ByteBuffer in) {
        return labels.valueOf(BinaryFormat.restAsText(in).toString());
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        key.putLong(((EnumValue) value).rank());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EnumeratedType that && labels.equals(that.labels);
    }

    @Override
    public int hashCode() {
        return labels.oid();
    }

    @Override
    public String toString() {
        return labels.name();
    }
}
