package io.coppice.coordinator.system.view;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.planner.bind.Binder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What can be changed in a relation, or through it.
///
/// @param deletes whether rows can be deleted
/// @param columnIds those that can be given values
public record Updatability(boolean deletes, List<Integer> columnIds) {
    private static final Updatability NONE = new Updatability(false, List.of());

    /// The bits that PostgreSQL gives these commands.
    private static final int UPDATE = 4;

    private static final int INSERT = 8;

    private static final int DELETE = 16;

    static Updatability of(SessionView session, @Nullable Relation relation) {
        return switch (relation) {
            case Table table when !table.isMaterializedView() ->
                    new Updatability(true, table.columnIds());
            case View view ->
                    Binder.writableColumns(view, session.planning())
                            .map(ids -> new Updatability(true, ids))
                            .orElse(NONE);
            case null, default -> NONE;
        };
    }

    private static Updatability of(CallSite site, long oid) {
        SessionView session = SessionView.of(site);
        return of(session, session.catalog().findRelation(oid).orElse(null));
    }

    boolean hasColumns() {
        return !columnIds.isEmpty();
    }

    boolean has(int columnId) {
        return columnIds.contains(columnId);
    }

    @SqlFunction(
            value = "pg_relation_is_updatable(regclass, bool) int4",
            volatility = STABLE,
            coordinatorOnly = true)
    public static long commands(CallSite site, long relation, boolean withTriggers) {
        Updatability found = of(site, relation);
        int instead = 0;
        if (withTriggers
                && SessionView.of(site).catalog().find(relation).orElse(null)
                        instanceof View view) {
            instead |= view.hasInsteadOf(Trigger.Event.UPDATE) ? UPDATE : 0;
            instead |= view.hasInsteadOf(Trigger.Event.INSERT) ? INSERT : 0;
            instead |= view.hasInsteadOf(Trigger.Event.DELETE) ? DELETE : 0;
        }
        return instead | (found.deletes ? DELETE : 0) | (found.hasColumns() ? UPDATE | INSERT : 0);
    }

    @SqlFunction(
            value = "pg_column_is_updatable(regclass, int2, bool) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static boolean column(CallSite site, long relation, long column, boolean withTriggers) {
        boolean instead =
                withTriggers
                        && column > 0
                        && SessionView.of(site).catalog().find(relation).orElse(null)
                                instanceof View view
                        && view.hasInsteadOf(Trigger.Event.UPDATE)
                        && view.hasInsteadOf(Trigger.Event.DELETE);
        return instead || of(site, relation).has((int) column);
    }
}
