package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Templates, and what a database sets for its sessions.
class DatabasesTest {
    private static final String SHOP =
            """
            CREATE SCHEMA app;
            CREATE TYPE app.mood AS ENUM ('sad', 'glad');
            CREATE DOMAIN amount AS int CHECK (VALUE > 0);
            CREATE TYPE note AS (mood app.mood, about regclass);
            CREATE FUNCTION twice(n int) RETURNS int IMMUTABLE RETURN n * 2;
            CREATE FUNCTION seven() RETURNS int LANGUAGE sql AS 'SELECT 1; SELECT 7';
            CREATE TABLE country (code text PRIMARY KEY);
            CREATE TABLE sale (id serial PRIMARY KEY, country text REFERENCES country, moods app.mood[],
                note note, amount amount DEFAULT 3, luck int DEFAULT seven(), doubled int GENERATED ALWAYS AS (twice(id)) STORED);
            CREATE TABLE visit (sale int, mood app.mood) PARTITION BY LIST (mood);
            CREATE TABLE glad_visit PARTITION OF visit FOR VALUES IN ('glad');
            CREATE INDEX ON visit (twice(sale));
            CREATE VIEW total AS SELECT count(*), sum(amount) FROM sale WHERE 'glad' = ANY (moods);
            CREATE SEQUENCE ticket START 16400 MAXVALUE 16500;
            COMMENT ON INDEX sale_pkey IS 'the key';
            SELECT create_reference_table('country'), create_distributed_table('sale', 'id'), create_distributed_table('visit', 'sale');
            INSERT INTO country VALUES ('PE');
            INSERT INTO sale (country, moods, note) SELECT 'PE', '{glad}', ('sad', 'visit')::note FROM generate_series(1, 5000);
            INSERT INTO visit VALUES (1, 'glad');
            CREATE TEMPORARY TABLE passing (n int)""";

    @RegisterExtension final TestDatabase database = new TestDatabase();
    private final String name = database.name();
    private final String clerk = "clerk_of_" + name;
    private Connection admin;

    @BeforeEach
    void connect() throws SQLException {
        admin = database.connectTo("postgres", "coppice");
        run(admin, "CREATE ROLE " + clerk + " LOGIN CREATEDB");
    }

    @Test
    void aCopyHasAllOfItsTemplateAndOutlivesIt() throws SQLException {
        database.run(SHOP);
        database.run("GRANT SELECT ON total TO " + clerk);
        database.run("ALTER DEFAULT PRIVILEGES IN SCHEMA app GRANT SELECT ON TABLES TO " + clerk);
        run(admin, "CREATE DATABASE copy_of_%1$s TEMPLATE %1$s STRATEGY file_copy".formatted(name));
        run(admin, "DROP DATABASE " + name + " WITH (FORCE)");

        Connection copy = database.connectTo("copy_of_" + name, "coppice");
        assertThat(
                        run(
                                copy,
                                "INSERT INTO sale (country) VALUES ('PE') RETURNING id, amount, luck, doubled"))
                .isEqualTo("5001|3|7|10002");
        assertThat(
                        run(
                                copy,
                                "SELECT (note).mood, (note).about, count(*) FROM sale JOIN visit ON sale = id GROUP BY 1, 2"))
                .isEqualTo("sad|visit|1");
        assertThat(
                        run(
                                copy,
                                "SELECT nextval('ticket'), obj_description('sale_pkey'::regclass, 'pg_class')"))
                .isEqualTo("16400|the key");
        assertThat(run(copy, "SELECT count(*), count(DISTINCT colocation_id) FROM coppice.tables"))
                .isEqualTo("4|1");
        assertFails("23505", () -> run(copy, "INSERT INTO sale (id) VALUES (4321)"));
        assertFails("23503", () -> run(copy, "DELETE FROM country"));
        assertFails("23514", () -> run(copy, "UPDATE sale SET amount = 0"));
        assertFails("23514", () -> run(copy, "INSERT INTO visit VALUES (2, 'sad')"));
        assertFails("2BP01", () -> run(copy, "DROP FUNCTION twice"));
        run(copy, "CREATE TABLE app.later (n int)");
        assertThat(run(copy, "SELECT has_table_privilege('" + clerk + "', 'app.later', 'SELECT')"))
                .isEqualTo("t");
        assertThat(run(database.connectTo("copy_of_" + name, clerk), "TABLE total"))
                .isEqualTo("5000|15000");
    }

    @Test
    void othersCopyOnlyWhatIsMarkedAsATemplate() throws SQLException {
        database.run("CREATE TABLE secret AS SELECT 1 AS n");
        Connection other = database.connectTo("postgres", clerk);
        String create = "CREATE DATABASE copy_of_%1$s TEMPLATE %1$s".formatted(name);
        assertFails("42501", () -> run(other, create));
        assertFails("42501", () -> run(other, "ALTER DATABASE " + name + " IS_TEMPLATE true"));
        assertFails("3D000", () -> run(other, create + "_missing"));

        run(admin, "ALTER DATABASE " + name + " IS_TEMPLATE true");
        run(other, create);
        assertFails(
                "42501", () -> run(database.connectTo("copy_of_" + name, clerk), "TABLE secret"));
        assertFails("42809", () -> run(admin, "DROP DATABASE " + name));
    }

    @Test
    void theMostSpecificSettingWins() throws SQLException {
        String show =
                "SELECT current_setting('app.a'), current_setting('app.b'), current_setting('app.c')";
        for (String setting : List.of("app.a", "app.b", "app.c")) {
            run(admin, "ALTER DATABASE %s SET %s = 'database'".formatted(name, setting));
        }
        run(
                admin,
                "ALTER ROLE %1$s SET app.b = 'role'; ALTER ROLE %1$s SET app.c = 'role'"
                        .formatted(clerk));
        run(admin, "ALTER ROLE %s IN DATABASE %s SET app.c = 'both'".formatted(clerk, name));
        Connection session = database.connectTo(name, clerk);
        assertThat(run(session, show)).isEqualTo("database|role|both");
        assertFails("42501", () -> run(session, "ALTER DATABASE " + name + " RESET ALL"));
        assertFails(
                "22023", () -> run(admin, "ALTER DATABASE " + name + " SET timezone = 'Nowhere'"));

        session.close();
        run(admin, "DROP ROLE " + clerk);
        run(admin, "ALTER DATABASE " + name + " RESET app.b");
        assertThat(
                        run(
                                admin,
                                "SELECT setconfig FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase WHERE datname = '"
                                        + name
                                        + "'"))
                .isEqualTo("{app.a=database,app.c=database}");
    }

    @Test
    void onlyASuperuserKeepsForeignKeysOffForOthers() throws SQLException {
        String replica = " SET session_replication_role = replica";
        run(admin, "ALTER DATABASE " + name + " OWNER TO " + clerk);
        Connection owner = database.connectTo(name, clerk);
        run(owner, "CREATE FUNCTION one() RETURNS int RETURN 1");
        for (String subject : List.of("DATABASE " + name, "ROLE " + clerk, "FUNCTION one")) {
            assertFails("42501", () -> run(owner, "ALTER " + subject + replica));
        }
        for (String body :
                List.of(
                        replica,
                        "SELECT set_config('session_replication_role', 'replica', false)")) {
            run(
                    owner,
                    "CREATE OR REPLACE FUNCTION lure() RETURNS void LANGUAGE sql SECURITY DEFINER AS $$"
                            + body
                            + "$$");
            assertFails("42501", () -> database.run("SELECT lure()"));
        }

        run(admin, "ALTER ROLE " + clerk + replica);
        run(owner, "ALTER ROLE " + clerk + " RESET ALL");
        assertThat(run(database.connectTo(name, clerk), "SHOW session_replication_role"))
                .isEqualTo("replica");
    }

    @Test
    void askingForWhatIsBuiltInChangesNothing() throws SQLException {
        database.run(
                "CREATE SCHEMA coppice; CREATE EXTENSION coppice; CREATE EXTENSION pg_stat_statements");
        assertThat(database.run("SELECT nspname FROM pg_namespace ORDER BY 1"))
                .isEqualTo("coppice / information_schema / pg_catalog / public");
        assertFails("0A000", () -> database.run("CREATE EXTENSION IF NOT EXISTS postgis"));
    }

    @Test
    void connectionsAreLimitedOrRefused() throws SQLException {
        run(admin, "ALTER DATABASE " + name + " CONNECTION LIMIT 2");
        database.connectTo(name, clerk);
        assertFails("53300", () -> database.connectTo(name, clerk));
        database.connectTo(name, "coppice");

        String close = "ALTER DATABASE " + name + " WITH ALLOW_CONNECTIONS false";
        assertFails("22023", () -> database.run(close));
        run(admin, close);
        assertFails("55000", () -> database.connectTo(name, "coppice"));
    }
}
