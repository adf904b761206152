package io.coppice.cli.importer;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// What a file's first bytes say that it is.
enum FileSignature {
    GZIP("\u001F\u008B"),
    PARQUET("PAR1"),
    ZIP("PK\3\4"),
    OLD_WORKBOOK("\u00D0\u00CF\u0011\u00E0"),
    TEXT("");

    private final String start;

    FileSignature(String start) {
        this.start = start;
    }

    static FileSignature of(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            String first = new String(bytes.readNBytes(4), StandardCharsets.ISO_8859_1);
            return Stream.of(values())
                    .filter(magic -> first.startsWith(magic.start))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
