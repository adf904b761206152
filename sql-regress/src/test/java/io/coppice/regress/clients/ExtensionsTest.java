package io.coppice.regress.clients;

import static io.coppice.regress.clients.TestDatabase.assertFails;
import static io.coppice.regress.clients.TestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What the suites cannot record from PostgreSQL: refusals, other roles and other databases.
class ExtensionsTest {
    @RegisterExtension final TestDatabase database = new TestDatabase();

    @Test
    void whatIsNotBuiltIsRefused() throws SQLException {
        database.run("CREATE EXTENSION pgcrypto; CREATE EXTENSION citext");
        for (String sql :
                new String[] {
                    "CREATE EXTENSION IF NOT EXISTS postgis",
                    "CREATE EXTENSION pg_trgm VERSION '1.3'",
                    "CREATE EXTENSION pg_trgm SCHEMA pg_catalog",
                    "DROP EXTENSION plpgsql",
                    "ALTER EXTENSION pgcrypto ADD TABLE t",
                    "ALTER FUNCTION crypt(text, text) SECURITY DEFINER",
                    "CREATE OR REPLACE FUNCTION crypt(text, text) RETURNS text RETURN 'x'",
                    "CREATE AGGREGATE chained(text) (sfunc = crypt, stype = text)",
                    "ALTER TYPE citext RENAME TO word",
                    "SELECT 'a'::citext COLLATE \"en-x-icu\"",
                    "CREATE TABLE t (word citext) PARTITION BY HASH (word)",
                    "SELECT pgp_pub_encrypt('a', 'b')",
                    "SELECT pgp_sym_encrypt('a', 'b', 'convert-crlf=1')",
                    "SELECT encrypt('a', 'b', 'cast5')",
                    "SELECT gen_salt('xdes')",
                    "SELECT pg_describe_object('pg_constraint'::regclass, 1, 0)",
                    "SELECT pg_describe_object('pg_class'::regclass, 'pg_type'::regclass, 1)",
                    "SELECT crypt('a', '$2x$04$abcdefghijklmnopqrstuu')"
                }) {
            assertFails("0A000", () -> database.run(sql));
        }
        assertFails("54000", () -> database.run("SELECT crypt('a', gen_salt('bf', 17))"));
        assertFails("54000", () -> database.run("SELECT crypt('a', '$5$rounds=5000001$a')"));
        assertFails("54000", () -> database.run("SELECT crypt(repeat('a', 65537), '$1$a')"));
    }

    @Test
    @Timeout(60)
    void aTimeoutIsNoticedBetweenTwoHashes() throws SQLException {
        database.run("CREATE EXTENSION pgcrypto; SET statement_timeout = 100");
        assertFails(
                "57014",
                () ->
                        database.run(
                                "SELECT count(crypt(n::text, gen_salt('bf', 12))) FROM generate_series(1, 2000) n"));
    }

    @Test
    void anEndlessSearchForASimilarWordIsRefused() throws SQLException {
        database.run("CREATE EXTENSION pg_trgm");
        assertFails(
                "54000",
                () -> database.run("SELECT word_similarity('oak', repeat('oak ', 100000))"));
    }

    @Test
    void aRoleWithCreateOnTheDatabaseOwnsTheExtensionAndNotItsFunctions() throws SQLException {
        String role = "grower_of_" + database.name();
        database.run("CREATE ROLE " + role + " LOGIN; CREATE SCHEMA closed");
        database.run("CREATE EXTENSION pg_trgm SCHEMA closed");
        Connection grower = database.connectTo(database.name(), role);
        assertFails("42501", () -> run(grower, "CREATE EXTENSION unaccent"));
        assertFails("42501", () -> run(grower, "DROP EXTENSION pg_trgm"));
        assertFails("42501", () -> run(grower, "COMMENT ON EXTENSION pg_trgm IS 'mine'"));
        assertFails("42501", () -> run(grower, "SELECT closed.similarity('a', 'b')"));
        assertFails("42501", () -> run(grower, "SELECT 'a' OPERATOR(closed.%) 'b'"));
        run(grower, "CREATE EXTENSION IF NOT EXISTS pg_trgm");

        database.run("GRANT CREATE ON DATABASE " + database.name() + " TO " + role);
        run(grower, "CREATE EXTENSION unaccent; CREATE EXTENSION hstore");
        assertThat(run(grower, "SELECT unaccent('é')")).isEqualTo("e");
        assertFails("42501", () -> run(grower, "ALTER FUNCTION unaccent(text) RENAME TO mine"));
        database.run("REVOKE EXECUTE ON FUNCTION unaccent(text) FROM PUBLIC");
        assertFails("42501", () -> run(grower, "SELECT unaccent('é')"));
        run(grower, "DROP EXTENSION unaccent");

        database.run("REVOKE CREATE ON DATABASE " + database.name() + " FROM " + role);
        assertFails("2BP01", () -> database.run("DROP ROLE " + role));
        database.run("DROP OWNED BY " + role + "; DROP ROLE " + role);
        assertFails("42704", () -> database.run("SELECT ''::hstore"));
    }

    @Test
    void aCopyOfTheDatabaseHasExtensionsOfItsOwn() throws SQLException {
        database.run(
                """
                CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION pg_trgm; CREATE EXTENSION "uuid-ossp";
                CREATE TABLE tree (name citext PRIMARY KEY, id uuid DEFAULT uuid_generate_v4(), tags hstore DEFAULT 'leaf=>oval', kin citext[]);
                SELECT create_distributed_table('tree', 'name');
                INSERT INTO tree (name, kin) VALUES ('Hazel', '{Birch}');
                CREATE VIEW found AS SELECT name, tags -> 'leaf' AS leaf FROM tree WHERE name % 'hazels' AND 'BIRCH' = ANY (kin)""");
        String name = database.name();
        Connection admin = database.connectTo("postgres", "coppice");
        assertFails("42883", () -> run(admin, "SELECT similarity('a', 'b')"));
        run(admin, "CREATE DATABASE copy_of_%1$s TEMPLATE %1$s".formatted(name));
        run(admin, "DROP DATABASE " + name + " WITH (FORCE)");

        Connection copy = database.connectTo("copy_of_" + name, "coppice");
        assertThat(run(copy, "SELECT * FROM found WHERE name = 'HAZEL'")).isEqualTo("Hazel|oval");
        assertFails("23505", () -> run(copy, "INSERT INTO tree VALUES ('hAZEL')"));
        assertFails("2BP01", () -> run(copy, "DROP EXTENSION pg_trgm"));
        run(admin, "DROP DATABASE copy_of_" + name + " WITH (FORCE)");
    }

    @Test
    void theDriverTakesAnHstoreForAMap() throws SQLException {
        database.run("CREATE EXTENSION hstore");
        try (PreparedStatement query =
                database.connect("prepareThreshold=-1")
                        .prepareStatement("SELECT ? || 'b=>2'::hstore")) {
            query.setObject(1, Map.of("a", "x \"y\""));
            try (ResultSet rows = query.executeQuery()) {
                rows.next();
                assertThat(rows.getObject(1)).isEqualTo(Map.of("a", "x \"y\"", "b", "2"));
            }
        }
    }
}
