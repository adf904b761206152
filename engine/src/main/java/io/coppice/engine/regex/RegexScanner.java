package io.coppice.engine.regex;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/// Reads an expression's characters, escapes and bracket expressions.
final class RegexScanner {
    private static final int MAX_OCTAL = 0xFF;
    private static final String SHORTHANDS = "dswDSW";

    private final String source;
    private final RegexOptions options;
    private int next;

    RegexScanner(String source, RegexOptions options) {
        this.source = source;
        this.options = options;
    }

    boolean atEnd() {
        return next == source.length();
    }

    /// Negative at the end.
    int peek() {
        return atEnd() ? -1 : source.codePointAt(next);
    }

    int take() {
        int character = source.codePointAt(next);
        next += Character.charCount(character);
        return character;
    }

    boolean accept(String text) {
        boolean found = source.startsWith(text, next);
        next += found ? text.length() : 0;
        return found;
    }

    /// Accepts `text` only if the character after it passes the test.
    boolean accept(String text, IntPredicate after) {
        int start = next;
        if (accept(text) && !atEnd() && after.test(peek())) {
            return true;
        }
        next = start;
        return false;
    }

    /// Passes over comments, and white space where that means nothing.
    void skipIgnored() {
        while (true) {
            if (accept("(?#")) {
                skipPast(')');
            } else if (options.expanded && accept("#")) {
                skipPast('\n');
            } else if (options.expanded && !atEnd() && CharacterClasses.isSpace(peek())) {
                take();
            } else {
                return;
            }
        }
    }

    private void skipPast(char end) {
        int found = source.indexOf(end, next);
        next = found < 0 ? source.length() : found + 1;
    }

    /// Accepts a brace that opens a bound, and not one that stands for itself.
    boolean acceptBound() {
        int start = next;
        if (accept("{")) {
            skipIgnored();
            if (CharacterClasses.isDigit(peek())) {
                return true;
            }
        }
        next = start;
        return false;
    }

    /// Reads between `least` and `most` digits. A number that is too large for any use stays so.
    int number(int radix, int least, int most) {
        long value = 0;
        int count = 0;
        for (; count < most && peek() < 0x80 && Character.digit(peek(), radix) >= 0; count++) {
            value = Math.min(Integer.MAX_VALUE, value * radix + Character.digit(take(), radix));
        }
        if (count < least) {
            throw invalidEscape();
        }
        return (int) value;
    }

    /// After a backslash: the group that it refers to, or zero if it is another kind of escape.
    int acceptBackReference(int groupsSoFar) {
        int start = next;
        if (peek() >= '1' && peek() <= '9') {
            int group = number(10, 1, Integer.MAX_VALUE);
            if (next == start + 1 || group <= groupsSoFar) {
                return group;
            }
        }
        next = start;
        return 0;
    }

    /// After a backslash: a class such as `\d`, or one character.
    IntPredicate escapedCharacters() {
        if (SHORTHANDS.indexOf(peek()) < 0) {
            return literal(escapedCharacter());
        }
        int letter = take();
        IntPredicate members =
                switch (Character.toLowerCase(letter)) {
                    case 'd' -> CharacterClasses::isDigit;
                    case 's' -> CharacterClasses::isSpace;
                    default -> CharacterClasses::isWord;
                };
        return Character.isUpperCase(letter) ? inLocale(members).negate() : inLocale(members);
    }

    private IntPredicate inLocale(IntPredicate members) {
        return options.asciiOnly ? c -> c < 0x80 && members.test(c) : members;
    }

    private int escapedCharacter() {
        if (atEnd()) {
            throw invalidEscape();
        }
        if (CharacterClasses.isDigit(peek())) {
            int octal = number(8, 1, 3);
            next -= octal > MAX_OCTAL ? 1 : 0;
            return octal > MAX_OCTAL ? octal / 8 : octal;
        }
        int letter = take();
        int character =
                switch (letter) {
                    case 'a' -> 0x07;
                    case 'b' -> '\b';
                    case 'B' -> '\\';
                    case 'c' -> atEnd() ? -1 : take() & 0x1F;
                    case 'e' -> 0x1B;
                    case 'f' -> '\f';
                    case 'n' -> '\n';
                    case 'r' -> '\r';
                    case 't' -> '\t';
                    case 'v' -> 0x0B;
                    case 'u' -> number(16, 4, 4);
                    case 'U' -> number(16, 8, 8);
                    case 'x' -> number(16, 1, Integer.MAX_VALUE);
                    default -> letter < 0x80 && Character.isLetter(letter) ? -1 : letter;
                };
        if (character < 0 || character == Integer.MAX_VALUE) {
            throw invalidEscape();
        }
        return character;
    }

    IntPredicate literal(int character) {
        boolean anyCase = options.ignoresCase && (character < 0x80 || !options.asciiOnly);
        int lower = anyCase ? Character.toLowerCase(character) : character;
        int upper = anyCase ? Character.toUpperCase(character) : character;
        return new Literal(character, lower, upper);
    }

    /// After the opening bracket.
    IntPredicate bracket() {
        boolean negated = accept("^");
        List<IntPredicate> members = new ArrayList<>();
        while (members.isEmpty() || !accept("]")) {
            if (!members.isEmpty() && acceptRangeDash()) {
                throw invalidRange();
            }
            members.add(member());
        }
        IntPredicate listed = c -> Lists.any(members, member -> member.test(c));
        if (!negated) {
            return listed;
        }
        return options.dotTakesNewline ? listed.negate() : c -> c != '\n' && !listed.test(c);
    }

    private IntPredicate member() {
        if (accept("[:")) {
            String name = nameUpTo(":]");
            boolean hasCase = name.equals("upper") || name.equals("lower");
            IntPredicate members =
                    CharacterClasses.named(options.ignoresCase && hasCase ? "alpha" : name);
            // The control characters are the same under every collation.
            return name.equals("cntrl") ? members : inLocale(members);
        }
        if (accept("[=")) {
            return literal(collatingElement("=]"));
        }
        if (accept("\\", letter -> SHORTHANDS.indexOf(letter) >= 0)) {
            return escapedCharacters();
        }
        int first = rangeEnd();
        if (!acceptRangeDash()) {
            return literal(first);
        }
        if (accept("[:")
                || accept("[=")
                || accept("\\", letter -> SHORTHANDS.indexOf(letter) >= 0)) {
            throw invalidRange();
        }
        int last = rangeEnd();
        if (last < first) {
            throw invalidRange();
        }
        IntPredicate range = c -> c >= first && c <= last;
        return options.ignoresCase ? range.or(inLocale(CharacterClasses.inAnyCase(range))) : range;
    }

    private boolean acceptRangeDash() {
        return accept("-", after -> after != ']');
    }

    private int rangeEnd() {
        if (atEnd()) {
            throw unbalancedBrackets();
        }
        if (accept("[.")) {
            return collatingElement(".]");
        }
        return accept("\\") ? escapedCharacter() : take();
    }

    private int collatingElement(String end) {
        String name = nameUpTo(end);
        if (name.isEmpty()) {
            throw Regex.invalid("invalid collating element");
        }
        if (name.codePointCount(0, name.length()) > 1) {
            throw SqlError.unsupported("naming a character in a regular expression");
        }
        return name.codePointAt(0);
    }

    private String nameUpTo(String end) {
        int found = source.indexOf(end, next);
        if (found < 0) {
            throw unbalancedBrackets();
        }
        String name = source.substring(next, found);
        next = found + end.length();
        return name;
    }

    private static SqlError invalidEscape() {
        return Regex.invalid("invalid escape \\ sequence");
    }

    private static SqlError invalidRange() {
        return Regex.invalid("invalid character range");
    }

    private static SqlError unbalancedBrackets() {
        return Regex.invalid("brackets [] not balanced");
    }
}
