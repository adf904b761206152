package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Relation;
import io.coppice.coordinator.ast.AlterAction;
import io.coppice.coordinator.ast.ConstraintSpec;
import io.coppice.coordinator.ast.Ddl;
import io.coppice.coordinator.txn.TableLock;
import java.util.List;
import java.util.Optional;

/// ALTER TABLE.
record Alterations(Workbench bench) {
    void alter(Ddl.AlterTable statement) {
        Optional<Relation> found = bench.findRelation(statement.name());
        if (found.isEmpty()) {
            bench.failOrSkip(statement.ifExists(), Workbench.noRelation(statement.name()));
            return;
        }
        if (statement.actions().stream().allMatch(AlterAction.SetOwner.class::isInstance)) {
            if (found.get() instanceof Entry owned) {
                statement.actions().forEach(action -> apply(owned.oid(), action));
            }
            return;
        }
        long oid = Workbench.asTable(found.get()).oid();
        bench.lock(
                oid,
                statement.actions().stream().allMatch(Alterations::sparesReaders)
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
        Columns columns = new Columns(bench);
        Constraints constraints = new Constraints(bench);
        switch (action) {
            case AlterAction.AddColumn add -> columns.add(table, add);
            case AlterAction.DropColumn drop ->
                    new Demolition(bench, drop.cascade()).dropColumn(table, drop);
            case AlterAction.RenameColumn rename -> columns.rename(table, rename);
            case AlterAction.SetType change -> new TypeChange(bench).apply(table, change);
            case AlterAction.SetDefault change -> columns.setDefault(table, change);
            case AlterAction.SetExpression change ->
                    new GeneratedColumns(bench).alter(table, change);
            case AlterAction.SetNotNull change -> columns.setNotNull(table, change);
            case AlterAction.AddIdentity add -> columns.addIdentity(table, add);
            case AlterAction.AlterIdentity change -> columns.alterIdentity(table, change);
            case AlterAction.AddKeyUsingIndex add -> new IndexAdoption(bench).makeKey(table, add);
            case AlterAction.DropIdentity drop -> columns.dropIdentity(table, drop);
            case AlterAction.AddConstraint(var constraint, boolean notValid) ->
                    constraints.addAll(
                            table,
                            List.of(constraint),
                            notValid ? Constraints.Rows.TRUSTED : Constraints.Rows.CHECKED);
            case AlterAction.DropConstraint drop ->
                    new Demolition(bench, drop.cascade()).dropConstraint(table, drop);
            case AlterAction.RenameConstraint(var name, var newName) ->
                    constraints.rename(table, name, newName);
            case AlterAction.ValidateConstraint(var name) -> constraints.validate(table, name);
            case AlterAction.SetOptions(var options) -> new TableOptions(bench).set(table, options);
            case AlterAction.ResetOptions(var options) ->
                    new TableOptions(bench).reset(table, options);
            case AlterAction.AttachPartition(var partition, var bound) ->
                    new Partitions(bench)
                            .attach(
                                    table,
                                    bench.lockedTable(partition, TableLock.ACCESS_EXCLUSIVE).oid(),
                                    bound,
                                    Constraints.Rows.CHECKED);
            case AlterAction.DetachPartition(var partition) ->
                    new Partitions(bench)
                            .detach(
                                    table,
                                    bench.lockedTable(partition, TableLock.ACCESS_EXCLUSIVE));
            case AlterAction.SetOwner(var role) ->
                    new Owners(bench).give(bench.catalog().find(table).orElseThrow(), role);
        }
    }
}
