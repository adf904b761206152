package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.object.AlterViewCommand;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.storage.PendingRewrite;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// ALTER TABLE. As in PostgreSQL, the actions run by kind and not as they are written. Those that shape
/// the rows change only the definition, then each row is rewritten once, and then come those that check rows.
public final class AlterTableCommand {
    private enum Pass {
        DROP,
        CHANGE_TYPE,
        ADD_COLUMN,
        SET_EXPRESSION,
        SET_NOT_NULL,
        ADD_KEY,
        ADD_OTHER,
        REST
    }

    private final DdlContext context;
    private final long oid;
    private final boolean only;
    private final PendingRewrite rewrite;
    private final List<AlterAction> actions;
    private boolean changedPersistence;

    private AlterTableCommand(DdlContext context, Table table, Ddl.AlterTable statement) {
        this.context = context;
        oid = table.oid();
        only = statement.only() && !table.partitionIds().isEmpty();
        rewrite = new PendingRewrite(context, oid);
        actions = new ArrayList<>(statement.actions());
    }

    public static void alterMaterializedView(DdlContext context, Ddl.AlterTable statement) {
        new ObjectLookup(context)
                .find(Ddl.ObjectKind.MATERIALIZED_VIEW, statement.name(), statement.ifExists())
                .ifPresent(_ -> alter(context, statement));
    }

    public static void alter(DdlContext context, Ddl.AlterTable statement) {
        Relation found = new ObjectLookup(context).findRelation(statement.name()).orElse(null);
        if (found == null) {
            context.failOrSkip(statement.ifExists(), ObjectLookup.noRelation(statement.name()));
            return;
        }
        if (found instanceof View view) {
            new AlterViewCommand(context).alter(view.oid(), statement.actions());
            return;
        }
        List<AlterAction.SetOwner> owners =
                Lists.only(statement.actions(), AlterAction.SetOwner.class);
        if (owners.size() == statement.actions().size()) {
            // An index has no owner but its table's.
            if (found instanceof Entry owned) {
                owners.forEach(action -> new OwnerCommands(context).give(owned, action.role()));
            }
            return;
        }
        Table table = ObjectLookup.withRows(found);
        if (table.isMaterializedView()) {
            MaterializedViewCommands.requireAllowed(table, statement.actions());
        }
        List<AlterAction.DetachPartition> detaches =
                Lists.only(statement.actions(), AlterAction.DetachPartition.class);
        if (Lists.any(
                detaches, detach -> detach.mode() != AlterAction.DetachPartition.Mode.AT_ONCE)) {
            if (statement.actions().size() > 1) {
                throw SqlError.of(
                        SqlState.SYNTAX_ERROR, "DETACH PARTITION must be the only action");
            }
            new ConcurrentDetach(context, table.oid()).run(detaches.getFirst());
            return;
        }
        context.lock(
                table.oid(),
                Collections.max(Lists.map(statement.actions(), AlterTableCommand::lockFor)));
        context.requireNotDetaching(table);
        new AlterTableCommand(context, table, statement).run();
    }

    private void run() {
        if (!actions.stream().allMatch(AlterTableCommand::onlyRenames)) {
            context.requireNoDeferredChecks(oid, "ALTER TABLE");
        }
        if (only) {
            actions.forEach(new ParentOnly(context, context.table(oid))::check);
        }
        for (Pass pass : Pass.values()) {
            Lists.filter(actions, action -> passOf(action) == pass).forEach(this::apply);
            if (pass == Pass.CHANGE_TYPE) {
                new TypeChange(context).rebind(oid, rewrite);
            }
            if (pass == Pass.SET_EXPRESSION) {
                rewrite.run();
            }
        }
        if (!context.table(oid).sqlType().equals(rewrite.original().sqlType())) {
            new TypeDependents(context).refresh(Lists.map(context.family(oid), Table::oid));
        }
    }

    private static boolean onlyRenames(AlterAction action) {
        return action instanceof AlterAction.RenameColumn
                || action instanceof AlterAction.RenameConstraint;
    }

    private static TableLock lockFor(AlterAction action) {
        return switch (action) {
            case AlterAction.ValidateConstraint _,
                    AlterAction.SetStatistics _,
                    AlterAction.SetColumnOptions _,
                    AlterAction.ClusterOn _ ->
                    TableLock.SHARE_UPDATE_EXCLUSIVE;
            case AlterAction.SwitchTriggers _,
                    AlterAction.SetOptions _,
                    AlterAction.ResetOptions _,
                    AlterAction.AddConstraint(ConstraintSpec.References _, _) ->
                    TableLock.SHARE_ROW_EXCLUSIVE;
            default -> TableLock.ACCESS_EXCLUSIVE;
        };
    }

    private static Pass passOf(AlterAction action) {
        return switch (action) {
            case AlterAction.DropColumn _,
                    AlterAction.DropConstraint _,
                    AlterAction.DropIdentity _ ->
                    Pass.DROP;
            case AlterAction.SetType _ -> Pass.CHANGE_TYPE;
            case AlterAction.AddColumn _ -> Pass.ADD_COLUMN;
            case AlterAction.SetExpression change ->
                    change.value() == null ? Pass.DROP : Pass.SET_EXPRESSION;
            case AlterAction.SetNotNull change -> change.notNull() ? Pass.SET_NOT_NULL : Pass.DROP;
            case AlterAction.SetDefault change ->
                    change.value() == null ? Pass.DROP : Pass.ADD_OTHER;
            case AlterAction.AddKeyUsingIndex _ -> Pass.ADD_KEY;
            case AlterAction.AddConstraint(ConstraintSpec.NotNull _, _) -> Pass.SET_NOT_NULL;
            case AlterAction.AddConstraint(ConstraintSpec.Exclude _, _) -> Pass.ADD_KEY;
            case AlterAction.AddConstraint add ->
                    add.constraint() instanceof ConstraintSpec.Key ? Pass.ADD_KEY : Pass.ADD_OTHER;
            case AlterAction.AddIdentity _ -> Pass.ADD_OTHER;
            case AlterAction.RenameColumn _,
                    AlterAction.AlterIdentity _,
                    AlterAction.Tune _,
                    AlterAction.SetLogged _,
                    AlterAction.AlterConstraint _,
                    AlterAction.SwitchRowSecurity _,
                    AlterAction.SwitchTriggers _,
                    AlterAction.RenameConstraint _,
                    AlterAction.ValidateConstraint _,
                    AlterAction.SetOptions _,
                    AlterAction.ResetOptions _,
                    AlterAction.AttachPartition _,
                    AlterAction.DetachPartition _,
                    AlterAction.SetOwner _ ->
                    Pass.REST;
        };
    }

    private void apply(AlterAction action) {
        ColumnCommands columns = new ColumnCommands(context);
        ConstraintCommands constraints = new ConstraintCommands(context);
        PartitionCommands partitions = new PartitionCommands(context);
        switch (action) {
            case AlterAction.AddColumn add -> {
                if (columns.add(oid, add, rewrite)) {
                    for (ConstraintSpec spec : add.constraints()) {
                        actions.add(new AlterAction.AddConstraint(spec, false));
                    }
                }
            }
            case AlterAction.DropColumn drop -> new ColumnCommands(context).drop(oid, drop);
            case AlterAction.RenameColumn rename -> {
                columns.rename(oid, rename);
                new MaterializedViewCommands(context).followColumnNames(oid);
            }
            case AlterAction.SetType change -> new TypeChange(context).apply(oid, change, rewrite);
            case AlterAction.SetDefault change -> columns.setDefault(oid, change, only);
            case AlterAction.SetExpression change ->
                    new GeneratedColumns(context).alter(oid, change, rewrite);
            case AlterAction.SetNotNull change -> columns.setNotNull(oid, change, only);
            case AlterAction.AddIdentity add -> new IdentityColumns(context).add(oid, add);
            case AlterAction.AlterIdentity change ->
                    new IdentityColumns(context).alter(oid, change);
            case AlterAction.AddKeyUsingIndex add -> new IndexAttachment(context).makeKey(oid, add);
            case AlterAction.DropIdentity drop -> new IdentityColumns(context).drop(oid, drop);
            case AlterAction.AddConstraint(ConstraintSpec.Key key, _) ->
                    constraints.addKey(context.table(oid), key, ExistingRows.CHECKED, only);
            case AlterAction.AddConstraint(ConstraintSpec.Exclude exclude, _) ->
                    new ExclusionCommands(context)
                            .add(context.table(oid), exclude, ExistingRows.CHECKED, only);
            case AlterAction.AddConstraint(var constraint, boolean notValid) ->
                    constraints.addAll(
                            oid,
                            List.of(constraint),
                            notValid ? ExistingRows.TRUSTED : ExistingRows.CHECKED);
            case AlterAction.DropConstraint drop ->
                    new ConstraintCommands(context).drop(oid, drop, only);
            case AlterAction.RenameConstraint(var name, var newName) ->
                    constraints.rename(oid, name, newName);
            case AlterAction.AlterConstraint change ->
                    new ForeignKeyCommands(context).alter(oid, change);
            case AlterAction.SwitchTriggers change ->
                    new TriggerSwitch(context).apply(oid, change, only);
            case AlterAction.SwitchRowSecurity change ->
                    new PolicyCommands(context).apply(oid, change);
            case AlterAction.ValidateConstraint(var name) -> constraints.validate(oid, name);
            case AlterAction.SetOptions(var options) ->
                    new TableOptions(context).set(oid, options, only);
            case AlterAction.ResetOptions(var options) ->
                    new TableOptions(context).reset(oid, options, only);
            case AlterAction.AttachPartition(var partition, var bound) ->
                    partitions.attach(oid, locked(partition).oid(), bound, ExistingRows.CHECKED);
            case AlterAction.DetachPartition(var partition, _) ->
                    partitions.detach(oid, locked(partition));
            case AlterAction.SetLogged(boolean logged) -> setLogged(logged);
            case AlterAction.Tune tune -> new TuningCommands(context).apply(oid, tune, only);
            case AlterAction.SetOwner(var role) ->
                    new OwnerCommands(context).give(context.table(oid), role);
        }
    }

    private Table locked(QualifiedName partition) {
        Table parent = context.table(oid);
        if (parent.partitioning() == null) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a partitioned table", parent.name());
        }
        return new ObjectLookup(context).lockedTable(partition, TableLock.ACCESS_EXCLUSIVE);
    }

    private void setLogged(boolean logged) {
        if (changedPersistence) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "cannot change persistence setting twice");
        }
        changedPersistence = new TablePersistence(context).setLogged(oid, logged);
    }
}
