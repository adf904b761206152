package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.PGConnection;

/// COPY's Arrow output, as the Arrow library's own reader sees it.
class ArrowTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    private String schema;
    private int batches;

    @BeforeEach
    void theReaderNeedsAnOpenPackage() {
        assumeTrue(ByteBuffer.class.getModule().isOpen("java.nio", getClass().getModule()));
    }

    @Test
    void eachTypeArrivesAsArrowsOwn() throws Exception {
        database.createDistributed(
                "t",
                "id int, a bool, b int2, c int8, d real, e float8, f numeric(30, 2), g numeric, h text, i date, j time, k timestamp, l timestamptz, m interval, n int[], o jsonb");
        database.run(
                """
            INSERT INTO t VALUES (1, true, -2, -3, 0.5, 1e300, -12345678901234567890123.45, 1.5, 'é', '1970-01-03', '00:00:01',
                '2026-03-04 05:06:07.5', '1970-01-01 01:00:01+01', '1 mon 2 days 3 s', '{1,NULL}', '{"a":1}');
            INSERT INTO t VALUES (2)""");

        assertThat(read("TABLE t ORDER BY id"))
                .containsExactly(
                        "1|true|-2|-3|0.5|1.0E300|-12345678901234567890123.45|1.5|é|2|1000000|2026-03-04T05:06:07.500|1000000|P1M2D PT3S|[1,null]|{\"a\": 1}",
                        "2" + "|null".repeat(15));
        assertThat(schema)
                .contains(
                        "f: Decimal(30, 2, 128), g: Utf8",
                        "l: Timestamp(MICROSECOND, UTC)",
                        "n: List<item: Int(32, true)>");
    }

    @Test
    void aLongResultComesInSeveralBatchesAndAnEmptyOneKeepsItsSchema() throws Exception {
        assertThat(
                        read(
                                "SELECT n, nullif(n % 3, 0)::text, n % 5 = 0 FROM generate_series(1, 150000) n"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 150_000)
                                .mapToObj(
                                        n ->
                                                n
                                                        + "|"
                                                        + (n % 3 == 0 ? "null" : n % 3)
                                                        + "|"
                                                        + (n % 5 == 0))
                                .toList());
        assertThat(batches).isEqualTo(3);

        assertThat(read("SELECT gen_random_uuid() AS u, ''::bytea AS b WHERE false")).isEmpty();
        assertThat(schema).isEqualTo("Schema<u: FixedSizeBinary(16), b: Binary>");
    }

    @Test
    void whatArrowCannotHoldIsRefused() throws Exception {
        database.run("CREATE TABLE t (a int)");
        for (String value : List.of("'infinity'::date", "'NaN'::numeric(5, 2)", "ARRAY[[1]]")) {
            assertFails("0A000", () -> read("SELECT " + value));
        }
        assertFails("0A000", () -> database.run("COPY t FROM STDIN (FORMAT arrow)"));
    }

    private List<String> read(String query) throws Exception {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        database.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + query + ") TO STDOUT (FORMAT arrow)", stream);
        List<String> rows = new ArrayList<>();
        try (RootAllocator memory = new RootAllocator();
                ArrowStreamReader reader =
                        new ArrowStreamReader(
                                new ByteArrayInputStream(stream.toByteArray()), memory)) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            schema = batch.getSchema().toString();
            for (batches = 0; reader.loadNextBatch(); batches++) {
                ValueVectorUtility.validateFull(batch);
                IntStream.range(0, batch.getRowCount())
                        .forEach(
                                row ->
                                        rows.add(
                                                batch.getFieldVectors().stream()
                                                        .map(
                                                                column ->
                                                                        String.valueOf(
                                                                                column.getObject(
                                                                                        row)))
                                                        .collect(Collectors.joining("|"))));
            }
        }
        return rows;
    }
}
