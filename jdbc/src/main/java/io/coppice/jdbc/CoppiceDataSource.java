package io.coppice.jdbc;

import java.sql.SQLException;
import org.postgresql.ds.PGSimpleDataSource;

/// pgjdbc's data source with Coppice's defaults. It takes a [CoppiceUrl] too.
public final class CoppiceDataSource extends PGSimpleDataSource {
    private static final long serialVersionUID = 1;

    public CoppiceDataSource() {
        setServerNames(new String[] {"127.0.0.1"});
        setPortNumbers(new int[] {CoppiceUrl.DEFAULT_PORT});
        setDatabaseName(CoppiceUrl.DEFAULT_NAME);
        setUser(CoppiceUrl.DEFAULT_NAME);
        setLoadBalanceHosts(true);
    }

    @Override
    public void setUrl(String url) {
        try {
            super.setUrl(url.startsWith(CoppiceUrl.PREFIX) ? CoppiceUrl.toPostgres(url) : url);
        } catch (SQLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
