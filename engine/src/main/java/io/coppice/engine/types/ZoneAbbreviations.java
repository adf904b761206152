package io.coppice.engine.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.coppice.engine.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The short names of zones' offsets: those that each region has used, and those that are known everywhere.
public final class ZoneAbbreviations {
    private static final Pattern POSIX_NAME = Pattern.compile("<([^>]*)>|[A-Za-z]*");

    /// @param since a Unix time
    private record Use(String name, int offset, long since) {}

    /// @param meaning an offset or a region
    public record Common(String name, String meaning, boolean isDaylight) {
        public NamedZone zone() {
            return Character.isLetter(meaning.charAt(0))
                    ? requireNonNullElse(in(meaning, name), NamedZone.of(ZoneId.of(meaning)))
                    : NamedZone.of(ZoneOffset.of(meaning));
        }
    }

    private record Changing(ZoneId region, List<Use> uses) implements NamedZone {
        @Override
        public ZoneId at(long instant) {
            return ZoneOffset.ofTotalSeconds(requireNonNull(latest(uses, instant)).offset());
        }

        @Override
        public ZoneId atLocal(long local) {
            return at(Times.toInstant(local, region));
        }
    }

    private static final Map<String, List<Use>> BY_REGION = new HashMap<>();
    private static final Set<String> REGIONAL = new HashSet<>();
    private static final Map<String, Common> COMMON = new TreeMap<>();

    static {
        for (List<String> line : read("zone-abbreviations.txt")) {
            List<Use> uses = Lists.map(line.subList(1, line.size()), ZoneAbbreviations::parseUse);
            uses.forEach(use -> REGIONAL.add(use.name()));
            List.of(line.getFirst().split(",", -1)).forEach(region -> BY_REGION.put(region, uses));
        }
        for (List<String> line : read("common-abbreviations.txt")) {
            COMMON.put(line.get(0), new Common(line.get(0), line.get(1), line.size() > 2));
        }
    }

    private ZoneAbbreviations() {}

    private static List<List<String>> read(String resource) {
        try (InputStream in =
                requireNonNull(ZoneAbbreviations.class.getResourceAsStream(resource))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(" ", -1)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Use parseUse(String text) {
        String[] fields = text.split(",", -1);
        long since = fields.length > 2 ? Long.parseLong(fields[2]) : Long.MIN_VALUE;
        return new Use(fields[0], ZoneOffset.of(fields[1]).getTotalSeconds(), since);
    }

    public static Collection<Common> common() {
        return Collections.unmodifiableCollection(COMMON.values());
    }

    /// Whether some session's zone could give it a meaning of its own.
    public static boolean isRegional(String name) {
        return REGIONAL.contains(name.toUpperCase(Locale.ROOT));
    }

    /// The session's own zone has the first say.
    public static @Nullable NamedZone find(String name, String sessionZone) {
        String key = name.toUpperCase(Locale.ROOT);
        NamedZone own = in(sessionZone, key);
        Common common = COMMON.get(key);
        return own != null || common == null ? own : common.zone();
    }

    private static @Nullable NamedZone in(String zone, String name) {
        List<Use> all = BY_REGION.get(zone);
        if (all == null) {
            return TimeZones.region(zone).isEmpty() && posixName(zone).equals(name)
                    ? NamedZone.of(TimeZones.ofSession(zone))
                    : null;
        }
        List<Use> uses = Lists.filter(all, use -> use.name().equals(name));
        return uses.isEmpty() ? null : new Changing(TimeZones.ofSession(zone), uses);
    }

    /// @param offset that of `zone` at the instant
    public static String nameOf(String zone, long instant, int offset) {
        List<Use> all = BY_REGION.get(zone);
        if (all == null && TimeZones.region(zone).isEmpty()) {
            return posixName(zone);
        }
        Use use =
                all == null
                        ? null
                        : latest(Lists.filter(all, each -> each.offset() == offset), instant);
        return use != null ? use.name() : DateTimeWriter.offset(offset, false).replace(":", "");
    }

    private static String posixName(String zone) {
        Matcher name = POSIX_NAME.matcher(zone);
        return name.lookingAt() ? requireNonNullElse(name.group(1), name.group()) : "";
    }

    /// The last that began by then, or else the first.
    private static @Nullable Use latest(List<Use> uses, long instant) {
        long seconds = Math.floorDiv(instant, Times.MICROS_PER_SECOND) + Times.EPOCH_SECOND;
        Use found = null;
        for (Use use : uses) {
            found = found == null || use.since() <= seconds ? use : found;
        }
        return found;
    }
}
