package io.coppice.cli;

import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/// Turns a server's `--config FILE` into arguments. A line is `name = value`, and the name is that of
/// an option or a setting. The command line wins. One file can serve every kind of node, since each
/// passes over what only the others take.
final class ConfigFile {
    static final String OPTION = "--config";

    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern ENTRY =
            Pattern.compile("([\\w.-]+)\\h*=\\h*(?:'([^']*)'|\"([^\"]*)\"|(.*?))(?:\\h+#.*)?");

    private ConfigFile() {}

    /// @param arguments a command's name, and what follows it
    static List<String> expand(CommandSpec root, List<String> arguments) throws IOException {
        CommandLine command =
                arguments.isEmpty() ? null : root.subcommands().get(arguments.getFirst());
        Optional<Path> file = valueOf(OPTION, arguments).map(Path::of);
        if (command == null || file.isEmpty()) {
            return arguments;
        }
        Map<String, String> added = new LinkedHashMap<>();
        List<String> lines = lines(file.get());
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceAll("^\\h+|\\h+$", "");
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    read(line, root, command.getCommandSpec(), added);
                }
            } catch (SqlError e) {
                throw new IOException(file.get() + ":" + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        added.keySet()
                .removeIf(
                        option ->
                                arguments.stream()
                                        .anyMatch(given -> (given + "=").startsWith(option + "=")));
        List<String> expanded = new ArrayList<>(arguments);
        expanded.addAll(1, added.entrySet().stream().map(Object::toString).toList());
        return expanded;
    }

    /// The lines of a small text file, without a byte order mark.
    static List<String> lines(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new IOException(file + " is larger than 1 MB");
        }
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "").lines().toList();
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not UTF-8 text; save it as UTF-8", e);
        }
    }

    private static void read(
            String line, CommandSpec root, CommandSpec command, Map<String, String> added) {
        Matcher entry = ENTRY.matcher(line);
        if (!entry.matches()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "expected NAME = VALUE");
        }
        String name = entry.group(1).toLowerCase(Locale.ROOT);
        String value =
                Stream.of(entry.group(2), entry.group(3), entry.group(4))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow();
        String option = "--" + name.replace('_', '-');
        if (command.findOption(option) != null) {
            added.put(option, value);
        } else if (root.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .noneMatch(
                        other ->
                                other.findOption(OPTION) != null
                                        && other.findOption(option) != null)) {
            Map<String, String> setting = ServerSettings.of(Map.of(name, value)).values();
            if (command.findOption("--set") != null) {
                setting.forEach((key, checked) -> added.put("--set=" + key, checked));
            }
        }
    }

    private static Optional<String> valueOf(String option, List<String> arguments) {
        int index = arguments.indexOf(option);
        return index >= 0
                ? arguments.stream().skip(index + 1L).findFirst()
                : arguments.stream()
                        .filter(given -> given.startsWith(option + "="))
                        .map(given -> given.substring(option.length() + 1))
                        .findFirst();
    }
}
