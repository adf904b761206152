package io.coppice.engine.function.builtin;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.util.ULocale;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/// Linguistic order, through keys whose bytes sort as ICU sorts their texts.
public final class Collations {
    private static final String SUFFIX = "-x-icu";
    private static final String ROOT = "unicode";

    private Collations() {}

    /// Whether a name is one of PostgreSQL's for an ICU collation.
    public static boolean isKnown(String name) {
        return name.equals(ROOT) || (name.endsWith(SUFFIX) && names().contains(name));
    }

    /// Of all ICU collations.
    public static SortedSet<String> names() {
        return Names.ALL;
    }

    /// Loads ICU's locales only when they are asked for.
    private static final class Names {
        static final SortedSet<String> ALL = Collections.unmodifiableSortedSet(all());

        private static SortedSet<String> all() {
            SortedSet<String> names = new TreeSet<>(List.of(ROOT, "und" + SUFFIX));
            Stream.of(ULocale.getAvailableLocales())
                    .forEach(locale -> names.add(locale.toLanguageTag() + SUFFIX));
            return names;
        }
    }

    public static String languageTag(String name) {
        return name.replace(SUFFIX, "").replace(ROOT, "und");
    }

    /// The text follows ICU's key, so that only equal texts have equal keys.
    @SqlFunction("collation_key(text, text) bytea")
    public static Bytes key(CallSite site, Bytes text, Bytes collation) {
        Collator collator = site.<Collator>memo(1, collation, Collations::named);
        return StringFunctions.concatenate(
                Bytes.of(collator.getCollationKey(text.toString()).toByteArray()), text);
    }

    /// ICU's key ends with its only zero byte.
    @SqlFunction(value = "collation_key_text(bytea) text", internal = true)
    public static Bytes textOfKey(Bytes key) {
        int end = key.start();
        while (key.array()[end] != 0) {
            end++;
        }
        return new Bytes(key.array(), end + 1, key.end());
    }

    @SqlFunction(value = "collated_lower(text, text) text", internal = true)
    public static String lower(CallSite site, Bytes text, Bytes collation) {
        return UCharacter.toLowerCase(
                site.<ULocale>memo(1, collation, Collations::localeOf), text.toString());
    }

    @SqlFunction(value = "collated_upper(text, text) text", internal = true)
    public static String upper(CallSite site, Bytes text, Bytes collation) {
        return UCharacter.toUpperCase(
                site.<ULocale>memo(1, collation, Collations::localeOf), text.toString());
    }

    @SqlFunction(value = "collated_initcap(text, text) text", internal = true)
    public static String initcap(CallSite site, Bytes text, Bytes collation) {
        return UCharacter.toTitleCase(
                site.<ULocale>memo(1, collation, Collations::localeOf), text.toString(), null);
    }

    @SqlFunction(value = "collated_casefold(text, text) text", internal = true)
    public static String casefold(CallSite site, Bytes text, Bytes collation) {
        String language = site.<ULocale>memo(1, collation, Collations::localeOf).getLanguage();
        boolean hasDotlessI = language.equals("tr") || language.equals("az");
        return UCharacter.foldCase(text.toString(), !hasDotlessI);
    }

    @SqlFunction(value = "ascii_lower(text) text", internal = true)
    @SqlFunction(value = "ascii_casefold(text) text", internal = true)
    public static Bytes asciiLower(Bytes text) {
        return withAsciiCase(text, false, false);
    }

    @SqlFunction(value = "ascii_upper(text) text", internal = true)
    public static Bytes asciiUpper(Bytes text) {
        return withAsciiCase(text, true, true);
    }

    @SqlFunction(value = "ascii_initcap(text) text", internal = true)
    public static Bytes asciiInitcap(Bytes text) {
        return withAsciiCase(text, true, false);
    }

    /// Under the collation `C`, only ASCII has letters and digits.
    private static Bytes withAsciiCase(Bytes text, boolean upperFirst, boolean upperRest) {
        byte[] bytes = text.toArray();
        boolean inWord = false;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] >= 0) {
                boolean upper = inWord ? upperRest : upperFirst;
                bytes[i] =
                        (byte)
                                (upper
                                        ? Character.toUpperCase(bytes[i])
                                        : Character.toLowerCase(bytes[i]));
            }
            inWord = bytes[i] >= 0 && Character.isLetterOrDigit(bytes[i]);
        }
        return Bytes.of(bytes);
    }

    /// Any thread may use it.
    public static RuleBasedCollator named(Bytes name) {
        return (RuleBasedCollator) Collator.getInstance(localeOf(name)).freeze();
    }

    private static ULocale localeOf(Bytes name) {
        return ULocale.forLanguageTag(languageTag(name.toString()));
    }
}
