package io.coppice.jdbc;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Translates the driver's URLs to pgjdbc's.
///
///     jdbc:coppice://host:port,host:port/database?property=value
///     jdbc:coppice:embedded:folder?property=value
public final class CoppiceUrl {
    public static final String PREFIX = "jdbc:coppice:";
    public static final int DEFAULT_PORT = 5455;

    /// The default name of both the database and the user.
    public static final String DEFAULT_NAME = "coppice";

    private static final String CANNOT_CONNECT = "08001";
    private static final Pattern NETWORK =
            Pattern.compile("jdbc:coppice://([^/?]*)(?:/([^?]*))?(\\?.*)?");
    private static final Pattern EMBEDDED =
            Pattern.compile("jdbc:coppice:embedded:([^?]+)(\\?.*)?");

    private CoppiceUrl() {}

    /// Starts the cluster that an embedded URL names.
    static String toPostgres(String url) throws SQLException {
        Matcher embedded = EMBEDDED.matcher(url);
        if (embedded.matches()) {
            return postgres(
                    "127.0.0.1:" + startEmbedded(Path.of(embedded.group(1))),
                    null,
                    embedded.group(2));
        }
        Matcher network = NETWORK.matcher(url);
        if (!network.matches()) {
            throw new SQLException(
                    "A Coppice URL is jdbc:coppice://HOST:PORT/DATABASE or jdbc:coppice:embedded:FOLDER.",
                    CANNOT_CONNECT);
        }
        String hosts =
                Stream.of(network.group(1).split(",", -1))
                        .map(host -> host.isEmpty() ? "127.0.0.1" : host)
                        .map(host -> host.matches(".*:\\d+") ? host : host + ":" + DEFAULT_PORT)
                        .collect(Collectors.joining(","));
        return postgres(hosts, network.group(2), network.group(3));
    }

    private static String postgres(
            String hosts, @Nullable String database, @Nullable String query) {
        return "jdbc:postgresql://"
                + hosts
                + "/"
                + (database == null || database.isEmpty() ? DEFAULT_NAME : database)
                + Objects.requireNonNullElse(query, "");
    }

    private static int startEmbedded(Path folder) throws SQLException {
        EmbeddedServer server =
                ServiceLoader.load(EmbeddedServer.class)
                        .findFirst()
                        .orElseThrow(() -> noEmbeddedServer());
        try {
            return server.portFor(folder);
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), CANNOT_CONNECT, e);
        }
    }

    private static SQLException noEmbeddedServer() {
        return new SQLException(
                "An embedded URL needs io.coppice:coppice-cli on the class path, and Java 25.",
                CANNOT_CONNECT);
    }
}
