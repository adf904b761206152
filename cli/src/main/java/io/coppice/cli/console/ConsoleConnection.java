package io.coppice.cli.console;

import io.coppice.jdbc.CoppiceUrl;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Oid;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.SqlCommand;
import org.postgresql.core.TransactionState;
import org.postgresql.core.Tuple;
import org.postgresql.util.PSQLState;

/// A connection that gives results as the server wrote them, with their command tags, which JDBC hides.
public final class ConsoleConnection implements AutoCloseable {
    private static final int PAGE_ROWS = 10_000;
    private static final Set<Integer> NUMBER_TYPES =
            Set.of(Oid.INT2, Oid.INT4, Oid.INT8, Oid.FLOAT4, Oid.FLOAT8, Oid.NUMERIC, Oid.OID);

    public record Heading(String name, boolean numeric) {}

    /// Some rows of one result. A long result comes in several pages.
    public record Page(
            List<Heading> headings,
            List<List<@Nullable String>> rows,
            boolean first,
            boolean last) {}

    /// Takes what a statement gives, in order.
    public interface Listener {
        void page(Page page);

        /// Not called for a statement whose rows say it all.
        void tag(String tag);

        void notice(SQLWarning notice);

        /// Asked between pages.
        default boolean wantsMore() {
            return true;
        }
    }

    private final BaseConnection connection;
    private final Properties login;
    private final String url;

    private ConsoleConnection(BaseConnection connection, Properties login) throws SQLException {
        this.connection = connection;
        this.login = login;
        url = connection.getMetaData().getURL();
    }

    public static ConsoleConnection open(String url, Properties login) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", CoppiceUrl.DEFAULT_NAME);
        properties.setProperty("ApplicationName", "coppice");
        properties.setProperty("binaryTransfer", "false");
        properties.putAll(login);
        return new ConsoleConnection(
                DriverManager.getConnection(url, properties).unwrap(BaseConnection.class), login);
    }

    /// A new connection to another database of the same server.
    public ConsoleConnection to(String database) throws SQLException {
        return open(ConnectionTarget.withDatabase(url, database), login);
    }

    public Connection connection() {
        return connection;
    }

    public String database() {
        return connection.getQueryExecutor().getDatabase();
    }

    String description() {
        QueryExecutor executor = connection.getQueryExecutor();
        return "You are connected to database \""
                + database()
                + "\" as user \""
                + executor.getUser()
                + "\" at "
                + executor.getHostSpec()
                + ".";
    }

    public TransactionState state() {
        return connection.getTransactionState();
    }

    public boolean isBroken() {
        return connection.getQueryExecutor().isClosed();
    }

    /// Runs a statement, or several as one transaction. COPY has methods of its own.
    public void run(String sql, Listener listener) throws SQLException {
        execute(
                sql,
                listener,
                0,
                QueryExecutor.QUERY_SUPPRESS_BEGIN | QueryExecutor.QUERY_EXECUTE_AS_SIMPLE);
    }

    /// Runs statements whose results do not matter.
    public void execute(String sql) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /// Runs one query, holding only a page of its rows at a time. That takes a transaction, so one that
    /// refuses to run in a transaction is run again without.
    void stream(String sql, Listener listener) throws SQLException {
        boolean own = state() == TransactionState.IDLE;
        try {
            execute(sql, listener, PAGE_ROWS, QueryExecutor.QUERY_FORWARD_CURSOR);
        } catch (SQLException e) {
            if (!own || !PSQLState.ACTIVE_SQL_TRANSACTION.getState().equals(e.getSQLState())) {
                throw e;
            }
            connection.execSQLUpdate("ROLLBACK");
            run(sql, listener);
        } finally {
            if (own && !isBroken() && state() != TransactionState.IDLE) {
                connection.execSQLUpdate(state() == TransactionState.OPEN ? "COMMIT" : "ROLLBACK");
            }
        }
    }

    /// Returns the number of rows.
    public long copyIn(String sql, InputStream data) throws SQLException, IOException {
        return connection.getCopyAPI().copyIn(sql, data);
    }

    /// Returns the number of rows.
    public long copyOut(String sql, Writer out) throws SQLException, IOException {
        return connection.getCopyAPI().copyOut(sql, out);
    }

    /// Any thread may call it.
    void cancel() throws SQLException {
        connection.cancelQuery();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void execute(String sql, Listener listener, int pageRows, int flags)
            throws SQLException {
        QueryExecutor executor = connection.getQueryExecutor();
        Handler handler = new Handler(listener);
        Query query =
                executor.wrap(
                        List.of(
                                new NativeQuery(
                                        sql,
                                        new int[0],
                                        /* multiStatement= */ pageRows == 0,
                                        SqlCommand.BLANK)));
        executor.execute(
                query,
                null,
                handler,
                0,
                pageRows,
                flags | QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_BOTH_ROWS_AND_STATUS);
        while (handler.cursor != null && listener.wantsMore()) {
            ResultCursor cursor = handler.cursor;
            handler.cursor = null;
            executor.fetch(cursor, handler, pageRows, false);
        }
    }

    private static final class Handler extends ResultHandlerBase {
        private final Listener listener;
        private @Nullable ResultCursor cursor;
        private boolean continues;
        private boolean hadRows;

        Handler(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void handleResultRows(
                Query query, Field[] fields, List<Tuple> tuples, @Nullable ResultCursor more) {
            List<Heading> headings = Stream.of(fields).map(Handler::headingOf).toList();
            listener.page(
                    new Page(
                            headings,
                            tuples.stream().map(Handler::texts).toList(),
                            !continues,
                            more == null));
            cursor = more;
            continues = more != null;
            hadRows = true;
        }

        private static Heading headingOf(Field field) {
            return new Heading(field.getColumnLabel(), NUMBER_TYPES.contains(field.getOID()));
        }

        @Override
        public void handleCommandStatus(String tag, long count, long oid) {
            if (!tag.equals("EMPTY")
                    && (!hadRows || tag.matches("(INSERT|UPDATE|DELETE|MERGE) .*"))) {
                listener.tag(tag);
            }
            hadRows = false;
        }

        @Override
        public void handleWarning(SQLWarning warning) {
            listener.notice(warning);
        }

        private static List<@Nullable String> texts(Tuple tuple) {
            List<@Nullable String> texts = new ArrayList<>(tuple.fieldCount());
            for (int i = 0; i < tuple.fieldCount(); i++) {
                byte[] value = tuple.get(i);
                texts.add(value == null ? null : new String(value, StandardCharsets.UTF_8));
            }
            return texts;
        }
    }
}
