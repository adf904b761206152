package io.coppice.coordinator.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.catalog.model.Column;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.builtin.DomainConstraints;
import io.coppice.engine.plan.DomainRules;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.sql.ast.Utility;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CopyFormatsTest {
    private static final List<Column> COLUMNS =
            List.of(Column.of(1, "a", SqlType.TEXT), Column.of(2, "b", SqlType.TEXT));
    private static final ValueText TEXT =
            new ValueText(
                    TextContext.UTC,
                    new ObjectNames(
                            () -> {
                                throw new AssertionError("text needs no catalog");
                            }));

    @Provide
    Arbitrary<List<List<String>>> awkwardRows() {
        return Arbitraries.strings()
                .withChars("ab,|\t\n\r\\\"'.N é世")
                .ofMaxLength(4)
                .injectNull(0.1)
                .list()
                .ofSize(2)
                .list()
                .ofMaxSize(8);
    }

    @Provide
    Arbitrary<String> optionLists() {
        return Arbitraries.of(
                "",
                "(DELIMITER '|', NULL 'nil')",
                "(FORMAT csv)",
                "(FORMAT csv, HEADER, QUOTE '''', ESCAPE '\\', NULL 'N')",
                "(FORMAT binary)");
    }

    @Property(seed = "1", tries = 1000)
    void whatIsWrittenReadsBackHoweverItIsCutIntoPieces(
            @ForAll("awkwardRows") List<List<String>> rows,
            @ForAll("optionLists") String options,
            @ForAll @IntRange(min = 1, max = 9) int pieceBytes) {
        BatchBuilder batch = new BatchBuilder(List.of(SqlType.TEXT, SqlType.TEXT));
        rows.forEach(
                row ->
                        batch.appendRow(
                                row.stream()
                                        .map(text -> text == null ? null : Bytes.of(text))
                                        .toArray()));
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        CopyWriter writer =
                new CopyWriter(
                        List.of("a", "b"),
                        options(options),
                        TEXT,
                        piece -> data.writeBytes(piece.toArray()));
        writer.start();
        writer.write(batch.build());
        writer.finish();

        assertThat(read(data.toByteArray(), options, pieceBytes)).isEqualTo(rows);
    }

    @Test
    void anyOneStyleOfLineEndAndAByteOrderMarkGiveTheSameRows() {
        for (String end : List.of("\n", "\r\n", "\r")) {
            assertThat(read("\uFEFF1,x" + end + "2,y", "CSV"))
                    .containsExactly(List.of("1", "x"), List.of("2", "y"));
        }
    }

    @Test
    void anotherEncodingIsReadOnlyWhenNamed() {
        byte[] data = "a\tb\n\u00e9\t\u20ac\n".getBytes(Charset.forName("windows-1252"));

        assertThat(read(data, "(ENCODING 'WIN1252')", 99)).last().isEqualTo(List.of("é", "€"));
        assertFails(() -> read(data, "", 99), "invalid byte sequence", "COPY t, line 2");
    }

    @Test
    void errorsNameTheLine() {
        assertFails(
                () -> read("a\tb\nc\n", ""),
                "missing data for column \"b\"",
                "COPY t, line 2: \"c\"");
        assertFails(
                () -> read("a,b\n\"c\nd\",e\nf,g,h\n", "CSV"),
                "extra data",
                "COPY t, line 4: \"f,g,h\"");
        assertFails(() -> read("a\tb\nc\td\r\n", ""), "literal carriage return", "COPY t, line 2");
        assertFails(() -> read("a,b\r\nc,d\n", "CSV"), "unquoted newline", "COPY t, line 2");
        assertFails(() -> read("a\tb", "BINARY"), "signature not recognized", "COPY t, line 1");
    }

    private static void assertFails(Runnable reading, String message, String context) {
        assertThatThrownBy(reading::run)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error ->
                                assertThat(error.report().fields())
                                        .containsEntry(SqlError.Field.CONTEXT, context));
    }

    private static List<List<String>> read(String data, String options) {
        return read(data.getBytes(StandardCharsets.UTF_8), options, 1);
    }

    private static List<List<String>> read(byte[] data, String options, int pieceBytes) {
        Iterator<byte[]> pieces =
                IntStream.range(0, Math.ceilDiv(data.length, pieceBytes))
                        .mapToObj(
                                i ->
                                        Arrays.copyOfRange(
                                                data,
                                                i * pieceBytes,
                                                Math.min(data.length, (i + 1) * pieceBytes)))
                        .iterator();
        List<List<String>> rows = new ArrayList<>();
        new CopyReader(
                        "t",
                        COLUMNS,
                        options(options),
                        TEXT,
                        new DomainConstraints(new DomainRules.All(List.of()), Environment.DETACHED),
                        () -> pieces.hasNext() ? pieces.next() : null)
                .read(
                        batch ->
                                rows.addAll(
                                        IntStream.range(0, batch.size())
                                                .mapToObj(
                                                        row ->
                                                                Stream.of(batch.row(row))
                                                                        .map(
                                                                                value ->
                                                                                        Objects
                                                                                                .toString(
                                                                                                        value,
                                                                                                        null))
                                                                        .toList())
                                                .toList()));
        return rows;
    }

    private static CopyOptions options(String written) {
        return CopyOptions.of(
                ((Utility.CopyIn)
                                io.coppice.sql.parser.Parser.parse("COPY t FROM STDIN " + written)
                                        .getFirst()
                                        .node())
                        .options(),
                true);
    }
}
