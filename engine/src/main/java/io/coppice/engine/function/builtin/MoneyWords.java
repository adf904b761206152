package io.coppice.engine.function.builtin;

import io.coppice.engine.function.SqlFunction;
import java.util.List;

/// An amount in English words, as on a cheque.
public final class MoneyWords {
    private static final List<String> SMALL =
            List.of(
                    ("zero one two three four five six seven eight nine ten eleven twelve thirteen"
                                    + " fourteen fifteen sixteen seventeen eighteen nineteen")
                            .split(" "));
    private static final List<String> TENS =
            List.of("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety");
    private static final List<String> GROUPS =
            List.of("", " thousand ", " million ", " billion ", " trillion ", " quadrillion ");

    private MoneyWords() {}

    @SqlFunction("cash_words(money) text")
    public static String words(long amount) {
        long dollars = Math.abs(amount / 100);
        int cents = (int) Math.abs(amount % 100);
        var text = new StringBuilder(dollars == 0 ? "zero" : "");
        long left = dollars;
        for (String group : GROUPS) {
            if (left % 1000 != 0) {
                text.insert(0, belowThousand((int) (left % 1000)) + group);
            }
            left /= 1000;
        }
        text.insert(0, amount < 0 ? "minus " : "")
                .append(dollars == 1 ? " dollar and " : " dollars and ")
                .append(belowThousand(cents))
                .append(cents == 1 ? " cent" : " cents")
                .setCharAt(0, Character.toUpperCase(text.charAt(0)));
        return text.toString();
    }

    private static String belowThousand(int number) {
        if (number < SMALL.size()) {
            return SMALL.get(number);
        }
        if (number < 100) {
            return TENS.get(number / 10 - 2)
                    + (number % 10 == 0 ? "" : " " + SMALL.get(number % 10));
        }
        int rest = number % 100;
        return SMALL.get(number / 100)
                + " hundred"
                + (rest == 0 ? "" : (rest < SMALL.size() ? " and " : " ") + belowThousand(rest));
    }
}
