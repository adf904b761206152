package io.coppice.engine.function.extension;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.builtin.LikeOperators;
import io.coppice.engine.function.builtin.RegexFunctions;
import io.coppice.engine.function.builtin.StringFunctions;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Citext;
import io.coppice.engine.types.Inet;
import io.coppice.engine.types.SqlArray;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/// `citext`: the string functions that search, each without regard to case.
@SqlExtension("citext")
public final class CitextFunctions {
    private CitextFunctions() {}

    @SqlFunction("~~(citext, citext) bool")
    @SqlFunction("~~*(citext, citext) bool")
    public static boolean like(CallSite site, Citext text, Citext pattern) {
        return LikeOperators.like(site, text.folded(), pattern.folded());
    }

    @SqlFunction("!~~(citext, citext) bool")
    @SqlFunction("!~~*(citext, citext) bool")
    public static boolean notLike(CallSite site, Citext text, Citext pattern) {
        return !like(site, text, pattern);
    }

    @SqlFunction("~~(citext, text) bool")
    @SqlFunction("~~*(citext, text) bool")
    public static boolean likeText(CallSite site, Citext text, Bytes pattern) {
        return LikeOperators.likeInAnyCase(site, text.folded(), pattern);
    }

    @SqlFunction("!~~(citext, text) bool")
    @SqlFunction("!~~*(citext, text) bool")
    public static boolean notLikeText(CallSite site, Citext text, Bytes pattern) {
        return !likeText(site, text, pattern);
    }

    @SqlFunction("~(citext, citext) bool")
    @SqlFunction("~*(citext, citext) bool")
    public static boolean matches(CallSite site, Citext text, Citext pattern) {
        return matchesText(site, text, pattern.toString());
    }

    @SqlFunction("!~(citext, citext) bool")
    @SqlFunction("!~*(citext, citext) bool")
    public static boolean differs(CallSite site, Citext text, Citext pattern) {
        return !matches(site, text, pattern);
    }

    @SqlFunction("~(citext, text) bool")
    @SqlFunction("~*(citext, text) bool")
    public static boolean matchesText(CallSite site, Citext text, String pattern) {
        return RegexFunctions.matchesInAnyCase(site, text.toString(), pattern);
    }

    @SqlFunction("!~(citext, text) bool")
    @SqlFunction("!~*(citext, text) bool")
    public static boolean differsFromText(CallSite site, Citext text, String pattern) {
        return !matchesText(site, text, pattern);
    }

    @SqlFunction("regexp_match(string citext, pattern citext, flags text = ) text[]")
    public static @Nullable SqlArray match(
            CallSite site, Citext text, Citext pattern, String flags) {
        return RegexFunctions.match(site, text.toString(), pattern.toString(), inAnyCase(flags));
    }

    @SqlFunction("regexp_matches(string citext, pattern citext, flags text = ) setof text[]")
    public static Iterator<SqlArray> allMatches(
            CallSite site, Citext text, Citext pattern, String flags) {
        return RegexFunctions.allMatches(
                site, text.toString(), pattern.toString(), inAnyCase(flags));
    }

    @SqlFunction(
            "regexp_replace(string citext, pattern citext, replacement text, flags text = ) text")
    public static String replaceMatches(
            CallSite site, Citext text, Citext pattern, String replacement, String flags) {
        return RegexFunctions.replace(
                site, text.toString(), pattern.toString(), replacement, inAnyCase(flags));
    }

    @SqlFunction("regexp_split_to_array(string citext, pattern citext, flags text = ) text[]")
    public static SqlArray split(CallSite site, Citext text, Citext pattern, String flags) {
        return RegexFunctions.split(site, text.toString(), pattern.toString(), inAnyCase(flags));
    }

    @SqlFunction("regexp_split_to_table(string citext, pattern citext, flags text = ) setof text")
    public static Iterator<@Nullable Object> splitToRows(
            CallSite site, Citext text, Citext pattern, String flags) {
        return split(site, text, pattern, flags).elements().iterator();
    }

    @SqlFunction("strpos(citext, citext) int4")
    public static long position(Citext text, Citext wanted) {
        return StringFunctions.position(text.folded(), wanted.folded());
    }

    @SqlFunction("replace(citext, citext, citext) text")
    public static String replace(CallSite site, Citext text, Citext from, Citext to) {
        return RegexFunctions.replace(site, text.toString(), literal(from), to.toString(), "gi");
    }

    @SqlFunction("split_part(citext, citext, int4) text")
    public static @Nullable Bytes splitPart(
            CallSite site, Citext text, Citext delimiter, long number) {
        var parts = RegexFunctions.split(site, text.toString(), literal(delimiter), "i").elements();
        return number < 1 || number > parts.size() ? null : (Bytes) parts.get((int) number - 1);
    }

    @SqlFunction("translate(citext, citext, text) text")
    public static String translate(Citext text, Citext from, String to) {
        String lowerDone = StringFunctions.translate(text.toString(), from.folded().toString(), to);
        return StringFunctions.translate(
                lowerDone, StringFunctions.upper(from.text()).toString(), to);
    }

    @SqlCast("citext -> text, varchar")
    public static Object toText(CallSite site, Citext text) {
        return site.resultType().fit(text.text());
    }

    @SqlCast(value = "inet -> citext", context = CastContext.ASSIGNMENT)
    public static Citext ofAddress(Bytes address) {
        return new Citext(Bytes.of(Inet.unpack(address).toString()));
    }

    @SqlCast(value = "bpchar, bool -> citext", context = CastContext.ASSIGNMENT)
    public static Citext of(Object value) {
        return new Citext(
                value instanceof Bytes padded
                        ? padded.withoutTrailingSpaces()
                        : Bytes.of(value.toString()));
    }

    /// The flag `c` asks for case to count.
    private static String inAnyCase(String flags) {
        return flags.contains("c") ? flags : flags + "i";
    }

    private static String literal(Citext text) {
        return text.toString().replaceAll("\\p{Punct}", "\\\\$0");
    }
}
