package io.coppice.engine.textsearch;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Two rules that Snowball's German stemmer has in PostgreSQL, and not yet in Lucene: `-erin` and `-erinnen` go
/// as `-er` does, and `-ln` and `-lns` become `-l`.
final class GermanSuffixes {
    private static final Pattern SUFFIX = Pattern.compile("(er)in(?:nen)?$|(l)ns?$");

    /// A suffix must follow a vowel and a consonant, which `u` and `y` are between vowels.
    private static final Pattern SYLLABLE =
            Pattern.compile("[aeiouyäöü](?:[^aeiouyäöü]|[uy](?=[aeiouyäöü]))");

    private static final int MIN_STEM = 3;

    private GermanSuffixes() {}

    static String shorten(String word) {
        Matcher suffix = SUFFIX.matcher(word);
        if (!suffix.find()) {
            return word;
        }
        Matcher syllable = SYLLABLE.matcher(word);
        return suffix.start() >= MIN_STEM && syllable.find() && syllable.end() <= suffix.start()
                ? word.substring(0, Math.max(suffix.end(1), suffix.end(2)))
                : word;
    }
}
