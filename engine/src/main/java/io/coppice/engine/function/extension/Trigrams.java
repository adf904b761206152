package io.coppice.engine.function.extension;

import io.coppice.engine.types.Bytes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/// The trigrams of a text, as `pg_trgm` has them: each word is put in lower case, with two spaces before it and one
/// after. A trigram is three bytes in an `int`: its characters if they are ASCII, and otherwise a hash of them.
public final class Trigrams {
    private static final int SIGN_BITS = 0x808080;

    private int[] trigrams;
    private int count;
    private final BitSet wordStarts = new BitSet();

    /// @param starts whether a word at the very start of the text begins there
    /// @param ends whether one at its very end ends there
    private Trigrams(String text, boolean starts, boolean ends) {
        trigrams = new int[text.length() + 2];
        int first = starts ? ' ' : -1;
        int second = first;
        boolean inWord = false;
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            if (Character.isAlphabetic(character) || Character.isDigit(character)) {
                wordStarts.set(count, wordStarts.get(count) || !inWord);
                int lower = Character.toLowerCase(character);
                add(first, second, lower);
                first = second;
                second = lower;
                inWord = true;
            } else {
                if (inWord) {
                    add(first, second, ' ');
                }
                first = ' ';
                second = ' ';
                inWord = false;
            }
        }
        if (inWord && ends) {
            add(first, second, ' ');
        }
    }

    /// Each once, rising.
    public static int[] of(String text) {
        return ofPart(text, true, true);
    }

    /// Those that every text has which contains `part`, such as a run of a LIKE pattern. Each once, rising.
    ///
    /// @param starts whether the text starts with it
    /// @param ends whether the text ends with it
    public static int[] ofPart(String part, boolean starts, boolean ends) {
        Trigrams found = new Trigrams(part, starts, ends);
        int[] all = found.trigrams;
        Arrays.sort(all, 0, found.count);
        int distinct = 0;
        for (int i = 0; i < found.count; i++) {
            if (distinct == 0 || all[i] != all[distinct - 1]) {
                all[distinct++] = all[i];
            }
        }
        return Arrays.copyOf(all, distinct);
    }

    /// [#of] without the sorting.
    public static int[] withRepeats(String text) {
        Trigrams found = inOrder(text);
        return Arrays.copyOf(found.trigrams, found.count);
    }

    /// In the order of the text, with repeats.
    static Trigrams inOrder(String text) {
        return new Trigrams(text, true, true);
    }

    int count() {
        return count;
    }

    int at(int place) {
        return trigrams[place];
    }

    boolean startsWord(int place) {
        return wordStarts.get(place);
    }

    boolean endsWord(int place) {
        return place == count - 1 || wordStarts.get(place + 1);
    }

    /// As `show_trgm` lists them, which is by signed bytes.
    static List<String> shown(String text) {
        return Arrays.stream(of(text))
                .boxed()
                .sorted(Comparator.comparingInt(trigram -> trigram ^ SIGN_BITS))
                .map(Trigrams::shown)
                .toList();
    }

    private static String shown(int trigram) {
        String text =
                new String(new int[] {trigram >> 16, trigram >> 8 & 0xff, trigram & 0xff}, 0, 3);
        return text.matches("[a-zA-Z0-9 ]{3}") ? text : "0x%06x".formatted(trigram);
    }

    private void add(int first, int second, int third) {
        if (first < 0) {
            return;
        }
        if (count == trigrams.length) {
            trigrams = Arrays.copyOf(trigrams, count * 2);
        }
        trigrams[count++] =
                (first | second | third) < 0x80
                        ? first << 16 | second << 8 | third
                        : hash(new String(new int[] {first, second, third}, 0, 3));
    }

    /// PostgreSQL's own variant of CRC-32, which shifts the other way than its table expects.
    private static int hash(String characters) {
        int crc = -1;
        for (byte next : Bytes.of(characters).toArray()) {
            int entry = (crc >>> 24 ^ next) & 0xff;
            for (int bit = 0; bit < 8; bit++) {
                entry = entry >>> 1 ^ (0xEDB88320 & -(entry & 1));
            }
            crc = entry ^ crc << 8;
        }
        return Integer.reverseBytes(~crc) >>> 8;
    }
}
