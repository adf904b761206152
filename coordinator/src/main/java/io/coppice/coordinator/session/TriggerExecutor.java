package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.coordinator.ddl.context.DdlTriggers;
import io.coppice.coordinator.procedural.TriggerEvent;
import io.coppice.coordinator.procedural.WhenCondition;
import io.coppice.coordinator.txn.DeferredTriggers;
import io.coppice.coordinator.txn.TriggerScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.planner.access.Identity;
import io.coppice.planner.bind.StatementTrigger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Fires the triggers of one statement. The arguments for a row are those of `TriggerCalls`.
final class TriggerExecutor implements DdlTriggers, AutoCloseable {
    private static final Comparator<StatementTrigger> ORDER_BEFORE =
            Comparator.comparingInt(
                    each ->
                            List.of(
                                            Trigger.Event.INSERT,
                                            Trigger.Event.UPDATE,
                                            Trigger.Event.DELETE)
                                    .indexOf(each.event()));
    private static final int OLD_ROW = 2;
    private static final int NEW_ROW = 3;
    private static final int FIRST_TRIGGER = 4;

    private final Session session;
    private final StatementContext context;
    private final Catalog catalog;
    private final boolean replica;

    /// A write that goes row by row has new sites for each row.
    private final Set<CallSite> passed = Collections.newSetFromMap(new WeakHashMap<>());

    private final Map<Long, Table> owners = new HashMap<>();
    private final Map<Long, SqlType> rowTypes = new HashMap<>();
    private final Map<Long, List<Integer>> columnIds = new HashMap<>();
    private final Map<Long, PartitionTriggers> partitions = new HashMap<>();
    private final Map<Long, WhenCondition> conditions = new HashMap<>();

    /// The triggers that have been found to need a firing for each row.
    private final Set<Long> unbatched = new HashSet<>();

    private AfterQueue queue;
    private boolean ownsQueue = true;

    TriggerExecutor(Session session, StatementContext context) {
        this.session = session;
        this.context = context;
        catalog = context.catalog();
        replica = session.settings().isReplica();
        queue = new AfterQueue(session.shared().spillFolder);
    }

    /// Leaves its AFTER triggers to the statement whose foreign key it acts for.
    void queueWith(TriggerExecutor outer) {
        queue = outer.queue;
        ownsQueue = false;
    }

    void beforeStatement(List<StatementTrigger> writes) {
        for (StatementTrigger each : writes.stream().sorted(ORDER_BEFORE).toList()) {
            if (queue.begin(each)) {
                fire(each, Trigger.Timing.BEFORE, context.identity());
            }
        }
    }

    /// Settles the statement's writes, and fires what has waited for that.
    void afterStatement(List<StatementTrigger> writes) {
        queue.endPart(context.identity(), writes.stream().sorted(ORDER_BEFORE.reversed()).toList());
        TriggerScope.of(context.scope())
                .setActionRunner(new ActionStatements(session, context, this));
        context.scope().advance();
        if (ownsQueue) {
            queue.drain(
                    (part, firings) -> fireAll(firings, part.identity()),
                    part ->
                            part.triggers()
                                    .forEach(
                                            each ->
                                                    fire(
                                                            each,
                                                            Trigger.Timing.AFTER,
                                                            part.identity())));
            queue.close();
            queue = new AfterQueue(session.shared().spillFolder);
        }
    }

    private void fire(StatementTrigger write, Trigger.Timing timing, Identity identity) {
        Table table = ownerOf(write.table());
        for (long oid : write.triggers()) {
            TriggerEvent event = eventOf(table, table.trigger(oid), write.event(), null, null);
            if (event.trigger().timing() == timing && isDue(event)) {
                fire(event, identity, null);
            }
        }
    }

    @Override
    public void fireOnTruncate(Table table, Trigger.Timing timing) {
        List<Trigger> triggers =
                Lists.filter(
                        table.triggers(), each -> each.firesOn(Trigger.Event.TRUNCATE, List.of()));
        fire(
                new StatementTrigger(
                        table.oid(), Trigger.Event.TRUNCATE, Lists.map(triggers, Trigger::oid)),
                timing,
                context.identity());
    }

    synchronized @Nullable Object beforeRow(CallSite site, @Nullable Object[] arguments) {
        boolean mayMissRows = !passed.add(site);
        Table table = tableOf(arguments);
        if (table.partitioning() != null) {
            return partitionsOf(table)
                    .before(
                            eventOf(arguments),
                            arguments[OLD_ROW],
                            arguments[NEW_ROW],
                            assignedOf(arguments),
                            mayMissRows);
        }
        if (!(arguments[FIRST_TRIGGER] instanceof Long oid)
                || !table.trigger(oid).firesIn(replica)) {
            return arguments[NEW_ROW] != null ? arguments[NEW_ROW] : arguments[OLD_ROW];
        }
        return fireBefore(
                eventOf(
                        table,
                        table.trigger(oid),
                        eventOf(arguments),
                        arguments[OLD_ROW],
                        arguments[NEW_ROW]),
                mayMissRows ? table : null);
    }

    synchronized void queue(List<SqlType> types, @Nullable Object[] arguments) {
        Table table = tableOf(arguments);
        Trigger.Event event = eventOf(arguments);
        SqlType row = types.get(OLD_ROW);
        queue.capture(table, event, arguments[OLD_ROW], arguments[NEW_ROW]);
        if (table.partitioning() != null) {
            partitionsOf(table)
                    .after(event, arguments[OLD_ROW], arguments[NEW_ROW], assignedOf(arguments))
                    .forEach(each -> queue.add(each, row));
            return;
        }
        for (int place = FIRST_TRIGGER; place < arguments.length; place++) {
            if (arguments[place] instanceof Long oid && table.trigger(oid).firesIn(replica)) {
                queue.add(
                        new AfterQueue.RowFiring(
                                table.oid(),
                                table.oid(),
                                oid,
                                event,
                                arguments[OLD_ROW],
                                arguments[NEW_ROW]),
                        row);
            }
        }
    }

    private Table tableOf(@Nullable Object[] arguments) {
        return ownerOf((Long) requireNonNull(arguments[0]));
    }

    private static Trigger.Event eventOf(@Nullable Object[] arguments) {
        return Trigger.Event.valueOf(String.valueOf(arguments[1]));
    }

    TriggerEvent eventOf(
            Table table,
            Trigger trigger,
            Trigger.Event event,
            @Nullable Object old,
            @Nullable Object next) {
        return new TriggerEvent(catalog.schemaOf(table).name(), table, trigger, event, old, next);
    }

    private static List<Integer> assignedOf(@Nullable Object[] arguments) {
        return Lists.generate(
                arguments.length - FIRST_TRIGGER,
                i -> ((Long) requireNonNull(arguments[FIRST_TRIGGER + i])).intValue());
    }

    private Table ownerOf(long oid) {
        return owners.computeIfAbsent(oid, _ -> Trigger.ownerOf(catalog.find(oid).orElseThrow()));
    }

    private PartitionTriggers partitionsOf(Table table) {
        return partitions.computeIfAbsent(
                table.oid(), _ -> new PartitionTriggers(catalog, table, this));
    }

    /// Whether a trigger that no plan has chosen fires in this session, and its WHEN holds.
    boolean isDue(TriggerEvent event) {
        Trigger trigger = event.trigger();
        Definition condition = trigger.condition();
        if (condition == null || !trigger.firesIn(replica)) {
            return trigger.firesIn(replica);
        }
        RoutineFrame frame =
                new RoutineFrame(
                        session,
                        new RoutineCaller.Statement(session, context, context.identity(), true));
        return conditions
                .computeIfAbsent(trigger.oid(), _ -> new WhenCondition(condition, catalog))
                .holds(event, frame);
    }

    private void fireAll(List<AfterQueue.RowFiring> firings, Identity identity) {
        for (int from = 0, to = 0; from < firings.size(); from = to) {
            while (to < firings.size()
                    && firings.get(to).trigger() == firings.get(from).trigger()) {
                to++;
            }
            List<AfterQueue.RowFiring> run = firings.subList(from, to);
            if (run.size() < BatchedFirings.MIN_ROWS || !firedTogether(run, identity)) {
                run.forEach(firing -> fireOrDefer(firing, identity));
            }
        }
    }

    private boolean firedTogether(List<AfterQueue.RowFiring> run, Identity identity) {
        Trigger trigger = ownerOf(run.getFirst().owner()).trigger(run.getFirst().trigger());
        if (trigger.deferral() != null
                || trigger.hasTransitionTable()
                || unbatched.contains(trigger.oid())) {
            return false;
        }
        session.triggers().enter(Optional.empty());
        try {
            if (!context.routines().fireTogether(Lists.map(run, this::eventOf), identity)) {
                unbatched.add(trigger.oid());
                return false;
            }
            return true;
        } finally {
            session.triggers().leave();
        }
    }

    private TriggerEvent eventOf(AfterQueue.RowFiring firing) {
        Table owner = ownerOf(firing.owner());
        UnaryOperator<@Nullable Object> own =
                row -> firing.named() == owner.oid() ? row : PartitionTriggers.convert(row, owner);
        return eventOf(
                owner,
                owner.trigger(firing.trigger()),
                firing.event(),
                own.apply(firing.oldRow()),
                own.apply(firing.newRow()));
    }

    private void fireOrDefer(AfterQueue.RowFiring firing, Identity identity) {
        Table owner = ownerOf(firing.owner());
        Trigger trigger = owner.trigger(firing.trigger());
        TriggerEvent event = eventOf(firing);
        @Nullable Object[] rows = {event.oldRow(), event.newRow()};
        DeferredTriggers deferred = TriggerScope.of(context.scope()).deferredTriggers();
        if (deferred.defers(trigger)) {
            SqlType type = rowTypes.computeIfAbsent(owner.oid(), _ -> owner.sqlType());
            byte[] encoded =
                    BatchCodec.encode(
                            Batch.ofRows(List.of(type, type), Collections.singletonList(rows)));
            deferred.add(
                    new DeferredTriggers.Firing(
                            owner.oid(),
                            trigger.oid(),
                            firing.event(),
                            identity.current().oid(),
                            type,
                            columnIds.computeIfAbsent(
                                    owner.oid(), _ -> Lists.map(owner.columns(), Column::id)),
                            encoded));
        } else {
            fire(event, identity, null);
        }
    }

    @Override
    public void fireDeferred(boolean all) {
        DeferredTriggers deferred = TriggerScope.of(context.scope()).deferredTriggers();
        Predicate<DeferredTriggers.Firing> isDue =
                each -> all || triggerOf(each).filter(deferred::defers).isEmpty();
        for (var due = deferred.take(isDue); !due.isEmpty(); due = deferred.take(isDue)) {
            due.forEach(each -> triggerOf(each).ifPresent(trigger -> fireLate(each, trigger)));
        }
    }

    /// Empty if it has been dropped meanwhile.
    private Optional<Trigger> triggerOf(DeferredTriggers.Firing firing) {
        return context.catalog().find(firing.table()).stream()
                .flatMap(entry -> ((Table) entry).triggers().stream())
                .filter(each -> each.oid() == firing.trigger())
                .findFirst();
    }

    private void fireLate(DeferredTriggers.Firing firing, Trigger trigger) {
        Table table = context.catalog().table(firing.table());
        @Nullable Object[] rows =
                BatchCodec.decode(List.of(firing.type(), firing.type()), firing.rows()).row(0);
        Identity identity = context.identity();
        if (identity.current().oid() != firing.role()) {
            Role role =
                    catalog.findRole(firing.role())
                            .orElseThrow(
                                    () ->
                                            SqlError.of(
                                                    SqlState.UNDEFINED_OBJECT,
                                                    "invalid role OID: %d",
                                                    firing.role()));
            identity = new Identity(identity.session(), role, true);
        }
        fire(
                eventOf(
                        table,
                        trigger,
                        firing.event(),
                        asRowOf(table, rows[0], firing),
                        asRowOf(table, rows[1], firing)),
                identity,
                null);
    }

    /// A row that has waited, with the columns that its table has now.
    private static @Nullable Object asRowOf(
            Table table, @Nullable Object waited, DeferredTriggers.Firing firing) {
        if (!(waited instanceof SqlRow row)) {
            return null;
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Column column : table.columns()) {
            int place = firing.columnIds().indexOf(column.id());
            values.add(place < 0 ? null : row.values().get(place));
        }
        return table.sqlType().row(values);
    }

    /// @param lacksRows see [RunningTriggers]
    @Nullable Object fireBefore(TriggerEvent event, @Nullable Table lacksRows) {
        return fire(event, context.identity(), lacksRows);
    }

    private @Nullable Object fire(
            TriggerEvent event, Identity identity, @Nullable Table lacksRows) {
        TransientTables tables =
                event.trigger().hasTransitionTable()
                        ? queue.transitionTablesOf(event)
                        : TransientTables.NONE;
        session.triggers().enter(Optional.ofNullable(lacksRows));
        try {
            return context.routines().fire(event, identity, tables);
        } finally {
            session.triggers().leave();
        }
    }

    @Override
    public void close() {
        if (ownsQueue) {
            queue.close();
        }
    }
}
