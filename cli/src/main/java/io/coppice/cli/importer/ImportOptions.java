package io.coppice.cli.importer;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// The arguments of `\import`.
@Command(name = "\\import", separator = " ")
@SuppressWarnings("NullAway.Init") // picocli fills in the file.
final class ImportOptions {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "CSV or TSV, gzipped or not, or Parquet.")
    Path file;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TABLE",
            description = "The file's name if not given.")
    @Nullable String table;

    @Option(names = "--create", description = "Creates the table, with types that fit the values.")
    boolean create;

    @Option(
            names = "--distribute-by",
            paramLabel = "COLUMN",
            description = "Distributes the new table.")
    @Nullable String distributeBy;

    @Option(names = "--delimiter", paramLabel = "CHARACTER", description = "One character, or tab.")
    @Nullable String delimiter;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Such as windows-1252; UTF-8 if not given.")
    @Nullable Charset encoding;

    @Option(
            names = "--header",
            paramLabel = "LINE",
            description = "The line of the column names; 0 if there is none.")
    @Nullable Integer headerLine;

    @Option(
            names = "--first-line",
            paramLabel = "LINE",
            description = "Leaves out the rows above this line.")
    @Nullable Long firstLine;

    @Option(
            names = "--last-line",
            paramLabel = "LINE",
            description = "Leaves out the rows below this line.")
    @Nullable Long lastLine;

    @Option(
            names = "--dates",
            paramLabel = "dmy|mdy|ymd",
            description = "The order of the parts of a date.")
    Dates.@Nullable Order dates;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "The decimal mark.")
    Numbers.@Nullable Mark decimal;

    @Option(
            names = "--null",
            paramLabel = "TEXT",
            description = "Another spelling of a missing value.")
    @Nullable String nullText;

    @Option(
            names = "--ignore",
            paramLabel = "COLUMN",
            split = ",",
            description = "Columns of the file to leave out.")
    List<String> ignored = new ArrayList<>();

    static ImportOptions parse(List<String> words) throws IOException {
        ImportOptions options = new ImportOptions();
        CommandLine parser =
                new CommandLine(options)
                        .setExpandAtFiles(false)
                        .setCaseInsensitiveEnumValuesAllowed(true);
        try {
            parser.setSeparator("=").parseArgs(words.toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw new IOException(
                    e.getMessage()
                            + "\n"
                            + parser.getUsageMessage(CommandLine.Help.Ansi.OFF).strip(),
                    e);
        }
        if (options.distributeBy != null && !options.create) {
            throw new IOException("--distribute-by needs --create");
        }
        return options;
    }

    boolean takes(long line) {
        return (firstLine == null || line >= firstLine) && (lastLine == null || line <= lastLine);
    }

    /// Names what is wrong with a line of the file.
    IOException fault(long line, String what) {
        return new IOException(file + ", line " + line + ": " + what);
    }
}
