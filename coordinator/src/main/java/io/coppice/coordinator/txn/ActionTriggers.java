package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint.Action;
import io.coppice.catalog.model.Constraint.ForeignKey;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import java.util.Collections;
import java.util.List;

/// Refuses a referential action that ought to set off a trigger. Actions run on the datanodes, which keep no list of
/// the rows that they change.
final class ActionTriggers {
    private ActionTriggers() {}

    /// @param child a table whose rows have been changed for the sake of `written`
    static void requireNone(Table child, List<WrittenTable> written, Catalog catalog) {
        for (ForeignKey key : child.constraints(ForeignKey.class)) {
            long parent = catalog.rootOf(catalog.table(key.parent())).oid();
            for (WrittenTable each : written) {
                if (catalog.rootOf(each.table()).oid() == parent
                        && Lists.any(child.triggers(), trigger -> wouldFire(trigger, key, each))) {
                    throw SqlError.unsupported(
                            "an action of foreign key \"%s\" that sets off a trigger of \"%s\"",
                            key.name(), child.name());
                }
            }
        }
    }

    private static boolean wouldFire(Trigger trigger, ForeignKey key, WrittenTable parent) {
        boolean deletes = parent.deleted() && key.onDelete() == Action.CASCADE;
        boolean followsKey =
                key.onUpdate() == Action.CASCADE || ForeignKey.overwritesKey(key.onUpdate());
        boolean updates =
                (parent.deleted() && ForeignKey.overwritesKey(key.onDelete()))
                        || (!parent.assigned().isEmpty() && followsKey);
        boolean ofKey =
                trigger.columns().isEmpty()
                        || !Collections.disjoint(trigger.columns(), key.columns());
        return trigger.firesIn(false)
                && ((deletes && trigger.events().contains(Trigger.Event.DELETE))
                        || (updates && ofKey && trigger.events().contains(Trigger.Event.UPDATE)));
    }
}
