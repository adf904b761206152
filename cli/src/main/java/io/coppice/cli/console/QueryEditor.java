package io.coppice.cli.console;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/// The user's editor, for `\e`.
final class QueryEditor {
    private QueryEditor() {}

    /// Returns the text as the editor leaves it.
    static String edit(String text) throws IOException {
        Path file = Files.createTempFile("coppice-", ".sql");
        try {
            return edit(Files.writeString(file, text + "\n"));
        } finally {
            Files.deleteIfExists(file);
        }
    }

    static String edit(Path file) throws IOException {
        String editor =
                Stream.of("PSQL_EDITOR", "EDITOR", "VISUAL")
                        .map(System::getenv)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse("vi");
        // The variable may hold options, so a shell reads it. The file's name stays an argument.
        Process process =
                new ProcessBuilder(
                                "sh",
                                "-c",
                                editor + " \"$1\"",
                                "sh",
                                file.toAbsolutePath().toString())
                        .inheritIO()
                        .start();
        try {
            if (process.waitFor() != 0) {
                throw new IOException("the editor \"" + editor + "\" failed, so nothing is run");
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        return Files.readString(file);
    }
}
