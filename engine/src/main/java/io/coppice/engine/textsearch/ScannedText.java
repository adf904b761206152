package io.coppice.engine.textsearch;

import java.util.function.IntPredicate;

/// A text, and the classes of characters by which it is split. Past its end every character is zero.
record ScannedText(String text) {
    int at(int index) {
        return index < text.length() ? text.codePointAt(index) : 0;
    }

    /// The end of the run of such characters that starts at `from`.
    int skip(int from, IntPredicate test) {
        int index = from;
        while (index < text.length() && test.test(at(index))) {
            index += Character.charCount(at(index));
        }
        return index;
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    static boolean isAsciiLetter(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    static boolean isAsciiAlphanumeric(int c) {
        return isAsciiLetter(c) || isDigit(c);
    }

    /// The digits of other scripts count as letters.
    static boolean isLetter(int c) {
        return c < 0x80 ? isAsciiLetter(c) : Character.isAlphabetic(c) || Character.isDigit(c);
    }

    static boolean isAlphanumeric(int c) {
        return isLetter(c) || isDigit(c);
    }

    /// A letter, or what goes on with a word but cannot start one: an accent, or a joiner.
    static boolean isLetterOrMark(int c) {
        if (c < 0x80) {
            return isLetter(c);
        }
        int type = Character.getType(c);
        return isLetter(c)
                || type == Character.NON_SPACING_MARK
                || type == Character.ENCLOSING_MARK
                || type == Character.COMBINING_SPACING_MARK
                || type == Character.FORMAT;
    }

    static boolean isInWord(int c) {
        return isDigit(c) || isLetterOrMark(c);
    }

    static boolean isOneOf(int c, String characters) {
        return characters.indexOf(c) >= 0;
    }
}
