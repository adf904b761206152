package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.Trigger.Event;
import io.coppice.catalog.print.Naming;
import io.coppice.catalog.print.TriggerPrinter;
import io.coppice.coordinator.system.describe.KeyFunction;
import io.coppice.coordinator.system.describe.Routines;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Keywords;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A trigger by which PostgreSQL would keep a key: four for a foreign key, and one for a deferrable one. Tools read them to
/// see whether a key is turned off.
///
/// @param other the table at a foreign key's other end, or zero
public record KeyTrigger(Table table, Trigger trigger, long constraint, long index, long other) {
    /// They are not stored, so their oids are derived from the key's, far above those in use.
    private static final long FIRST_OID = 3L << 30;

    /// Those of a table's own keys. Only a key that is no partition's copy has some on the table that it refers to.
    static List<KeyTrigger> of(Catalog catalog, Table child) {
        List<KeyTrigger> found = new ArrayList<>();
        for (Constraint.ForeignKey key : child.constraints(Constraint.ForeignKey.class)) {
            if (catalog.originalOf(child, key).isEmpty()) {
                Table parent = catalog.table(key.parent());
                found.add(of(parent, key, child.oid(), Event.DELETE, key.onDelete()));
                found.add(of(parent, key, child.oid(), Event.UPDATE, key.onUpdate()));
            }
            found.add(of(child, key, key.parent(), Event.INSERT, null));
            found.add(of(child, key, key.parent(), Event.UPDATE, null));
        }
        for (Constraint.Key key : child.constraints(Constraint.Key.class)) {
            if (child.deferralOf(key).isDeferrable()) {
                String name = (key.primary() ? "PK" : "Unique") + "_ConstraintTrigger_";
                Trigger trigger =
                        triggerOf(
                                child,
                                key,
                                0,
                                name,
                                List.of(Event.INSERT, Event.UPDATE),
                                KeyFunction.RECHECK.oid(),
                                child.deferralOf(key));
                found.add(new KeyTrigger(child, trigger, key.oid(), key.index(), 0));
            }
        }
        return found;
    }

    /// @param number its place among those of its key
    private static Trigger triggerOf(
            Table table,
            Constraint key,
            int number,
            String name,
            List<Event> events,
            long function,
            Deferral deferral) {
        long oid = FIRST_OID + 4 * key.oid() + number;
        Trigger.Firing firing =
                table.disabledTriggers().contains(key.oid())
                        ? Trigger.Firing.DISABLED
                        : Trigger.Firing.ORIGIN;
        return new Trigger(
                oid,
                name + oid,
                Trigger.Timing.AFTER,
                true,
                events,
                List.of(),
                null,
                function,
                List.of(),
                firing,
                null,
                null,
                deferral,
                null,
                null);
    }

    /// @param action null for the check of the referring rows
    private static KeyTrigger of(
            Table table,
            Constraint.ForeignKey key,
            long other,
            Event event,
            Constraint.@Nullable Action action) {
        int ofUpdate = event == Event.UPDATE ? 1 : 0;
        boolean mayWait = action == null || action == Constraint.Action.NO_ACTION;
        Trigger trigger =
                triggerOf(
                        table,
                        key,
                        (action == null ? 2 : 0) + ofUpdate,
                        "RI_ConstraintTrigger_" + (action == null ? "c_" : "a_"),
                        List.of(event),
                        KeyFunction.of(action, event == Event.UPDATE).oid(),
                        mayWait ? key.deferral() : Deferral.NOT_DEFERRABLE);
        return new KeyTrigger(table, trigger, key.oid(), key.parentIndex(), other);
    }

    String definition(Naming naming, boolean pretty) {
        return "CREATE CONSTRAINT TRIGGER \"%s\" AFTER %s ON %s %s%sFOR EACH ROW EXECUTE FUNCTION %s()"
                .formatted(
                        trigger.name(),
                        String.join(" OR ", Lists.map(trigger.events(), Event::name)),
                        pretty ? naming.relation(table.oid()) : naming.qualified(table),
                        other == 0 ? "" : "FROM " + naming.relation(other) + " ",
                        new TriggerPrinter(naming, table, trigger).deferral(),
                        Keywords.quoteIfNeeded(
                                Routines.find(naming.catalog(), trigger.function())
                                        .orElseThrow()
                                        .routine()
                                        .name()));
    }
}
