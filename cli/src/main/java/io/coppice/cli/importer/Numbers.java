package io.coppice.cli.importer;

import java.text.Normalizer;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads numbers as spreadsheets and people write them: `1,234.50`, `1.234,50 €`, `(12)`, `1 234`.
final class Numbers {
    enum Mark {
        POINT('.', ','),
        COMMA(',', '.');

        private final Pattern form;

        Mark(char decimal, char grouping) {
            String gap = "[" + grouping + "'\u2019\\h]";
            form =
                    Pattern.compile(
                            "(\\d*+|[1-9]\\d{0,2}(?:"
                                    + gap
                                    + "\\d{2,3})*"
                                    + gap
                                    + "\\d{3})(?:["
                                    + decimal
                                    + "](\\d*+))?([eE][+-]?\\d{1,4})?");
        }
    }

    private static final Pattern CURRENCY = Pattern.compile("\\h*\\p{Sc}\\h*");
    private static final Pattern NOT_DIGIT = Pattern.compile("\\D");
    private static final Pattern FULL_WIDTH = Pattern.compile("[\\uFF01-\\uFF5E]+");
    private static final int MAX_LENGTH = 1000;

    private Numbers() {}

    /// The number in SQL's form, or null if the text is none under this mark.
    static @Nullable String read(String text, Mark mark) {
        if (isDigits(text)) {
            return text;
        }
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        String bare = CURRENCY.matcher(narrow(text)).replaceFirst("").replace('\u2212', '-');
        String sign = "-";
        if (bare.startsWith("(") && bare.endsWith(")")) {
            bare = bare.substring(1, bare.length() - 1);
        } else if (bare.startsWith("-")) {
            bare = bare.substring(1);
        } else if (bare.endsWith("-")) {
            bare = bare.substring(0, bare.length() - 1);
        } else {
            sign = "";
            bare = bare.startsWith("+") ? bare.substring(1) : bare;
        }
        Matcher parts = mark.form.matcher(bare);
        if (!parts.matches()) {
            return null;
        }
        String whole = NOT_DIGIT.matcher(parts.group(1)).replaceAll("");
        String fraction = Objects.requireNonNullElse(parts.group(2), "");
        return whole.isEmpty() && fraction.isEmpty()
                ? null
                : sign
                        + (whole.isEmpty() ? "0" : whole)
                        + (fraction.isEmpty() ? "" : "." + fraction)
                        + Objects.requireNonNullElse(parts.group(3), "");
    }

    /// East Asian keyboards type digits and signs in a full-width form.
    private static String narrow(String text) {
        return FULL_WIDTH
                .matcher(text)
                .replaceAll(
                        wide ->
                                Matcher.quoteReplacement(
                                        Normalizer.normalize(wide.group(), Normalizer.Form.NFKC)));
    }

    static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }
}
