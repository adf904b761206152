package io.coppice.transport;

import io.coppice.engine.stored.Stored;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Where a node takes requests.
@Stored(fields = "host port")
public record Address(String host, int port) {
    public static Address loopback(int port) {
        return new Address("127.0.0.1", port);
    }

    /// That of a node which has no port, and is reached only from its own JVM.
    static Address inProcess(int number) {
        return loopback(-number);
    }

    public boolean isInProcess() {
        return port < 0;
    }

    /// Reads `host:port`.
    public static Address parse(String text) {
        Matcher parts = Pattern.compile("(.+):(\\d{1,5})").matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65535) {
            throw new IllegalArgumentException("\"" + text + "\" is not of the form HOST:PORT");
        }
        return new Address(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    @Override
    public String toString() {
        return isInProcess() ? "in-process-" + -port : host + ":" + port;
    }
}
