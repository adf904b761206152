package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// `hstore`, whose values are [Hstore]s.
final class HstoreType extends ExtensionType {
    HstoreType(TypeIdentity identity) {
        super(TypeKind.HSTORE, identity);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return HstoreReader.read(text.toString());
    }

    @Override
    public byte[] encode(Object value) {
        List<Hstore.Pair> pairs = ((Hstore) value).pairs();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        BinaryFormat.writeInt(out, pairs.size());
        for (Hstore.Pair pair : pairs) {
            BinaryFormat.writeField(out, TEXT, pair.key());
            BinaryFormat.writeField(out, TEXT, pair.value());
        }
        return out.toByteArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        int count = in.getInt();
        if (count < 0) {
            throw BinaryFormat.malformed(this);
        }
        List<Hstore.Pair> pairs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (!(BinaryFormat.readField(TEXT, in) instanceof Bytes key)) {
                throw SqlError.of(
                        SqlState.NULL_VALUE_NOT_ALLOWED, "null value not allowed for hstore key");
            }
            pairs.add(new Hstore.Pair(key, (Bytes) BinaryFormat.readField(TEXT, in)));
        }
        return Hstore.of(pairs);
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        ((Hstore) value).writeKey(key);
    }
}
