package io.coppice.regress.pruning;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.consensus.Durable;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// A cluster and one connection to it, whose results are lines of text.
final class PrunedTables implements AutoCloseable {
    private final Path folder;
    private final EmbeddedCluster cluster;
    private final Connection connection;

    PrunedTables(Transport.Mode mode, String... setUp) throws IOException, SQLException {
        folder = Files.createTempDirectory("pruning");
        cluster = EmbeddedCluster.start(folder, 0, EmbeddedCluster.DEFAULT_DATANODES, mode);
        connection = DriverManager.getConnection(cluster.url());
        for (String sql : setUp) {
            run(sql);
        }
    }

    List<String> run(String sql) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
            while (rows != null && rows.next()) {
                StringJoiner line = new StringJoiner("|");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    line.add(rows.getString(column));
                }
                lines.add(line.toString());
            }
        }
        return lines;
    }

    /// The figures of a query's `Total Chunks` line, by name.
    Map<String, Integer> chunks(String query) throws SQLException {
        String totals =
                run("EXPLAIN ANALYZE " + query).stream()
                        .filter(line -> line.startsWith("Total Chunks"))
                        .findFirst()
                        .orElseThrow();
        return Pattern.compile("([\\w/-]+)=(\\d+)")
                .matcher(totals)
                .results()
                .collect(
                        Collectors.toMap(
                                hit -> hit.group(1), hit -> Integer.valueOf(hit.group(2))));
    }

    @Override
    public void close() throws IOException, SQLException {
        connection.close();
        cluster.close();
        Durable.deleteTree(folder);
    }
}
