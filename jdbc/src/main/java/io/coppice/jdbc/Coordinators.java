package io.coppice.jdbc;

import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.core.BaseConnection;

/// Connects through pgjdbc, and remembers the other coordinators that each server tells of. A URL that
/// names one of them is thus enough to spread connections over all, and to outlive that one.
final class Coordinators {
    static final String SWITCH = "discoverCoordinators";

    private static final java.sql.Driver POSTGRES = new org.postgresql.Driver();
    private static final Pattern HOSTS = Pattern.compile("(jdbc:postgresql://)([^/?]+)(.*)");

    /// By the hosts of a URL.
    private static final Map<String, List<String>> LEARNED = new ConcurrentHashMap<>();

    private Coordinators() {}

    static Connection connect(String postgresUrl, Properties properties) throws SQLException {
        Matcher parts = HOSTS.matcher(postgresUrl);
        Properties all = org.postgresql.Driver.parseURL(postgresUrl, properties);
        if (all == null) {
            throw new SQLException(
                    "The URL cannot be read: check its ports and its escapes.", "08001");
        }
        if (!parts.matches()
                || "false"
                        .equalsIgnoreCase(
                                all.getProperty(SWITCH, properties.getProperty(SWITCH)))) {
            return POSTGRES.connect(postgresUrl, properties);
        }
        String seeds = parts.group(2);
        Map<InetSocketAddress, String> hosts = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of(seeds.split(",", -1)),
                        LEARNED.getOrDefault(seeds, List.of()).stream())
                .forEach(host -> hosts.putIfAbsent(resolved(host), host));
        Connection connection =
                POSTGRES.connect(
                        parts.group(1) + String.join(",", hosts.values()) + parts.group(3),
                        properties);
        learn(seeds, connection.unwrap(BaseConnection.class));
        return connection;
    }

    /// A server that was reached by an address which it does not know as its own is behind a proxy or a
    /// tunnel, and then the others' addresses are of no use either.
    private static void learn(String seeds, BaseConnection connection) {
        String told = connection.getParameterStatus("coppice.coordinators");
        List<String> running = told == null ? List.of() : List.of(told.split(",", -1));
        InetSocketAddress reached =
                resolved(connection.getQueryExecutor().getHostSpec().toString());
        if (running.stream().map(Coordinators::resolved).anyMatch(reached::equals)) {
            LEARNED.put(seeds, running);
        }
    }

    private static InetSocketAddress resolved(String hostAndPort) {
        int colon = hostAndPort.lastIndexOf(':');
        return new InetSocketAddress(
                hostAndPort.substring(0, colon),
                Integer.parseInt(hostAndPort.substring(colon + 1)));
    }
}
