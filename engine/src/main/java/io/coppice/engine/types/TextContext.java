package io.coppice.engine.types;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The settings on which text forms depend, and the instant that `now` means.
///
/// @param zoneName as the setting `TimeZone` spells it
/// @param names without them, `regclass` and its kin are numbers
/// @param newLabels those that the transaction has added to older enums
public record TextContext(
        String zoneName,
        ZoneId zone,
        DateStyle dateStyle,
        IntervalStyle intervalStyle,
        int extraFloatDigits,
        boolean escapesBytea,
        long now,
        @Nullable ObjectNaming names,
        List<EnumType.Label> newLabels) {
    public static final TextContext UTC =
            new TextContext(
                    "UTC",
                    ZoneOffset.UTC,
                    DateStyle.INITIAL,
                    IntervalStyle.POSTGRES,
                    1,
                    false,
                    0,
                    null,
                    List.of());

    /// @param settings by their names in lower case; those at their initial values may be missing
    public static TextContext of(String zoneName, Map<String, String> settings, long now) {
        String dates = settings.get("datestyle");
        String intervals = settings.get("intervalstyle");
        return new TextContext(
                zoneName,
                TimeZones.ofSession(zoneName),
                dates == null ? DateStyle.INITIAL : DateStyle.parse(dates),
                intervals == null
                        ? IntervalStyle.POSTGRES
                        : IntervalStyle.valueOf(intervals.toUpperCase(Locale.ROOT)),
                Integer.parseInt(settings.getOrDefault("extra_float_digits", "1")),
                "escape".equals(settings.get("bytea_output")),
                now,
                null,
                List.of());
    }

    public TextContext at(long otherNow) {
        return new TextContext(
                zoneName,
                zone,
                dateStyle,
                intervalStyle,
                extraFloatDigits,
                escapesBytea,
                otherNow,
                names,
                newLabels);
    }

    public TextContext with(@Nullable ObjectNaming otherNames) {
        return new TextContext(
                zoneName,
                zone,
                dateStyle,
                intervalStyle,
                extraFloatDigits,
                escapesBytea,
                now,
                otherNames,
                newLabels);
    }

    public TextContext withNewLabels(List<EnumType.Label> others) {
        return others.equals(newLabels)
                ? this
                : new TextContext(
                        zoneName,
                        zone,
                        dateStyle,
                        intervalStyle,
                        extraFloatDigits,
                        escapesBytea,
                        now,
                        names,
                        others);
    }

    /// What the session's zone is called at an instant, such as `CEST` or `-03`.
    public String abbreviationAt(long instant) {
        return ZoneAbbreviations.nameOf(zoneName, instant, Times.offsetSeconds(instant, zone));
    }
}
