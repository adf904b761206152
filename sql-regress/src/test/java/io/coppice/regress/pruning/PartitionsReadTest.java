package io.coppice.regress.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.transport.Transport;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Which partitions and shards a query visits. `sale` has three ranges and a default, `shop` two lists
/// and a default, `till` two hashes, and each has four shards.
class PartitionsReadTest {
    private static PrunedTables tables;

    @BeforeAll
    static void load() throws Exception {
        tables =
                new PrunedTables(
                        Transport.Mode.DIRECT,
                        "CREATE TABLE sale (k int, day date) PARTITION BY RANGE (day)",
                        "CREATE TABLE sale_old PARTITION OF sale FOR VALUES FROM (MINVALUE) TO ('2020-01-01')",
                        "CREATE TABLE sale_2020 PARTITION OF sale FOR VALUES FROM ('2020-01-01') TO ('2021-01-01')",
                        "CREATE TABLE sale_2021 PARTITION OF sale FOR VALUES FROM ('2021-01-01') TO ('2022-01-01')",
                        "CREATE TABLE sale_rest PARTITION OF sale DEFAULT",
                        "CREATE TABLE shop (k int, land varchar(2)) PARTITION BY LIST (land)",
                        "CREATE TABLE shop_ab PARTITION OF shop FOR VALUES IN ('a', 'b')",
                        "CREATE TABLE shop_c PARTITION OF shop FOR VALUES IN ('c', NULL)",
                        "CREATE TABLE shop_rest PARTITION OF shop DEFAULT",
                        "CREATE TABLE till (k int, land text) PARTITION BY HASH (lower(land))",
                        "CREATE TABLE till_0 PARTITION OF till FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
                        "CREATE TABLE till_1 PARTITION OF till FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
                        "SELECT create_distributed_table('till', 'k')",
                        "INSERT INTO till VALUES (1, 'A'), (2, 'a'), (3, 'b')",
                        "PREPARE in_land (text) AS SELECT FROM till WHERE lower(land) = $1",
                        "SELECT create_distributed_table('sale', 'k')",
                        "SELECT create_distributed_table('shop', 'k')",
                        "INSERT INTO sale VALUES (1, '2019-05-01'), (1, '2020-01-01'), (2, '2021-05-01'), (2, '2999-01-01')",
                        "INSERT INTO shop VALUES (1, 'a'), (2, 'c'), (3, NULL), (4, 'z')",
                        "PREPARE on_day (date, int) AS SELECT FROM sale WHERE day = $1 AND k = $2",
                        "PREPARE on_days (date[]) AS SELECT FROM sale WHERE day = ANY ($1)",
                        "PREPARE in_lands (text[]) AS SELECT FROM shop WHERE land = ANY ($1)");
    }

    @AfterAll
    static void stop() throws Exception {
        tables.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '"',
            textBlock =
                    """
            1 # 1 # 1 # SELECT FROM sale WHERE day = '2020-01-01' AND k = 1
            2 # 4 # 2 # SELECT FROM sale WHERE day BETWEEN '2020-01-01' AND '2021-06-01'
            2 # 4 # 2 # SELECT FROM sale WHERE day IN ('2019-05-01', '2021-05-01')
            1 # 4 # 1 # SELECT FROM sale WHERE day > now() - interval '1 day'
            1 # 1 # 1 # EXECUTE on_day ('2020-01-01', 1)
            2 # 4 # 1 # EXECUTE on_days ('{2020-01-01,NULL}')
            2 # 4 # 2 # EXECUTE on_days ('{2019-05-01,2021-05-01}')
            2 # 4 # 2 # SELECT FROM shop WHERE land = 'a' OR land = 'z'
            1 # 4 # 1 # SELECT FROM shop WHERE land IS NULL
            1 # 4 # 1 # SELECT FROM shop WHERE land = (SELECT 'c' FROM generate_series(1, 1))
            2 # 4 # 2 # EXECUTE in_lands ('{a,z}')
            1 # 4 # 2 # SELECT FROM till WHERE lower(land) = 'a'
            1 # 4 # 1 # EXECUTE in_land ('b')
            2 # 4 # 1 # SELECT FROM till WHERE land = 'a'
            1 # 1 # 1 # SELECT FROM shop a JOIN shop b USING (k, land) WHERE a.land = 'a' AND b.k = 1
            2 # 8 # 1 # SELECT FROM shop WHERE land = 'a' AND k IN (SELECT k FROM sale WHERE day = '2019-05-01')
            """)
    void visitsOnlyThoseThatCanMatch(int partitions, int shards, int rows, String query)
            throws SQLException {
        assertThat(String.join("\n", tables.run("EXPLAIN ANALYZE " + query)))
                .containsPattern("Total Partitions: total=\\d+ queried=" + partitions + "\n")
                .containsPattern("Total Shards: total=\\d+ queried=" + shards + "\n");
        assertThat(tables.run(query)).hasSize(rows);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '"',
            textBlock =
                    """
            sale sale_2020 # EXECUTE on_day ('2020-01-01', 1)
            sale sale_2021 # UPDATE sale SET k = 5 WHERE day = '2021-05-01'
            sale sale_old # DELETE FROM sale WHERE day = '2019-05-01'
            sale sale_old # SELECT FROM sale WHERE day = '2019-05-01' FOR UPDATE
            sale sale_rest # INSERT INTO sale VALUES (1, now() + interval '100 years')
            sale sale_2020 sale_old # INSERT INTO sale VALUES (1, '2020-02-02'), (2, '1999-01-01')
            till till_0 till_1 # INSERT INTO till SELECT k, land FROM till
            shop shop_ab shop_c shop_rest # UPDATE shop SET land = 'c' WHERE land = 'a'
            """)
    void locksOnlyThoseThatItCanReach(String locked, String statement) throws SQLException {
        tables.run("BEGIN");
        try {
            tables.run(statement);
            assertThat(
                            tables.run(
                                    "SELECT DISTINCT relname FROM pg_locks JOIN pg_class c ON c.oid = relation WHERE relname !~ '^pg_' ORDER BY 1"))
                    .containsExactly(locked.split(" ", -1));
        } finally {
            tables.run("ROLLBACK");
        }
    }
}
