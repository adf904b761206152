package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// `regconfig`: the oid of a [TextSearchConfig]. Unlike its kin, it needs no catalog to find a name.
final class RegconfigType extends BuiltInType {

    RegconfigType() {
        super(TypeKind.REGCONFIG);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        String name = text.toString();
        if (name.equals("-")) {
            return 0L;
        }
        return name.matches("[0-9]+")
                ? OID.read(text, context)
                : Long.valueOf(TextSearchConfig.named(name).oid());
    }

    @Override
    public String toText(Object value, TextContext context) {
        long oid = (Long) value;
        return TextSearchConfig.find(oid)
                .map(TextSearchConfig::sqlName)
                .orElse(oid == 0 ? "-" : value.toString());
    }

    @Override
    public byte[] encode(Object value) {
        return OID.encode(value);
    }

    @Override
    Object receive(ByteBuffer in) {
        return OID.receive(in);
    }
}
