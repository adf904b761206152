package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.List;

/// Reads `key => value, ...`, where each may be quoted and a bare NULL is no value.
final class HstoreReader {
    private final String text;
    private int at;

    private HstoreReader(String text) {
        this.text = text;
    }

    static Hstore read(String text) {
        return new HstoreReader(text).pairs();
    }

    private Hstore pairs() {
        List<Hstore.Pair> pairs = new ArrayList<>();
        while (skipSpaces()) {
            if (peek() == '=') {
                throw unexpected();
            }
            Bytes key = Bytes.of(word('='));
            skipSpaces();
            expect('=');
            expect('>');
            skipSpaces();
            boolean quoted = peek() == '"';
            String value = word(',');
            pairs.add(
                    new Hstore.Pair(
                            key,
                            !quoted && value.equalsIgnoreCase("null") ? null : Bytes.of(value)));
            if (skipSpaces()) {
                expect(',');
            }
        }
        return Hstore.of(pairs);
    }

    /// @param end what ends it, as a space does, unless it is quoted
    private String word(char end) {
        StringBuilder word = new StringBuilder();
        if (peek() == '"') {
            at++;
            while (peek() != '"') {
                word.append(take());
            }
            at++;
        } else {
            do {
                word.append(take());
            } while (at < text.length() && peek() != end && !isSpace(peek()));
        }
        return word.toString();
    }

    private char take() {
        at += peek() == '\\' ? 1 : 0;
        char taken = peek();
        at++;
        return taken;
    }

    private char peek() {
        if (at >= text.length()) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "syntax error in hstore: unexpected end of string");
        }
        return text.charAt(at);
    }

    private void expect(char wanted) {
        if (peek() != wanted) {
            throw unexpected();
        }
        at++;
    }

    /// Whether anything follows them.
    private boolean skipSpaces() {
        while (at < text.length() && isSpace(peek())) {
            at++;
        }
        return at < text.length();
    }

    private static boolean isSpace(char character) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    private SqlError unexpected() {
        return SqlError.of(
                SqlState.SYNTAX_ERROR,
                "syntax error in hstore, near \"%s\" at position %d",
                Character.toString(text.codePointAt(at)),
                Bytes.of(text.substring(0, at)).length());
    }
}
