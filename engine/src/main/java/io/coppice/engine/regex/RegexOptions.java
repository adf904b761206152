package io.coppice.engine.regex;

import io.coppice.engine.error.SqlError;

/// What the flags of a call, and those that open an expression, have asked for.

final class RegexOptions {
    boolean ignoresCase;
    boolean dotTakesNewline = true;
    boolean anchorsAtLines;
    boolean expanded;
    boolean quoted;

    /// Whether other characters than ASCII's have no case and are in no class.
    boolean asciiOnly;

    /// Returns whether there is such a flag.
    boolean set(int flag) {
        switch (flag) {
            case 'i', 'c' -> ignoresCase = flag == 'i';
            case 'x', 't' -> expanded = flag == 'x';
            case 'q' -> quoted = true;
            case 'n', 'm', 's', 'p', 'w' -> {
                dotTakesNewline = flag == 's' || flag == 'w';
                anchorsAtLines = flag != 's' && flag != 'p';
            }
            case 'b', 'e' -> throw SqlError.unsupported("regular expression option \"%c\"", flag);
            default -> {
                return false;
            }
        }
        return true;
    }
}
