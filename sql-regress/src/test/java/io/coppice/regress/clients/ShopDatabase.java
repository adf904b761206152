package io.coppice.regress.clients;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// A pool on a new database, to which Flyway has given a shop's distributed tables.
final class ShopDatabase implements BeforeEachCallback, AfterEachCallback {
    /// Hibernate and jOOQ report every step here, and every error that a test provokes.
    private static final Logger LIBRARY_LOG = Logger.getLogger("org");

    static {
        LIBRARY_LOG.setLevel(Level.SEVERE);
    }

    final TestDatabase database = new TestDatabase();
    final HikariDataSource pool = new HikariDataSource();

    @Override
    public void beforeEach(ExtensionContext context) throws SQLException {
        database.beforeEach(context);
        pool.setJdbcUrl(database.url());
        pool.setMaximumPoolSize(4);
        flyway().migrate();
    }

    Flyway flyway(String... moreLocations) {
        return Flyway.configure()
                .dataSource(pool)
                .cleanDisabled(false)
                .locations(
                        Stream.concat(
                                        Stream.of("classpath:io/coppice/regress/libraries"),
                                        Stream.of(moreLocations))
                                .toArray(String[]::new))
                .load();
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
        pool.close();
        database.afterEach(context);
    }
}
