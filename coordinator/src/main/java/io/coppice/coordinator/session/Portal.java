package io.coppice.coordinator.session;

import io.coppice.coordinator.system.SessionView;
import org.jspecify.annotations.Nullable;

/// A statement with its arguments, and how far it has run. A cursor is a portal too.
public final class Portal {
    private final Prepared prepared;
    private final FormatCodes resultFormats;
    final Arguments arguments;

    /// Whether it outlives the transaction that made it.
    final boolean holdable;

    /// Its rows, once it has been asked for some but not all of them.
    @Nullable Cursor cursor;

    /// These two are set for a cursor that DECLARE or PL/pgSQL has opened.
    @Nullable CursorPosition position;

    SessionView.@Nullable DeclaredCursor declaration;

    /// Its command tag, if it has run to its end and its rows wait in the cursor.
    @Nullable String tag;

    boolean started;

    /// Whether PL/pgSQL has opened it, so that its query has run to its end.
    boolean ofRoutine;

    Portal(Prepared prepared, Arguments arguments, FormatCodes resultFormats, boolean holdable) {
        this.prepared = prepared;
        this.arguments = arguments;
        this.resultFormats = resultFormats;
        this.holdable = holdable;
    }

    /// Whether a loop of PL/pgSQL is reading it, and will close it.
    boolean isPinned() {
        return ofRoutine && holdable;
    }

    public Prepared prepared() {
        return prepared;
    }

    public FormatCodes resultFormats() {
        return resultFormats;
    }
}
