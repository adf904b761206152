package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.coordinator.procedural.ProceduralHost;
import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import java.util.List;

/// The session's portals as the cursors of PL/pgSQL.
record RoutineCursors(Session session, RoutineCaller caller) implements ProceduralHost.Cursors {
    @Override
    public String newName() {
        return session.portals().newName();
    }

    @Override
    public boolean has(String name) {
        return session.portals().find(name).isPresent();
    }

    @Override
    public void add(
            String name, ProceduralHost.Rows rows, Sourced<Statement> query, boolean pinned) {
        if (name.isEmpty()) {
            rows.close();
            throw SqlError.of(
                    SqlState.INVALID_CURSOR_NAME, "invalid cursor name: must not be empty");
        }
        Cursor cursor = ((SpooledRows) rows).cursor();
        Portal portal =
                new Portal(
                        new Prepared(query, List.of(), rows.columns(), false),
                        Arguments.NONE,
                        FormatCodes.TEXT,
                        pinned);
        ChangedRows.hideFrom(cursor, query.node(), ((SpooledRows) rows).further(), session);
        portal.cursor = cursor;
        portal.position =
                new CursorPosition(
                        name,
                        cursor,
                        ((SpooledRows) rows).further(),
                        CursorPosition.pinsRows(query.node()));
        portal.started = true;
        portal.ofRoutine = true;
        portal.declaration =
                new SessionView.DeclaredCursor(
                        name, query.text(), false, cursor.scrolls(), session.statementTime());
        session.portals().add(name, portal);
    }

    @Override
    public ProceduralHost.Rows get(String name) {
        Portal portal = use(name);
        return new SpooledRows(
                requireNonNull(portal.prepared().columns()),
                List.of(),
                requireNonNull(portal.cursor));
    }

    @Override
    public void close(String name) {
        if (use(name).isPinned()) {
            throw SqlError.of(
                    SqlState.INVALID_CURSOR_STATE, "cannot drop pinned portal \"%s\"", name);
        }
        session.portals().close(name);
    }

    @Override
    public void unpin(String name) {
        session.portals().close(name);
    }

    /// Starting again would not take an older cursor back to where it was.
    private Portal use(String name) {
        Portal portal = session.portals().get(name, "cursor");
        if (!portal.ofRoutine) {
            throw SqlError.unsupported("using a cursor in PL/pgSQL that PL/pgSQL has not opened");
        }
        if (caller instanceof RoutineCaller.Statement statement
                && session.portals().predatesStatement(name)) {
            statement.outer().scope().forbidRestart();
        }
        return portal;
    }
}
