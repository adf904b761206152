package io.coppice.cli.console;

import io.coppice.cli.importer.Import;
import io.coppice.engine.types.TextFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The console's own commands.
record BackslashCommands(Console console) {
    private static final Pattern COPY =
            Pattern.compile(
                    "(?is)(\\(.*\\)|[^(]+?(?:\\([^)]*\\))?)\\s*\\b(from|to)\\s+('(?:[^']|'')*'|[^\\s;]+)(.*)");
    private static final Pattern WORD = Pattern.compile("(?:'(?:[^']|'')*+'|\"[^\"]*+\"|\\S)++");
    private static final Pattern QUOTED = Pattern.compile("'((?:[^']|'')*+)'");
    private static final String HELP =
            """
            \\d [NAME]        list relations, or describe one
            \\d+ NAME         describe a table with its distribution and layout
            \\dt \\dv \\di \\ds  list tables, views, indexes or sequences; each takes a pattern
            \\dm \\df \\dT      list materialized views, functions or types
            \\sf FUNCTION     show a function's definition
            \\dn \\du \\l       list schemas, roles or databases
            \\c DATABASE      connect to another database
            \\conninfo        show the connection
            \\e [FILE]        edit the last statement, or a file, and run it
            \\watch [SECONDS] [c=TIMES]
                             repeat the last statement
            \\i FILE          run a script
            \\o [FILE]        send results to a file, or back to the screen
            \\copy ...        COPY from or to a file on this machine
            \\import FILE [TABLE] [--create]
                             load CSV, TSV or Parquet; \\import alone lists its options
            \\x \\t \\timing    switch expanded output, rows only, or timing
            \\pset format aligned|unaligned|csv|spreadsheet|json
            \\pset null TEXT,  \\pset pager on|off
            \\set ON_ERROR_STOP|QUIET|ECHO VALUE
            \\echo TEXT       print text
            \\q               quit""";

    /// @param input the script that the command stands in
    void run(String line, Script input) throws SQLException, IOException {
        String[] words = split(line);
        String name = words[0].substring(1);
        String rest = words[1];
        String argument = unquoted(rest.replaceFirst(";$", ""));
        Printer printer = console.printer;
        switch (name.replaceFirst(";$", "")) {
            case "q", "quit" -> console.end();
            case "?" -> console.screen.println(HELP);
            case "conninfo" -> console.screen.println(console.link.description());
            case "import" -> importFile(rest.strip().replaceFirst("(?<![=\\s]);$", ""));
            case "echo" -> console.screen.println(unquoted(rest));
            case "c", "connect" -> connect(argument.isEmpty() ? console.link.database() : argument);
            case "i", "include" -> include(argument);
            case "e", "edit" -> edit(argument);
            case "watch" -> console.watch(Watch.parse(argument), input);
            case "o", "out" -> redirect(argument);
            case "copy" -> copy(rest, input);
            case "set" -> console.setVariable(split(rest)[0], unquoted(split(rest)[1]));
            case "pset" -> setOutput(split(rest)[0], unquoted(split(rest)[1]));
            case "x" ->
                    printer.setExpanded(
                            announce("Expanded display", flag(argument, printer.isExpanded())));
            case "t" ->
                    printer.setTuplesOnly(
                            announce("Tuples only", flag(argument, printer.isTuplesOnly())));
            case "timing" -> console.timing = announce("Timing", flag(argument, console.timing));
            // A statement has been sent by the time its \g is read. The others guard pg_dump's
            // scripts against shell commands, which this console does not have.
            case "g", "restrict", "unrestrict" -> {}
            default -> console.paged(() -> describe(name, argument, printer));
        }
    }

    private void describe(String name, String argument, Printer printer)
            throws SQLException, IOException {
        new Descriptions(console.link.connection(), printer)
                .run(name.replaceFirst(";$", ""), argument);
    }

    static Stream<String> names() {
        return Pattern.compile("\\\\[\\w?+]+").matcher(HELP).results().map(MatchResult::group);
    }

    /// Reads on or off; nothing is the opposite of `current`.
    static boolean flag(String value, boolean current) throws IOException {
        return value.isEmpty()
                ? !current
                : TextFormat.parseBoolean(value).orElseThrow(() -> notBoolean(value));
    }

    private static IOException notBoolean(String value) {
        return new IOException("unrecognized value \"" + value + "\": Boolean expected");
    }

    private boolean announce(String what, boolean on) {
        console.printer.status(what + " is " + (on ? "on." : "off."));
        return on;
    }

    private void connect(String database) throws SQLException {
        ConsoleConnection old = console.link;
        console.link = old.to(database);
        old.close();
        console.printer.status("You are now connected to database \"" + database + "\".");
    }

    private void include(String file) throws IOException {
        if (console.runFile(path(file).toString()) != 0) {
            throw new IOException(file + " stopped at an error");
        }
    }

    private void edit(String file) throws IOException {
        if (console.terminal == null) {
            throw new IOException("\\e needs a terminal");
        }
        String last = console.lastStatement == null ? "" : console.lastStatement.text();
        console.runScript(
                Script.typed(
                        file.isEmpty() ? QueryEditor.edit(last) : QueryEditor.edit(path(file))));
    }

    private void importFile(String arguments) throws SQLException, IOException {
        List<String> words =
                new ArrayList<>(
                        WORD.matcher(arguments)
                                .results()
                                .map(BackslashCommands::unquoted)
                                .toList());
        if (!words.isEmpty()) {
            words.set(0, path(words.getFirst().replaceFirst("^\"(.*)\"$", "$1")).toString());
        }
        List<String> report;
        try {
            report = Import.run(console.link.connection(), words, console::showProgress);
        } finally {
            console.showProgress(1);
        }
        report.forEach(console.printer::status);
    }

    private static String unquoted(MatchResult word) {
        return QUOTED.matcher(word.group())
                .replaceAll(text -> Matcher.quoteReplacement(text.group(1).replace("''", "'")));
    }

    private static Path path(String name) {
        return Path.of(
                name.startsWith("~/") ? System.getProperty("user.home") + name.substring(1) : name);
    }

    private void redirect(String file) throws IOException {
        PrintWriter old = console.printer.out();
        console.printer.setOut(
                file.isEmpty()
                        ? console.screen
                        : new PrintWriter(Files.newBufferedWriter(path(file))));
        if (!old.equals(console.screen)) {
            old.close();
        }
    }

    private void setOutput(String option, String value) throws IOException {
        switch (option) {
            case "pager" -> console.paging = flag(value, console.paging);
            case "null" -> console.printer.setNullText(value);
            case "format" -> console.printer.setFormat(formatNamed(value));
            default -> throw new IOException("\\pset: the options are format, null and pager");
        }
    }

    private static Printer.Format formatNamed(String value) throws IOException {
        return Stream.of(Printer.Format.values())
                .filter(format -> format.name().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(BackslashCommands::unknownFormat);
    }

    private static IOException unknownFormat() {
        return new IOException(
                "\\pset: the formats are aligned, unaligned, csv, spreadsheet and json");
    }

    private void copy(String arguments, Script input) throws SQLException, IOException {
        Matcher parts = COPY.matcher(arguments);
        if (!parts.matches()) {
            throw new IOException(
                    "\\copy: expected TABLE FROM FILE or TABLE TO FILE, then COPY's options");
        }
        boolean in = parts.group(2).equalsIgnoreCase("from");
        String sql =
                "COPY " + parts.group(1) + (in ? " FROM STDIN " : " TO STDOUT ") + parts.group(4);
        Path file = path(unquoted(parts.group(3)));
        if (parts.group(3).matches("(?i)std(in|out)")) {
            console.runStatement(new Script.Item(sql, 0, true), input, true);
        } else if (in) {
            try (InputStream data = Files.newInputStream(file)) {
                console.printer.status("COPY " + console.link.copyIn(sql, data));
            }
        } else {
            try (OutputStream data = new BufferedOutputStream(Files.newOutputStream(file))) {
                console.printer.status(
                        "COPY "
                                + console.link
                                        .connection()
                                        .unwrap(org.postgresql.PGConnection.class)
                                        .getCopyAPI()
                                        .copyOut(sql, data));
            }
        }
    }

    /// The first word, and the rest.
    private static String[] split(String text) {
        return (text + " ").split("\\s+", 2);
    }

    private static String unquoted(String text) {
        String bare = text.strip();
        return bare.matches("'.*'")
                ? bare.substring(1, bare.length() - 1).replace("''", "'")
                : bare;
    }
}
