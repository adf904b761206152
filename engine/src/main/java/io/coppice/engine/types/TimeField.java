package io.coppice.engine.types;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// A unit of time or a part of a date, as `extract`, `date_trunc` and interval literals name it.
public enum TimeField {
    MICROSECOND("microseconds", "us", "usec", "usecs", "usecond", "useconds", "microsecon"),
    MILLISECOND("milliseconds", "ms", "msec", "msecs", "msecond", "mseconds", "millisecon"),
    SECOND("seconds", "s", "sec", "secs"),
    MINUTE("minutes", "m", "min", "mins"),
    HOUR("hours", "h", "hr", "hrs"),
    DAY("days", "d"),
    WEEK("weeks", "w"),
    MONTH("months", "mon", "mons"),
    QUARTER("qtr"),
    YEAR("years", "y", "yr", "yrs"),
    DECADE("decades", "dec", "decs"),
    CENTURY("centuries", "c", "cent"),
    MILLENNIUM("millennia", "millenniums", "mil", "mils"),
    EPOCH,
    DOW,
    ISODOW,
    DOY,
    ISOYEAR,
    JULIAN,
    TIMEZONE,
    TIMEZONE_HOUR("timezone_h"),
    TIMEZONE_MINUTE("timezone_m");

    private static final Map<String, TimeField> BY_NAME = new HashMap<>();

    static {
        for (TimeField field : values()) {
            BY_NAME.put(field.name().toLowerCase(Locale.ROOT), field);
            field.aliases.forEach(alias -> BY_NAME.put(alias, field));
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    private final List<String> aliases;

    TimeField(String... aliases) {
        this.aliases = List.of(aliases);
    }

    public static Optional<TimeField> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
    }

    /// The length of a unit up to an hour, or 0 for the other fields.
    public long micros() {
        return switch (this) {
            case MICROSECOND -> 1;
            case MILLISECOND -> 1000;
            case SECOND -> Times.MICROS_PER_SECOND;
            case MINUTE -> Times.MICROS_PER_MINUTE;
            case HOUR -> Times.MICROS_PER_HOUR;
            default -> 0;
        };
    }

    /// The length of a unit from a month up, or 0 for the other fields.
    public int months() {
        return switch (this) {
            case MONTH -> 1;
            case QUARTER -> 3;
            case YEAR -> 12;
            case DECADE -> 120;
            case CENTURY -> 1200;
            case MILLENNIUM -> 12_000;
            default -> 0;
        };
    }
}
