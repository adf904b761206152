package io.coppice.engine.regex;

import java.util.HexFormat;
import java.util.function.IntPredicate;

/// The named classes, as PostgreSQL's `C.UTF-8` locale has them: all of Unicode, but for the digits.
final class CharacterClasses {
    private static final int NEXT_LINE = 0x85;

    private CharacterClasses() {}

    static IntPredicate named(String name) {
        return switch (name) {
            case "alpha" -> Character::isAlphabetic;
            case "digit" -> CharacterClasses::isDigit;
            case "alnum" -> c -> Character.isAlphabetic(c) || isDigit(c);
            case "word" -> CharacterClasses::isWord;
            case "upper" -> Character::isUpperCase;
            case "lower" -> Character::isLowerCase;
            case "xdigit" -> HexFormat::isHexDigit;
            case "blank" -> c -> c == ' ' || c == '\t';
            case "space" -> CharacterClasses::isSpace;
            case "punct" -> CharacterClasses::isPunctuation;
            case "graph" -> c -> isPrintable(c) && !isSpace(c);
            case "print" -> CharacterClasses::isPrintable;
            case "cntrl" -> Character::isISOControl;
            case "ascii" -> c -> c < 0x80;
            default -> throw Regex.invalid("invalid character class");
        };
    }

    /// Also takes the other case of each member.
    static IntPredicate inAnyCase(IntPredicate members) {
        return c -> {
            int lower = Character.toLowerCase(c);
            int upper = Character.toUpperCase(c);
            return members.test(c)
                    || (members.test(lower) && Character.toUpperCase(lower) == c)
                    || (members.test(upper) && Character.toLowerCase(upper) == c);
        };
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    static boolean isWord(int c) {
        return Character.isAlphabetic(c) || isDigit(c) || c == '_';
    }

    static boolean isSpace(int c) {
        return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == NEXT_LINE;
    }

    private static boolean isPrintable(int c) {
        return Character.isDefined(c)
                && !Character.isISOControl(c)
                && Character.getType(c) != Character.LINE_SEPARATOR
                && Character.getType(c) != Character.PARAGRAPH_SEPARATOR;
    }

    /// Unicode numbers its categories of punctuation and of symbols one after another.
    private static boolean isPunctuation(int c) {
        return Character.getType(c) >= Character.DASH_PUNCTUATION && !Character.isAlphabetic(c);
    }
}
