package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// `citext`, whose values are [Citext]s.
final class CitextType extends ExtensionType {
    CitextType(TypeIdentity identity) {
        super(TypeKind.CITEXT, identity);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return new Citext(text);
    }

    @Override
    public Bytes format(Object value, TextContext context) {
        return ((Citext) value).text();
    }

    @Override
    public byte[] encode(Object value) {
        return ((Citext) value).text().toArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        return new Citext(BinaryFormat.restAsText(in));
    }

    @Override
    public boolean hasEqualForms() {
        return true;
    }

    @Override
    public long hash(Object value) {
        return Hashes.ofBytes(((Citext) value).folded());
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        key.putString(((Citext) value).folded());
    }
}
