package io.coppice.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Leads from a group's folder to one of its streams in a [SharedLog].
///
///     file = stream " " the log's folder, relative to the file's
record StreamPointer(long stream, Path log) {
    private static final Pattern FORMAT = Pattern.compile("(\\d{1,18}) (.+)");

    static StreamPointer read(Path file) throws IOException {
        Matcher parts = FORMAT.matcher(Files.readString(file));
        if (!parts.matches()) {
            throw new IOException(file + " is damaged");
        }
        return new StreamPointer(
                Long.parseLong(parts.group(1)), file.resolveSibling(parts.group(2)).normalize());
    }

    void write(Path file) throws IOException {
        Path parent = requireNonNull(file.getParent());
        Durable.write(file, (stream + " " + parent.relativize(log)).getBytes(UTF_8));
    }
}
