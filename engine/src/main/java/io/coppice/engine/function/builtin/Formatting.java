package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import java.text.Normalizer;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Functions that write values as text for people or for SQL, and read such text back.
public final class Formatting {
    private static final Pattern SPECIFIER =
            Pattern.compile("(?s)%(?:(\\d{1,9})\\$)?(-*)(\\*(?:(\\d{1,9})\\$)?|\\d{0,9})(.?)");

    private Formatting() {}

    @SqlFunction(value = "to_char(timestamp, text) text", volatility = STABLE)
    public static @Nullable String timestampToText(CallSite site, long local, Bytes template) {
        return Times.isFiniteTimestamp(local)
                ? site.<TimeTemplate>memo(1, template, TimeTemplate::of)
                        .write(TimeTemplate.Moment.of(local, 0, () -> ""))
                : null;
    }

    @SqlFunction(value = "timeofday() text", volatility = VOLATILE)
    public static @Nullable String timeOfDay(CallSite site) {
        return site.memo(Bytes.of("Dy Mon DD HH24:MI:SS.US YYYY TZ"), TimeTemplate::of)
                .write(momentOf(site, Times.now()));
    }

    @SqlFunction(value = "to_char(timestamptz, text) text", volatility = STABLE)
    public static @Nullable String instantToText(CallSite site, long instant, Bytes template) {
        if (!Times.isFiniteTimestamp(instant)) {
            return null;
        }
        return site.<TimeTemplate>memo(1, template, TimeTemplate::of)
                .write(momentOf(site, instant));
    }

    private static TimeTemplate.Moment momentOf(CallSite site, long instant) {
        return TimeTemplate.Moment.of(
                Times.toLocal(instant, site.zone()),
                Times.offsetSeconds(instant, site.zone()),
                () -> site.textContext().abbreviationAt(instant));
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
        return TemplateReader.read(
                        site.<TimeTemplate>memo(1, template, TimeTemplate::of),
                        text,
                        site.textContext())
                .instant(site.zone());
    }

    @SqlFunction(value = "to_date(text, text) date", volatility = STABLE)
    public static long textToDate(CallSite site, String text, Bytes template) {
        return TemplateReader.read(
                        site.<TimeTemplate>memo(1, template, TimeTemplate::of),
                        text,
                        site.textContext())
                .date();
    }

    @SqlFunction(value = "to_char(numeric, text) text", volatility = STABLE)
    public static String numberToText(CallSite site, Numeric number, Bytes template) {
        return NumberWriter.write(numberTemplate(site, template), number);
    }

    @SqlFunction(value = "to_char(int4, text) text", volatility = STABLE)
    @SqlFunction(value = "to_char(int8, text) text", volatility = STABLE)
    public static String integerToText(CallSite site, long number, Bytes template) {
        return numberToText(site, Numeric.of(number), template);
    }

    @SqlFunction(value = "to_char(float4, text) text", volatility = STABLE)
    @SqlFunction(value = "to_char(float8, text) text", volatility = STABLE)
    public static String floatToText(CallSite site, double number, Bytes template) {
        int precision = site.argumentType(0).kind() == TypeKind.FLOAT4 ? 6 : 15;
        return NumberWriter.write(numberTemplate(site, template), number, precision);
    }

    @SqlFunction(value = "to_number(text, text) numeric", volatility = STABLE)
    public static @Nullable Numeric textToNumber(CallSite site, String text, Bytes template) {
        return template.length() == 0
                ? null
                : NumberReader.read(numberTemplate(site, template), text);
    }

    private static NumberTemplate numberTemplate(CallSite site, Bytes template) {
        return site.memo(1, template, NumberTemplate::of);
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

    @SqlFunction("normalize(text, text = NFC) text")
    public static String normalize(String text, String form) {
        Normalizer.Form named =
                Stream.of(Normalizer.Form.values())
                        .filter(known -> known.name().equalsIgnoreCase(form))
                        .findFirst()
                        .orElseThrow(() -> unknownForm(form));
        return Normalizer.normalize(text, named);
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
            long width;
            if (specifier.group(3).startsWith("*")) {
                next = position(specifier.group(4), next, values.length);
                String written = text(site, values, next);
                width =
                        written == null
                                ? 0
                                : (Long) SqlType.INT4.parse(written, site.textContext());
            } else {
                width = Long.parseLong("0" + specifier.group(3));
            }
            next = position(specifier.group(1), next, values.length);
            String text = convert(specifier.group(5), text(site, values, next));
            long missing = Math.abs(width) - text.codePointCount(0, text.length());
            String padding = " ".repeat(Errors.checkedSize(missing));
            out.append(
                    specifier.group(2).isEmpty() && width >= 0 ? padding + text : text + padding);
        }
        return specifier.appendTail(out).toString();
    }

    /// Of an argument, counting from one.
    private static int position(@Nullable String written, int previous, int count) {
        int position = written == null ? previous + 1 : Integer.parseInt(written);
        if (position == 0) {
            throw Errors.invalidArgument(
                    "format specifies argument 0, but arguments are numbered from 1");
        }
        if (position > count) {
            throw Errors.invalidArgument("too few arguments for format()");
        }
        return position;
    }

    private static @Nullable String text(CallSite site, @Nullable Object[] values, int position) {
        Object value = values[position - 1];
        return value == null ? null : site.argumentType(position).toText(value, site.textContext());
    }

    private static String convert(String letter, @Nullable String text) {
        return switch (letter) {
            case "s" -> Objects.requireNonNullElse(text, "");
            case "L" -> literal(text);
            case "I" -> identifier(text);
            case "" -> throw Errors.invalidArgument("unterminated format() type specifier");
            default ->
                    throw Errors.invalidArgument(
                                    "unrecognized format() type specifier \"%s\"", letter)
                            .hint("For a single \"%\" use \"%%\".");
        };
    }

    private static String identifier(@Nullable String text) {
        if (text == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "null values cannot be formatted as an SQL identifier");
        }
        return Keywords.quoteIfNeeded(text);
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
