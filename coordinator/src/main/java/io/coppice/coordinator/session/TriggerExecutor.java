package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.coordinator.procedural.TriggerEvent;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.planner.bind.StatementTrigger;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Fires the triggers of one statement. The arguments for a row are those of `TriggerCalls`.
final class TriggerExecutor implements AutoCloseable {
    private static final List<Trigger.Event> ORDER_BEFORE =
            List.of(Trigger.Event.INSERT, Trigger.Event.UPDATE, Trigger.Event.DELETE);
    private static final int OLD_ROW = 2;
    private static final int NEW_ROW = 3;
    private static final int FIRST_TRIGGER = 4;

    private final Session session;
    private final Catalog catalog;
    private final RoutineExecutor routines;
    private final boolean replica;
    private final Set<CallSite> passed = new HashSet<>();
    private final ResultSpool queue;
    private @Nullable BatchBuilder page;
    private List<SqlType> pageTypes = List.of();

    TriggerExecutor(Session session, Catalog catalog, RoutineExecutor routines) {
        this.session = session;
        this.catalog = catalog;
        this.routines = routines;
        replica = session.settings().isReplica();
        queue = new ResultSpool(session.shared().spillFolder);
    }

    /// Fires those that are for the whole statement, and have this timing.
    void fire(List<StatementTrigger> triggers, boolean before) {
        Comparator<StatementTrigger> order =
                Comparator.comparingInt(each -> ORDER_BEFORE.indexOf(each.event()));
        for (StatementTrigger each :
                triggers.stream().sorted(before ? order : order.reversed()).toList()) {
            Table table = catalog.table(each.table());
            Trigger trigger = table.trigger(each.trigger());
            if (trigger.before() == before && trigger.firesIn(replica)) {
                fire(
                        new TriggerEvent(schemaOf(table), table, trigger, each.event(), null, null),
                        false);
            }
        }
    }

    synchronized @Nullable Object beforeRow(CallSite site, @Nullable Object[] arguments) {
        boolean isFirstRow = passed.add(site);
        TriggerEvent event = eventOf(arguments, FIRST_TRIGGER);
        if (event == null) {
            return arguments[NEW_ROW] != null ? arguments[NEW_ROW] : arguments[OLD_ROW];
        }
        return fire(event, !isFirstRow);
    }

    synchronized void queue(List<SqlType> types, @Nullable Object[] arguments) {
        if (page == null || !types.equals(pageTypes) || page.size() == Batch.TARGET_ROWS) {
            turnPage();
            page = new BatchBuilder(types);
            pageTypes = types;
        }
        page.appendRow(arguments);
    }

    private void turnPage() {
        if (page != null) {
            queue.append(page.build());
            page = null;
        }
    }

    /// Call when the statement's writes are complete.
    synchronized void fireQueued() {
        turnPage();
        queue.read(0, queue.size(), this::fireAfter);
        queue.clear();
    }

    private void fireAfter(Batch rows) {
        for (int row = 0; row < rows.size(); row++) {
            @Nullable Object[] arguments = rows.row(row);
            for (int place = FIRST_TRIGGER; place < arguments.length; place++) {
                TriggerEvent event = eventOf(arguments, place);
                if (event != null) {
                    fire(event, false);
                }
            }
        }
    }

    /// Null if the trigger at that place does not fire.
    private @Nullable TriggerEvent eventOf(@Nullable Object[] arguments, int place) {
        if (!(arguments[place] instanceof Long oid)) {
            return null;
        }
        Table table = catalog.table((Long) requireNonNull(arguments[0]));
        Trigger trigger = table.trigger(oid);
        Trigger.Event event = Trigger.Event.valueOf(String.valueOf(arguments[1]));
        return trigger.firesIn(replica)
                ? new TriggerEvent(
                        schemaOf(table),
                        table,
                        trigger,
                        event,
                        arguments[OLD_ROW],
                        arguments[NEW_ROW])
                : null;
    }

    private String schemaOf(Table table) {
        return catalog.schemaOf(table).name();
    }

    private @Nullable Object fire(TriggerEvent event, boolean mayMissRows) {
        session.triggers().enter(mayMissRows ? Optional.of(event.table()) : Optional.empty());
        try {
            return routines.fire(event);
        } finally {
            session.triggers().leave();
        }
    }

    @Override
    public void close() {
        queue.close();
    }
}
