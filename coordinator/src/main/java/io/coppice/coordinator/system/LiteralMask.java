package io.coppice.coordinator.system;

/// Hides the strings and numbers in a statement's text. It knows no more of SQL than that, so as to be quick.
final class LiteralMask {
    private LiteralMask() {}

    static String apply(String text, String mask) {
        StringBuilder masked = new StringBuilder(text.length());
        int copied = 0;
        int at = 0;
        while (at < text.length()) {
            int end = text.charAt(at) == '\'' ? endOfString(text, at) : endOfNumber(text, at);
            if (end > at) {
                masked.append(text, copied, at).append(mask);
                copied = end;
            }
            at = Math.max(end, at + 1);
        }
        return masked.append(text, copied, text.length()).toString();
    }

    /// Zero if it has no end.
    private static int endOfString(String text, int start) {
        int quote = text.indexOf('\'', start + 1);
        while (quote >= 0 && text.startsWith("''", quote)) {
            quote = text.indexOf('\'', quote + 2);
        }
        return quote + 1;
    }

    /// Zero if none starts there.
    private static int endOfNumber(String text, int start) {
        if (!isDigit(text.charAt(start)) || (start > 0 && isOfName(text.charAt(start - 1)))) {
            return 0;
        }
        int end = endOfDigits(text, start);
        return text.startsWith(".", end) ? endOfDigits(text, end + 1) : end;
    }

    private static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && isDigit(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isOfName(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '$' || c == '"';
    }
}
