package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Relation;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Ddl;
import java.util.List;
import java.util.Optional;

/// ALTER TABLE.
record AlterTableCommand(DdlContext context) {
    void alter(Ddl.AlterTable statement) {
        Optional<Relation> found = context.findRelation(statement.name());
        if (found.isEmpty()) {
            context.failOrSkip(statement.ifExists(), DdlContext.noRelation(statement.name()));
            return;
        }
        if (statement.actions().stream().allMatch(AlterAction.SetOwner.class::isInstance)) {
            if (found.get() instanceof Entry owned) {
                statement.actions().forEach(action -> apply(owned.oid(), action));
            }
            return;
        }
        long oid = DdlContext.asTable(found.get()).oid();
        context.lock(
                oid,
                statement.actions().stream().allMatch(AlterTableCommand::sparesReaders)
                        ? TableLock.SHARE_ROW_EXCLUSIVE
                        : TableLock.ACCESS_EXCLUSIVE);
        statement.actions().forEach(action -> apply(oid, action));
    }

    private static boolean sparesReaders(AlterAction action) {
        return action instanceof AlterAction.ValidateConstraint
                || action instanceof AlterAction.SetOptions
                || action instanceof AlterAction.ResetOptions
                || action instanceof AlterAction.AddConstraint(ConstraintSpec.References _, _);
    }

    private void apply(long table, AlterAction action) {
        ColumnCommands columns = new ColumnCommands(context);
        ConstraintCommands constraints = new ConstraintCommands(context);
        switch (action) {
            case AlterAction.AddColumn add -> columns.add(table, add);
            case AlterAction.DropColumn drop ->
                    new DropCascade(context, drop.cascade()).dropColumn(table, drop);
            case AlterAction.RenameColumn rename -> columns.rename(table, rename);
            case AlterAction.SetType change -> new TypeChange(context).apply(table, change);
            case AlterAction.SetDefault change -> columns.setDefault(table, change);
            case AlterAction.SetExpression change ->
                    new GeneratedColumns(context).alter(table, change);
            case AlterAction.SetNotNull change -> columns.setNotNull(table, change);
            case AlterAction.AddIdentity add -> columns.addIdentity(table, add);
            case AlterAction.AlterIdentity change -> columns.alterIdentity(table, change);
            case AlterAction.AddKeyUsingIndex add ->
                    new IndexAttachment(context).makeKey(table, add);
            case AlterAction.DropIdentity drop -> columns.dropIdentity(table, drop);
            case AlterAction.AddConstraint(var constraint, boolean notValid) ->
                    constraints.addAll(
                            table,
                            List.of(constraint),
                            notValid
                                    ? ConstraintCommands.Rows.TRUSTED
                                    : ConstraintCommands.Rows.CHECKED);
            case AlterAction.DropConstraint drop ->
                    new DropCascade(context, drop.cascade()).dropConstraint(table, drop);
            case AlterAction.RenameConstraint(var name, var newName) ->
                    constraints.rename(table, name, newName);
            case AlterAction.ValidateConstraint(var name) -> constraints.validate(table, name);
            case AlterAction.SetOptions(var options) ->
                    new TableOptions(context).set(table, options);
            case AlterAction.ResetOptions(var options) ->
                    new TableOptions(context).reset(table, options);
            case AlterAction.AttachPartition(var partition, var bound) ->
                    new PartitionCommands(context)
                            .attach(
                                    table,
                                    context.lockedTable(partition, TableLock.ACCESS_EXCLUSIVE)
                                            .oid(),
                                    bound,
                                    ConstraintCommands.Rows.CHECKED);
            case AlterAction.DetachPartition(var partition) ->
                    new PartitionCommands(context)
                            .detach(
                                    table,
                                    context.lockedTable(partition, TableLock.ACCESS_EXCLUSIVE));
            case AlterAction.SetOwner(var role) ->
                    new OwnerCommands(context)
                            .give(context.catalog().find(table).orElseThrow(), role);
        }
    }
}
