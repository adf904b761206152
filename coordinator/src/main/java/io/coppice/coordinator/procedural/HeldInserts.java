package io.coppice.coordinator.procedural;

import io.coppice.planner.bind.ProceduralStatement;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The one-row INSERTs that several firings of a trigger have asked for, and that have yet to run. A firing that asks for
/// anything else of its session ends with [Abandoned], having done nothing.
public final class HeldInserts {
    /// No handler takes it.
    public static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;

        Abandoned() {
            super(null, null, false, false);
        }
    }

    /// @param rows for each time that it was reached, the values of its variables
    public record Held(ProceduralStatement statement, List<@Nullable Object[]> rows) {}

    private final List<Held> all = new ArrayList<>();

    public List<Held> all() {
        return all;
    }

    /// Whether a statement always writes one row, and tells nothing else.
    private static boolean suits(Sql sql) {
        return sql.statement() instanceof Plannable.Insert insert
                && insert.with().equals(With.NONE)
                && insert.onConflict() == null
                && insert.returning().isEmpty()
                && insert.source() != null
                && insert.source().body() instanceof Query.Values values
                && values.rows().size() == 1
                && insert.source().equals(Query.of(values));
    }

    void add(Sql sql, CallFrame frame) {
        Held held = find(sql, frame);
        @Nullable Object[] row = new Object[sql.variables().size()];
        for (int i = 0; i < row.length; i++) {
            Value value = frame.variableOf(sql, i);
            if (!value.type().equals(held.statement().types().get(i))) {
                throw new Abandoned();
            }
            row[i] = value.boxed();
        }
        held.rows().add(row);
    }

    @SuppressWarnings("ReferenceEquality") // A statement is known by its place in the body.
    private Held find(Sql sql, CallFrame frame) {
        for (Held each : all) {
            if (each.statement().sql() == sql) {
                return each;
            }
        }
        if (!suits(sql)) {
            throw new Abandoned();
        }
        all.add(new Held(frame.statementOf(sql), new ArrayList<>()));
        return all.getLast();
    }
}
