package io.coppice.engine.types;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// A multirange type. A key is those of the ranges, and then that of the empty range.
final class MultirangeType extends BuiltInType {
    private final RangeType member;

    MultirangeType(RangeFamily family) {
        super(family.multirange());
        this.member = new RangeType(family);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return new RangeReader(text.toString(), "multirange").multirange(member, context);
    }

    @Override
    public String toText(Object value, TextContext context) {
        return ranges(value).stream()
                .map(range -> member.toText(range, context))
                .collect(Collectors.joining(",", "{", "}"));
    }

    @Override
    public boolean textDependsOnSession() {
        return member.textDependsOnSession();
    }

    @Override
    public boolean hasEqualForms() {
        return member.hasEqualForms();
    }

    @Override
    public byte[] encode(Object value) {
        var out = new ByteArrayOutputStream();
        BinaryFormat.writeInt(out, ranges(value).size());
        ranges(value).forEach(range -> BinaryFormat.writeField(out, member, range));
        return out.toByteArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        List<SqlRange> ranges = new ArrayList<>();
        for (long left = Integer.toUnsignedLong(in.getInt()); left > 0; left--) {
            ranges.add((SqlRange) member.decode(BinaryFormat.take(in, in.getInt())));
        }
        return Multirange.of(ranges);
    }

    @Override
    public long hash(Object value) {
        long hash = 0;
        for (SqlRange range : ranges(value)) {
            hash = 31 * hash + member.hash(range);
        }
        return Hashes.ofLong(hash);
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        ranges(value).forEach(range -> member.writeKey(range, key));
        member.writeKey(SqlRange.EMPTY, key);
    }

    private static List<SqlRange> ranges(Object value) {
        return ((Multirange) value).ranges();
    }
}
