package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.like.LikePattern;
import io.coppice.engine.types.Bytes;

/// LIKE (`~~`) and ILIKE (`~~*`). The padding of a `char(n)` takes part in the match.
public final class LikeOperators {
    private LikeOperators() {}

    @SqlFunction("~~(text, text) bool")
    @SqlFunction("~~(bpchar, text) bool")
    public static boolean like(CallSite site, Bytes text, Bytes pattern) {
        return site.<LikePattern>memo(1, pattern, LikePattern::new)
                .matches(text.array(), text.start(), text.end());
    }

    @SqlFunction("!~~(text, text) bool")
    @SqlFunction("!~~(bpchar, text) bool")
    public static boolean notLike(CallSite site, Bytes text, Bytes pattern) {
        return !like(site, text, pattern);
    }

    @SqlFunction("~~*(text, text) bool")
    @SqlFunction("~~*(bpchar, text) bool")
    public static boolean likeInAnyCase(CallSite site, Bytes text, Bytes pattern) {
        return site.<CaselessPattern>memo(1, pattern, CaselessPattern::new).matches(text);
    }

    @SqlFunction("!~~*(text, text) bool")
    @SqlFunction("!~~*(bpchar, text) bool")
    public static boolean notLikeInAnyCase(CallSite site, Bytes text, Bytes pattern) {
        return !likeInAnyCase(site, text, pattern);
    }

    /// Rewrites a pattern with its own escape character, or none, to one that uses the backslash.
    @SqlFunction("like_escape(text, text) text")
    public static String likeEscape(String pattern, String escape) {
        int escapeCharacter = escapeCharacter(escape);
        var out = new StringBuilder();
        boolean escaped = false;
        for (int c : pattern.codePoints().toArray()) {
            boolean escapes = !escaped && c == escapeCharacter;
            out.append(escapes ? "\\" : c == '\\' && !escaped ? "\\\\" : Character.toString(c));
            escaped = escapes;
        }
        return out.toString();
    }

    /// The character that an ESCAPE clause names, or -1 for none.
    static int escapeCharacter(String escape) {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw SqlError.of(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid escape string")
                    .hint("Escape string must be empty or one character.");
        }
        return escape.isEmpty() ? -1 : escape.codePointAt(0);
    }
}
