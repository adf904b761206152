package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Functions that write values as text for people or for SQL, and read such text back.
public final class Formatting {
    private static final Pattern SPECIFIER =
            Pattern.compile("(?s)%(?:(\\d{1,9})\\$)?(-?)(\\d{0,9})(.?)");
    private static final List<String> SIZE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

    private Formatting() {}

    @SqlFunction(value = "to_char(timestamp, text) text", volatility = STABLE)
    public static @Nullable String timestampToText(CallSite site, long local, Bytes template) {
        return Times.isFiniteTimestamp(local)
                ? site.<TimeTemplate>memo(1, template, TimeTemplate::of)
                        .write(TimeTemplate.Moment.of(local, null))
                : null;
    }

    @SqlFunction(value = "to_char(timestamptz, text) text", volatility = STABLE)
    public static @Nullable String instantToText(CallSite site, long instant, Bytes template) {
        return Times.isFiniteTimestamp(instant)
                ? site.<TimeTemplate>memo(1, template, TimeTemplate::of)
                        .write(
                                TimeTemplate.Moment.of(
                                        Times.toLocal(instant, site.zone()),
                                        Times.instant(instant).atZone(site.zone())))
                : null;
    }

    @SqlFunction(value = "to_char(interval, text) text", volatility = STABLE)
    public static @Nullable String intervalToText(CallSite site, Interval span, Bytes template) {
        return span.infinitySign() == 0
                ? site.<TimeTemplate>memo(1, template, TimeTemplate::of)
                        .write(TimeTemplate.Moment.of(span))
                : null;
    }

    @SqlFunction(value = "to_timestamp(text, text) timestamptz", volatility = STABLE)
    public static long textToInstant(CallSite site, String text, Bytes template) {
        return new TemplateReader(site.<TimeTemplate>memo(1, template, TimeTemplate::of), text)
                .instant(site.zone());
    }

    @SqlFunction(value = "to_date(text, text) date", volatility = STABLE)
    public static long textToDate(CallSite site, String text, Bytes template) {
        return new TemplateReader(site.<TimeTemplate>memo(1, template, TimeTemplate::of), text)
                .date();
    }

    @SqlFunction(value = "to_char(numeric, text) text", volatility = STABLE)
    public static String numberToText(CallSite site, Numeric number, Bytes template) {
        return site.<NumberTemplate>memo(1, template, NumberTemplate::new).write(number);
    }

    @SqlFunction(value = "to_char(int4, text) text", volatility = STABLE)
    @SqlFunction(value = "to_char(int8, text) text", volatility = STABLE)
    public static String integerToText(CallSite site, long number, Bytes template) {
        return numberToText(site, Numeric.of(number), template);
    }

    /// A float rounds by its exact binary value, and halves to even.
    @SqlFunction(value = "to_char(float8, text) text", volatility = STABLE)
    public static String floatToText(CallSite site, double number, Bytes template) {
        NumberTemplate parsed = site.<NumberTemplate>memo(1, template, NumberTemplate::new);
        return parsed.write(
                Double.isFinite(number)
                        ? Numeric.of(
                                new BigDecimal(number)
                                        .setScale(parsed.scale(), RoundingMode.HALF_EVEN))
                        : Numeric.ofDouble(number, 1));
    }

    @SqlFunction(value = "to_number(text, text) numeric", volatility = STABLE)
    public static Numeric textToNumber(CallSite site, String text, Bytes template) {
        return site.<NumberTemplate>memo(1, template, NumberTemplate::new).read(text);
    }

    @SqlFunction("to_number(text) numeric")
    public static Numeric textToNumber(Bytes text) {
        return NumberText.parseNumeric(text);
    }

    @SqlFunction("to_number(numeric) numeric")
    public static Numeric unchanged(Numeric number) {
        return number;
    }

    @SqlFunction(value = "to_varchar(any) varchar", volatility = STABLE)
    public static Bytes toVarchar(CallSite site, Object value) {
        return StringFunctions.castToText(site, 0, value);
    }

    @SqlFunction("to_hex(int4) text")
    @SqlFunction("to_hex(int8) text")
    public static String hex(CallSite site, long number) {
        return unsigned(site, number, 16);
    }

    @SqlFunction("to_oct(int4) text")
    @SqlFunction("to_oct(int8) text")
    public static String octal(CallSite site, long number) {
        return unsigned(site, number, 8);
    }

    @SqlFunction("to_bin(int4) text")
    @SqlFunction("to_bin(int8) text")
    public static String binary(CallSite site, long number) {
        return unsigned(site, number, 2);
    }

    /// Each unit is used up to 10,239 of it.
    @SqlFunction("pg_size_pretty(int8) text")
    public static String size(long bytes) {
        int unit = 0;
        long amount = bytes;
        while (unit < SIZE_UNITS.size() - 1 && (amount >= 10_240 || amount <= -10_240)) {
            unit++;
            amount = (bytes / (1L << (10 * unit - 1)) + Long.signum(bytes)) / 2;
        }
        return amount + " " + SIZE_UNITS.get(unit);
    }

    @SqlFunction("pg_size_pretty(numeric) text")
    public static String size(Numeric bytes) {
        return size(Math.round(bytes.toDouble()));
    }

    @SqlFunction("normalize(text, text = NFC) text")
    public static String normalize(String text, String form) {
        return Normalizer.normalize(
                text,
                Stream.of(Normalizer.Form.values())
                        .filter(known -> known.name().equalsIgnoreCase(form))
                        .findFirst()
                        .orElseThrow(() -> unknownForm(form)));
    }

    private static SqlError unknownForm(String form) {
        return Errors.invalidArgument("invalid normalization form: %s", form);
    }

    @SqlFunction("quote_ident(text) text")
    public static String quoteName(String name) {
        return Keywords.quoteIfNeeded(name);
    }

    @SqlFunction("quote_literal(text) text")
    @SqlFunction(value = "quote_literal(anyelement) text", volatility = STABLE)
    @SqlFunction(value = "quote_nullable(text) text", strict = false)
    @SqlFunction(value = "quote_nullable(anyelement) text", strict = false, volatility = STABLE)
    public static String quoteValue(CallSite site, @Nullable Object value) {
        return literal(
                value == null ? null : StringFunctions.castToText(site, 0, value).toString());
    }

    @SqlFunction(value = "format(text) text", volatility = STABLE)
    public static @Nullable String format(CallSite site, String template) {
        return format(site, template, new Object[0]);
    }

    @SqlFunction(value = "format(text, variadic any) text", strict = false, volatility = STABLE)
    public static @Nullable String format(
            CallSite site, @Nullable String template, @Nullable Object[] values) {
        if (template == null) {
            return null;
        }
        StringBuilder out = new StringBuilder();
        Matcher specifier = SPECIFIER.matcher(template);
        int next = 0;
        while (specifier.find()) {
            specifier.appendReplacement(out, "");
            if (specifier.group().equals("%%")) {
                out.append('%');
                continue;
            }
            int index =
                    specifier.group(1) == null ? next : Integer.parseInt(specifier.group(1)) - 1;
            next = index + 1;
            if (index < 0 || index >= values.length) {
                throw Errors.invalidArgument("too few arguments for format()");
            }
            Object value = values[index];
            String text =
                    convert(
                            specifier.group(4),
                            value == null
                                    ? null
                                    : site.argumentType(index + 1).toText(value, site.zone()));
            long width = Long.parseLong("0" + specifier.group(3));
            String padding =
                    " ".repeat(Errors.checkedSize(width - text.codePointCount(0, text.length())));
            out.append(specifier.group(2).isEmpty() ? padding + text : text + padding);
        }
        return specifier.appendTail(out).toString();
    }

    private static String convert(String letter, @Nullable String text) {
        return switch (letter) {
            case "s" -> Objects.requireNonNullElse(text, "");
            case "L" -> literal(text);
            case "I" ->
                    Keywords.quoteIfNeeded(
                            Optional.ofNullable(text).orElseThrow(Formatting::nullIdentifier));
            case "*" -> throw SqlError.unsupported("a width from an argument of format()");
            default ->
                    throw Errors.invalidArgument(
                                    "unrecognized format() type specifier \"%s\"", letter)
                            .hint("For a single \"%\" use \"%%\".");
        };
    }

    private static SqlError nullIdentifier() {
        return SqlError.of(
                SqlState.NULL_VALUE_NOT_ALLOWED,
                "null values cannot be formatted as an SQL identifier");
    }

    private static String literal(@Nullable String text) {
        return text == null
                ? "NULL"
                : (text.contains("\\") ? "E'" : "'")
                        + text.replace("\\", "\\\\").replace("'", "''")
                        + "'";
    }

    private static String unsigned(CallSite site, long number, int radix) {
        return Long.toUnsignedString(
                site.argumentType(0).kind() == TypeKind.INT4
                        ? Integer.toUnsignedLong((int) number)
                        : number,
                radix);
    }
}
