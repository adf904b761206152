package io.coppice.coordinator.procedural;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Opens, moves and closes cursors. A variable holds just the name of one.
record CursorSteps(CallFrame frame, SqlSteps sql) {
    /// Returns its name, which is a new one if the variable is null.
    String open(Variable cursor, Procedural.Source source, boolean scrolls, boolean pinned) {
        String given = nameIn(cursor);
        if (given == null && cursor.constant()) {
            throw SqlError.of(
                    SqlState.ERROR_IN_ASSIGNMENT,
                    "variable \"%s\" is declared CONSTANT",
                    cursor.name());
        }
        String name = given != null ? given : cursors().newName();
        requireUnused(name);
        RowSources.Opened opened = new RowSources(frame).forCursor(source, scrolls);
        if (cursors().has(name)) { // Its own query has taken the name.
            opened.rows().close();
            requireUnused(name);
        }
        cursors().add(name, opened.rows(), opened.query(), pinned);
        frame.assign(
                new Procedural.Target(cursor, null),
                new Value(SqlType.of(TypeKind.REFCURSOR), Bytes.of(name)));
        return name;
    }

    private void requireUnused(String name) {
        if (cursors().has(name)) {
            throw SqlError.of(SqlState.DUPLICATE_CURSOR, "cursor \"%s\" already in use", name);
        }
    }

    /// Has a cursor open while a loop reads it, and leaves its variable as it was.
    @Nullable Procedural during(
            Variable cursor,
            Procedural.Source source,
            Function<ProceduralHost.Rows, @Nullable Procedural> loop) {
        Value before = frame.get(cursor.slot());
        String name = open(cursor, source, true, true);
        try {
            return loop.apply(cursors().get(name));
        } finally {
            cursors().unpin(name);
            if (before.boxed() == null) {
                frame.define(cursor.slot(), before.type(), null);
            }
        }
    }

    void fetch(Procedural.Fetch step) {
        ProceduralHost.Rows rows = cursors().get(requireName(step.cursor()));
        Object count =
                step.computedCount() == null
                        ? (Object) step.count()
                        : frame.evaluate(step.computedCount(), SqlType.INT4).boxed();
        if (count == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "relative or absolute cursor position is null");
        }
        if (step.targets().isEmpty()) {
            sql.noteRows(rows.fetch(step.direction(), (Long) count, _ -> {}));
            return;
        }
        CompositeType type = Value.rowTypeOf(rows.columns());
        List<Value> row = new ArrayList<>();
        sql.noteRows(
                rows.fetch(
                        step.direction(),
                        (Long) count,
                        batch -> row.addAll(Value.rowsOf(batch, type))));
        new RowTargets(frame, step.targets())
                .assignResult(row.isEmpty() ? null : row.getFirst(), rows.columns());
    }

    void close(Variable cursor) {
        cursors().close(requireName(cursor));
    }

    private ProceduralHost.Cursors cursors() {
        return frame.host().cursors();
    }

    private String requireName(Variable cursor) {
        String name = nameIn(cursor);
        if (name == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "cursor variable \"%s\" is null",
                    cursor.name());
        }
        return name;
    }

    private @Nullable String nameIn(Variable cursor) {
        Value value = frame.get(cursor.slot());
        if (value.type().kind() != TypeKind.REFCURSOR) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "variable \"%s\" must be of type cursor or refcursor",
                    cursor.name());
        }
        return value.boxed() == null ? null : value.boxed().toString();
    }
}
