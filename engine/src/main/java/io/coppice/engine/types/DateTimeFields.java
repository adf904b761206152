package io.coppice.engine.types;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The date, time and zone found in a text, in whichever order and spelling.
final class DateTimeFields {
    static final int MAX_OFFSET_HOURS = 15;

    private static final Pattern CLOCK = Pattern.compile("(\\d+):(\\d*)(?::(\\d*))?(\\.\\d*)?");
    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d+)(?::(\\d*))?(?::(\\d*))?");
    private static final Pattern DATE_PIECE = Pattern.compile("\\d+|[a-z]+");
    private static final Set<String> WEEKDAY_VARIANTS = Set.of("tues", "weds", "thur", "thurs");
    private static final long JULIAN_DAY_OF_EPOCH = 2_451_545;
    private static final int PACKED_DIGITS = 6;

    /// A word that says what the next number is.
    private enum Label {
        NONE,
        TIME,
        JULIAN_DAY
    }

    private final TextContext context;
    private final TimeErrors errors;
    private final boolean wantsTimeOnly;
    private final DateParts date;
    private final Set<String> seen = new HashSet<>();
    private Label label = Label.NONE;
    private @Nullable Long timeOfDay;
    private @Nullable NamedZone zone;
    private boolean zoneNeedsDate;
    private @Nullable Long special;
    private @Nullable Boolean afternoon;
    private boolean beforeChrist;

    DateTimeFields(String original, String typeName, TextContext context) {
        this.context = context;
        errors = new TimeErrors(original, typeName);
        wantsTimeOnly = typeName.startsWith("time") && !typeName.startsWith("timestamp");
        date = new DateParts(context.dateStyle().order(), errors);
        List<TimeToken> tokens = TimeToken.split(original);
        if (tokens == null) {
            throw errors.invalid();
        }
        // Where only a time is wanted, a date comes first, and something shows that it is one.
        boolean mayBeDate =
                !wantsTimeOnly
                        || (tokens.size() > 1
                                && (tokens.get(1).kind() == TimeToken.Kind.CLOCK
                                        || tokens.getLast().kind() == TimeToken.Kind.JOINED));
        for (TimeToken token : tokens) {
            read(token, mayBeDate);
            mayBeDate = !wantsTimeOnly;
        }
        errors.require(label == Label.NONE);
    }

    long date() {
        if (special != null) {
            return Times.dateOf(special);
        }
        long day = date.date(beforeChrist);
        microsOfDay();
        return inRange("date", () -> Times.checkDate(day));
    }

    long time() {
        errors.require(timeOfDay != null && special == null);
        errors.require(date.isEmpty() ? !zoneNeedsDate : Times.isFiniteDate(date()));
        return microsOfDay();
    }

    /// A zone has its offset of the given date, or else of today.
    ZonedTime zonedTime() {
        long time = time();
        long day =
                date.isEmpty()
                        ? Times.dateOf(Times.toLocal(context.now(), context.zone()))
                        : date();
        long local = Times.timestamp(day, time);
        return new ZonedTime(
                time, (int) ((local - zone().toInstant(local)) / Times.MICROS_PER_SECOND));
    }

    long timestamp() {
        if (special != null) {
            return special;
        }
        long day = date.date(beforeChrist);
        long time = microsOfDay();
        return inRange("timestamp", () -> Times.timestamp(day, time));
    }

    long instant() {
        if (special != null) {
            return special;
        }
        long day = date.date(beforeChrist);
        long time = microsOfDay();
        return inRange("timestamp", () -> zone().toInstant(Times.localTimestamp(day, time)));
    }

    private long inRange(String kind, LongSupplier checked) {
        try {
            return checked.getAsLong();
        } catch (SqlError _) {
            throw errors.outOfRange(kind);
        }
    }

    private NamedZone zone() {
        return zone != null ? zone : NamedZone.of(context.zone());
    }

    private long microsOfDay() {
        long time = timeOfDay == null ? 0 : timeOfDay;
        if (afternoon == null) {
            return time;
        }
        if (time >= 13 * Times.MICROS_PER_HOUR) {
            throw errors.fieldOutOfRange();
        }
        long half = 12 * Times.MICROS_PER_HOUR;
        return time % half + (afternoon ? half : 0);
    }

    private void read(TimeToken token, boolean mayBeDate) {
        Label before = label;
        label = Label.NONE;
        errors.require(before == Label.NONE || token.startsWithDigit());
        String text = token.text();
        switch (token.kind()) {
            case CLOCK -> {
                errors.require(before != Label.JULIAN_DAY);
                readClock(text);
            }
            case SIGNED -> readOffset(text);
            case WORD -> readWord(text);
            case NUMBER -> readNumber(text, before, mayBeDate);
            case JOINED -> {
                if (before == Label.NONE && mayBeDate && !date.hasMonthAndDay()) {
                    readDate(text);
                } else if (token.startsWithDigit()) {
                    int dash = text.indexOf('-');
                    errors.require(dash > 0);
                    String time = text.substring(0, dash);
                    errors.require(time.chars().allMatch(Character::isDigit));
                    readOffset(text.substring(dash));
                    readNumber(time, before == Label.NONE ? Label.TIME : before, false);
                } else {
                    setRegion(TimeZones.find(text).orElseThrow(() -> TimeZones.unknown(text)));
                }
            }
        }
    }

    /// A month's name is placed first, as it decides what the numbers are.
    private void readDate(String text) {
        List<String> pieces = DATE_PIECE.matcher(text).results().map(MatchResult::group).toList();
        List<String> numbers = Lists.filter(pieces, piece -> Character.isDigit(piece.charAt(0)));
        for (String word : Lists.except(pieces, numbers)) {
            date.addNamedMonth(month(word).orElseThrow(errors::invalid));
        }
        numbers.forEach(date::addNumber);
        errors.require(
                date.isComplete() && timeOfDay == null && seen.isEmpty() && afternoon == null);
    }

    private void readNumber(String text, Label label, boolean mayBeDate) {
        int point = text.indexOf('.');
        String digits = point < 0 ? text : text.substring(0, point);
        String fraction = point < 0 ? "" : text.substring(point);
        if (label == Label.JULIAN_DAY) {
            date.setWhole(errors.integer(digits) - JULIAN_DAY_OF_EPOCH);
            if (point >= 0) {
                setTime((long) (Double.parseDouble(fraction) * Times.MICROS_PER_DAY));
            }
        } else if (point >= 0 && label == Label.NONE && mayBeDate && date.isEmpty()) {
            readDate(text);
        } else if (point >= 0 || label == Label.TIME || wantsTimeOnly || date.isComplete()) {
            errors.require(digits.length() == 4 || digits.length() == PACKED_DIGITS);
            String seconds = digits.length() == 4 ? "" : digits.substring(4);
            setClock(digits.substring(0, 2), digits.substring(2, 4), seconds, fraction);
        } else if (digits.length() >= PACKED_DIGITS && (date.isEmpty() || timeOfDay == null)) {
            date.addPacked(digits);
        } else {
            date.addNumber(digits);
        }
    }

    private void readClock(String text) {
        Matcher clock = CLOCK.matcher(text);
        errors.require(clock.matches());
        String fraction = Objects.requireNonNullElse(clock.group(4), "");
        if (clock.group(3) == null && !fraction.isEmpty()) {
            setClock("", clock.group(1), clock.group(2), fraction);
        } else {
            setClock(
                    clock.group(1),
                    clock.group(2),
                    Objects.requireNonNullElse(clock.group(3), ""),
                    fraction);
        }
    }

    private void setClock(String hours, String minutes, String seconds, String fraction) {
        long whole = (number(hours) * 60L + number(minutes)) * 60 + number(seconds);
        double fractionMicros = Double.parseDouble("0" + fraction) * Times.MICROS_PER_SECOND;
        long micros = whole * Times.MICROS_PER_SECOND + (long) Math.rint(fractionMicros);
        if (number(minutes) > 59 || number(seconds) > 60 || micros > Times.MICROS_PER_DAY) {
            throw errors.fieldOutOfRange();
        }
        setTime(micros);
    }

    private void readOffset(String text) {
        Matcher offset = OFFSET.matcher(text);
        errors.require(offset.matches());
        String first = offset.group(2);
        boolean packed = offset.group(3) == null && first.length() > 2;
        int hours = packed ? number(first) / 100 : number(first);
        int minutes = packed ? number(first) % 100 : number(offset.group(3));
        if (hours > MAX_OFFSET_HOURS || minutes > 59 || number(offset.group(4)) > 59) {
            throw errors.offsetOutOfRange();
        }
        int seconds = (hours * 60 + minutes) * 60 + number(offset.group(4));
        setZone(
                NamedZone.of(
                        ZoneOffset.ofTotalSeconds(
                                offset.group(1).equals("-") ? -seconds : seconds)));
    }

    private void readWord(String word) {
        NamedZone abbreviated = ZoneAbbreviations.find(word, context.zoneName());
        if (abbreviated != null) {
            setZone(abbreviated);
            return;
        }
        long localNow = Times.toLocal(context.now(), context.zone());
        switch (word) {
            case "infinity", "+infinity" -> setSpecial(Times.TIMESTAMP_INFINITY);
            case "-infinity" -> setSpecial(Times.TIMESTAMP_MINUS_INFINITY);
            case "epoch" -> setSpecial(-Times.EPOCH_DAY * Times.MICROS_PER_DAY);
            case "today" -> date.setWhole(Times.dateOf(localNow));
            case "tomorrow" -> date.setWhole(Times.dateOf(localNow) + 1);
            case "yesterday" -> date.setWhole(Times.dateOf(localNow) - 1);
            case "now" -> {
                date.setWhole(Times.dateOf(localNow));
                setTime(Math.floorMod(localNow, Times.MICROS_PER_DAY));
                setZone(
                        NamedZone.of(
                                context.zone().getRules().getOffset(Times.instant(context.now()))));
            }
            case "allballs" -> {
                setTime(0);
                setZone(NamedZone.of(ZoneOffset.UTC));
            }
            case "am", "pm" -> {
                errors.require(afternoon == null);
                afternoon = word.equals("pm");
            }
            case "bc", "ad" -> {
                errors.require(seen.add("era"));
                beforeChrist = word.equals("bc");
            }
            case "dst" -> addDaylightHour();
            case "t" -> {
                errors.require(wantsTimeOnly || date.isComplete());
                label = Label.TIME;
            }
            case "j", "jd", "julian" -> label = Label.JULIAN_DAY;
            case "at", "on" -> {}
            default -> readName(word);
        }
    }

    private void readName(String word) {
        Optional<Integer> month = month(word);
        if (month.isPresent() && !wantsTimeOnly) {
            date.addNamedMonth(month.get());
        } else if (WEEKDAY_VARIANTS.contains(word) || find(DayOfWeek.values(), word).isPresent()) {
            errors.require(seen.add("weekday") && !wantsTimeOnly);
        } else {
            setRegion(TimeZones.find(word).orElseThrow(errors::invalid));
        }
    }

    private void addDaylightHour() {
        if (zone == null || zoneNeedsDate || !seen.add("dst")) {
            throw errors.invalid();
        }
        int standard = Times.offsetSeconds(context.now(), zone.at(context.now()));
        zone = NamedZone.of(ZoneOffset.ofTotalSeconds(standard + 3600));
    }

    private static Optional<Integer> month(String word) {
        return find(Month.values(), word.equals("sept") ? "sep" : word).map(Month::getValue);
    }

    private static <T extends Enum<T>> Optional<T> find(T[] names, String word) {
        String upper = word.toUpperCase(Locale.ROOT);
        return Arrays.stream(names)
                .filter(
                        name ->
                                upper.length() == 3
                                        ? name.name().startsWith(upper)
                                        : name.name().equals(upper))
                .findFirst();
    }

    /// It stands for the date, the time and the zone alike.
    private void setSpecial(long timestamp) {
        date.setWhole(0);
        setTime(0);
        setZone(NamedZone.of(ZoneOffset.UTC));
        special = timestamp;
    }

    private void setTime(long micros) {
        errors.require(timeOfDay == null);
        timeOfDay = micros;
    }

    private void setRegion(ZoneId region) {
        setZone(NamedZone.of(region));
        zoneNeedsDate = !(region instanceof ZoneOffset);
    }

    private void setZone(NamedZone named) {
        errors.require(zone == null);
        zone = named;
    }

    private int number(@Nullable String digits) {
        return digits == null || digits.isEmpty() ? 0 : errors.integer(digits);
    }
}
