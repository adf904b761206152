package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Finds time zones by the names that SQL gives them, in any case.
public final class TimeZones {
    private static final Map<String, String> REGIONS =
            ZoneId.getAvailableZoneIds().stream()
                    .collect(
                            Collectors.toUnmodifiableMap(
                                    id -> id.toLowerCase(Locale.ROOT), id -> id));

    /// A name, hours *west*, and perhaps a second name with the rules of its daylight saving time.
    private static final Pattern POSIX =
            Pattern.compile(
                    "(?:<[^>]*>|[^\\d,+-]*)([+-]?)(\\d{1,2})(?::(\\d\\d?))?(?::(\\d\\d?))?([a-z<].*)?");

    private TimeZones() {}

    /// What `AT TIME ZONE` takes. An abbreviation comes before a region of the same name.
    public static NamedZone named(String name, String sessionZone) {
        NamedZone abbreviated = ZoneAbbreviations.find(name, sessionZone);
        return abbreviated != null
                ? abbreviated
                : NamedZone.of(find(name).orElseThrow(() -> unknown(name)));
    }

    /// What the setting `TimeZone` takes. There `CET` is a region, and has a summer time.
    public static ZoneId ofSession(String name) {
        return name.equals("UTC")
                ? ZoneOffset.UTC
                : findOfSession(name).orElseThrow(() -> unknown(name));
    }

    public static Optional<ZoneId> findOfSession(String name) {
        return find(name)
                .or(
                        () ->
                                Optional.ofNullable(ZoneAbbreviations.find(name, "UTC"))
                                        .map(zone -> zone.at(Times.now())));
    }

    /// A region, or a POSIX offset such as `UTC+3`.
    static Optional<ZoneId> find(String name) {
        return region(name).map(id -> ZoneId.of(id).normalized()).or(() -> posixOffset(name));
    }

    /// The proper spelling of a region's name.
    public static Optional<String> region(String name) {
        return Optional.ofNullable(REGIONS.get(name.toLowerCase(Locale.ROOT)));
    }

    static SqlError unknown(String name) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE, "time zone \"%s\" not recognized", name);
    }

    private static Optional<ZoneId> posixOffset(String name) {
        Matcher posix = POSIX.matcher(name.toLowerCase(Locale.ROOT));
        if (!posix.matches()) {
            return Optional.empty();
        }
        if (posix.group(5) != null) {
            throw SqlError.unsupported("a POSIX time zone with daylight saving time")
                    .hint("Name a region, such as Europe/Paris.");
        }
        int seconds = 0;
        for (int group = 2; group <= 4; group++) {
            seconds =
                    seconds * 60
                            + (posix.group(group) == null
                                    ? 0
                                    : Integer.parseInt(posix.group(group)));
        }
        return seconds > ZoneOffset.MAX.getTotalSeconds()
                ? Optional.empty()
                : Optional.of(
                        ZoneOffset.ofTotalSeconds(posix.group(1).equals("-") ? seconds : -seconds));
    }
}
