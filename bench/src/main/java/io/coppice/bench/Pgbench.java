package io.coppice.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// PostgreSQL's `pgbench`, from the `PATH`, against one database: scale 10, eight prepared clients.
///
/// @param url a `jdbc:postgresql://` URL, which without its prefix is libpq's
record Pgbench(BenchDatabase.Kind kind, String url) {
    static final int ACCOUNTS = 1_000_000;

    private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");

    void load() throws IOException, SQLException {
        run("--initialize", "--init-steps=dt");
        try (BenchDatabase database = BenchDatabase.connect(kind, url)) {
            for (String table : List.of("pgbench_accounts", "pgbench_history")) {
                database.executeIf(
                        BenchDatabase.Kind.COPPICE,
                        "SELECT create_distributed_table('" + table + "', 'aid')");
            }
        }
        run("--initialize", "--init-steps=gvp", "--quiet", "--scale=10");
    }

    /// Transactions a second.
    ///
    /// @param script `-S` or `-N`
    double rate(String script, int seconds) throws IOException {
        String report =
                run(
                        script,
                        "--no-vacuum",
                        "--protocol=prepared",
                        "--client=8",
                        "--jobs=2",
                        "--time=" + seconds);
        Matcher rate = RATE.matcher(report);
        if (!rate.find()) {
            throw new IOException("pgbench gave no rate: " + report);
        }
        return Double.parseDouble(rate.group(1));
    }

    private String run(String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of("pgbench"));
        command.addAll(List.of(options));
        command.add(url.substring("jdbc:".length()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("pgbench failed on " + kind.title + ": " + output);
        }
        return output;
    }
}
