package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TriggerScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Utility;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// SET CONSTRAINTS.
public record SetConstraintsCommand(DdlContext context) {
    /// Returns the command tag.
    public String run(Utility.SetConstraints statement) {
        Set<Long> oids = new HashSet<>();
        statement.names().forEach(name -> addNamed(name, statement.deferred(), oids));
        boolean all = statement.names().isEmpty();
        if (all && !statement.deferred()) {
            // First, so that the keys which they break for a moment are still deferred.
            fireTriggers(true);
        }
        context.scope().setConstraints(all ? null : oids, statement.deferred());
        fireTriggers(false);
        return "SET CONSTRAINTS";
    }

    private void fireTriggers(boolean all) {
        if (!TriggerScope.of(context.scope()).deferredTriggers().isEmpty()) {
            context.host().triggers().fireDeferred(all);
        }
    }

    /// A name stands for every constraint that has it, in the first schema where one does.
    private void addNamed(QualifiedName name, boolean deferred, Set<Long> oids) {
        List<Table> owners =
                schemasFor(name).stream()
                        .map(schema -> ownersIn(schema, name.name()))
                        .filter(tables -> !tables.isEmpty())
                        .findFirst()
                        .orElseThrow(() -> noSuchConstraint(name));
        for (Table owner : owners) {
            Trigger trigger = constraintTrigger(owner, name.name());
            if (trigger != null) {
                requireDeferrable(name, deferred, requireNonNull(trigger.deferral()));
                new TriggerStore(context)
                        .withCopies(owner, trigger, (_, each) -> oids.add(each.oid()));
            }
            Constraint constraint = owner.findConstraint(name.name()).orElse(null);
            if (constraint == null) {
                continue;
            }
            requireDeferrable(name, deferred, owner.deferralOf(constraint));
            context.catalog()
                    .withCopies(owner, constraint)
                    .values()
                    .forEach(each -> oids.add(each.oid()));
        }
    }

    private static @Nullable Trigger constraintTrigger(Table table, String name) {
        return table.findTrigger(name).filter(each -> each.deferral() != null).orElse(null);
    }

    private static void requireDeferrable(QualifiedName name, boolean deferred, Deferral deferral) {
        if (deferred && !deferral.isDeferrable()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE, "constraint \"%s\" is not deferrable", name.name());
        }
    }

    private static SqlError noSuchConstraint(QualifiedName name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT, "constraint \"%s\" does not exist", name.name());
    }

    private List<Schema> schemasFor(QualifiedName name) {
        if (name.schema() == null) {
            return new NameResolver(context.planning()).schemas(name);
        }
        Schema schema = new ObjectLookup(context).schema(name.schema());
        if (!schema.isTemporary()) {
            context.rights().require(schema.oid(), Privilege.USAGE);
        }
        return List.of(schema);
    }

    private List<Table> ownersIn(Schema schema, String name) {
        return Lists.filter(
                Lists.only(context.catalog().entriesIn(schema.oid()), Table.class),
                table ->
                        table.findConstraint(name).isPresent()
                                || constraintTrigger(table, name) != null);
    }
}
