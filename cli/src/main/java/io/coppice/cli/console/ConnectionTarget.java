package io.coppice.cli.console;

import io.coppice.jdbc.CoppiceUrl;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Works out what to connect to from an argument and the PG* variables.
public final class ConnectionTarget {
    private ConnectionTarget() {}

    /// @param given a JDBC URL, a `postgresql://` URL, a database's name, or nothing
    public static String url(String given, Map<String, String> environment) {
        if (given.startsWith("jdbc:")) {
            return given;
        }
        Matcher uri =
                Pattern.compile(
                                "(?:postgres|postgresql|coppice)://(?:([^:@/]*)(?::([^@/]*))?@)?([^?]*)\\??(.*)")
                        .matcher(given);
        if (uri.matches()) {
            return "jdbc:coppice://"
                    + uri.group(3)
                    + "?"
                    + (uri.group(1) == null ? "" : "user=" + uri.group(1) + "&")
                    + (uri.group(2) == null ? "" : "password=" + uri.group(2) + "&")
                    + uri.group(4);
        }
        return withDatabase(
                "jdbc:coppice://"
                        + environment.getOrDefault("PGHOST", "127.0.0.1")
                        + ":"
                        + environment.getOrDefault(
                                "PGPORT", Integer.toString(CoppiceUrl.DEFAULT_PORT)),
                given.isEmpty()
                        ? environment.getOrDefault("PGDATABASE", CoppiceUrl.DEFAULT_NAME)
                        : given);
    }

    public static Properties login(Map<String, String> environment) {
        Properties login = new Properties();
        Map.of(
                        "PGUSER",
                        "user",
                        "PGPASSWORD",
                        "password",
                        "PGOPTIONS",
                        "options",
                        "PGAPPNAME",
                        "ApplicationName",
                        "PGSSLMODE",
                        "sslmode",
                        "PGSSLROOTCERT",
                        "sslrootcert",
                        "PGCHANNELBINDING",
                        "channelBinding",
                        "PGCONNECT_TIMEOUT",
                        "connectTimeout")
                .forEach(
                        (variable, property) -> {
                            if (environment.containsKey(variable)) {
                                login.setProperty(property, environment.get(variable));
                            }
                        });
        return login;
    }

    /// The URL of another database on the same server.
    public static String withDatabase(String url, String database) {
        return url.replaceFirst(
                "(//[^/?]*)[^?]*", "$1/" + URLEncoder.encode(database, StandardCharsets.UTF_8));
    }
}
