package io.coppice.coordinator.wire;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What a client asks for in its first message.
///
/// @param unknownOptions the protocol extensions that it named, none of which is known
record Startup(
        String user, String database, Map<String, String> settings, List<String> unknownOptions) {
    private static final Pattern SWITCH =
            Pattern.compile("\\G\\s*(?:-c\\s*|--)([^\\s=]+)=((?:\\\\.|[^\\s\\\\])*+)");

    /// Reads the pairs of names and values that follow the version.
    static Startup read(Message message) {
        Map<String, String> given = new LinkedHashMap<>();
        for (String name = message.string(); !name.isEmpty(); name = message.string()) {
            given.put(name, message.string());
        }
        String user = Objects.requireNonNullElse(given.remove("user"), "");
        String database = Objects.requireNonNullElse(given.remove("database"), "");
        if (given.containsKey("replication")) {
            throw SqlError.unsupported("the replication protocol");
        }
        List<String> unknownOptions =
                given.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
        unknownOptions.forEach(given::remove);
        Map<String, String> settings =
                switches(Objects.requireNonNullElse(given.remove("options"), ""));
        settings.putAll(given);
        return new Startup(user, database.isEmpty() ? user : database, settings, unknownOptions);
    }

    /// Reads `-c name=value` and `--name=value`, as PGOPTIONS gives them.
    private static Map<String, String> switches(String options) {
        Map<String, String> settings = new LinkedHashMap<>();
        int end = 0;
        for (Matcher found = SWITCH.matcher(options); found.find(); end = found.end()) {
            settings.put(
                    found.group(1).replace('-', '_'), found.group(2).replaceAll("\\\\(.)", "$1"));
        }
        if (!options.substring(end).isBlank()) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "invalid command-line argument for server process: %s",
                    options.substring(end).strip());
        }
        return settings;
    }
}
