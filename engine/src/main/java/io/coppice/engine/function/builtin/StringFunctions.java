package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.like.ByteSearch;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Measuring, cutting and joining text. Positions count characters from 1. Cuts share the bytes of
/// their argument.
public final class StringFunctions {
    private static final Bytes SPACE = Bytes.of(" ");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

    private StringFunctions() {}

    @SqlFunction("length(text) int4")
    @SqlFunction("char_length(text) int4")
    @SqlFunction("character_length(text) int4")
    public static long length(Bytes text) {
        return Utf8.characterCount(text);
    }

    @SqlFunction("octet_length(text) int4")
    @SqlFunction("octet_length(bpchar) int4")
    @SqlFunction("octet_length(bytea) int4")
    @SqlFunction("length(bytea) int4")
    @SqlFunction("length(bit) int4")
    @SqlFunction("bit_length(bit) int4")
    public static long octetLength(Bytes text) {
        return text.length();
    }

    @SqlFunction("bit_length(text) int4")
    @SqlFunction("bit_length(bytea) int4")
    public static long bitLength(Bytes text) {
        return Casts.toInt4(8L * text.length());
    }

    @SqlFunction("||(text, text) text")
    @SqlFunction("||(bytea, bytea) bytea")
    @SqlFunction("||(varbit, varbit) varbit")
    public static Bytes concatenate(Bytes left, Bytes right) {
        byte[] joined = new byte[Errors.checkedSize((long) left.length() + right.length())];
        System.arraycopy(left.array(), left.start(), joined, 0, left.length());
        System.arraycopy(right.array(), right.start(), joined, left.length(), right.length());
        return Bytes.of(joined);
    }

    @SqlFunction(value = "||(text, anynonarray) text", volatility = Volatility.STABLE)
    public static Bytes append(CallSite site, Bytes left, Object right) {
        return concatenate(left, castToText(site, 1, right));
    }

    @SqlFunction(value = "||(anynonarray, text) text", volatility = Volatility.STABLE)
    public static Bytes prepend(CallSite site, Object left, Bytes right) {
        return concatenate(castToText(site, 0, left), right);
    }

    @SqlFunction(
            value = "concat(variadic any) text",
            strict = false,
            volatility = Volatility.STABLE)
    public static String concat(CallSite site, @Nullable Object[] values) {
        return join(site, "", values, 0);
    }

    @SqlFunction(
            value = "concat_ws(text, variadic any) text",
            strict = false,
            volatility = Volatility.STABLE)
    public static @Nullable String concatWithSeparator(
            CallSite site, @Nullable String separator, @Nullable Object[] values) {
        return separator == null ? null : join(site, separator, values, 1);
    }

    @SqlFunction("substr(text, int4) text")
    @SqlFunction("substring(text, int4) text")
    public static Bytes substring(Bytes text, long start) {
        return new Bytes(
                text.array(),
                Utf8.advance(text.array(), text.start(), text.end(), start - 1),
                text.end());
    }

    @SqlFunction("substr(text, int4, int4) text")
    @SqlFunction("substring(text, int4, int4) text")
    public static Bytes substring(Bytes text, long start, long count) {
        int from = Utf8.advance(text.array(), text.start(), text.end(), start - 1);
        return new Bytes(
                text.array(),
                from,
                Utf8.advance(
                        text.array(),
                        from,
                        text.end(),
                        checkedCount(count) + Math.min(0, start - 1)));
    }

    @SqlFunction("left(text, int4) text")
    public static Bytes left(Bytes text, long count) {
        return substring(text, 1, count >= 0 ? count : Math.max(0, length(text) + count));
    }

    @SqlFunction("right(text, int4) text")
    public static Bytes right(Bytes text, long count) {
        return substring(text, 1 + (count >= 0 ? length(text) - count : -count));
    }

    @SqlFunction("overlay(text, text, int4) text")
    @SqlFunction("overlay(bit, bit, int4) bit")
    public static Bytes overlay(Bytes text, Bytes replacement, long start) {
        return overlay(text, replacement, start, length(replacement));
    }

    @SqlFunction("overlay(text, text, int4, int4) text")
    @SqlFunction("overlay(bit, bit, int4, int4) bit")
    public static Bytes overlay(Bytes text, Bytes replacement, long start, long count) {
        return concatenate(
                concatenate(substring(text, 1, start - 1), replacement),
                substring(text, start + count));
    }

    @SqlFunction("strpos(text, text) int4")
    @SqlFunction("position(text, text) int4")
    public static long position(Bytes text, Bytes wanted) {
        int index = ByteSearch.indexOf(text.array(), text.start(), text.end(), wanted);
        return index < 0 ? 0 : 1 + length(new Bytes(text.array(), text.start(), index));
    }

    @SqlFunction("starts_with(text, text) bool")
    @SqlFunction("^@(text, text) bool")
    public static boolean startsWith(Bytes text, Bytes prefix) {
        return text.length() >= prefix.length()
                && ByteSearch.liesAt(text.array(), text.start(), prefix);
    }

    @SqlFunction("lower(text) text")
    public static Bytes lower(Bytes text) {
        return CaseMapping.LOWER.apply(text);
    }

    @SqlFunction("casefold(text) text")
    public static Bytes casefold(Bytes text) {
        return CaseMapping.FOLDED.apply(text);
    }

    @SqlFunction("upper(text) text")
    public static Bytes upper(Bytes text) {
        return CaseMapping.UPPER.apply(text);
    }

    @SqlFunction("initcap(text) text")
    public static String initcap(Bytes text) {
        return WORD.matcher(lower(text).toString())
                .replaceAll(
                        word -> {
                            int first = word.group().codePointAt(0);
                            return Character.toString(Character.toUpperCase(first))
                                    + word.group().substring(Character.charCount(first));
                        });
    }

    @SqlFunction("btrim(text) text")
    public static Bytes trim(Bytes text) {
        return trim(text, SPACE);
    }

    @SqlFunction("btrim(text, text) text")
    public static Bytes trim(Bytes text, Bytes characters) {
        return trimEnd(trimStart(text, characters), characters);
    }

    @SqlFunction("ltrim(text) text")
    public static Bytes trimStart(Bytes text) {
        return trimStart(text, SPACE);
    }

    @SqlFunction("rtrim(text) text")
    public static Bytes trimEnd(Bytes text) {
        return text.withoutTrailingSpaces();
    }

    @SqlFunction("ltrim(text, text) text")
    public static Bytes trimStart(Bytes text, Bytes characters) {
        Bytes rest = text;
        while (rest.length() > 0 && position(characters, left(rest, 1)) > 0) {
            rest = substring(rest, 2);
        }
        return rest;
    }

    @SqlFunction("rtrim(text, text) text")
    public static Bytes trimEnd(Bytes text, Bytes characters) {
        int end = text.end();
        for (int i = end - 1; i >= text.start(); i--) {
            if (!Utf8.isContinuation(text.array()[i])) {
                if (position(characters, new Bytes(text.array(), i, end)) == 0) {
                    break;
                }
                end = i;
            }
        }
        return new Bytes(text.array(), text.start(), end);
    }

    @SqlFunction("lpad(text, int4) text")
    public static Bytes padStart(Bytes text, long length) {
        return padStart(text, length, SPACE);
    }

    @SqlFunction("rpad(text, int4) text")
    public static Bytes padEnd(Bytes text, long length) {
        return padEnd(text, length, SPACE);
    }

    @SqlFunction("lpad(text, int4, text) text")
    public static Bytes padStart(Bytes text, long length, Bytes fill) {
        return concatenate(padding(fill, length - length(text)), left(text, Math.max(0, length)));
    }

    @SqlFunction("rpad(text, int4, text) text")
    public static Bytes padEnd(Bytes text, long length, Bytes fill) {
        return concatenate(left(text, Math.max(0, length)), padding(fill, length - length(text)));
    }

    @SqlFunction("repeat(text, int4) text")
    public static Bytes repeat(Bytes text, long count) {
        byte[] repeated = new byte[Errors.checkedSize(text.length() * count)];
        for (int i = 0; i < repeated.length; i += text.length()) {
            System.arraycopy(text.array(), text.start(), repeated, i, text.length());
        }
        return Bytes.of(repeated);
    }

    @SqlFunction("replace(text, text, text) text")
    public static String replace(String text, String from, String to) {
        return from.isEmpty() ? text : text.replace(from, to);
    }

    @SqlFunction("reverse(text) text")
    public static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    @SqlFunction("translate(text, text, text) text")
    public static String translate(String text, String from, String to) {
        int[] replacements = to.codePoints().toArray();
        var out = new StringBuilder();
        text.codePoints()
                .forEach(
                        c -> {
                            int index = from.indexOf(c);
                            if (index < 0) {
                                out.appendCodePoint(c);
                            } else if (from.codePointCount(0, index) < replacements.length) {
                                out.appendCodePoint(replacements[from.codePointCount(0, index)]);
                            }
                        });
        return out.toString();
    }

    @SqlFunction("split_part(text, text, int4) text")
    public static Bytes splitPart(Bytes text, Bytes delimiter, long number) {
        if (number == 0) {
            throw Errors.invalidArgument("field position must not be zero");
        }
        if (number < 0 || delimiter.length() == 0) {
            List<Bytes> parts = split(text, delimiter);
            long index = number > 0 ? number - 1 : parts.size() + number;
            return index >= 0 && index < parts.size() ? parts.get((int) index) : Bytes.EMPTY;
        }
        int start = text.start();
        for (long part = 1; ; part++) {
            int end = ByteSearch.indexOf(text.array(), start, text.end(), delimiter);
            if (part == number) {
                return new Bytes(text.array(), start, end < 0 ? text.end() : end);
            }
            if (end < 0) {
                return Bytes.EMPTY;
            }
            start = end + delimiter.length();
        }
    }

    @SqlFunction("ascii(text) int4")
    public static long ascii(Bytes text) {
        return text.length() == 0 ? 0 : left(text, 1).toString().codePointAt(0);
    }

    @SqlFunction("chr(int4) text")
    public static String chr(long code) {
        if (code < 0) {
            throw Errors.invalidArgument("character number must be positive");
        }
        if (code == 0
                || code > Character.MAX_CODE_POINT
                || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "%s",
                    code == 0
                            ? "null character not permitted"
                            : "requested character not valid for encoding: " + code);
        }
        return Character.toString((int) code);
    }

    static List<Bytes> split(Bytes text, Bytes delimiter) {
        List<Bytes> parts = new ArrayList<>();
        int start = text.start();
        for (int end;
                delimiter.length() > 0
                        && (end = ByteSearch.indexOf(text.array(), start, text.end(), delimiter))
                                >= 0;
                start = end + delimiter.length()) {
            parts.add(new Bytes(text.array(), start, end));
        }
        parts.add(new Bytes(text.array(), start, text.end()));
        return parts;
    }

    static long checkedCount(long count) {
        if (count < 0) {
            throw SqlError.of(SqlState.SUBSTRING_ERROR, "negative substring length not allowed");
        }
        return count;
    }

    static Bytes castToText(CallSite site, int argument, Object value) {
        SqlType type = site.argumentType(argument);
        return switch (type.kind()) {
            case BOOL -> Bytes.of(value.toString());
            case BPCHAR -> ((Bytes) value).withoutTrailingSpaces();
            default -> type.format(value, site.textContext());
        };
    }

    private static String join(
            CallSite site, String separator, @Nullable Object[] values, int firstArgument) {
        var joined = new StringJoiner(separator);
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value != null) {
                joined.add(site.argumentType(firstArgument + i).toText(value, site.textContext()));
            }
        }
        return joined.toString();
    }

    private static Bytes padding(Bytes fill, long characters) {
        return characters <= 0 || fill.length() == 0
                ? Bytes.EMPTY
                : left(repeat(fill, Math.ceilDiv(characters, length(fill))), characters);
    }
}
