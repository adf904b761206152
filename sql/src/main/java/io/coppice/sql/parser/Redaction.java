package io.coppice.sql.parser;

import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/// A statement's text with `?` in place of what must not be shown to others.
public final class Redaction {
    private static final Pattern PASSWORD = Pattern.compile("(?i)password");

    private Redaction() {}

    /// @param sql text that has been parsed
    public static String withoutLiterals(String sql) {
        return without(
                sql,
                EnumSet.of(
                        Token.Kind.STRING,
                        Token.Kind.BITS,
                        Token.Kind.INTEGER,
                        Token.Kind.DECIMAL));
    }

    /// Hides every string of a statement that speaks of a password.
    public static String withoutPasswords(String sql) {
        return PASSWORD.matcher(sql).find() ? without(sql, EnumSet.of(Token.Kind.STRING)) : sql;
    }

    private static String without(String sql, Set<Token.Kind> hidden) {
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (Token token : Lexer.tokenize(sql)) {
            if (hidden.contains(token.kind())) {
                text.append(sql, copied, token.start()).append('?');
                copied = token.end();
            }
        }
        return text.append(sql, copied, sql.length()).toString();
    }
}
