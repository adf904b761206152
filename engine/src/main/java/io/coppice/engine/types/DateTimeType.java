package io.coppice.engine.types;

import java.nio.ByteBuffer;
import java.util.List;

/// Dates, times of day and timestamps. The modifier is the number of decimals of a second.
final class DateTimeType extends BuiltInType {

    DateTimeType(TypeKind kind, int modifier) {
        super(kind, modifier);
    }

    @Override
    public SqlType withModifiers(List<Integer> written) {
        return kind() == TypeKind.DATE
                ? super.withModifiers(written)
                : withModifier(Modifiers.timePrecision(only(written)));
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return TextFormat.parseLong(kind(), text, context);
    }

    @Override
    public String toText(Object value, TextContext context) {
        long time = (Long) value;
        return switch (kind()) {
            case DATE -> DateTimeWriter.date(time, context.dateStyle());
            case TIME -> DateTimeWriter.time(time);
            case TIMETZ -> ZonedTime.unpack(time).toString();
            case TIMESTAMP -> DateTimeWriter.timestamp(time, context.dateStyle());
            default -> DateTimeWriter.instant(time, context);
        };
    }

    @Override
    public boolean textDependsOnSession() {
        return true;
    }

    @Override
    public byte[] encode(Object value) {
        long time = (Long) value;
        return switch (kind()) {
            case DATE -> ByteBuffer.allocate(4).putInt((int) time).array();
            case TIMETZ -> {
                ZonedTime zoned = ZonedTime.unpack(time);
                yield ByteBuffer.allocate(12)
                        .putLong(zoned.micros())
                        .putInt(-zoned.secondsEast())
                        .array();
            }
            default -> ByteBuffer.allocate(8).putLong(time).array();
        };
    }

    @Override
    Object receive(ByteBuffer in) {
        long time =
                switch (kind()) {
                    case DATE -> Times.checkDateOrInfinity(in.getInt());
                    case TIME -> Times.checkTime(in.getLong());
                    case TIMETZ ->
                            new ZonedTime(Times.checkTime(in.getLong()), -in.getInt()).pack();
                    default -> Times.checkTimestampOrInfinity(in.getLong());
                };
        return time;
    }

    @Override
    public Object fit(Object value) {
        if (!hasModifier()) {
            return value;
        }
        if (kind() == TypeKind.TIMETZ) {
            ZonedTime time = ZonedTime.unpack((Long) value);
            return time.withMicros(Modifiers.roundTime(time.micros(), modifier())).pack();
        }
        return Modifiers.roundTime((Long) value, modifier());
    }

    @Override
    public String toString() {
        String name = kind().displayName();
        return hasModifier() ? name.replaceFirst(" ", "(" + modifier() + ") ") : name;
    }
}
