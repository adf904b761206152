package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// The order of messages, and what happens to clients that break the rules or vanish.
class ProtocolTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @Test
    void theStatementsOfOneQueryShareATransaction() throws Exception {
        database.createDistributed("t", "id int");
        try (RawClient client = RawClient.loggedIn(database)) {
            assertThat(
                            client.send(
                                            'Q',
                                            "INSERT INTO t VALUES (1), (2); SELECT 1 / 0; SELECT 2")
                                    .answers())
                    .isEqualTo("C(INSERT 0 2) E(22012) Z(I)");
            assertThat(
                            client.send(
                                            'Q',
                                            "INSERT INTO t VALUES (3); COMMIT; INSERT INTO t VALUES (4); BEGIN; SELECT 1 / 0")
                                    .answers())
                    .isEqualTo(
                            "C(INSERT 0 1) N(25P01) C(COMMIT) C(INSERT 0 1) C(BEGIN) E(22012) Z(E)");
            assertThat(client.send('Q', " ; -- nothing").answers()).isEqualTo("I Z(E)");
            assertThat(client.send('Q', "COMMIT; SET application_name = 'raw'").answers())
                    .isEqualTo("C(ROLLBACK) C(SET) S(application_name raw) Z(I)");
        }
        assertThat(database.run("SELECT id FROM t")).isEqualTo("3");
    }

    @Test
    void aPipelineIsAtomicAndSkipsToSyncAfterAnError() throws Exception {
        database.createDistributed("t", "id int");
        try (RawClient client = RawClient.loggedIn(database)) {
            client.execute("INSERT INTO t VALUES (1)", 0)
                    .execute("SELEC", 0)
                    .execute("INSERT INTO t VALUES (2)", 0)
                    .send('S');
            assertThat(client.answers()).isEqualTo("1 2 C(INSERT 0 1) E(42601) Z(I)");
        }
        assertThat(database.run("SELECT count(*) FROM t")).isEqualTo("0");
    }

    @Test
    void aPortalPausesButAWriteRunsToItsEnd() throws Exception {
        database.createDistributed("t", "id int");
        try (RawClient client = RawClient.loggedIn(database)) {
            assertThat(
                            client.execute("INSERT INTO t VALUES (1), (2), (3) RETURNING id", 1)
                                    .send('S')
                                    .answers())
                    .isEqualTo("1 2 D s Z(I)");
            assertThat(client.execute("SELECT id FROM t", 2).send('E', "", 2).send('S').answers())
                    .isEqualTo("1 2 D D s D C(SELECT 1) Z(I)");
            assertThat(client.send('E', "", 2).send('S').answers()).isEqualTo("E(34000) Z(I)");
        }
    }

    @Test
    void theUnnamedStatementOutlivesTheParseOfANamedOne() throws Exception {
        try (RawClient client = RawClient.loggedIn(database)) {
            client.send('P', "", "SELECT 1", (short) 0).send('P', "named", "SELECT 2", (short) 0);
            client.send('B', "", "", (short) 0, (short) 0, (short) 0).send('E', "", 0).send('S');
            assertThat(client.answers()).isEqualTo("1 1 2 D C(SELECT 1) Z(I)");
        }
    }

    @Test
    void aPortalOfAFailedTransactionSaysSo() throws Exception {
        try (RawClient client = RawClient.loggedIn(database)) {
            client.send('Q', "BEGIN; DECLARE rest CURSOR FOR SELECT 1; SELECT 1 / 0").answers();
            assertThat(client.send('E', "rest", 1).send('S').answers()).isEqualTo("E(25P02) Z(E)");
        }
    }

    @Test
    void aMalformedMessageIsAnErrorAndTheSessionLivesOn() throws Exception {
        try (RawClient client = RawClient.loggedIn(database)) {
            assertThat(
                            client.send('P', "s", "SELECT $1::int", (short) 0)
                                    .send('D', 'S', "s")
                                    .send('S')
                                    .answers())
                    .isEqualTo("1 t T Z(I)");
            assertThat(
                            client.send('B', "", "s", (short) 0, (short) 0, (short) 0)
                                    .send('S')
                                    .answers())
                    .isEqualTo("E(08P01) Z(I)");
            assertThat(
                            client.send('B', "", "s", (short) 0, (short) 1, 1000, 'x')
                                    .send('S')
                                    .answers())
                    .isEqualTo("E(08P01) Z(I)");
            assertThat(
                            client.send('B', "", "s", (short) 0, (short) 1, 1, 'x', (short) 0)
                                    .send('S')
                                    .answers())
                    .isEqualTo("E(22P02) Z(I)");
            assertThat(
                            client.send('B', "", "other", (short) 0, (short) 0, (short) 0)
                                    .send('S')
                                    .answers())
                    .isEqualTo("E(26000) Z(I)");
            assertThat(client.send('Q', new byte[] {(byte) 0xFF, 0}).answers())
                    .isEqualTo("E(22021) Z(I)");
            assertThat(client.send('Q', "SELECT $1").answers()).isEqualTo("E(42P02) Z(I)");
            assertThat(client.send('Q', "SELECT 1").answers()).isEqualTo("T D C(SELECT 1) Z(I)");
        }
    }

    @Test
    void anImpossibleMessageEndsTheConnection() throws Exception {
        try (RawClient huge = RawClient.loggedIn(database);
                RawClient unknown = RawClient.loggedIn(database);
                RawClient browser = new RawClient(database.port())) {
            assertThat(huge.sendBytes(new byte[] {'Q', 0x7F, 0, 0, 0}).answers())
                    .isEqualTo("E(08P01)");
            assertThat(unknown.send('?').answers()).isEqualTo("E(08P01)");
            assertThat(
                            browser.sendBytes(
                                            "GET / HTTP/1.1\r\n\r\n"
                                                    .getBytes(StandardCharsets.UTF_8))
                                    .answers())
                    .isEmpty();
        }
    }

    @Test
    void startupNegotiatesTheVersionAndChecksItsParameters() throws Exception {
        assertThat(startup((3 << 16) + 2, "user", "coppice", ""))
                .startsWith("v R K S(coppice.coordinators 127.0.0.1:" + database.port() + ")")
                .contains("S(server_version 18.0)")
                .endsWith("Z(I)");
        assertThat(startup(3 << 16, "user", "coppice", "options", "-c search_path=a\\ ,b", ""))
                .contains("S(search_path a ,b)");
        assertThat(startup(2 << 16, "user", "coppice", "")).isEqualTo("E(0A000)");
        assertThat(startup(3 << 16, "user", "nobody", "")).isEqualTo("R E(28000)");
        assertThat(startup(3 << 16, "user", "coppice", "database", "none", ""))
                .isEqualTo("R E(3D000)");
        assertThat(startup(3 << 16, "user", "coppice", "client_encoding", "SJIS", ""))
                .isEqualTo("R E(0A000)");
    }

    @Test
    void aCopyThatIsAbandonedLeavesNothingAndHoldsNoLock() throws Exception {
        database.createDistributed("t", "id int PRIMARY KEY");
        byte[] rows = "1\n2\n3\n".getBytes(StandardCharsets.UTF_8);
        try (RawClient client = RawClient.loggedIn(database)) {
            assertThat(client.send('Q', "COPY t FROM STDIN").answers()).isEqualTo("G");
            assertThat(client.send('d', rows).send('f', "never mind").answers())
                    .isEqualTo("E(57014) Z(I)");
            assertThat(
                            client.send('Q', "BEGIN; INSERT INTO t VALUES (9); COPY t FROM STDIN")
                                    .answers())
                    .endsWith("G");
            client.send('d', rows);
        }
        database.run("SET lock_timeout = '30s'; LOCK t");
        assertThat(database.run("SELECT count(*) FROM t")).isEqualTo("0");
    }

    @Test
    void aClientThatStopsReadingHoldsItsQueryBackAndVanishingEndsIt() throws Exception {
        database.run("CREATE SEQUENCE made CACHE 1000000");
        String others =
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND pid <> pg_backend_pid()";
        try (RawClient client = RawClient.loggedIn(database)) {
            client.send(
                    'Q',
                    "SELECT nextval('made'), repeat('x', 1000) FROM generate_series(1, 1000000000)");
            database.await(others, "1");
            database.run("SELECT pg_sleep(0.5)");
        }
        database.await(others, "0");
        assertThat(Long.parseLong(database.run("SELECT nextval('made')")))
                .isLessThanOrEqualTo(1_000_001);
    }

    @Test
    void aClientThatStopsReadingHoldsUpNobodyAndCanBeTerminated() throws Exception {
        database.createDistributed("t", "id int PRIMARY KEY");
        database.run("INSERT INTO t SELECT generate_series(1, 100000)");
        String others =
                " FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND pid <> pg_backend_pid()";
        try (RawClient client = RawClient.loggedIn(database)) {
            client.send('Q', "SELECT repeat('x', 10000) || id FROM t");
            database.await("SELECT count(*)" + others, "1");
            assertThat(
                            database.run(
                                    "WITH gone AS (DELETE FROM t WHERE id > 5 RETURNING id) SELECT count(*) FROM gone"))
                    .isEqualTo("99995");
            assertThat(database.run("SELECT pg_terminate_backend(pid)" + others)).isEqualTo("t");
            database.run("SET lock_timeout = '30s'; DROP TABLE t");
        }
    }

    private String startup(Object... parts) throws IOException {
        try (RawClient client = new RawClient(database.port())) {
            return client.send('\0', parts).answers();
        }
    }
}
