package io.coppice.cli.console;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/// The wording of errors, and the streams that the console writes to.
public final class Messages {
    /// How much of a long line is shown on each side of the caret.
    private static final int CONTEXT_CHARACTERS = 60;

    private Messages() {}

    public static PrintWriter standardOutput() {
        return new PrintWriter(System.out, false, StandardCharsets.UTF_8);
    }

    public static PrintWriter standardError() {
        return new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    }

    /// The JDK's file errors give only the file's name.
    public static String describe(Exception failure) {
        return failure.getMessage()
                + switch (failure) {
                    case NoSuchFileException _ -> ": no such file or folder";
                    case AccessDeniedException _ -> ": permission denied";
                    case FileAlreadyExistsException _, NotDirectoryException _ -> ": not a folder";
                    default -> "";
                };
    }

    /// What the server said, if the failure came from it.
    public static Optional<ServerErrorMessage> fromServer(SQLException failure) {
        return Optional.ofNullable(
                switch (failure) {
                    case PSQLException error -> error.getServerErrorMessage();
                    case PSQLWarning warning -> warning.getServerErrorMessage();
                    default -> null;
                });
    }

    /// As psql prints an error or a notice, with a caret under the place in `sql`.
    static String report(SQLException failure, String sql) {
        return fromServer(failure)
                .map(
                        message ->
                                message.getSeverity()
                                        + ":  "
                                        + message.getMessage()
                                        + caret(sql, message.getPosition())
                                        + part("DETAIL", message.getDetail())
                                        + part("HINT", message.getHint())
                                        + part("CONTEXT", message.getWhere()))
                .orElse("error: " + failure.getMessage());
    }

    private static String part(String label, @Nullable String text) {
        return text == null ? "" : "\n" + label + ":  " + text;
    }

    private static String caret(String sql, int position) {
        if (position <= 0 || position - 1 > sql.codePointCount(0, sql.length())) {
            return "";
        }
        int index = sql.offsetByCodePoints(0, position - 1);
        int lineStart = sql.lastIndexOf('\n', index - 1) + 1;
        int lineEnd = (sql + "\n").indexOf('\n', index);
        int from = Math.max(lineStart, index - CONTEXT_CHARACTERS);
        int to = Math.min(lineEnd, index + CONTEXT_CHARACTERS);
        long number = sql.substring(0, lineStart).lines().count() + 1;
        String before =
                ("LINE "
                                + number
                                + ": "
                                + (from > lineStart ? "..." : "")
                                + sql.substring(from, index))
                        .replace('\t', ' ');
        return "\n"
                + before
                + sql.substring(index, to)
                + (to < lineEnd ? "..." : "")
                + "\n"
                + " ".repeat(Printer.width(before))
                + "^";
    }
}
