package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// Flyway's commands, on migrations that distribute their tables.
class FlywayTest {
    @RegisterExtension final ShopDatabase shop = new ShopDatabase();

    @Test
    void migrationsApplyOnceAndAFailedOneLeavesNothing(@TempDir Path folder) throws Exception {
        assertThat(shop.flyway().info().applied()).hasSize(5);
        assertThat(shop.flyway().migrate().migrationsExecuted).isZero();
        assertThat(
                        shop.database.run(
                                "SELECT count(*) FROM coppice.tables WHERE table_type = 'distributed'"))
                .isEqualTo("5");

        Files.writeString(
                folder.resolve("V5__broken.sql"),
                "CREATE TABLE half (id int); INSERT INTO label VALUES ('new');");
        Flyway broken = shop.flyway("filesystem:" + folder);
        assertThatThrownBy(broken::migrate)
                .isInstanceOf(FlywayException.class)
                .hasMessageContaining("23505");
        assertThat(shop.database.run("SELECT to_regclass('half')")).isEqualTo("null");
        broken.repair();
        shop.flyway().validate();
    }

    @Test
    void cleanEmptiesTheSchemaAndBaselineAdoptsAnother() throws SQLException {
        shop.flyway().clean();
        assertThat(
                        shop.database.run(
                                "SELECT count(*), to_regtype('tier') FROM pg_class WHERE relnamespace = 'public'::regnamespace"))
                .isEqualTo("0|null");

        shop.database.run("CREATE SCHEMA old; CREATE TABLE old.t (a int)");
        Flyway other =
                Flyway.configure()
                        .dataSource(shop.pool)
                        .schemas("old", "made")
                        .baselineOnMigrate(true)
                        .baselineVersion("0")
                        .locations("classpath:io/coppice/regress/libraries")
                        .load();
        assertThat(other.migrate().migrationsExecuted).isEqualTo(5);
        assertThat(shop.database.run("SELECT count(*) FROM old.label")).isEqualTo("2");
    }
}
