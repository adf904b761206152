package io.coppice.cli.console;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Stream;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/// Takes one command's output. What fits on the terminal goes there at the end, and anything larger to
/// the user's pager. Once the user has left the pager, writing fails.
final class Pager extends Writer {
    private final Terminal terminal;
    private final PrintWriter screen;
    private final StringBuilder held = new StringBuilder();
    private int rows = 1;
    private int column;
    private @Nullable Process process;
    private @Nullable Writer pipe;

    Pager(Terminal terminal, PrintWriter screen) {
        this.terminal = terminal;
        this.screen = screen;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        if (pipe != null) {
            pipe.write(text, offset, length);
            return;
        }
        held.append(text, offset, length);
        Size size = terminal.getSize();
        for (int i = offset; i < offset + length; i++) {
            if (text[i] == '\n' || ++column > size.getColumns()) {
                rows++;
                column = 0;
            }
        }
        if (rows > size.getRows() && size.getRows() > 0) {
            pipe = start();
            pipe.append(held);
        }
    }

    private Writer start() throws IOException {
        screen.flush();
        String chosen =
                Stream.of("PSQL_PAGER", "PAGER")
                        .map(System::getenv)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(
                                "if command -v less >/dev/null; then exec less -SX; else exec more; fi");
        process =
                new ProcessBuilder("sh", "-c", chosen.isBlank() ? "cat" : chosen)
                        .inheritIO()
                        .redirectInput(ProcessBuilder.Redirect.PIPE)
                        .start();
        return process.outputWriter(StandardCharsets.UTF_8);
    }

    @Override
    public void flush() throws IOException {
        if (pipe != null) {
            pipe.flush();
        }
    }

    @Override
    public void close() throws IOException {
        if (process == null || pipe == null) {
            screen.append(held).flush();
            return;
        }
        try {
            pipe.close();
        } finally {
            process.onExit().join();
        }
    }
}
