package io.coppice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/// pgjdbc's data source with Coppice's defaults. It takes a [CoppiceUrl] too.
public final class CoppiceDataSource extends PGSimpleDataSource {
    private static final long serialVersionUID = 1;

    private boolean discoverCoordinators = true;

    public CoppiceDataSource() {
        setServerNames(new String[] {"127.0.0.1"});
        setPortNumbers(new int[] {CoppiceUrl.DEFAULT_PORT});
        setDatabaseName(CoppiceUrl.DEFAULT_NAME);
        setUser(CoppiceUrl.DEFAULT_NAME);
        setLoadBalanceHosts(true);
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password)
            throws SQLException {
        Properties login = new Properties();
        if (user != null) {
            login.setProperty("user", user);
        }
        if (password != null) {
            login.setProperty("password", password);
        }
        login.setProperty(Coordinators.SWITCH, Boolean.toString(discoverCoordinators));
        return Coordinators.connect(getUrl(), login);
    }

    /// Whether to use coordinators that the URL does not name. It is on by default.
    public void setDiscoverCoordinators(boolean on) {
        discoverCoordinators = on;
    }

    @Override
    public void setUrl(String url) {
        discoverCoordinators &= !url.contains(Coordinators.SWITCH + "=false");
        try {
            super.setUrl(url.startsWith(CoppiceUrl.PREFIX) ? CoppiceUrl.toPostgres(url) : url);
        } catch (SQLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
