package io.coppice.cli.importer;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/// One pass over the records of a text file, without the empty ones.
final class Records implements AutoCloseable {
    /// Stands for bytes that the encoding does not have, so that they are found on their own line.
    private static final char UNDECODABLE = '\uFFFF';

    private static final int MAX_RECORD_CHARACTERS = 32 << 20;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final Pattern TOTALS =
            Pattern.compile("(?i)(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|totaal|totale):?");

    /// @param cells null where nothing at all stands between two delimiters
    record Line(long number, List<@Nullable String> cells) {
        String text(int column) {
            return column < cells.size()
                    ? Objects.requireNonNullElse(cells.get(column), "").strip()
                    : "";
        }

        boolean holdsTotals() {
            return filled() > 1
                    && IntStream.range(0, cells.size())
                            .mapToObj(this::text)
                            .filter(text -> !text.isEmpty())
                            .limit(1)
                            .allMatch(TOTALS.asMatchPredicate());
        }

        int filled() {
            return (int)
                    IntStream.range(0, cells.size())
                            .filter(column -> !text(column).isEmpty())
                            .count();
        }
    }

    private final ImportOptions options;
    private final SeekableByteChannel file;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private long recordCharacters;

    /// @param padded whether blanks around a value are no part of it
    Records(ImportOptions options, char delimiter, boolean padded) throws IOException {
        this.options = options;
        file = Files.newByteChannel(options.file);
        try {
            parser =
                    CSVFormat.RFC4180
                            .builder()
                            .setDelimiter(delimiter)
                            .setQuoteMode(QuoteMode.ALL_NON_NULL)
                            .setIgnoreSurroundingSpaces(padded)
                            .get()
                            .parse(bounded(decoded()));
        } catch (IOException e) {
            file.close();
            throw e;
        }
        records = parser.iterator();
    }

    @Nullable Line next() throws IOException {
        while (true) {
            long number = parser.getCurrentLineNumber() + 1;
            recordCharacters = 0;
            try {
                if (!records.hasNext()) {
                    return null;
                }
            } catch (UncheckedIOException e) {
                throw options.fault(
                        number,
                        "the row cannot be read: " + requireNonNull(e.getCause()).getMessage());
            }
            Line line = new Line(number, Arrays.asList(records.next().values()));
            if (hasValue(line)) {
                return line;
            }
        }
    }

    /// How much of the file has been read, from 0 to 1.
    double share() throws IOException {
        return (double) file.position() / Math.max(1, file.size());
    }

    private boolean hasValue(Line line) throws IOException {
        boolean found = false;
        for (String cell : line.cells()) {
            if (cell != null && (cell.indexOf(UNDECODABLE) >= 0 || cell.indexOf('\0') >= 0)) {
                throw options.fault(
                        line.number(),
                        "this is not "
                                + Objects.requireNonNullElse(
                                        options.encoding, StandardCharsets.UTF_8)
                                + " text; name the encoding, as in --encoding "
                                + (cell.indexOf('\0') >= 0 ? "utf-16le" : "windows-1252"));
            }
            found |= cell != null && !cell.isBlank();
        }
        return found;
    }

    private Reader decoded() throws IOException {
        InputStream raw = new BufferedInputStream(Channels.newInputStream(file), BUFFER_BYTES);
        BOMInputStream text =
                BOMInputStream.builder()
                        .setInputStream(
                                FileSignature.of(options.file) == FileSignature.GZIP
                                        ? new GZIPInputStream(raw, BUFFER_BYTES)
                                        : raw)
                        .setByteOrderMarks(
                                ByteOrderMark.UTF_8,
                                ByteOrderMark.UTF_16LE,
                                ByteOrderMark.UTF_16BE,
                                ByteOrderMark.UTF_32LE,
                                ByteOrderMark.UTF_32BE)
                        .get();
        Charset charset =
                text.hasBOM()
                        ? Charset.forName(text.getBOMCharsetName())
                        : Objects.requireNonNullElse(options.encoding, StandardCharsets.UTF_8);
        return new InputStreamReader(
                text,
                charset.newDecoder()
                        .replaceWith(Character.toString(UNDECODABLE))
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE));
    }

    /// A quote that is never closed must not draw the rest of the file into memory.
    private Reader bounded(Reader text) {
        return new FilterReader(text) {
            @Override
            public int read(char[] target, int offset, int length) throws IOException {
                if (recordCharacters > MAX_RECORD_CHARACTERS) {
                    throw new IOException(
                            "it is longer than 32 million characters; is a quote left open?");
                }
                int count = super.read(target, offset, length);
                recordCharacters += count;
                return count;
            }
        };
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
