package io.coppice.cli.console;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.postgresql.core.TransactionState;

/// Runs statements and backslash commands, and prints what they give.
public final class Console implements AutoCloseable {
    public static final int BAD_CONNECTION = 2;

    private static final int FAILED = 1;
    private static final int SCRIPT_STOPPED = 3;
    private static final int MAX_NESTED_FILES = 32;

    final Printer printer;
    final PrintWriter screen;
    volatile ConsoleConnection link;
    boolean timing;

    boolean paging = true;

    /// Null unless a person is watching.
    @Nullable Terminal terminal;

    Script.@Nullable Item lastStatement;

    private volatile boolean cancelled;

    private final PrintWriter errors;
    private final BackslashCommands commands = new BackslashCommands(this);
    private boolean stopsOnError;
    private boolean echoes;
    private boolean ended;
    private int nestedFiles;
    private String place = "";

    public Console(ConsoleConnection link, Printer printer, PrintWriter errors) {
        this.link = link;
        this.printer = printer;
        this.errors = errors;
        screen = printer.out();
    }

    public void setVariable(String name, String value) throws IOException {
        switch (name) {
            case "ON_ERROR_STOP" -> stopsOnError = BackslashCommands.flag(value, false);
            case "QUIET" -> printer.setQuiet(BackslashCommands.flag(value, false));
            case "ECHO" -> echoes = !value.equals("none");
            default ->
                    throw new IOException(
                            "variable \""
                                    + name
                                    + "\" is not supported; there are ON_ERROR_STOP, QUIET and ECHO");
        }
    }

    /// Whether nothing more should run: after `\q`, a lost connection, or an error under ON_ERROR_STOP.
    public boolean hasEnded() {
        return ended;
    }

    /// Runs the text of a `-c`, whose statements share a transaction. Returns the exit code.
    public int runCommand(String text) throws IOException {
        Script input = new Script("<stdin>", System.in);
        Script.Item item = new Script.Item(text.strip(), 0, true);
        boolean succeeded = attempt(item, input, Script.isOneItem(text));
        return succeeded ? 0 : link.isBroken() ? BAD_CONNECTION : FAILED;
    }

    /// Returns the exit code.
    public int runFile(String name) throws IOException {
        if (name.equals("-")) {
            return runScript(new Script("<stdin>", System.in));
        }
        if (nestedFiles >= MAX_NESTED_FILES) {
            throw new IOException(
                    "scripts include each other more than " + MAX_NESTED_FILES + " deep");
        }
        nestedFiles++;
        try (InputStream file = Files.newInputStream(Path.of(name))) {
            return runScript(new Script(name, file));
        } finally {
            nestedFiles--;
        }
    }

    /// Returns the exit code.
    public int runScript(Script script) throws IOException {
        boolean succeeded = true;
        while (!ended) {
            Script.Item item = script.next();
            if (item == null) {
                return 0;
            }
            place = script.name().isEmpty() ? "" : script.name() + ":" + item.line() + ": ";
            succeeded = attempt(item, script, true);
            place = "";
        }
        return link.isBroken() ? BAD_CONNECTION : succeeded ? 0 : SCRIPT_STOPPED;
    }

    /// Gives an exit code.
    public interface Work {
        int run() throws IOException;
    }

    /// Commits only if the work succeeds, and returns its exit code.
    public int inTransaction(Work work) throws IOException, SQLException {
        link.execute("BEGIN");
        int code = work.run();
        if (code == 0 && link.state() == TransactionState.OPEN) {
            try {
                link.execute("COMMIT");
            } catch (SQLException e) {
                complain(Messages.report(e, "COMMIT"));
                return link.isBroken() ? BAD_CONNECTION : SCRIPT_STOPPED;
            }
        }
        return code;
    }

    @Override
    public void close() throws SQLException {
        printer.out().flush();
        link.close();
    }

    void end() {
        ended = true;
    }

    /// Stops what is running. Any thread may call it.
    void cancel() throws SQLException {
        synchronized (this) {
            cancelled = true;
            notifyAll();
        }
        link.cancel();
    }

    /// Draws a bar on a terminal.
    void showProgress(double share) throws IOException {
        if (cancelled && share < 1) {
            throw new IOException("cancelled");
        }
        if (terminal != null) {
            screen.append(
                            share < 1
                                    ? "\r" + PlanAdvice.bar(share) + " " + (int) (100 * share) + "%"
                                    : "\r\033[K")
                    .flush();
        }
    }

    interface Printing {
        void run() throws SQLException, IOException;
    }

    /// Sends what `work` prints through the pager, if it is for the terminal and does not fit.
    void paged(Printing work) throws SQLException, IOException {
        if (terminal == null || !paging || !printer.out().equals(screen)) {
            work.run();
            return;
        }
        try (PrintWriter pager = new PrintWriter(new Pager(terminal, screen))) {
            printer.setOut(pager);
            work.run();
        } finally {
            printer.setOut(screen);
        }
    }

    private boolean attempt(Script.Item item, Script input, boolean alone) {
        cancelled = false;
        try {
            if (item.isBackslashCommand()) {
                commands.run(item.text(), input);
            } else {
                lastStatement = item;
                if (!input.isEditedOrWatchedNext()) {
                    runStatement(item, input, alone);
                }
            }
            printNotifications();
            return true;
        } catch (SQLException e) {
            complain(Messages.report(e, item.text()));
        } catch (IOException e) {
            complain("error: " + Messages.describe(e));
        } finally {
            printer.out().flush();
            screen.flush();
        }
        ended |= stopsOnError || link.isBroken();
        return false;
    }

    private void printNotifications() throws SQLException {
        for (PGNotification news :
                link.connection().unwrap(PGConnection.class).getNotifications()) {
            String payload =
                    news.getParameter().isEmpty()
                            ? ""
                            : " with payload \"" + news.getParameter() + "\"";
            screen.println(
                    Printer.printable(
                            "Asynchronous notification \"%s\"%s received from server process with PID %d."
                                    .formatted(news.getName(), payload, news.getPID())));
        }
    }

    /// Repeats the last statement, without the pager, until it is cancelled or fails.
    void watch(Watch watch, Script input) throws SQLException, IOException {
        Script.Item statement = lastStatement;
        if (statement == null) {
            throw new IOException("\\watch has no statement to repeat");
        }
        boolean wasPaging = paging;
        paging = false;
        try {
            for (long done = 0; done < watch.count() && !cancelled; done++) {
                runStatement(statement, input, true);
                printNotifications();
                printer.out().flush();
                if (done + 1 < watch.count()) {
                    pause(watch.interval());
                }
            }
        } finally {
            paging = wasPaging;
        }
    }

    private synchronized void pause(Duration length) throws InterruptedIOException {
        long end = System.nanoTime() + length.toNanos();
        try {
            while (!cancelled && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    void runStatement(Script.Item item, Script input, boolean alone)
            throws SQLException, IOException {
        String sql = item.text();
        if (echoes) {
            screen.println(sql);
        }
        long start = System.nanoTime();
        if (item.isCopyIn()) {
            try (InputStream data = input.copyData()) {
                printer.status("COPY " + link.copyIn(sql, data));
            }
        } else if (item.isCopyOut()) {
            link.copyOut(sql, printer.out());
        } else if (alone && item.isQuery()) {
            paged(() -> link.stream(sql, listener(sql)));
        } else {
            paged(() -> link.run(sql, listener(sql)));
        }
        if (cancelled && item.isQuery()) {
            throw new IOException("cancelled");
        }
        if (timing) {
            screen.printf(Locale.ROOT, "Time: %.3f ms%n", (System.nanoTime() - start) / 1e6);
        }
    }

    private ConsoleConnection.Listener listener(String sql) {
        return new ConsoleConnection.Listener() {
            @Override
            public void page(ConsoleConnection.Page page) {
                printer.print(page);
                if (terminal != null) {
                    PlanAdvice.on(page).forEach(printer.out()::println);
                }
            }

            @Override
            public boolean wantsMore() {
                return !cancelled && !printer.out().checkError();
            }

            @Override
            public void tag(String tag) {
                printer.status(tag);
            }

            @Override
            public void notice(SQLWarning notice) {
                complain(Messages.report(notice, sql));
            }
        };
    }

    private void complain(String message) {
        printer.out().flush();
        errors.println(place + message);
    }
}
