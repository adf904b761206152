package io.coppice.engine.function.builtin;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Finds text that every match of a regular expression contains. Searching for it rules out most rows
/// far sooner than the automaton does.
final class RequiredText {
    /// One piece of an expression with its quantifier, in the syntax that is plain enough to trust.
    private static final Pattern PIECE =
            Pattern.compile(
                    "\\G(?:([\\w /:=@,-])|\\\\[dDsSwW\\p{Punct}]|\\[\\^?[\\w .,/@-]++]|[.^$]"
                            + "|\\([\\w .|*+-]*+\\))([*+?]\\??|\\{[\\d,]++}\\??)?");

    private RequiredText() {}

    /// The longest such text that is easy to see, or else the empty one.
    static String of(String source) {
        String longest = "";
        StringBuilder run = new StringBuilder();
        int end = 0;
        for (Matcher piece = PIECE.matcher(source); piece.find(); ) {
            end = piece.end();
            if (piece.group(1) == null || piece.group(2) != null) {
                run.setLength(0);
            } else if (run.append(piece.group(1)).length() > longest.length()) {
                longest = run.toString();
            }
        }
        return end == source.length() ? longest : "";
    }
}
