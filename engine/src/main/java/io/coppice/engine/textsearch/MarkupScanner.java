package io.coppice.engine.textsearch;

import static io.coppice.engine.textsearch.ScannedText.isAlphanumeric;
import static io.coppice.engine.textsearch.ScannedText.isAsciiAlphanumeric;
import static io.coppice.engine.textsearch.ScannedText.isAsciiLetter;
import static io.coppice.engine.textsearch.ScannedText.isOneOf;

import io.coppice.engine.types.TsQuery;
import java.util.HexFormat;
import java.util.Locale;

/// Finds the ends of XML tags and entities. Each method returns -1 if none starts where it is asked.
final class MarkupScanner {
    private final ScannedText in;
    private boolean inScript;
    private boolean commentsEnd = true;

    MarkupScanner(ScannedText in) {
        this.in = in;
    }

    /// Whether the tags so far have opened a script or a style sheet, whose text has no words.
    boolean inScript() {
        return inScript;
    }

    int entity(int start) {
        int first = start + 1;
        int end;
        if (in.at(first) != '#') {
            end = startsName(first) ? endOfName(first) : first;
        } else if (isOneOf(in.at(++first), "xX")) {
            end = in.skip(++first, HexFormat::isHexDigit);
        } else {
            end = in.skip(first, ScannedText::isDigit);
        }
        return end > first && in.at(end) == ';' ? end + 1 : -1;
    }

    int tag(int start) {
        String text = in.text();
        if (text.startsWith("<!--", start)) {
            int end = commentsEnd ? text.indexOf("-->", start + 4) : -1;
            commentsEnd = end >= 0;
            return commentsEnd ? end + 3 : -1;
        }
        if (text.regionMatches(true, start, "<!d", 0, 3) || text.startsWith("<?x", start)) {
            return attributes(start + 3);
        }
        boolean closes = in.at(start + 1) == '/';
        int name = start + (closes ? 2 : 1);
        if (closes ? !isAsciiLetter(in.at(name)) : !startsName(name)) {
            return -1;
        }
        int end = endOfName(name);
        if (text.startsWith("/>", end)) {
            return end + 2;
        }
        if (in.at(end) != '>' && !TsQuery.isSpace(in.at(end))) {
            return -1;
        }
        String element = text.substring(name, end).toLowerCase(Locale.ROOT);
        if (element.equals("script") || element.equals("style")) {
            inScript = !closes;
        }
        return attributes(end);
    }

    private int attributes(int from) {
        for (int at = from; ; at++) {
            int c = in.at(at);
            if (c == '>') {
                return at + 1;
            }
            if (c == '"' || c == '\'') {
                at = closingQuote(at);
                if (at < 0) {
                    return -1;
                }
            } else if (!isAsciiAlphanumeric(c)
                    && !isOneOf(c, "=-_#/:.&?%~")
                    && !TsQuery.isSpace(c)) {
                return -1;
            }
        }
    }

    private int closingQuote(int opening) {
        boolean justEscaped = false;
        int at = opening + 1;
        while (at < in.text().length() && in.at(at) != in.at(opening)) {
            // In PostgreSQL, a backslash right after an escape is only a backslash.
            justEscaped = !justEscaped && in.at(at) == '\\';
            at += justEscaped ? 2 : 1;
        }
        return at < in.text().length() ? at : -1;
    }

    private boolean startsName(int at) {
        return isAsciiLetter(in.at(at)) || isOneOf(in.at(at), ":_");
    }

    private int endOfName(int from) {
        return in.skip(from, c -> isAlphanumeric(c) || isOneOf(c, ":_.-"));
    }
}
