package io.coppice.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.parser.Token.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Splits SQL text into tokens, dropping white space and comments.
final class Lexer {
    private static final int MAX_NAME_BYTES = 63;
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";

    /// An operator may end in `+` or `-` only if it holds one of these, so that `a*-b` is two operators.
    private static final String UNUSUAL_OPERATOR_CHARACTERS = "~!@#%^&|`?";

    private static final Pattern UESCAPE = Pattern.compile("(?i)\\s*uescape\\s*'([^']*)'");

    private final String sql;
    private final List<Token> tokens = new ArrayList<>();
    private int offset;
    private int start;
    private int position = 1;

    private Lexer(String sql) {
        this.sql = sql;
    }

    /// The last token is always END.
    static List<Token> tokenize(String sql) {
        Lexer lexer = new Lexer(sql);
        while (lexer.skipToToken()) {
            lexer.readToken();
        }
        lexer.emit(Kind.END, "");
        return lexer.tokens;
    }

    private boolean skipToToken() {
        while (true) {
            while (isSpace(at(offset))) {
                offset++;
            }
            position += sql.codePointCount(start, offset);
            start = offset;
            if (sql.startsWith("--", offset)) {
                while (offset < sql.length() && at(offset) != '\n' && at(offset) != '\r') {
                    offset++;
                }
            } else if (sql.startsWith("/*", offset)) {
                skipBlockComment();
            } else {
                return offset < sql.length();
            }
        }
    }

    private void skipBlockComment() {
        int depth = 0;
        do {
            if (offset >= sql.length()) {
                throw error("unterminated /* comment");
            }
            int change = sql.startsWith("/*", offset) ? 1 : sql.startsWith("*/", offset) ? -1 : 0;
            depth += change;
            offset += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private void readToken() {
        char first = at(offset);
        if (first == '\'') {
            emit(Kind.STRING, readString(false));
        } else if (first == '"') {
            emit(Kind.QUOTED_NAME, truncate(readQuotedName()));
        } else if (isDigit(first) || (first == '.' && isDigit(at(offset + 1)))) {
            readNumber();
        } else if (startsName(first)) {
            readWordOrPrefixedString();
        } else if (first == '$') {
            readDollar();
        } else if (OPERATOR_CHARACTERS.indexOf(first) >= 0) {
            readOperator();
        } else {
            readPunctuation(first);
        }
    }

    private void readWordOrPrefixedString() {
        char prefix = Character.toLowerCase(at(offset));
        if (at(offset + 1) == '\'' && (prefix == 'e' || prefix == 'n')) {
            offset++;
            emit(Kind.STRING, readString(prefix == 'e'));
        } else if (at(offset + 1) == '\'' && (prefix == 'b' || prefix == 'x')) {
            offset++;
            emit(Kind.BITS, prefix + readString(false));
        } else if (prefix == 'u'
                && at(offset + 1) == '&'
                && (at(offset + 2) == '\'' || at(offset + 2) == '"')) {
            offset += 2;
            boolean string = at(offset) == '\'';
            String written = string ? readString(false) : readQuotedName();
            String content = StringEscapes.unicode(written, readEscapeCharacter(), position);
            emit(string ? Kind.STRING : Kind.QUOTED_NAME, string ? content : truncate(content));
        } else {
            skipNameCharacters();
            emit(Kind.WORD, truncate(foldCase(sql.substring(start, offset))));
        }
    }

    /// The one that UESCAPE names, if that follows.
    private char readEscapeCharacter() {
        Matcher clause = UESCAPE.matcher(sql).region(offset, sql.length());
        if (!clause.lookingAt()) {
            return '\\';
        }
        offset = clause.end();
        if (!clause.group(1).matches("[\\p{Graph}&&[^\\p{XDigit}+\"]]")) {
            throw error("invalid Unicode escape character");
        }
        return clause.group(1).charAt(0);
    }

    private String readString(boolean escapes) {
        StringBuilder content = new StringBuilder();
        do {
            readQuoted('\'', escapes, content);
        } while (skipToContinuation());
        return escapes ? StringEscapes.backslash(content.toString(), position) : content.toString();
    }

    /// Two strings with only white space between them are one, if that space holds a line break.
    private boolean skipToContinuation() {
        int next = offset;
        boolean lineBreak = false;
        for (; isSpace(at(next)); next++) {
            lineBreak |= at(next) == '\n' || at(next) == '\r';
        }
        boolean continues = lineBreak && at(next) == '\'';
        offset = continues ? next : offset;
        return continues;
    }

    private String readQuotedName() {
        StringBuilder content = new StringBuilder();
        readQuoted('"', false, content);
        if (content.isEmpty()) {
            throw error("zero-length delimited identifier");
        }
        return content.toString();
    }

    private void readQuoted(char quote, boolean escapes, StringBuilder content) {
        offset++;
        while (offset < sql.length()) {
            char next = at(offset++);
            if (next == quote && at(offset) != quote) {
                return;
            }
            content.append(next);
            if (next == quote) {
                offset++;
            } else if (escapes && next == '\\' && offset < sql.length()) {
                content.append(at(offset++));
            }
        }
        throw error(quote == '"' ? "unterminated quoted identifier" : "unterminated quoted string");
    }

    private void readNumber() {
        int radix =
                at(offset) != '0'
                        ? 10
                        : switch (Character.toLowerCase(at(offset + 1))) {
                            case 'x' -> 16;
                            case 'o' -> 8;
                            case 'b' -> 2;
                            default -> 10;
                        };
        int firstDigit = offset + (at(offset + 2) == '_' ? 3 : 2);
        if (radix != 10 && isDigit(at(firstDigit), radix)) {
            offset = firstDigit;
            skipDigits(radix);
            emitNumber(Kind.INTEGER, new BigInteger(digitsFrom(start + 2), radix).toString());
            return;
        }
        skipDigits(10);
        int integerEnd = offset;
        if (at(offset) == '.' && at(offset + 1) != '.') {
            offset++;
            skipDigits(10);
        }
        int exponent = offset + (at(offset + 1) == '+' || at(offset + 1) == '-' ? 2 : 1);
        if (Character.toLowerCase(at(offset)) == 'e' && isDigit(at(exponent))) {
            offset = exponent;
            skipDigits(10);
        }
        emitNumber(offset == integerEnd ? Kind.INTEGER : Kind.DECIMAL, digitsFrom(start));
    }

    private void skipDigits(int radix) {
        int first = offset;
        while (isDigit(at(offset), radix)
                || (offset > first && at(offset) == '_' && isDigit(at(offset + 1), radix))) {
            offset++;
        }
    }

    private String digitsFrom(int first) {
        return sql.substring(first, offset).replace("_", "");
    }

    private void emitNumber(Kind kind, String digits) {
        if (startsName(at(offset))) {
            skipNameCharacters();
            throw error(
                    kind == Kind.PARAMETER
                            ? "trailing junk after parameter"
                            : "trailing junk after numeric literal");
        }
        emit(kind, digits);
    }

    private void readDollar() {
        offset++;
        if (isDigit(at(offset))) {
            while (isDigit(at(offset))) {
                offset++;
            }
            emitNumber(Kind.PARAMETER, digitsFrom(start + 1));
            return;
        }
        while (startsName(at(offset)) || isDigit(at(offset))) {
            offset++;
        }
        if (at(offset) != '$') {
            offset = start + 1;
            throw error("syntax error");
        }
        String tag = sql.substring(start, ++offset);
        int close = sql.indexOf(tag, offset);
        if (close < 0) {
            offset = sql.length();
            throw error("unterminated dollar-quoted string");
        }
        String content = sql.substring(offset, close);
        offset = close + tag.length();
        emit(Kind.STRING, content);
    }

    private void readOperator() {
        boolean unusual = false;
        while (OPERATOR_CHARACTERS.indexOf(at(offset)) >= 0
                && !sql.startsWith("--", offset)
                && !sql.startsWith("/*", offset)) {
            unusual |= UNUSUAL_OPERATOR_CHARACTERS.indexOf(at(offset++)) >= 0;
        }
        while (!unusual && offset > start + 1 && (at(offset - 1) == '+' || at(offset - 1) == '-')) {
            offset--;
        }
        String name = sql.substring(start, offset);
        emit(name.equals("=>") ? Kind.PUNCTUATION : Kind.OPERATOR, name.equals("!=") ? "<>" : name);
    }

    private void readPunctuation(char first) {
        offset++;
        if ("()[],;.:".indexOf(first) < 0) {
            throw error("syntax error");
        }
        if (first == ':' && (at(offset) == ':' || at(offset) == '=')) {
            emit(Kind.PUNCTUATION, at(offset++) == ':' ? "::" : "=>");
        } else if (first == '.' && at(offset) == '.') {
            offset++;
            emit(Kind.PUNCTUATION, "..");
        } else {
            emit(Kind.PUNCTUATION, String.valueOf(first));
        }
    }

    private void skipNameCharacters() {
        while (startsName(at(offset)) || isDigit(at(offset)) || at(offset) == '$') {
            offset++;
        }
    }

    private void emit(Kind kind, String text) {
        tokens.add(new Token(kind, text, start, offset, position));
    }

    private SqlError error(String problem) {
        return SqlError.of(
                        SqlState.SYNTAX_ERROR,
                        "%s at or near \"%s\"",
                        problem,
                        sql.substring(start, offset))
                .at(position);
    }

    private char at(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }

    /// Only ASCII letters fold, as in a UTF-8 PostgreSQL database.
    private static String foldCase(String word) {
        char[] letters = word.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    private static String truncate(String name) {
        if (name.length() * 3 <= MAX_NAME_BYTES) {
            return name;
        }
        byte[] bytes = name.getBytes(UTF_8);
        int length = Math.min(bytes.length, MAX_NAME_BYTES);
        while (length < bytes.length && (bytes[length] & 0xC0) == 0x80) {
            length--;
        }
        return new String(bytes, 0, length, UTF_8);
    }

    private static boolean isSpace(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isDigit(char c, int radix) {
        return c < 128 && Character.digit(c, radix) >= 0;
    }

    private static boolean startsName(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 128;
    }
}
