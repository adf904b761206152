package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The real pgbench, if it is on the `PATH`.
class PgbenchTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachScriptRunsInEachModeAndTheBooksBalance(boolean distributed) throws Exception {
        Programs.assumeInstalled("pgbench", "--version", "pgbench (PostgreSQL) 18");
        pgbench("--initialize");
        if (distributed) {
            database.run(
                    """
                SELECT create_distributed_table('pgbench_accounts', 'aid'), create_distributed_table('pgbench_history', 'aid'),
                    create_distributed_table('pgbench_tellers', 'tid'), create_distributed_table('pgbench_branches', 'bid')""");
        }
        for (String script : List.of("tpcb-like", "simple-update", "select-only")) {
            for (String mode : List.of("simple", "extended", "prepared")) {
                assertThat(
                                pgbench(
                                        "--builtin=" + script,
                                        "--protocol=" + mode,
                                        "--client=4",
                                        "--transactions=15",
                                        "--no-vacuum"))
                        .contains("actually processed: 60/60", "failed transactions: 0 ");
            }
        }

        assertThat(
                        database.run(
                                """
            SELECT count(*), sum(delta) = (SELECT sum(abalance) FROM pgbench_accounts),
                (SELECT sum(tbalance) FROM pgbench_tellers) = (SELECT sum(bbalance) FROM pgbench_branches)
            FROM pgbench_history"""))
                .isEqualTo("360|t|t");
    }

    private String pgbench(String... options) throws IOException {
        return Programs.run(
                Stream.of(
                                List.of("pgbench"),
                                List.of(options),
                                List.of(database.libpqUrl("coppice")))
                        .flatMap(List::stream)
                        .toList());
    }
}
