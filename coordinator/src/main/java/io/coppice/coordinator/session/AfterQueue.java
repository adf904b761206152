package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.coordinator.procedural.TriggerEvent;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.Identity;
import io.coppice.planner.bind.StatementTrigger;
import io.coppice.planner.bind.SystemRelations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/// What waits for the end of a statement: its AFTER triggers and their transition tables. The statements that carry out
/// its foreign keys' actions add to the same queue.
final class AfterQueue implements AutoCloseable {
    /// One firing of a row trigger.
    ///
    /// @param named the table that the statement names, whose type the rows have
    /// @param owner that or one of its partitions
    record RowFiring(
            long named,
            long owner,
            long trigger,
            Trigger.Event event,
            @Nullable Object oldRow,
            @Nullable Object newRow) {}

    /// A statement that has made its writes, and whose firings end at `end`.
    record Part(Identity identity, long end, List<StatementTrigger> triggers) {}

    private record Write(long table, Trigger.Event event) {}

    private record Transition(Write write, boolean isNew) {}

    /// The columns of one table's firings: four numbers, and then for the old row and the new whether it is there, and its fields.
    private record Layout(List<String> names, List<SqlType> fields, List<SqlType> columns) {
        private static final List<SqlType> NUMBERS =
                List.of(SqlType.OID, SqlType.OID, SqlType.OID, SqlType.INT4);

        static Layout of(CompositeType row) {
            List<SqlType> ofRow = Lists.concat(List.of(SqlType.BOOL), row.parts());
            return new Layout(
                    row.names(), row.parts(), Lists.concat(NUMBERS, Lists.concat(ofRow, ofRow)));
        }

        private int startOf(boolean isNew) {
            return NUMBERS.size() + (isNew ? 1 + fields.size() : 0);
        }

        void spread(@Nullable Object row, @Nullable Object[] values, boolean isNew) {
            if (row instanceof SqlRow given) {
                values[startOf(isNew)] = true;
                System.arraycopy(
                        given.values().toArray(), 0, values, startOf(isNew) + 1, fields.size());
            }
        }

        @Nullable SqlRow gather(@Nullable Object[] values, boolean isNew) {
            int first = startOf(isNew) + 1;
            return values[first - 1] == null
                    ? null
                    : new SqlRow(
                            names,
                            fields,
                            Arrays.<@Nullable Object>asList(values)
                                    .subList(first, first + fields.size()));
        }
    }

    private final Map<Long, Layout> layouts = new HashMap<>();
    private final SpillFolder folder;
    private final RowSpool firings;
    private final List<Part> parts = new ArrayList<>();
    private final Set<Write> begun = new HashSet<>();
    private final Map<Transition, RowSpool> transitions = new HashMap<>();

    AfterQueue(SpillFolder folder) {
        this.folder = folder;
        firings = new RowSpool(folder);
    }

    /// Returns whether it is the first such write.
    boolean begin(StatementTrigger write) {
        return begun.add(new Write(write.table(), write.event()));
    }

    /// Each field gets a column, which is far cheaper to spill than a row.
    synchronized void add(RowFiring firing, SqlType row) {
        Layout layout =
                layouts.computeIfAbsent(firing.named(), _ -> Layout.of((CompositeType) row));
        @Nullable Object[] values = new Object[layout.columns().size()];
        values[0] = firing.named();
        values[1] = firing.owner();
        values[2] = firing.trigger();
        values[3] = (long) firing.event().ordinal();
        layout.spread(firing.oldRow(), values, false);
        layout.spread(firing.newRow(), values, true);
        firings.add(layout.columns(), values);
    }

    /// Keeps a changed row for the transition tables that ask for it.
    void capture(
            Table table, Trigger.Event event, @Nullable Object oldRow, @Nullable Object newRow) {
        if (!Lists.any(table.triggers(), Trigger::hasTransitionTable)) {
            return;
        }
        List<Trigger> readers =
                Lists.filter(
                        table.triggers(),
                        each -> each.hasTransitionTable() && each.firesOn(event, List.of()));
        if (oldRow instanceof SqlRow row && Lists.any(readers, each -> each.oldTable() != null)) {
            rowsOf(table, event, false).add(row.types(), row.values().toArray());
        }
        if (newRow instanceof SqlRow row && Lists.any(readers, each -> each.newTable() != null)) {
            rowsOf(table, event, true).add(row.types(), row.values().toArray());
        }
    }

    private RowSpool rowsOf(Table table, Trigger.Event event, boolean isNew) {
        return transitions.computeIfAbsent(
                new Transition(new Write(table.oid(), event), isNew), _ -> new RowSpool(folder));
    }

    TransientTables transitionTablesOf(TriggerEvent event) {
        List<TransientTables.Named> tables = new ArrayList<>();
        for (boolean isNew : List.of(false, true)) {
            String name = isNew ? event.trigger().newTable() : event.trigger().oldTable();
            if (name != null) {
                RowSpool rows = rowsOf(event.table(), event.event(), isNew);
                tables.add(
                        new TransientTables.Named(
                                new SystemRelations.Definition(
                                        "transition",
                                        name,
                                        event.table().oid(),
                                        event.table().columns()),
                                sink -> rows.read(0, rows.size(), sink)));
            }
        }
        return new TransientTables(tables);
    }

    /// A statement trigger fires once, after the last part that sets it off.
    void endPart(Identity identity, List<StatementTrigger> triggers) {
        for (Part earlier : parts) {
            earlier.triggers().replaceAll(old -> without(old, triggers));
        }
        parts.add(new Part(identity, firings.size(), new ArrayList<>(triggers)));
    }

    private static StatementTrigger without(StatementTrigger old, List<StatementTrigger> later) {
        List<Long> left = old.triggers();
        for (StatementTrigger each : later) {
            if (each.event() == old.event()) {
                left = Lists.except(left, each.triggers());
            }
        }
        return new StatementTrigger(old.table(), old.event(), left);
    }

    /// Goes through the parts in order, each with its rows first, a page at a time.
    void drain(BiConsumer<Part, List<RowFiring>> ofRows, Consumer<Part> ofStatement) {
        long start = 0;
        for (Part part : parts) {
            firings.read(
                    start,
                    part.end(),
                    rows -> {
                        ofRows.accept(
                                part, Lists.generate(rows.size(), row -> firingOf(rows.row(row))));
                        return true;
                    });
            ofStatement.accept(part);
            start = part.end();
        }
    }

    private RowFiring firingOf(@Nullable Object[] row) {
        IntToLongFunction number = place -> (Long) requireNonNull(row[place]);
        Layout layout = requireNonNull(layouts.get(number.applyAsLong(0)));
        return new RowFiring(
                number.applyAsLong(0),
                number.applyAsLong(1),
                number.applyAsLong(2),
                Trigger.Event.values()[(int) number.applyAsLong(3)],
                layout.gather(row, false),
                layout.gather(row, true));
    }

    @Override
    public void close() {
        firings.close();
        transitions.values().forEach(RowSpool::close);
    }
}
