package io.coppice.regress;

import io.coppice.cli.console.ConsoleConnection;
import java.sql.SQLException;
import java.util.UUID;

/// A new database, in UTC, that is dropped when closed.
public record ScratchDatabase(ConsoleConnection server, ConsoleConnection link)
        implements AutoCloseable {
    public static ScratchDatabase onCoppice(ConsoleConnection server) throws SQLException {
        return create(server, "");
    }

    /// One that orders text by its bytes, as Coppice does.
    public static ScratchDatabase onPostgres(ConsoleConnection server) throws SQLException {
        return create(
                server,
                " TEMPLATE template0 ENCODING 'UTF8' LOCALE_PROVIDER builtin BUILTIN_LOCALE 'C.UTF-8'");
    }

    private static ScratchDatabase create(ConsoleConnection server, String options)
            throws SQLException {
        String name = "regress_" + UUID.randomUUID().toString().replace("-", "");
        server.execute("CREATE DATABASE " + name + options);
        ConsoleConnection link = server.to(name);
        link.execute("SET TimeZone = 'UTC'");
        return new ScratchDatabase(server, link);
    }

    @Override
    public void close() throws SQLException {
        link.close();
        server.execute("DROP DATABASE " + link.database());
    }
}
