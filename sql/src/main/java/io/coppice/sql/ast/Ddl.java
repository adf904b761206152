package io.coppice.sql.ast;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A statement that changes the catalog.
public sealed interface Ddl extends Statement {
    record CreateDatabase(String name, List<Option> options) implements Ddl {}

    record AlterDatabase(String name, List<Option> options) implements Ddl {}

    record OfExtension(ExtensionCommand command) implements Ddl {}

    /// Without a name it takes that of its owner.
    record CreateSchema(@Nullable String name, boolean ifNotExists, @Nullable RoleName owner)
            implements Ddl {}

    /// Constraints written on a column are in `constraints` too, naming that column.
    record CreateTable(
            TableHead head,
            List<ColumnSpec> columns,
            List<ConstraintSpec> constraints,
            List<Like> likes,
            @Nullable PartitionOf partitionOf,
            @Nullable PartitionBy partitionBy)
            implements Ddl {}

    record CreateTableAs(
            TableHead head, List<String> columns, Sourced<Query> query, boolean withData)
            implements Ddl {}

    record CreateView(
            QualifiedName name,
            boolean orReplace,
            boolean temporary,
            List<String> columns,
            List<Option> options,
            Query query)
            implements Ddl {}

    record CreateMaterializedView(CreateTableAs definition) implements Ddl {}

    record AlterMaterializedView(AlterTable change) implements Ddl {}

    record Refresh(QualifiedName name, boolean concurrently, boolean withData) implements Ddl {}

    record AlterView(QualifiedName name, boolean ifExists, List<AlterAction> actions)
            implements Ddl {}

    /// `method` is `btree` unless USING names another.
    record CreateIndex(
            @Nullable String name,
            QualifiedName table,
            boolean only,
            boolean unique,
            boolean concurrently,
            boolean ifNotExists,
            String method,
            List<IndexElement> keys,
            List<Name> include,
            boolean nullsNotDistinct,
            List<Option> options,
            @Nullable Sourced<Expression> where)
            implements Ddl {}

    /// A sorted one has `columns` and `orderBy`, and the other kind `aggregates` and `groupBy`.
    record CreateProjection(
            String name,
            QualifiedName table,
            boolean ifNotExists,
            List<Name> columns,
            List<Name> orderBy,
            List<Sourced<Expression>> aggregates,
            List<Sourced<Expression>> groupBy)
            implements Ddl {}

    /// The options are `as`, `increment`, `minvalue`, `maxvalue` (no value for NO ...), `start`, `restart`,
    /// `cache`, `cycle` (true or false), `owned_by` (the parts of the column's name; none for NONE)
    /// and, for an identity, `sequence_name` (the parts of the name). An identity and ALTER SEQUENCE
    /// may also have `unlogged` (true or false).
    record CreateSequence(
            QualifiedName name, Persistence persistence, boolean ifNotExists, List<Option> options)
            implements Ddl {}

    record AlterSequence(QualifiedName name, boolean ifExists, List<Option> options)
            implements Ddl {}

    record CreateEnum(QualifiedName name, List<String> labels) implements Ddl {}

    /// The label goes last, unless it is placed `before` or after a `neighbor`.
    record AddEnumLabel(
            QualifiedName type,
            String label,
            boolean ifNotExists,
            @Nullable String neighbor,
            boolean before)
            implements Ddl {}

    record RenameEnumLabel(QualifiedName type, String label, String newLabel) implements Ddl {}

    record CreateComposite(QualifiedName name, List<ColumnSpec> attributes) implements Ddl {}

    /// The actions add, drop, rename and retype attributes as they would columns.
    record AlterComposite(QualifiedName name, List<AlterAction> actions) implements Ddl {}

    record CreateDomain(
            QualifiedName name,
            TypeName type,
            @Nullable String collation,
            @Nullable Expression defaultValue,
            List<DomainAction.Add> constraints)
            implements Ddl {}

    record AlterDomain(QualifiedName name, DomainAction action) implements Ddl {}

    record AlterTable(QualifiedName name, boolean only, boolean ifExists, List<AlterAction> actions)
            implements Ddl {}

    record OfTrigger(TriggerCommand command) implements Ddl {}

    record OfPolicy(PolicyCommand command) implements Ddl {}

    record OfRoutine(RoutineCommand command) implements Ddl {}

    record AttachIndex(QualifiedName parent, QualifiedName child) implements Ddl {}

    /// SET STATISTICS. The keys count from one, and a target of -1 is the default.
    record TuneIndex(QualifiedName index, boolean ifExists, long key, long target) implements Ddl {}

    record Rename(ObjectKind kind, QualifiedName name, boolean ifExists, String newName)
            implements Ddl {}

    record SetSchema(ObjectKind kind, QualifiedName name, boolean ifExists, String schema)
            implements Ddl {}

    /// `force` is DROP DATABASE's option, and `table` is what DROP PROJECTION names after ON.
    record Drop(
            ObjectKind kind,
            List<QualifiedName> names,
            boolean ifExists,
            boolean cascade,
            boolean force,
            boolean concurrently,
            @Nullable QualifiedName table)
            implements Ddl {}

    record Truncate(List<FromItem.Table> tables, boolean restartIdentity, boolean cascade)
            implements Ddl {}

    /// For a column or a constraint, `name` is the table or the domain and `member` the thing itself.
    record Comment(
            ObjectKind kind, QualifiedName name, @Nullable String member, @Nullable String text)
            implements Ddl {}

    /// Whether it cannot share a transaction with other statements.
    default boolean needsOwnTransaction() {
        return secondHalf() != null
                || this instanceof CreateDatabase
                || (this instanceof CreateIndex index && index.concurrently())
                || (this instanceof Drop drop
                        && (drop.kind() == ObjectKind.DATABASE || drop.concurrently()));
    }

    enum ObjectKind {
        DATABASE,
        SCHEMA,
        TABLE,
        VIEW,
        MATERIALIZED_VIEW,
        INDEX,
        PROJECTION,
        SEQUENCE,
        TYPE,
        DOMAIN,
        COLUMN,
        CONSTRAINT;

        /// As a statement spells it.
        @Override
        public String toString() {
            return name().replace('_', ' ');
        }
    }

    /// What every form of CREATE TABLE has.
    record TableHead(
            QualifiedName name,
            boolean orReplace,
            Persistence persistence,
            boolean ifNotExists,
            List<Option> options,
            OnCommit onCommit) {}

    enum Persistence {
        PERMANENT,
        UNLOGGED,
        TEMPORARY
    }

    enum OnCommit {
        PRESERVE_ROWS,
        DELETE_ROWS,
        DROP
    }

    /// `including` holds the lower-case words that are in effect, with ALL spelt out.
    record Like(QualifiedName table, int columnsBefore, Set<String> including) {}

    record PartitionBy(Strategy strategy, List<IndexElement> keys) {
        public enum Strategy {
            RANGE,
            LIST,
            HASH
        }
    }

    record PartitionOf(QualifiedName parent, BoundSpec bound) {}

    sealed interface BoundSpec {
        /// MINVALUE and MAXVALUE arrive as column references of those names.
        record FromTo(List<Expression> from, List<Expression> to) implements BoundSpec {}

        record In(List<Expression> values) implements BoundSpec {}

        record Modulus(int modulus, int remainder) implements BoundSpec {}

        record Default() implements BoundSpec {}
    }

    /// A plain column is an [Expression.ColumnRef].
    record IndexElement(
            Sourced<Expression> expression,
            @Nullable String collation,
            @Nullable String operatorClass,
            boolean descending,
            boolean nullsFirst) {}

    /// What must follow it in a second transaction, if anything.
    default @Nullable Ddl secondHalf() {
        if (this instanceof AlterTable alter
                && alter.actions().getFirst() instanceof AlterAction.DetachPartition detach
                && detach.mode() == AlterAction.DetachPartition.Mode.CONCURRENTLY) {
            AlterAction finish =
                    new AlterAction.DetachPartition(
                            detach.partition(), AlterAction.DetachPartition.Mode.FINALIZE);
            return new AlterTable(alter.name(), alter.only(), alter.ifExists(), List.of(finish));
        }
        return null;
    }
}
