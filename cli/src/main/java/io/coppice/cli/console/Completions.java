package io.coppice.cli.console;

import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.builtins.Completers;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/// What Tab offers: commands after a backslash, files and tables where they are due, and otherwise
/// keywords, tables and columns.
record Completions(Console console, Set<String> keywords) implements Completer {
    private static final Pattern FILE_DUE =
            Pattern.compile("(?is)\\s*\\\\(?:i|o|import|copy\\s.*\\s(?:from|to))\\s+\\S*");
    private static final Pattern TABLE_DUE =
            Pattern.compile(
                    "(?is).*(?:\\b(?:from|join|into|update|table|truncate|vacuum)|\\\\(?:d\\S*|copy|import\\s+\\S+))\\s+[\\w.]*");

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String typed = line.line().substring(0, line.cursor());
        if (FILE_DUE.matcher(typed).matches()) {
            new Completers.FileNameCompleter().complete(reader, line, candidates);
        } else {
            words(typed).distinct().map(Candidate::new).forEach(candidates::add);
        }
    }

    private Stream<String> words(String typed) {
        if (typed.matches("\\s*\\\\\\S*")) {
            return BackslashCommands.names();
        }
        try {
            Descriptions catalog = new Descriptions(console.link.connection(), console.printer);
            return TABLE_DUE.matcher(typed).matches()
                    ? catalog.tableNames().stream()
                    : Stream.of(catalog.tableNames(), catalog.columnNames(), keywords)
                            .flatMap(Collection::stream);
        } catch (SQLException _) {
            return keywords.stream(); // A failed transaction cannot read the catalog.
        }
    }
}
