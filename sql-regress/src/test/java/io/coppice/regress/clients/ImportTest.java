package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cli.importer.Import;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// `\import` gives the clean file's rows, or loads nothing and says why.
class ImportTest {
    private static final String CLEAN =
            """
        id,full_name,day,total
        1,Zoë,2026-03-14,1234.50
        2,"Lee, A",2026-04-03,-7.25
        3,,2026-01-01,
        """;
    private static final String ROWS =
            "1|Zoë|2026-03-14|1234.50 / 2|Lee, A|2026-04-03|-7.25 / 3|null|2026-01-01|null";

    @RegisterExtension final TestDatabase database = new TestDatabase();
    @TempDir Path folder;

    @Test
    void filesAsPeopleSaveThemGiveTheSameRowsAndTypes() throws Exception {
        database.createDistributed("sales", "id int, full_name text, day date, total numeric");
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(utf8(CLEAN));
        }
        List<byte[]> files =
                List.of(
                        zipped.toByteArray(),
                        CLEAN.getBytes(StandardCharsets.UTF_16),
                        utf8("\uFEFF" + CLEAN.replace("\n", "\r\n")),
                        utf8(CLEAN.replace('\n', '\r').strip()),
                        utf8(
                                "Sales report,,,\nMade on 1 May\n\n"
                                        + CLEAN.replace("\n2", "\n,,,\n\n2")),
                        utf8(
                                "sep=;\nID;Full Name;Day;Total;\n1;Zoë;14.03.2026;1.234,50 €;\n2;Lee, A;03.04.2026;-7,25;\n3;;01.01.2026;;\n"),
                        utf8(
                                "id\tfullName\tday\ttotal\n1\tZoë\t3/14/2026\t$1,234.50\n2\tLee, A\t4/3/2026\t(7.25)\n3\t\t1/1/2026\tN/A\n"),
                        utf8(
                                "id, full_name, day, total\n1, Zoë, 14 Mar 2026, \uFF11 234.50\n2, \"Lee, A\", \"April 3rd, 2026\", \u22127.25\n3, , 2026/1/1, \n"),
                        utf8(
                                "\"id\",\"full_name\",\"day\",\"total\"\n\"1\",\"Zoë\",\"2026-03-14\",\"1234.50\"\n\"2\",\"Lee, A\",\"2026-04-03\",\"-7.25\"\n\"3\",\"\",\"2026-01-01\",\"\"\n"));
        for (byte[] file : files) {
            String text = new String(file, StandardCharsets.UTF_8);
            assertThat(load(file, "sales")).as(text).endsWith("IMPORT 3");
            assertThat(load(file, "fresh", "--create"))
                    .contains(
                            "CREATE TABLE fresh (id bigint, full_name text, day date, total numeric)");
            assertThat(database.run("TABLE sales ORDER BY id")).as(text).isEqualTo(ROWS);
            assertThat(database.run("TABLE fresh ORDER BY id")).as(text).isEqualTo(ROWS);
            database.run("TRUNCATE sales; DROP TABLE fresh");
        }
    }

    @Test
    void columnsGoByNameAndTextStaysText() throws Exception {
        database.run(
                "CREATE TABLE \"Odd; table\" (id int, \"select\" text, zip text, made int DEFAULT 7)");

        assertThat(
                        load(
                                utf8(
                                        "ZIP,note,Select,id\n007,x,\"a\tb\n\\N'); --\",\"1,000.0\"\n,y,\"\",2\n"),
                                "\"Odd; table\"",
                                "--ignore",
                                "note"))
                .isEqualTo("Not in the file, so given their defaults: made.\nIMPORT 2");
        assertThat(database.run("TABLE \"Odd; table\" ORDER BY id"))
                .isEqualTo("2||null|7 / 1000|a\tb\n\\N'); --|007|7");
        assertThat(
                        load(
                                utf8("zip,a\"); DROP,at,ok\n007,1,2026-03-04T05:06:07Z,TRUE\n"),
                                "t",
                                "--create",
                                "--distribute-by",
                                "zip"))
                .startsWith("CREATE TABLE t (zip text, a_drop bigint, at timestamptz, ok boolean)");
        assertThat(
                        database.run(
                                "SELECT distribution_column FROM coppice.tables WHERE table_name = 't'"))
                .isEqualTo("zip");
    }

    static Stream<Arguments> doubts() {
        return Stream.of(
                Arguments.of(
                        "id,day\n1,01/01/2026\n\n2,03/04/2026\n",
                        "line 4: \"03/04/2026\" in column day can be read in more than one way; give --dates dmy or --dates mdy",
                        "--dates=dmy",
                        "2026-04-03"),
                Arguments.of(
                        "id,day\n1,01/01/26\n2,03/04/26 2:30 PM\n3,01/01/99\n",
                        "line 3",
                        "--dates=mdy",
                        "2026-03-04 14:30:00"),
                Arguments.of(
                        "id;total\n2;1.234\n",
                        "line 2: \"1.234\" in column total can be read in more than one way",
                        "--decimal=comma",
                        "1234"),
                Arguments.of(
                        "id,total\n2,\"1,234\"\n",
                        "give --decimal point or --decimal comma",
                        "--decimal=comma",
                        "1.234"),
                Arguments.of(
                        "id,name\n1,a\n2,Zoë\n",
                        "line 3: this is not UTF-8 text; name the encoding, as in --encoding windows-1252",
                        "--encoding=windows-1252",
                        "Zoë"),
                Arguments.of(
                        "Sales, March\nid,total\n1,5\n2,6\n",
                        "line 2: this line and line 1 both look like column names",
                        "--header=2",
                        "6"),
                Arguments.of(
                        "id,total,note\n1,5,a\n2,6,b\nTotal,11,\n",
                        "line 4: this looks like a row of totals; give --last-line 3",
                        "--last-line=3",
                        "6|b"),
                Arguments.of(
                        "id,weight\n,kg\n1,5\n2,6.5\n",
                        "line 2: this looks like units or more headings; give --first-line 3",
                        "--first-line=3",
                        "6.5"));
    }

    @ParameterizedTest
    @MethodSource("doubts")
    void aDoubtStopsItUntilAnOptionSettlesIt(
            String text, String message, String option, String value) throws Exception {
        byte[] file = text.getBytes(StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> load(file, "t", "--create")).hasMessageContaining(message);
        load(file, "t", "--create", option);
        assertThat(database.run("SELECT * FROM t WHERE id = 2")).isEqualTo("2|" + value);
    }

    @Test
    void aFaultNamesTheFilesOwnLineAndUndoesOnlyTheImport() throws Exception {
        database.createDistributed("t", "id int, day date");
        database.run("BEGIN; INSERT INTO t VALUES (0)");
        Map.of(
                        "Title\nid,day\n\n1,2026-01-01\nx,2026-01-01\n",
                        "line 5, column id: invalid input syntax for type integer: \"x\"",
                        "id,day\n1,13/01/2026\n2,01/13/2026\n",
                        "line 3: \"01/13/2026\" in column day is written another way",
                        "id,day\n1,2026-01-01\nTotal: 1\n",
                        "line 3: expected 2 values but found 1",
                        "id,day\n1,2026-01-01,9\n",
                        "line 2: expected 2 values but found 3",
                        "id,day\n1,2026-01-01\n2,\"2026\n",
                        "line 3: the row cannot be read",
                        "id,when\n1,2026-01-01\n",
                        "table t has no column \"when\"",
                        "1,2026-01-01\n",
                        "no line names the table's columns (id, day)",
                        "PK\3\4",
                        "is a workbook",
                        "PAR1 torn",
                        "cannot be read as Parquet",
                        "",
                        "is empty")
                .forEach(
                        (text, message) ->
                                assertThatThrownBy(() -> load(utf8(text), "t"))
                                        .isInstanceOf(IOException.class)
                                        .hasMessageContaining(message));

        assertThat(load(utf8("1,2026-01-01\n"), "t", "--header", "0")).isEqualTo("IMPORT 1");
        database.run("COMMIT");
        assertThat(database.run("SELECT id FROM t ORDER BY 1")).isEqualTo("0 / 1");
    }

    @Test
    void parquetKeepsItsTypes() throws Exception {
        for (String codec : List.of("snappy", "zstd", "gzip")) {
            Path file = folder.resolve(codec + ".parquet");
            try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                    Statement statement = duckdb.createStatement()) {
                statement.execute(
                        """
                    COPY (SELECT 1 AS "Id", 'é' AS s, 1.50::decimal(9, 2) AS n, DATE '2026-03-04' AS d, TIMESTAMP '2026-03-04 05:06:07.5' AS ts,
                        TIMESTAMPTZ '2026-03-04 05:06:00+00' AS tz, TIME '05:06' AS t, true AS b, 'a'::blob AS raw, 4294967295::uinteger AS u, 200::utinyint AS tiny, 0.1::float AS f,
                        ['a"b', NULL] AS list, {'k': [1, 2], 'm': MAP {'x': 1.5}} AS nested, NULL::bigint AS nothing)
                    TO '%s' (COMPRESSION %s)"""
                                .formatted(file, codec));
            }
            assertThat(
                            Import.run(
                                            database.connection(),
                                            List.of(file.toString(), "--create"),
                                            _ -> {})
                                    .getFirst())
                    .endsWith(
                            "(id integer, s text, n numeric(9,2), d date, ts timestamp, tz timestamptz, t time, b boolean, raw bytea, u bigint, tiny bigint, f real, list text[], nested jsonb, nothing bigint)");
            database.run("SET TIME ZONE 'UTC'");
            assertThat(database.run("TABLE " + codec))
                    .isEqualTo(
                            "1|é|1.50|2026-03-04|2026-03-04 05:06:07.5|2026-03-04 05:06:00+00|05:06:00|t|\\x61|4294967295|200|0.1|{\"a\\\"b\",NULL}|{\"k\": [1, 2], \"m\": {\"x\": 1.5}}|null");
        }
    }

    private String load(byte[] content, String... arguments) throws IOException, SQLException {
        Path file = Files.write(folder.resolve("file.csv"), content);
        return String.join(
                "\n",
                Import.run(
                        database.connection(),
                        Stream.concat(Stream.of(file.toString()), Stream.of(arguments)).toList(),
                        _ -> {}));
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
