package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Times;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Makes UUIDs, and reads what they hold.
public final class UuidGenerators {
    private static final int FRACTION_BITS = 12;
    private static final int MILLISECOND_BITS = 48;

    /// The time of the last one of version 7, in 4096ths of a millisecond.
    private static final AtomicLong LAST_TICK = new AtomicLong();

    private UuidGenerators() {}

    @SqlFunction(value = "gen_random_uuid() uuid", volatility = VOLATILE)
    @SqlFunction(value = "uuidv4() uuid", volatility = VOLATILE)
    public static Bytes randomUuid() {
        UUID random = UUID.randomUUID();
        return uuid(random.getMostSignificantBits(), random.getLeastSignificantBits());
    }

    /// Each is greater than the last that this node made, however coarse its clock.
    @SqlFunction(value = "uuidv7() uuid", volatility = VOLATILE)
    public static Bytes timeOrderedUuid() {
        long tick = nextTick();
        return version7(tick >> FRACTION_BITS, tick);
    }

    @SqlFunction(value = "uuidv7(shift interval) uuid", volatility = VOLATILE)
    public static Bytes shiftedUuid(CallSite site, Interval shift) {
        long tick = nextTick();
        long now = Times.timestamp(Instant.ofEpochMilli(tick >> FRACTION_BITS));
        long shifted = TimeArithmetic.addToInstant(site, now, shift);
        long millis = Math.floorDiv(shifted, 1000) - Times.timestamp(Instant.EPOCH) / 1000;
        if (millis >>> MILLISECOND_BITS != 0) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW,
                    "%s out of range for UUID version 7",
                    shift.infinitySign() == 0 ? "timestamp" : "interval");
        }
        return version7(millis, tick);
    }

    private static long nextTick() {
        Instant now = Instant.now();
        long tick =
                now.toEpochMilli() << FRACTION_BITS
                        | ((long) (now.get(ChronoField.NANO_OF_SECOND) % 1_000_000)
                                        << FRACTION_BITS)
                                / 1_000_000;
        return LAST_TICK.updateAndGet(last -> Math.max(last + 1, tick));
    }

    /// Milliseconds, the version, then the rest of the millisecond.
    private static Bytes version7(long millis, long tick) {
        return uuid(
                millis << 16 | 0x7000 | (tick & ((1 << FRACTION_BITS) - 1)),
                UUID.randomUUID().getLeastSignificantBits());
    }

    @SqlFunction("uuid_extract_version(uuid) int2")
    public static @Nullable Long uuidVersion(Bytes uuid) {
        return BinaryFunctions.byteAt(uuid, 8) >> 6 == 0b10
                ? Long.valueOf(BinaryFunctions.byteAt(uuid, 6) >> 4)
                : null;
    }

    /// Only versions 1 and 7 hold a time. The first counts tenths of microseconds from 1582.
    @SqlFunction("uuid_extract_timestamp(uuid) timestamptz")
    public static @Nullable Long uuidTime(Bytes bytes) {
        ByteBuffer halves = ByteBuffer.wrap(bytes.toArray());
        UUID uuid = new UUID(halves.getLong(), halves.getLong());
        return switch (uuid.variant() == 2 ? uuid.version() : 0) {
            case 1 ->
                    Long.valueOf(
                            Times.timestamp(Instant.parse("1582-10-15T00:00:00Z"))
                                    + uuid.timestamp() / 10);
            case 7 ->
                    Long.valueOf(
                            Times.timestamp(
                                    Instant.ofEpochMilli(uuid.getMostSignificantBits() >>> 16)));
            default -> null;
        };
    }

    private static Bytes uuid(long high, long low) {
        return Bytes.of(ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
    }
}
