package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import java.util.List;
import java.util.function.BiConsumer;

/// ENABLE and DISABLE TRIGGER. ALL includes those that keep foreign keys and deferrable keys.
record TriggerSwitch(DdlContext context) {
    void apply(long oid, AlterAction.SwitchTriggers action, boolean only) {
        Table named = context.table(oid);
        Trigger.Firing firing = Trigger.Firing.valueOf(action.firing().name());
        List<Trigger> chosen =
                action.name() == null
                        ? named.triggers()
                        : List.of(ObjectLookup.trigger(named, action.name()));
        TriggerStore store = new TriggerStore(context);
        BiConsumer<Table, Trigger> change =
                (owner, each) -> {
                    if (each.firing() != firing && (!only || owner.oid() == oid)) {
                        store.replace(owner, each.with(firing));
                    }
                };
        chosen.forEach(trigger -> store.withCopies(named, trigger, change));
        if (action.internal()) {
            context.family(oid, only)
                    .forEach(table -> apply(table, firing != Trigger.Firing.DISABLED));
        }
    }

    private void apply(Table table, boolean enable) {
        List<Constraint> constraints = triggeredBy(table);
        if (!constraints.isEmpty() && !context.rights().isSuperuser()) {
            throw SqlError.of(
                    SqlState.INSUFFICIENT_PRIVILEGE,
                    "permission denied: \"%s\" is a system trigger",
                    constraints.getFirst().name());
        }
        List<Long> disabled = enable ? List.of() : Lists.map(constraints, Constraint::oid);
        if (!disabled.equals(table.disabledTriggers())) {
            context.edit(table.oid(), draft -> draft.disabledTriggers = disabled);
        }
    }

    private List<Constraint> triggeredBy(Table table) {
        List<Constraint> own =
                Lists.filter(
                        table.constraints(),
                        constraint ->
                                constraint instanceof Constraint.ForeignKey
                                        || table.deferralOf(constraint).isDeferrable());
        return Lists.concat(
                own,
                Lists.map(context.catalog().referencesToRowsOf(table), Catalog.Reference::key));
    }
}
