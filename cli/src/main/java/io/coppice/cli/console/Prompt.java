package io.coppice.cli.console;

import io.coppice.engine.types.Keywords;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/// The console on a terminal: editing over several lines, history, completion and colour. Ctrl-C cancels.
/// Lines that speak of a password stay out of the history.
public final class Prompt {
    private static final Pattern TOKEN = Pattern.compile("'[^']*+'?|--.*|\\w+");
    private static final Set<String> KEYWORDS =
            Stream.of(
                            Keywords.RESERVED,
                            Keywords.FUNCTION_ONLY,
                            Set.of(
                                    "alter",
                                    "begin",
                                    "by",
                                    "commit",
                                    "copy",
                                    "delete",
                                    "drop",
                                    "explain",
                                    "index",
                                    "insert",
                                    "rollback",
                                    "set",
                                    "show",
                                    "update",
                                    "vacuum",
                                    "values",
                                    "view"))
                    .flatMap(Set::stream)
                    .collect(Collectors.toUnmodifiableSet());

    private final Console console;

    public Prompt(Console console) {
        this.console = console;
    }

    public static boolean isTerminal() {
        return Optional.ofNullable(System.console())
                .filter(java.io.Console::isTerminal)
                .isPresent();
    }

    public static String askPassword() {
        return new String(
                Objects.requireNonNullElse(
                        Objects.requireNonNull(System.console()).readPassword("Password: "),
                        new char[0]));
    }

    /// Returns the exit code.
    public int run() throws IOException {
        try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
            terminal.handle(Terminal.Signal.INT, _ -> cancel());
            console.terminal = terminal;
            LineReader reader = reader(terminal);
            terminal.writer().println("Type \\? for help and \\q to quit.");
            while (!console.hasEnded()) {
                try {
                    console.runScript(Script.typed(reader.readLine(prompt())));
                } catch (UserInterruptException _) {
                    terminal.flush(); // Ctrl-C drops what was typed.
                } catch (EndOfFileException _) {
                    console.end();
                }
            }
            return console.link.isBroken() ? Console.BAD_CONNECTION : 0;
        }
    }

    private LineReader reader(Terminal terminal) {
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new WholeStatements())
                .completer(new Completions(console, KEYWORDS))
                .highlighter((_, buffer) -> highlight(buffer))
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .history(
                        new DefaultHistory() {
                            @Override
                            public void add(Instant time, String line) {
                                if (!line.toLowerCase(Locale.ROOT).contains("password")) {
                                    super.add(time, line);
                                }
                            }
                        })
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .variable(
                        LineReader.HISTORY_FILE,
                        Path.of(System.getProperty("user.home"), ".coppice_history"))
                .build();
    }

    private String prompt() {
        return console.link.database()
                + switch (console.link.state()) {
                    case IDLE -> "=> ";
                    case OPEN -> "=*> ";
                    case FAILED -> "=!> ";
                };
    }

    private void cancel() {
        try {
            console.cancel();
        } catch (SQLException e) {
            console.screen.println("Could not cancel: " + e.getMessage());
        }
    }

    private static AttributedString highlight(String buffer) {
        AttributedStringBuilder styled = new AttributedStringBuilder();
        for (Matcher token = TOKEN.matcher(buffer); token.find(); ) {
            String text = token.group();
            styled.append(buffer, styled.length(), token.start()).append(text, styleOf(text));
        }
        return styled.append(buffer, styled.length(), buffer.length()).toAttributedString();
    }

    private static AttributedStyle styleOf(String text) {
        return text.startsWith("'")
                ? AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN)
                : text.startsWith("--")
                        ? AttributedStyle.DEFAULT.faint()
                        : KEYWORDS.contains(text.toLowerCase(Locale.ROOT))
                                ? AttributedStyle.BOLD
                                : AttributedStyle.DEFAULT;
    }

    /// Enter starts a new line until the last statement has its semicolon, and COPY's data their `\.`.
    private static final class WholeStatements extends DefaultParser {
        WholeStatements() {
            setEscapeChars(null);
        }

        @Override
        public boolean isDelimiterChar(CharSequence buffer, int position) {
            char c = buffer.charAt(position);
            return buffer.charAt(0) == '\\'
                    ? Character.isWhitespace(c)
                    : !Character.isJavaIdentifierPart(c);
        }

        @Override
        public ParsedLine parse(String text, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE && !isWhole(text)) {
                throw new EOFError(-1, cursor, "The statement goes on.");
            }
            return super.parse(text, cursor, context);
        }

        private static boolean isWhole(String text) {
            try {
                Script script = Script.typed(text);
                for (Script.Item item = script.next(); item != null; item = script.next()) {
                    if (!item.complete() || item.isCopyIn()) {
                        return item.complete() && text.lines().anyMatch("\\."::equals);
                    }
                }
                return true;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
