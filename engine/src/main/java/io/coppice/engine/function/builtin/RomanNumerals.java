package io.coppice.engine.function.builtin;

import io.coppice.engine.types.Numeric;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;

/// The numerals from I to MMMCMXCIX.

final class RomanNumerals {
    static final int MAX = 3999;

    /// The length of the longest.
    static final int WIDTH = 15;

    /// Each digit, in the letters for one, five and ten (`0`) of its place.
    private static final List<String> DIGITS =
            List.of("", "1", "11", "111", "15", "5", "51", "511", "5111", "10");

    private static final String LETTERS = "IVXLCDM";

    private RomanNumerals() {}

    static String write(int number) {
        StringBuilder out = new StringBuilder();
        for (int place = 3; place >= 0; place--) {
            for (int stroke :
                    DIGITS.get((int) (number / Numeric.powerOfTen(place) % 10)).chars().toArray()) {
                out.append(LETTERS.charAt(2 * place + "150".indexOf(stroke)));
            }
        }
        return out.toString();
    }

    /// Takes only these letters. Empty unless the numeral is in its standard form.
    static OptionalInt read(String numeral) {
        String upper = numeral.toUpperCase(Locale.ROOT);
        int number = 0;
        int largest = 0;
        for (int at = upper.length() - 1; at >= 0; at--) {
            int letter = LETTERS.indexOf(upper.charAt(at));
            int value = (int) Numeric.powerOfTen(letter / 2) * (letter % 2 == 0 ? 1 : 5);
            number += value < largest ? -value : value;
            largest = Math.max(largest, value);
        }
        return number >= 1 && number <= MAX && write(number).equals(upper)
                ? OptionalInt.of(number)
                : OptionalInt.empty();
    }
}
