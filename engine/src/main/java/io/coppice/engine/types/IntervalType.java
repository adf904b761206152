package io.coppice.engine.types;

import java.nio.ByteBuffer;
import java.util.List;

/// `interval`, whose modifier holds its [IntervalFields] and the decimals of a second.
final class IntervalType extends BuiltInType {

    IntervalType(int modifier) {
        super(TypeKind.INTERVAL, modifier);
    }

    @Override
    public SqlType withModifiers(List<Integer> written) {
        if (written.size() != 2) {
            return withModifier(
                    IntervalFields.ALL.modifier(Modifiers.timePrecision(only(written))));
        }
        int precision = written.getLast() < 0 ? -1 : Modifiers.timePrecision(written.getLast());
        return withModifier(IntervalFields.of(written.getFirst() << 16).modifier(precision));
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return IntervalReader.read(
                text.toString(), IntervalFields.of(modifier()), context.intervalStyle());
    }

    @Override
    public String toText(Object value, TextContext context) {
        return new IntervalWriter((Interval) value).write(context.intervalStyle());
    }

    @Override
    public boolean textDependsOnSession() {
        return true;
    }

    @Override
    public byte[] encode(Object value) {
        Interval span = (Interval) value;
        return ByteBuffer.allocate(16)
                .putLong(span.micros())
                .putInt(span.days())
                .putInt(span.months())
                .array();
    }

    @Override
    Object receive(ByteBuffer in) {
        long micros = in.getLong();
        int days = in.getInt();
        return new Interval(in.getInt(), days, micros);
    }

    @Override
    public Object fit(Object value) {
        return Modifiers.fit(this, (Interval) value);
    }

    @Override
    public boolean hasEqualForms() {
        return true;
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        key.putLong(((Interval) value).wholeDays());
        key.putLong(((Interval) value).microsOfDay());
    }

    @Override
    public String toString() {
        return "interval" + (hasModifier() ? IntervalFields.describe(modifier()) : "");
    }
}
