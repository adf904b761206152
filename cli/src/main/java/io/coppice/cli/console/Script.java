package io.coppice.cli.console;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Cuts a script into statements and backslash commands, reading it only as far as it must, so
/// that the lines after a `COPY ... FROM STDIN` can be its data.
public final class Script {
    private static final Pattern DOLLAR_QUOTE =
            Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*)?\\$");
    private static final Pattern COPY_IN =
            Pattern.compile("(?is)copy\\b[^(].*\\bfrom\\s+stdin\\b.*");
    private static final Pattern COPY_OUT = Pattern.compile("(?is)copy\\b.*\\bto\\s+stdout\\b.*");
    private static final Pattern BLOCK_WORD =
            Pattern.compile("(?i)(?:begin|case|end)(?![\\p{L}\\d_$])");
    private static final Pattern CREATES_ROUTINE =
            Pattern.compile("(?i)create\\s+(?:or\\s+replace\\s+)?(?:function|procedure)\\b");
    private static final Pattern TAKES_OVER = Pattern.compile("\\\\(?:e|edit|watch)\\b");
    private static final Pattern QUERY = Pattern.compile("(?i)(?:select|with|values|table)\\b|\\(");

    /// A statement without the comments before it, or a backslash command.
    ///
    /// @param line where it starts
    /// @param complete false if the script ended before its semicolon
    public record Item(String text, int line, boolean complete) {
        public boolean isBackslashCommand() {
            return text.startsWith("\\");
        }

        public boolean isCopyIn() {
            return COPY_IN.matcher(text).matches();
        }

        public boolean isCopyOut() {
            return COPY_OUT.matcher(text).matches();
        }

        boolean isQuery() {
            return QUERY.matcher(text).lookingAt();
        }
    }

    private final String name;
    private final BufferedReader lines;
    private final StringBuilder statement = new StringBuilder();
    private String line = "";
    private int position;
    private int lineNumber;
    private int firstLine;
    private int parentheses;
    private int comments;

    /// The BEGIN ATOMIC of a function, and the CASEs inside it, that are yet to END.
    private int blocks;

    /// What ends the quoted text that is open, or empty.
    private String closer = "";

    private boolean backslashEscapes;
    private boolean takenOver;

    /// @param name for messages; empty for text that was typed
    public Script(String name, InputStream utf8) {
        this.name = name;
        lines =
                new BufferedReader(
                        new InputStreamReader(utf8, StandardCharsets.UTF_8.newDecoder()));
    }

    static Script typed(String text) {
        return new Script("", new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    static boolean isOneItem(String text) throws IOException {
        Script script = typed(text);
        return script.next() != null && script.next() == null;
    }

    public String name() {
        return name;
    }

    /// The next item, or null at the end.
    public @Nullable Item next() throws IOException {
        while (true) {
            while (position < line.length()) {
                Item item = step();
                if (item != null) {
                    return item;
                }
            }
            String next = readLine();
            if (next == null) {
                // An open comment goes to the server, whose error names it.
                return statement.isEmpty() && comments == 0
                        ? null
                        : take(statement.isEmpty() ? "/*" : "", false);
            }
            line = next + "\n";
            position = 0;
        }
    }

    /// Whether the last statement was ended by a command that takes it over, and not by a semicolon.
    boolean isEditedOrWatchedNext() {
        return takenOver;
    }

    /// The lines up to `\.` or the end. Closing the stream skips those that are left.
    public InputStream copyData() {
        return new InputStream() {
            private InputStream current = InputStream.nullInputStream();
            private boolean ended;

            @Override
            public int read() throws IOException {
                return advance() ? current.read() : -1;
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = 0;
                while (count < length && advance()) {
                    count += current.read(target, offset + count, length - count);
                }
                return count == 0 && length > 0 ? -1 : count;
            }

            @Override
            public void close() throws IOException {
                transferTo(OutputStream.nullOutputStream());
            }

            private boolean advance() throws IOException {
                if (!ended && current.available() == 0) {
                    String data = readLine();
                    ended = data == null || data.stripTrailing().equals("\\.");
                    current =
                            new ByteArrayInputStream(
                                    (data + "\n").getBytes(StandardCharsets.UTF_8));
                }
                return !ended;
            }
        };
    }

    private @Nullable String readLine() throws IOException {
        try {
            String next = lines.readLine();
            if (next != null && next.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return lineNumber++ == 0 && next != null && next.startsWith("\uFEFF")
                    ? next.substring(1)
                    : next;
        } catch (CharacterCodingException e) {
            throw new IOException(name + " is not UTF-8 text; save it as UTF-8", e);
        }
    }

    /// Takes a character or a few, and returns the item that they complete.
    private @Nullable Item step() {
        char c = line.charAt(position);
        if (comments > 0 || (closer.isEmpty() && at("/*"))) {
            int change = at("/*") ? 1 : at("*/") ? -1 : 0;
            comments += change;
            pass(change == 0 ? 1 : 2);
        } else if (!closer.isEmpty()) {
            stepInQuotes(c);
        } else if (at("--") || Character.isWhitespace(c)) {
            pass(at("--") ? line.length() - position : 1);
        } else if (c == '\\') {
            String command = line.substring(position).strip();
            if (statement.isEmpty()) {
                position = line.length();
                return new Item(command, lineNumber, true);
            }
            Item ended = take("", true);
            takenOver = TAKES_OVER.matcher(command).lookingAt();
            return ended;
        } else {
            stepInCode(c);
            return c == ';' && parentheses == 0 && blocks == 0 ? take("", true) : null;
        }
        return null;
    }

    private void stepInQuotes(char c) {
        if (backslashEscapes && (c == '\\' || at("''"))) {
            keep(2);
        } else if (at(closer)) {
            keep(closer.length());
            closer = "";
        } else {
            keep(1);
        }
    }

    private void stepInCode(char c) {
        if (c == '\'' || c == '"') {
            closer = Character.toString(c);
            backslashEscapes =
                    c == '\''
                            && position > 0
                            && Character.toLowerCase(line.charAt(position - 1)) == 'e'
                            && !followsWord(position - 1);
        } else if (c == '$' && !followsWord(position)) {
            Matcher tag = DOLLAR_QUOTE.matcher(line).region(position, line.length());
            closer = tag.lookingAt() ? tag.group() : "";
            backslashEscapes = false;
        }
        if (Character.isLetter(c) && !followsWord(position)) {
            countBlock();
        }
        parentheses = Math.max(0, parentheses + (c == '(' ? 1 : c == ')' ? -1 : 0));
        keep(Math.max(1, closer.length()));
    }

    private void countBlock() {
        Matcher word = BLOCK_WORD.matcher(line).region(position, line.length());
        if (parentheses == 0
                && word.lookingAt()
                && CREATES_ROUTINE.matcher(statement).lookingAt()) {
            boolean opens =
                    word.group().equalsIgnoreCase("begin")
                            || (blocks > 0 && word.group().equalsIgnoreCase("case"));
            blocks = Math.max(0, blocks + (opens ? 1 : -1));
        }
    }

    private boolean followsWord(int index) {
        return index > 0 && Character.isJavaIdentifierPart(line.charAt(index - 1));
    }

    private boolean at(String text) {
        return line.startsWith(text, position);
    }

    private void keep(int count) {
        firstLine = statement.isEmpty() ? lineNumber : firstLine;
        statement.append(line, position, position + count);
        position += count;
    }

    /// Keeps blanks and comments only inside a statement.
    private void pass(int count) {
        if (statement.isEmpty()) {
            position += count;
        } else {
            keep(count);
        }
    }

    private Item take(String more, boolean complete) {
        Item item = new Item((statement + more).strip(), firstLine, complete);
        statement.setLength(0);
        takenOver = false;
        parentheses = 0;
        comments = 0;
        closer = "";
        blocks = 0;
        return item;
    }
}
