package io.coppice.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// `bin/coppice start` in a process of its own, as users run it.
final class Server implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("ready on (\\S+:\\d+)");

    private final Process process;
    private final String address;
    private final Duration untilFirstAnswer;

    /// @param wrapper a command to run it under, such as `taskset`, or none
    Server(Path data, List<String> wrapper) throws IOException, SQLException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(
                List.of(script().toString(), "start", "--data", data.toString(), "--port", "0"));
        long start = System.nanoTime();
        process =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        Matcher ready = READY.matcher(String.valueOf(process.inputReader().readLine()));
        if (!ready.find()) {
            close();
            throw new IOException("Coppice did not start in " + data);
        }
        address = ready.group(1);
        try (BenchDatabase coppice = connect()) {
            coppice.query("SELECT count(*) FROM coppice.tables");
        }
        untilFirstAnswer = Duration.ofNanos(System.nanoTime() - start);
    }

    BenchDatabase connect() throws SQLException {
        return BenchDatabase.connect(BenchDatabase.Kind.COPPICE, url());
    }

    String url() {
        return "jdbc:postgresql://" + address + "/coppice?user=coppice";
    }

    Duration untilFirstAnswer() {
        return untilFirstAnswer;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    /// `bin/bench` says where the checkout is.
    /// @param limit as `-Xmx` takes it
    static Server withHeap(Path data, String limit) throws IOException, SQLException {
        String options = System.getenv().getOrDefault("COPPICE_JAVA_OPTS", "") + " -Xmx" + limit;
        return new Server(data, List.of("env", "COPPICE_JAVA_OPTS=" + options));
    }

    static Path script() {
        return Path.of(System.getProperty("coppice.home", "."), "bin", "coppice");
    }
}
