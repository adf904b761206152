package io.coppice.regress.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.coppice.cli.Main;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.regress.transactions.Client;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// What `docs/limits.md` allows also fits between nodes, in the logs, in checkpoints and in a backup.
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("cluster")
class StatedLimitsTest {
    /// Each stays a few steps short of its limit, for the comparison or the query around it.
    private static final String CHAIN = "n" + " + 1".repeat(990);

    private static final String CALLS = nest("abs(@)", 290, "n");
    private static final String CASES = nest("CASE WHEN n > 0 THEN @ END", 290, "n");
    private static final String JSON = nest("[@]", 1000, "1");
    private static final String LONG_NAME = "é".repeat(31) + "x";

    private static final List<String> DEFINITIONS =
            List.of(
                    """
            CREATE TABLE deep (n int CHECK (%1$s < 2000), m int DEFAULT 1%4$s,
                g int GENERATED ALWAYS AS (%2$s) STORED, CHECK (%3$s > 0), CHECK (n%5$s > 0))"""
                            .formatted(
                                    CHAIN,
                                    CALLS,
                                    CASES,
                                    " + (random() * 0)::int".repeat(900),
                                    "::bigint::numeric".repeat(490)),
                    "SELECT create_distributed_table('deep', 'n', shard_count => 2)",
                    "CREATE INDEX ON deep ((%s)) WHERE %s > 0".formatted(CHAIN, CALLS),
                    "INSERT INTO deep (n) VALUES (1), (2)",
                    "CREATE VIEW chained AS SELECT %s AS n FROM deep".formatted(CHAIN),
                    "CREATE VIEW nested AS " + nest("SELECT n FROM (@) s", 140, "TABLE deep"),
                    "CREATE TABLE listed (n int CHECK (n IN (%s)))"
                            .formatted(list(200_000, ",", i -> "" + i)),
                    "CREATE TABLE wide (%s)"
                            .formatted(list(1600, ",", i -> "c" + i + " int DEFAULT " + i)),
                    "CREATE INDEX ON wide (%s)".formatted(list(32, ",", i -> "c" + i)),
                    "INSERT INTO wide DEFAULT VALUES",
                    "CREATE TABLE %s AS SELECT generate_series(1, 5000) AS n".formatted(LONG_NAME),
                    "SELECT create_distributed_table('%s', 'n', shard_count => 1024)"
                            .formatted(LONG_NAME),
                    """
            CREATE TABLE large (t varchar(10485760), n numeric, a int[], j jsonb DEFAULT '%s', p jsonpath DEFAULT '$%s')"""
                            .formatted(JSON, "[0]".repeat(600)),
                    "INSERT INTO large VALUES (repeat('é', 10485760), (repeat('9', 131072) || '.' || repeat('9', 16383))::numeric, '{{{{{{1}}}}}}')");

    /// Each with its answer.
    private static final Map<String, String> STORED =
            Map.of(
                    "SELECT sum(n), sum(m), sum(g) FROM deep",
                    "3|2|3",
                    "SELECT n FROM deep WHERE %s = 992 AND %s > 0".formatted(CHAIN, CALLS),
                    "2",
                    "INSERT INTO deep (n) VALUES (1500)",
                    "ERROR 23514",
                    "SELECT (SELECT sum(n) FROM chained), (SELECT sum(n) FROM nested)",
                    "1983|3",
                    "INSERT INTO listed VALUES (199999), (200000)",
                    "ERROR 23514",
                    "SELECT c1599 FROM wide WHERE c0 = 0",
                    "1599",
                    "SELECT count(*) FROM " + LONG_NAME,
                    "5000",
                    "SELECT length(t), length(n::text), array_ndims(a), length(j::text), length(jsonb_path_query_first(j, p)::text) FROM large",
                    "10485760|147456|6|2001|801");

    @TempDir Path folder;

    private static String nest(String form, int levels, String innermost) {
        String text = innermost;
        for (int level = 0; level < levels; level++) {
            text = form.replace("@", text);
        }
        return text;
    }

    private static String list(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    private EmbeddedCluster start(String name) throws IOException {
        return EmbeddedCluster.start(folder.resolve(name), 0, 2, Transport.Mode.TCP);
    }

    private static void requireAnswers(Client client, Map<String, String> answers) {
        SoftAssertions.assertSoftly(
                softly ->
                        answers.forEach(
                                (sql, answer) ->
                                        softly.assertThat(client.attempt(sql))
                                                .as("%.100s", sql)
                                                .isEqualTo(answer)));
    }

    /// Asks the same before and after a restart, and after a restore and a restart.
    private void requireLasting(List<String> statements, Map<String, String> answers)
            throws Exception {
        String backup = folder.resolve("backup").toString();
        try (EmbeddedCluster cluster = start("old");
                Client client = new Client(cluster.port())) {
            for (String sql : statements) {
                assertThatCode(() -> client.execute(sql))
                        .as("%.100s", sql)
                        .doesNotThrowAnyException();
            }
            requireAnswers(client, answers);
        }
        try (EmbeddedCluster cluster = start("old");
                Client client = new Client(cluster.port())) {
            client.run("VACUUM");
            requireAnswers(client, answers);
            assertThat(Main.run(Main.class, new String[] {"backup", backup, cluster.url()}))
                    .isZero();
        }
        try (EmbeddedCluster cluster = start("new")) {
            assertThat(Main.run(Main.class, new String[] {"restore", backup, cluster.url()}))
                    .isZero();
        }
        try (EmbeddedCluster cluster = start("new");
                Client client = new Client(cluster.port())) {
            requireAnswers(client, answers);
        }
    }

    @Test
    void definitionsAndValuesAtTheirLimitsLast() throws Exception {
        requireLasting(DEFINITIONS, STORED);
    }

    @Test
    void oneTransactionsDefinitionsMayFillManyLogEntries() throws Exception {
        Random random = new Random(1);
        byte[] noise = new byte[100_000];
        String script =
                list(
                        50,
                        ";",
                        i -> {
                            random.nextBytes(noise);
                            return "CREATE TABLE t%d (s text DEFAULT '%s')"
                                    .formatted(i, HexFormat.of().formatHex(noise));
                        });
        requireLasting(
                List.of(script, "INSERT INTO t49 DEFAULT VALUES"),
                Map.of(
                        "SELECT count(*) FROM coppice.tables", "50",
                        "INSERT INTO t0 DEFAULT VALUES RETURNING length(s)", "200000",
                        "SELECT right(s, 8) FROM t49",
                                HexFormat.of().formatHex(noise, noise.length - 4, noise.length)));
    }

    @Test
    void statementsAtTheirLimitsReachTheDatanodes() throws Exception {
        try (EmbeddedCluster cluster = start("data");
                Client client = new Client(cluster.port())) {
            client.run(
                    "CREATE TABLE t (n int, s text)",
                    "SELECT create_distributed_table('t', 'n', shard_count => 2)",
                    "INSERT INTO t VALUES (1, 'a')");
            requireAnswers(
                    client,
                    Map.of(
                            "SELECT count(*) FROM t" + list(990, "", i -> " CROSS JOIN t t" + i),
                            "1",
                            "SELECT n FROM t WHERE "
                                    + list(
                                            500,
                                            " AND ",
                                            i ->
                                                    "EXISTS (SELECT FROM t u WHERE u.n = t.n AND u.s > '%d')"
                                                            .formatted(i)),
                            "1",
                            "SELECT " + nest("(SELECT @ FROM t)", 140, "n"),
                            "1",
                            "SELECT "
                                    + nest("abs(@" + " + n".repeat(2) + ")", 290, "n")
                                    + " FROM t",
                            "581",
                            "SELECT count(*) FROM (%s) u"
                                    .formatted(list(5000, " UNION ALL ", i -> "SELECT " + i)),
                            "5000",
                            "SELECT %s FROM t".formatted(list(1664, ",", _ -> "n + 1")),
                            list(1664, "|", _ -> "2"),
                            "SELECT count(*) FROM (SELECT FROM t GROUP BY CUBE (%s)) c"
                                    .formatted(list(12, ",", i -> "n + " + i)),
                            "4096",
                            "SELECT s ~ '%s' FROM t".formatted("(b{255}){255}|a"),
                            "t",
                            "SELECT length(repeat(s, 64000000)) FROM (SELECT s FROM t OFFSET 0) u",
                            "64000000"));
            try (PreparedStatement query =
                    client.connection.prepareStatement(
                            "SELECT n FROM t WHERE n IN (%s)"
                                    .formatted(list(65_535, ",", _ -> "?")))) {
                for (int parameter = 1; parameter <= 65_535; parameter++) {
                    query.setInt(parameter, parameter);
                }
                assertThat(query.executeQuery().next()).isTrue();
            }
        }
    }
}
