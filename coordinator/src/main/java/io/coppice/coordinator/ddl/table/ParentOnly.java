package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Name;

/// ALTER TABLE ONLY of a table that has partitions: refuses what they would have to share.
record ParentOnly(DdlContext context, Table table) {
    void check(AlterAction action) {
        switch (action) {
            case AlterAction.AddColumn _ ->
                    throw invalid("column must be added to child tables too");
            case AlterAction.DropColumn drop -> {
                if (table.findColumn(drop.column().text()).isPresent()) {
                    throw onlyParent("drop column from");
                }
            }
            case AlterAction.RenameColumn rename ->
                    throw invalid(
                            "inherited column \"%s\" must be renamed in child tables too",
                            rename.column());
            case AlterAction.SetType change ->
                    throw invalid(
                            "type of inherited column \"%s\" must be changed in child tables too",
                            change.column());
            case AlterAction.SetExpression _ ->
                    throw SqlError.unsupported(
                            "changing the expression of a column in only the partitioned table");
            case AlterAction.SetNotNull(var column, boolean notNull) -> {
                if (notNull && !ObjectLookup.column(table, column).notNull()) {
                    throw unshared();
                }
            }
            case AlterAction.AddIdentity _ ->
                    throw invalid("cannot add identity to a column of only the partitioned table");
            case AlterAction.AlterIdentity _ ->
                    throw invalid("cannot change identity column of only the partitioned table");
            case AlterAction.DropIdentity _ ->
                    throw invalid(
                            "cannot drop identity from a column of only the partitioned table");
            case AlterAction.AddConstraint(var constraint, _) -> check(constraint);
            case AlterAction.RenameConstraint rename -> {
                if (table.findConstraint(rename.name()).orElse(null) instanceof Constraint.Check) {
                    throw invalid(
                            "inherited constraint \"%s\" must be renamed in child tables too",
                            rename.name());
                }
            }
            case AlterAction.ValidateConstraint(var name) -> {
                if (table.findConstraint(name).orElse(null) instanceof Constraint.Check check
                        && !check.validated()) {
                    throw invalid("constraint must be validated on child tables too");
                }
            }
            case AlterAction.SetDefault _,
                    AlterAction.Tune _,
                    AlterAction.SetLogged _,
                    AlterAction.AlterConstraint _,
                    AlterAction.SwitchTriggers _,
                    AlterAction.SwitchRowSecurity _,
                    AlterAction.DropConstraint _,
                    AlterAction.AddKeyUsingIndex _,
                    AlterAction.SetOptions _,
                    AlterAction.ResetOptions _,
                    AlterAction.AttachPartition _,
                    AlterAction.DetachPartition _,
                    AlterAction.SetOwner _ -> {}
        }
    }

    private void check(ConstraintSpec constraint) {
        switch (constraint) {
            case ConstraintSpec.Check _ -> throw unshared();
            case ConstraintSpec.NotNull notNull ->
                    check(new AlterAction.SetNotNull(notNull.column(), true));
            case ConstraintSpec.References key ->
                    throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "cannot use ONLY for foreign key on partitioned table \"%s\" referencing relation \"%s\"",
                            table.name(),
                            key.table().name());
            case ConstraintSpec.Exclude _ -> {}
            case ConstraintSpec.Key key -> {
                if (key.primary()) {
                    key.columns().forEach(this::requireNotNullBelow);
                }
            }
        }
    }

    private void requireNotNullBelow(Name column) {
        for (long oid : table.partitionIds()) {
            Table partition = context.table(oid);
            if (!ObjectLookup.column(partition, column).notNull()) {
                throw invalid(
                        "column \"%s\" of table \"%s\" is not marked NOT NULL",
                        column, partition.name());
            }
        }
    }

    private static SqlError unshared() {
        return invalid("constraint must be added to child tables too");
    }

    private static SqlError onlyParent(String verb) {
        return invalid("cannot %s only the partitioned table when partitions exist", verb)
                .hint("Do not specify the ONLY keyword.");
    }

    private static SqlError invalid(String format, Object... arguments) {
        return SqlError.of(SqlState.INVALID_TABLE_DEFINITION, format, arguments);
    }
}
