package io.coppice.sql.parser;

import io.coppice.engine.types.Keywords;
import java.util.Locale;
import java.util.Set;

/// One word, literal or symbol.
///
/// @param text a word folded to lower case, or the content of a quoted token
/// @param start its offset in the source string
/// @param position its one-based place in characters, as errors count
record Token(Kind kind, String text, int start, int end, int position) {
    enum Kind {
        /// A keyword or an unquoted identifier.
        WORD,
        QUOTED_NAME,
        STRING,
        /// `B'01'` or `X'1F'`. Its text is that letter and the digits.
        BITS,
        INTEGER,
        DECIMAL,
        PARAMETER,
        OPERATOR,
        /// `( ) [ ] , ; . .. : :: =>`
        PUNCTUATION,
        END
    }

    /// Whether this is the given keyword, operator or punctuation.
    boolean is(String spelling) {
        return (kind == Kind.WORD || kind == Kind.PUNCTUATION || kind == Kind.OPERATOR)
                && text.equals(spelling);
    }

    boolean isOneOf(Set<String> words) {
        return kind == Kind.WORD && words.contains(text);
    }

    boolean isLabel() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /// Whether this may name a table or a column.
    boolean isName() {
        return kind == Kind.QUOTED_NAME
                || (kind == Kind.WORD
                        && !Keywords.RESERVED.contains(text)
                        && !Keywords.FUNCTION_ONLY.contains(text));
    }

    String upper() {
        return text.toUpperCase(Locale.ROOT);
    }
}
