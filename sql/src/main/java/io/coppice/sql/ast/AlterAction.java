package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One change of an ALTER TABLE.
public sealed interface AlterAction {
    record AddColumn(ColumnSpec column, List<ConstraintSpec> constraints, boolean ifNotExists)
            implements AlterAction {}

    record DropColumn(Name column, boolean ifExists, boolean cascade) implements AlterAction {}

    record RenameColumn(Name column, String newName) implements AlterAction {}

    record SetType(
            Name column,
            TypeName type,
            @Nullable String collation,
            @Nullable Sourced<Expression> using)
            implements AlterAction {}

    /// A null value drops the default.
    record SetDefault(Name column, @Nullable Sourced<Expression> value) implements AlterAction {}

    /// A null value makes a generated column an ordinary one.
    record SetExpression(Name column, @Nullable Sourced<Expression> value, boolean ifExists)
            implements AlterAction {}

    record SetNotNull(Name column, boolean notNull) implements AlterAction {}

    record AddIdentity(Name column, ColumnSpec.IdentitySpec identity) implements AlterAction {}

    record DropIdentity(Name column, boolean ifExists) implements AlterAction {}

    record AddConstraint(ConstraintSpec constraint, boolean notValid) implements AlterAction {}

    record AddKeyUsingIndex(
            @Nullable String name, boolean primary, String index, ConstraintSpec.Deferral deferral)
            implements AlterAction {}

    /// The options are those of [Ddl.CreateSequence].
    record AlterIdentity(Name column, @Nullable Boolean always, List<Option> options)
            implements AlterAction {}

    record DropConstraint(String name, boolean ifExists, boolean cascade) implements AlterAction {}

    record RenameConstraint(String name, String newName) implements AlterAction {}

    /// A null deferral leaves it as it is.
    record AlterConstraint(String name, ConstraintSpec.@Nullable Deferral deferral)
            implements AlterAction {}

    /// ENABLE or DISABLE TRIGGER.
    ///
    /// @param name null for ALL and USER
    /// @param internal whether it includes those that keep constraints, as ALL does
    record SwitchTriggers(Firing firing, @Nullable String name, boolean internal)
            implements AlterAction {
        public enum Firing {
            ORIGIN,
            REPLICA,
            ALWAYS,
            DISABLED
        }
    }

    record SwitchRowSecurity(Change change) implements AlterAction {
        public enum Change {
            ENABLE,
            DISABLE,
            FORCE,
            NO_FORCE
        }
    }

    record ValidateConstraint(String name) implements AlterAction {}

    record SetOptions(List<Option> options) implements AlterAction {}

    record ResetOptions(List<Option> options) implements AlterAction {}

    record AttachPartition(QualifiedName partition, Ddl.BoundSpec bound) implements AlterAction {}

    /// One that only tunes how PostgreSQL stores, samples or replicates a table.
    sealed interface Tune extends AlterAction {}

    /// A target of -1 is the default.
    record SetStatistics(Name column, long target) implements Tune {}

    record SetStorage(Name column, ColumnSpec.StorageSpec storage) implements Tune {}

    record SetColumnOptions(Name column, List<Option> options, boolean reset) implements Tune {}

    /// A null index is SET WITHOUT CLUSTER.
    record ClusterOn(@Nullable String index) implements Tune {}

    record SetReplicaIdentity(Kind kind, @Nullable String index) implements Tune {
        public enum Kind {
            DEFAULT,
            NOTHING,
            FULL,
            INDEX
        }
    }

    record SetWithoutOids() implements Tune {}

    record SetLogged(boolean logged) implements AlterAction {}

    record DetachPartition(QualifiedName partition, Mode mode) implements AlterAction {
        public enum Mode {
            AT_ONCE,
            CONCURRENTLY,
            FINALIZE
        }
    }

    record SetOwner(RoleName role) implements AlterAction {}
}
