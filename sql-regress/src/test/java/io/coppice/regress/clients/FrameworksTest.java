package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// Runs the programs of `src/test/clients`, which check their own answers: on Coppice with distributed
/// tables, and on the PostgreSQL at `postgres.url`, to show that those answers are its own.
@EnabledIfSystemProperty(named = "clients", matches = "true")
@ParameterizedClass
@EnumSource(FrameworksTest.Server.class)
class FrameworksTest {
    private static final Path PROGRAMS = Path.of("src/test/clients").toAbsolutePath();
    private static final String PYTHON = System.getProperty("clients.python", "python3");
    private static final String POSTGRES = System.getProperty("postgres.url", "");

    enum Server {
        COPPICE,
        POSTGRES
    }

    @RegisterExtension final TestDatabase database = new TestDatabase();
    @TempDir Path folder;

    private final Server server;
    private final String name = "shop_" + UUID.randomUUID().toString().replace("-", "");
    private URI url;

    FrameworksTest(Server server) {
        this.server = server;
    }

    @BeforeEach
    void createDatabase() throws SQLException {
        Assumptions.assumeFalse(
                server == Server.POSTGRES && POSTGRES.isEmpty(), "needs -Dpostgres.url");
        url = URI.create(server == Server.POSTGRES ? POSTGRES : database.libpqUrl("coppice"));
        query("postgres", "CREATE DATABASE " + name);
    }

    @AfterEach
    void dropDatabase() throws SQLException {
        if (url != null) {
            query("postgres", "DROP DATABASE " + name + " WITH (FORCE)");
        }
    }

    @Test
    void django() throws Exception {
        String manage = program("django/manage.py");
        run(PYTHON, manage, "migrate");
        assertDistributed("shop_customer / shop_purchase");
        assertThat(run(PYTHON, manage, "test", "shop", "--noinput", "--parallel", "2"))
                .contains("Ran 9 tests");
        run(PYTHON, manage, "migrate", "shop", "zero");
        assertDistributed("");
    }

    @Test
    void activeRecord() throws Exception {
        assertThat(run("ruby", program("activerecord/shop.rb"))).contains("5 runs");
        assertDistributed("customers / profiles");
    }

    @Test
    void asyncpg() throws Exception {
        run(PYTHON, program("asyncpg_shop.py"));
        assertDistributed("customer / purchase");
    }

    @Test
    void sqlAlchemy() throws Exception {
        run(PYTHON, program("sqlalchemy_shop.py"));
        assertDistributed("customer / purchase");
    }

    @Test
    void node() throws Exception {
        assertThat(runNode("shop.mjs")).contains("pass 2");
        assertDistributed("customer / purchase");
    }

    @Test
    @Timeout(300)
    void jobQueues() throws Exception {
        assertThat(runNode("queues.mjs")).contains("pass 2");
        if (server == Server.COPPICE) {
            String sql =
                    "SELECT table_name FROM coppice.tables WHERE table_type = 'distributed' ORDER BY 1";
            assertThat(query(name, sql)).contains("graphile_worker._private_jobs", "pgboss.job");
        }
    }

    private String runNode(String program) throws IOException {
        for (String file : List.of("package.json", program)) {
            Files.copy(PROGRAMS.resolve("node").resolve(file), folder.resolve(file));
        }
        run("npm", "install", "--ignore-scripts", "--no-audit", "--prefer-offline");
        return run("node", program);
    }

    private static String program(String file) {
        return PROGRAMS.resolve(file).toString();
    }

    private String run(String... command) throws IOException {
        ProcessBuilder program = new ProcessBuilder(command).directory(folder.toFile());
        Map<String, String> environment = program.environment();
        environment.put("PGHOST", url.getHost());
        environment.put("PGPORT", Integer.toString(url.getPort()));
        environment.put("PGUSER", url.getUserInfo());
        environment.put("PGDATABASE", name);
        environment.put("DISTRIBUTE", Boolean.toString(server == Server.COPPICE));
        environment.put("PYTHONDONTWRITEBYTECODE", "1");
        return Programs.run(program);
    }

    private void assertDistributed(String tables) throws SQLException {
        if (server == Server.COPPICE) {
            String sql =
                    "SELECT table_name FROM coppice.tables WHERE table_type = 'distributed' ORDER BY 1";
            assertThat(query(name, sql)).isEqualTo(tables);
        }
    }

    private String query(String databaseName, String sql) throws SQLException {
        String address =
                "jdbc:postgresql://%s:%d/%s".formatted(url.getHost(), url.getPort(), databaseName);
        try (Connection connection = DriverManager.getConnection(address, url.getUserInfo(), "")) {
            return TestDatabase.run(connection, sql);
        }
    }
}
