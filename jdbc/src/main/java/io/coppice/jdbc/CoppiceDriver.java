package io.coppice.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// The driver for [CoppiceUrl]s. Of several coordinators it picks one at random, and tries the next if that one is down.
public final class CoppiceDriver implements Driver {
    private static final Driver POSTGRES = new org.postgresql.Driver();

    static {
        try {
            DriverManager.registerDriver(new CoppiceDriver());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties given)
            throws SQLException {
        return acceptsURL(url)
                ? Coordinators.connect(CoppiceUrl.toPostgres(url), withDefaults(given))
                : null;
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(CoppiceUrl.PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties given)
            throws SQLException {
        return POSTGRES.getPropertyInfo(CoppiceUrl.toPostgres(url), withDefaults(given));
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 1;
    }

    @Override
    public boolean jdbcCompliant() {
        return POSTGRES.jdbcCompliant();
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("org.postgresql");
    }

    private static Properties withDefaults(@Nullable Properties given) {
        Properties properties = new Properties();
        properties.setProperty("user", CoppiceUrl.DEFAULT_NAME);
        properties.setProperty("loadBalanceHosts", "true");
        if (given != null) {
            given.stringPropertyNames()
                    .forEach(name -> properties.setProperty(name, given.getProperty(name)));
        }
        return properties;
    }
}
