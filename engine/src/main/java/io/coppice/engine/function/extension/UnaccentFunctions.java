package io.coppice.engine.function.extension;

import com.ibm.icu.text.Transliterator;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import java.text.Normalizer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// `unaccent`. Its rules come from where PostgreSQL's do: Unicode's decompositions, and CLDR's Latin-ASCII.
/// They cannot be changed, so the functions are immutable here, and can be inlined into an index.
@SqlExtension("unaccent")
public final class UnaccentFunctions {
    /// Where PostgreSQL differs from those sources, as the library has them.
    private static final Map<String, String> SPECIAL =
            Map.of("ё", "е", "Ё", "Е", "℃", "°C", "℉", "°F", "ℌ", "H");

    private static final String KEPT = "ǢǣǼǽǾǿẛϓϔ←→↔\u0374\u037e\u2329\u232a";

    private UnaccentFunctions() {}

    /// Loaded at the first character that is not ASCII.
    private static final class Rules {
        static final Transliterator LATIN = Transliterator.getInstance("Latin-ASCII");
        static final Map<Integer, String> KNOWN = new ConcurrentHashMap<>();
    }

    @SqlFunction("unaccent(text) text")
    public static String unaccent(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        text.codePoints()
                .forEach(
                        character -> {
                            if (mayChange(character)) {
                                plain.append(
                                        Rules.KNOWN.computeIfAbsent(
                                                character, UnaccentFunctions::plain));
                            } else {
                                plain.appendCodePoint(character);
                            }
                        });
        return plain.toString();
    }

    @SqlFunction("unaccent(regdictionary, text) text")
    public static String unaccent(String unusedDictionary, String text) {
        return unaccent(text);
    }

    /// Leaves out ASCII and the large scripts, which keeps the remembered rules few.
    private static boolean mayChange(int character) {
        return (character >= 0x80 && character < 0x3400)
                || (character >= 0xa700 && character < 0xac00)
                || (character >= 0xfb00 && character < 0x10800)
                || (character >= 0x1d400 && character < 0x1f200);
    }

    private static String plain(int character) {
        String written = Character.toString(character);
        if (isMark(character)) {
            return "";
        }
        boolean isGreekSymbol =
                character > 0xffff
                        && String.valueOf(Character.getName(character)).endsWith(" SYMBOL");
        if (KEPT.contains(written) || Character.isSpaceChar(character) || isGreekSymbol) {
            return written;
        }
        String ascii = Rules.LATIN.transliterate(written);
        if (SPECIAL.containsKey(written) || ascii.chars().allMatch(each -> each < 0x80)) {
            return SPECIAL.getOrDefault(written, ascii);
        }
        String base = Normalizer.normalize(written, Normalizer.Form.NFKD).replaceAll("\\p{Mn}", "");
        return Character.isLetter(character) && base.matches("[a-zA-Zα-ωΑ-Ω]+") ? base : written;
    }

    private static boolean isMark(int character) {
        return (character >= 0x300 && character <= 0x362)
                || (character >= 0x20dd && character <= 0x20e4 && character != 0x20e1);
    }
}
