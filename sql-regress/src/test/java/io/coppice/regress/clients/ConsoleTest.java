package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.Main;
import io.coppice.cli.console.Console;
import io.coppice.cli.console.ConsoleConnection;
import io.coppice.cli.console.Printer;
import io.coppice.cli.console.Script;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The console's output, and Coppice's own views and functions as it shows them.
class ConsoleTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    private int exitCode;

    @Test
    void resultsAreAlignedAsPsqlAlignsThem() throws Exception {
        assertThat(
                        run("SELECT 1 AS id, E'two\\nlines' AS note, '世界' AS wide UNION ALL SELECT 1000, NULL, 'x' ORDER BY 1;")
                                .replace(" \n", "$\n"))
                .isEqualTo(
                        """
                  id  | note  | wide$
                ------+-------+------
                    1 | two  +| 世界
                      | lines |$
                 1000 |       | x
                (2 rows)

                """);
    }

    @Test
    void otherFormatsKeepTextAsText() throws Exception {
        String query = "\nSELECT 1.50 AS n, 'a,\"b' AS t, NULL AS z;\n";
        assertThat(run("\\pset format csv" + query + "\\pset format json" + query))
                .isEqualTo(
                        """
                n,t,z
                1.50,"a,""b",
                {"n": 1.50, "t": "a,\\"b", "z": null}
                """);
    }

    @Test
    void aSpreadsheetGetsNoFormulaFromText() throws Exception {
        assertThat(run("\\pset format spreadsheet\nSELECT -1 AS \"=n\", '=1+2' AS t, '@a,b' AS u;"))
                .isEqualTo("'=n,t,u\n-1,'=1+2,\"'@a,b\"\n");
    }

    @Test
    void anErrorNamesItsPlaceAndStopsAScriptOnlyIfAsked() throws Exception {
        assertThat(run("\\t on\nSELECT 1,\n  nothing;\nCREATE TABLE t (a int);"))
                .isEqualTo(
                        """
                Tuples only is on.
                test.sql:2: ERROR:  column "nothing" does not exist
                LINE 2:   nothing;
                          ^
                CREATE TABLE
                """);
        assertThat(exitCode).isZero();
        assertThat(run("\\set ON_ERROR_STOP on\nSELECT 1 / 0;\nDROP TABLE t;"))
                .doesNotContain("DROP TABLE");
        assertThat(exitCode).isEqualTo(3);
    }

    @Test
    void copyMovesRowsFromTheScriptAndThroughFiles(@TempDir Path folder) throws Exception {
        database.createDistributed("t", "id int, note text");
        Path file = folder.resolve("my rows.csv");
        assertThat(
                        run(
                                "COPY t FROM stdin;\n1\ta;b\n\\.\n\\copy t TO '"
                                        + file
                                        + "' csv\n\\copy t FROM '"
                                        + file
                                        + "' (FORMAT csv)\nCOPY t TO STDOUT;"))
                .isEqualTo("COPY 1\nCOPY 1\nCOPY 1\n1\ta;b\n1\ta;b\n");
    }

    @Test
    void functionsAndTypesAreListedAndShown() throws Exception {
        database.run("CREATE TYPE mood AS ENUM ('calm'); CREATE TABLE t (a int)");
        database.run("CREATE FUNCTION twice(n int) RETURNS int LANGUAGE sql AS 'SELECT 2 * n'");
        assertThat(run("\\pset format csv\n\\df tw*\n\\dT\n\\sf twice\n\\sf twice(text)"))
                .isEqualTo(
                        """
                Schema,Name,Result data type,Argument data types,Type
                public,twice,integer,n integer,func
                Schema,Name,Description
                public,mood,
                CREATE OR REPLACE FUNCTION public.twice(n integer)
                 RETURNS integer
                 LANGUAGE sql
                AS $function$SELECT 2 * n$function$
                test.sql:5: ERROR:  function "twice(text)" does not exist
                """);
    }

    @Test
    void watchRepeatsTheLastStatement() throws Exception {
        database.run("CREATE SEQUENCE s");
        assertThat(run("\\pset format csv\nSELECT nextval('s') AS n \\watch 0.01 c=2\n\\watch c=1"))
                .isEqualTo("n\n1\nn\n2\nn\n3\n");
        assertThat(run("\\watch")).contains("no statement to repeat");
        assertThat(run("\\watch soon")).contains("expected seconds");
    }

    @Test
    void aNotificationIsShownAndCannotDriveTheTerminal() throws Exception {
        assertThat(run("LISTEN news; NOTIFY news, E'\\033[2J';"))
                .contains("Asynchronous notification \"news\" with payload \"\\x1B[2J\" received");
    }

    @Test
    void aLongResultComesInPagesAndLeavesNoTransactionOpen() throws Exception {
        assertThat(run("SELECT generate_series(1, 25000);\nVACUUM;"))
                .endsWith(" 25000\n(25000 rows)\n\nVACUUM\n");
    }

    @Test
    void aFunctionThatRefusesTransactionsRunsOutsideOne() throws Exception {
        assertThat(run("SELECT rebalance_table_shards();")).endsWith("(1 row)\n\n");
        assertThat(run("BEGIN; SELECT rebalance_table_shards();"))
                .contains("cannot run inside a transaction block");
    }

    @Test
    void aTableIsDescribedWithItsDistribution() throws Exception {
        database.createDistributed("shop", "id int PRIMARY KEY");
        database.createDistributed("sale", "shop int NOT NULL, day date");
        database.run(
                "CREATE INDEX ON sale USING bloom (day); ALTER TABLE sale SET (sort_by = 'day')");
        assertThat(run("\\pset format unaligned\n\\dt s*\n\\d+ sale"))
                .isEqualTo(
                        """
                List of tables
                Schema|Name|Type|Owner
                public|sale|table|coppice
                public|shop|table|coppice
                (2 rows)
                Table "public.sale"
                Column|Type|Collation|Nullable|Default|Description
                shop|integer||not null||
                day|date||||
                Indexes:
                    "sale_day_idx" bloom (day)
                Distribution:
                    distributed by shop (default hash) into 4 shards
                Colocated with:
                    shop
                Layout:
                    columnar, sorted by (day)
                """);
    }

    @Test
    void theViewsOfSchemaCoppiceCountRowsAndWhatQueriesSkip() throws SQLException {
        database.createDistributed("t", "id int, n int");
        database.run("INSERT INTO t SELECT n, n FROM generate_series(1, 200000) n");
        database.run("VACUUM t");
        database.run("SELECT sum(id) FROM t WHERE n = 5; SELECT sum(id) FROM t WHERE n = 6");

        assertThat(database.run("SELECT role, count(*) FROM coppice.nodes GROUP BY 1 ORDER BY 1"))
                .isEqualTo("coordinator|1 / datanode|2");
        assertThat(
                        database.run(
                                "SELECT count(*), sum(row_count), sum(buffered_rows), sum(size_bytes) = pg_relation_size('t') FROM coppice.shards"))
                .isEqualTo("4|200000|0|t");
        assertThat(
                        database.run(
                                "SELECT calls, rows_matched, chunks_skipped > 4 * chunks_read FROM coppice.stat_statements WHERE query = 'SELECT sum(id) FROM t WHERE n = ?'"))
                .isEqualTo("2|2|t");
        assertThat(
                        database.run(
                                "SELECT approx_count_distinct(n) BETWEEN 195000 AND 205000, approx_count_distinct(n % 10) FROM t"))
                .isEqualTo("t|10");
    }

    @Test
    void theCommandHasPsqlsExitCodesAndItsSingleTransaction(@TempDir Path folder) throws Exception {
        database.createDistributed("t", "id int PRIMARY KEY");
        String twice =
                Files.writeString(
                                folder.resolve("twice.sql"),
                                "INSERT INTO t VALUES (1); INSERT INTO t VALUES (1);")
                        .toString();

        assertThat(command(database.url(), "-1", "-v", "ON_ERROR_STOP=1", "-f", twice))
                .isEqualTo(3);
        assertThat(
                        command(
                                database.url(),
                                "-1",
                                "-c",
                                "INSERT INTO t VALUES (2)",
                                "-c",
                                "INSERT INTO t VALUES (3)"))
                .isZero();
        assertThat(
                        command(
                                "-h",
                                "127.0.0.1",
                                "-p",
                                "" + database.port(),
                                "-U",
                                "coppice",
                                "-d",
                                database.name(),
                                "-c",
                                "INSERT INTO t VALUES (2)"))
                .isEqualTo(1);
        assertThat(command(database.url(), "-f", twice + ".missing")).isEqualTo(1);
        assertThat(command(database.libpqUrl("nobody"), "-c", "SELECT 1")).isEqualTo(2);
        assertThat(database.run("SELECT id FROM t ORDER BY 1")).isEqualTo("2 / 3");
    }

    private static int command(String... arguments) {
        return Main.run(
                Main.class,
                Stream.concat(Stream.of("sql", "-q"), Stream.of(arguments)).toArray(String[]::new));
    }

    private String run(String script) throws SQLException, IOException {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        try (Console console =
                new Console(
                        ConsoleConnection.open(database.url(), new Properties()),
                        new Printer(out),
                        out)) {
            exitCode =
                    console.runScript(
                            new Script(
                                    "test.sql",
                                    new ByteArrayInputStream(
                                            script.getBytes(StandardCharsets.UTF_8))));
        }
        return text.toString();
    }
}
