package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.DateTimeException;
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
    private static final Map<String, Integer> ABBREVIATION_MINUTES =
            Map.ofEntries(
                    Map.entry("z", 0),
                    Map.entry("zulu", 0),
                    Map.entry("utc", 0),
                    Map.entry("gmt", 0),
                    Map.entry("wet", 0),
                    Map.entry("bst", 60),
                    Map.entry("cet", 60),
                    Map.entry("cest", 120),
                    Map.entry("eet", 120),
                    Map.entry("eest", 180),
                    Map.entry("msk", 180),
                    Map.entry("hkt", 480),
                    Map.entry("jst", 540),
                    Map.entry("kst", 540),
                    Map.entry("aest", 600),
                    Map.entry("aedt", 660),
                    Map.entry("nzst", 720),
                    Map.entry("nzdt", 780),
                    Map.entry("ast", -240),
                    Map.entry("adt", -180),
                    Map.entry("est", -300),
                    Map.entry("edt", -240),
                    Map.entry("cst", -360),
                    Map.entry("cdt", -300),
                    Map.entry("mst", -420),
                    Map.entry("mdt", -360),
                    Map.entry("pst", -480),
                    Map.entry("pdt", -420),
                    Map.entry("akst", -540),
                    Map.entry("akdt", -480),
                    Map.entry("hst", -600));
    private static final Pattern POSIX =
            Pattern.compile("(?:[a-z]{3,}|<[^>]*>)?([+-]?)(\\d{1,2})(?::(\\d\\d))?(?::(\\d\\d))?");

    private TimeZones() {}

    public static ZoneId named(String name) {
        return name.equals("UTC")
                ? ZoneOffset.UTC
                : find(name).orElseThrow(() -> unknownZone(name));
    }

    private static SqlError unknownZone(String name) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE, "time zone \"%s\" not recognized", name);
    }

    /// An abbreviation, a region, or a POSIX offset such as `UTC+3`, which counts hours *west*.
    public static Optional<ZoneId> find(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        Integer minutes = ABBREVIATION_MINUTES.get(key);
        if (minutes != null) {
            return Optional.of(ZoneOffset.ofTotalSeconds(60 * minutes));
        }
        return region(key).map(id -> ZoneId.of(id).normalized()).or(() -> posixOffset(key));
    }

    /// The proper spelling of a region's name.
    public static Optional<String> region(String name) {
        return Optional.ofNullable(REGIONS.get(name.toLowerCase(Locale.ROOT)));
    }

    private static Optional<ZoneId> posixOffset(String name) {
        Matcher posix = POSIX.matcher(name);
        if (!posix.matches()) {
            return Optional.empty();
        }
        int seconds = 0;
        for (int group = 2; group <= 4; group++) {
            seconds =
                    seconds * 60
                            + (posix.group(group) == null
                                    ? 0
                                    : Integer.parseInt(posix.group(group)));
        }
        try {
            return Optional.of(
                    ZoneOffset.ofTotalSeconds(posix.group(1).equals("-") ? seconds : -seconds));
        } catch (DateTimeException tooFarFromUtc) {
            return Optional.empty();
        }
    }
}
