package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;

/// What the text forms of `tsvector` and `tsquery` share: lexemes that are bare or quoted, with escapes.
final class LexemeReader {
    static final int END = -1;

    private final String text;
    private final TypeKind kind;
    private int at;

    LexemeReader(String text, TypeKind kind) {
        this.text = text;
        this.kind = kind;
    }

    static String quote(Bytes lexeme) {
        return "'" + lexeme.toString().replace("\\", "\\\\").replace("'", "''") + "'";
    }

    int peek() {
        return at < text.length() ? text.charAt(at) : END;
    }

    boolean accept(char wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    boolean atBreak() {
        return peek() == END || TsQuery.isSpace(peek());
    }

    /// Returns whether anything is left.
    boolean skipSpaces() {
        while (TsQuery.isSpace(peek())) {
            at++;
        }
        return peek() != END;
    }

    boolean atDigit() {
        return peek() >= '0' && peek() <= '9';
    }

    /// A run of digits, which stops growing at a million.
    int number() {
        if (!atDigit()) {
            throw syntaxError();
        }
        int number = 0;
        while (atDigit()) {
            number = Math.min(number * 10 + text.charAt(at++) - '0', 1_000_000);
        }
        return number;
    }

    /// Takes the letter of a weight, or returns -1.
    int weight() {
        int weight = Math.max(TsVector.WEIGHTS.indexOf(peek()), "dcba".indexOf(peek()));
        at += weight < 0 ? 0 : 1;
        return weight;
    }

    /// @param delimiters what ends a bare lexeme, besides a space and a colon
    String lexeme(String delimiters) {
        StringBuilder lexeme = new StringBuilder();
        if (accept('\'')) {
            while (!accept('\'') || peek() == '\'') {
                lexeme.append(character());
            }
        } else {
            while (!atBreak()
                    && delimiters.indexOf(peek()) < 0
                    && (peek() != ':' || lexeme.isEmpty())) {
                lexeme.append(character());
            }
        }
        if (lexeme.isEmpty()) {
            throw syntaxError();
        }
        return lexeme.toString();
    }

    private char character() {
        if (accept('\\') && peek() == END) {
            throw error("there is no escaped character");
        }
        if (peek() == END) {
            throw syntaxError();
        }
        return text.charAt(at++);
    }

    SqlError syntaxError() {
        return error("syntax error in " + kind.displayName());
    }

    SqlError error(String problem) {
        return SqlError.of(SqlState.SYNTAX_ERROR, "%s: \"%s\"", problem, text);
    }
}
