package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Says what is wrong with JSON text that [JsonReader] has refused, in PostgreSQL's words.
final class JsonFault {
    private static final String UNEXPECTED_END = "The input string ended unexpectedly.";

    private static final Pattern NUMBER =
            Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?");
    private static final Set<String> WORDS = Set.of("true", "false", "null");

    /// What would be a number, with the letters that stick to it; or a word; or one character.
    private static final Pattern BARE_TOKEN =
            Pattern.compile(
                    "(-|(?=\\d))\\d*+(\\.\\d*+)?([eE][+-]?)?[\\w\\P{ASCII}]*+|[\\w\\P{ASCII}]++|.",
                    Pattern.DOTALL);

    private static final Pattern ESCAPE = Pattern.compile("[\"\\\\/bfnrt]|u\\p{XDigit}{4}");

    private enum Expected {
        VALUE("JSON value"),
        FIRST_ELEMENT("JSON value"),
        FIRST_KEY("string or \"}\""),
        KEY("string"),
        COLON("\":\""),
        MORE_ELEMENTS("\",\" or \"]\""),
        MORE_FIELDS("\",\" or \"}\""),
        END("end of input");

        private final String words;

        Expected(String words) {
            this.words = words;
        }
    }

    private final String text;

    /// What follows a value in each open container, innermost first.
    private final Deque<Expected> open = new ArrayDeque<>(List.of(Expected.END));

    private int at;

    private JsonFault(String text) {
        this.text = text;
    }

    /// Empty if the syntax is right, so that a limit was the reason.
    static Optional<String> in(Bytes text) {
        return Optional.ofNullable(new JsonFault(text.toString()).find());
    }

    private @Nullable String find() {
        Expected expected = Expected.VALUE;
        while (skipBlanks()) {
            int start = at;
            String fault = text.charAt(at) == '"' ? skipString() : skipBareToken();
            if (fault != null) {
                return fault;
            }
            Expected next = after(expected, text.charAt(start));
            if (next == null) {
                return "Expected %s, but found \"%s\"."
                        .formatted(expected.words, text.substring(start, at));
            }
            expected = next;
        }
        return expected == Expected.END ? null : UNEXPECTED_END;
    }

    /// Null if a token that starts so cannot stand here.
    private @Nullable Expected after(Expected expected, char first) {
        return switch (expected) {
            case VALUE -> afterValue(first);
            case FIRST_ELEMENT -> first == ']' ? close() : afterValue(first);
            case FIRST_KEY -> first == '}' ? close() : after(Expected.KEY, first);
            case KEY -> first == '"' ? Expected.COLON : null;
            case COLON -> first == ':' ? Expected.VALUE : null;
            case MORE_ELEMENTS -> first == ']' ? close() : first == ',' ? Expected.VALUE : null;
            case MORE_FIELDS -> first == '}' ? close() : first == ',' ? Expected.KEY : null;
            case END -> null;
        };
    }

    private @Nullable Expected afterValue(char first) {
        if (first == '[' || first == '{') {
            open.push(first == '[' ? Expected.MORE_ELEMENTS : Expected.MORE_FIELDS);
            return first == '[' ? Expected.FIRST_ELEMENT : Expected.FIRST_KEY;
        }
        return isPunctuation(first) ? null : open.element();
    }

    private Expected close() {
        open.pop();
        return open.element();
    }

    private static boolean isPunctuation(char character) {
        return "[]{},:".indexOf(character) >= 0;
    }

    /// Returns whether a token follows.
    private boolean skipBlanks() {
        while (at < text.length() && " \t\n\r".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at < text.length();
    }

    private @Nullable String skipBareToken() {
        String token = requireNonNull(take(BARE_TOKEN));
        return isPunctuation(token.charAt(0))
                        || WORDS.contains(token)
                        || NUMBER.matcher(token).matches()
                ? null
                : invalid(token);
    }

    private @Nullable String skipString() {
        int start = at++;
        while (at < text.length()) {
            char character = text.charAt(at++);
            if (character == '"') {
                return null;
            }
            if (character < ' ') {
                return "Character with value 0x%02x must be escaped.".formatted((int) character);
            }
            if (character == '\\' && at < text.length() && take(ESCAPE) == null) {
                return text.charAt(at) == 'u'
                        ? "\"\\u\" must be followed by four hexadecimal digits."
                        : "Escape sequence \"\\%c\" is invalid.".formatted(text.codePointAt(at));
            }
        }
        return invalid(text.substring(start));
    }

    private @Nullable String take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher.group();
    }

    private static String invalid(String token) {
        return "Token \"" + token + "\" is invalid.";
    }
}
