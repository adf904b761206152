package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.storage.InternalQueries;
import io.coppice.coordinator.ddl.storage.RowChecks;
import io.coppice.coordinator.ddl.storage.ShardPlacement;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.coordinator.ddl.storage.TimeOptions;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.vector.Batch;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Partitioned tables. A partition lies as its parent does, and has copies of its indexes and constraints.
record PartitionCommands(DdlContext context) {

    void partition(long oid, Ddl.PartitionBy clause) {
        Partitioning partitioning = new PartitionBounds(context).key(context.table(oid), clause);
        context.edit(oid, draft -> draft.partitioning = partitioning);
    }

    /// Starts a new table as a partition: with its parent's columns, lying as its parent does.
    void takeColumnsOf(QualifiedName parentName, long oid) {
        takeColumnsOf(
                new ObjectLookup(context).lockedTable(parentName, TableLock.ACCESS_EXCLUSIVE), oid);
    }

    void takeColumnsOf(Table parent, long oid) {
        context.edit(
                oid,
                draft -> {
                    for (Column column : parent.columns()) {
                        draft.add(column.withType(column.type(), null).inherited());
                    }
                    draft.distribution = parent.distribution();
                    draft.shardIds = context.editor().newShardIds(parent.shardIds().size());
                    draft.sortBy = parent.sortBy();
                    TableOptions.refresh(draft);
                });
        new TuningCommands(context).copyStorage(parent, oid, true, true);
    }

    /// Applies what PARTITION OF says of the columns.
    void adjustColumns(long oid, List<ColumnSpec> specs) {
        Set<String> seen = new HashSet<>();
        ColumnCommands columns = new ColumnCommands(context);
        for (ColumnSpec spec : specs) {
            ObjectLookup.columnIds(
                    context.table(oid), List.of(spec.name()), "column \"%s\" does not exist");
            if (!seen.add(spec.name().text())) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN,
                        "column \"%s\" specified more than once",
                        spec.name());
            }
            if (spec.identity() != null || spec.generation() != null) {
                throw SqlError.unsupported(
                        "an identity or a generation expression of a partition's own");
            }
            if (spec.defaultValue() != null) {
                columns.setDefault(
                        oid, new AlterAction.SetDefault(spec.name(), spec.defaultValue()), false);
            }
            if (spec.notNull()) {
                // A constraint that it declares itself does not go by its parent's name.
                Table table = context.table(oid);
                Column column = ObjectLookup.column(table, spec.name());
                String name =
                        spec.notNullName() != null || !column.notNull()
                                ? spec.notNullName()
                                : table.usualNotNullName(column);
                Column own = column.withNotNull(true).withNotNullLocal(true);
                context.edit(
                        oid,
                        draft -> draft.replace(name == null ? own : own.withNotNullName(name)));
            }
        }
    }

    void attach(long parentOid, long oid, Ddl.BoundSpec spec, ExistingRows rows) {
        Table parent = context.table(parentOid);
        Partitioning partitioning = partitioningOf(parent);
        Table table = context.table(oid);

        if (context.catalog().schemaOf(parent).isTemporary()
                != context.catalog().schemaOf(table).isTemporary()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "a partition must be temporary exactly if its parent is");
        }
        if (rows == ExistingRows.CHECKED) {
            requireSameShape(parent, table);
            new GeneratedColumns(context).requireAlike(parent, table);
            requireUnreferenced(parent, table);
        }
        Partitioning.Bound bound =
                new PartitionBounds(context).bound(parent, partitioning, table, spec);
        new PartitionFinder(parent)
                .overlapping(bound)
                .ifPresent(other -> refuseOverlap(other, table, bound));
        if (rows == ExistingRows.CHECKED) {
            String column =
                    parent.distribution() instanceof Distribution.Hashed hashed
                            ? parent.column(hashed.columnId()).name()
                            : null;
            if (!ShardPlacement.like(parent.distribution(), table, column)
                    .equals(table.distribution())) {
                new ShardPlacement(context).place(oid, parent.distribution(), column);
            }
        }
        context.edit(parentOid, draft -> draft.partitioning = partitioning.with(oid, bound));
        adopt(parent, oid, rows);
        TimeOptions.requireSound(context.table(parentOid));
        TimeOptions.requireSound(context.table(oid));
    }

    /// A partitioned table has no rows of its own, so it can change under its writers.
    void repartition(long parent, Partitioning next) {
        context.editor().put(context.table(parent).edited(draft -> draft.partitioning = next));
    }

    /// Makes a partition of a table that its parent has come to list.
    void adopt(Table parent, long oid, ExistingRows rows) {
        long parentOid = parent.oid();
        if (rows == ExistingRows.CHECKED) {
            new NewNames(context).keepNotNullNames(oid);
        }
        context.edit(
                oid,
                draft -> {
                    draft.parent = parentOid;
                    if (rows == ExistingRows.CHECKED) {
                        draft.columns.replaceAll(column -> column.withNotNullLocal(false));
                    }
                });
        for (Column column : identitiesOf(parent)) {
            context.editColumn(
                    oid,
                    column.name(),
                    own -> own.withDefault(column.defaultValue(), column.identity()));
        }
        for (Partitioning.Partition partition :
                partitioningOf(context.table(parentOid)).partitions()) {
            if (partition.table() == oid
                    ? rows == ExistingRows.CHECKED
                    : partition.bound() instanceof Partitioning.Bound.Default) {
                requireRowsBelong(context.table(partition.table()), partition.table() == oid);
            }
        }
        new PartitionInheritance(context).inherit(context.table(parentOid), oid, rows);
        new TriggerStore(context).attach(context.table(parentOid), oid);
    }

    private void requireUnreferenced(Table parent, Table table) {
        List<Long> members = Lists.map(context.family(table.oid()), Table::oid);
        for (Constraint.ForeignKey key : parent.constraints(Constraint.ForeignKey.class)) {
            if (members.contains(key.parent())) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "cannot attach table \"%s\" as a partition because it is referenced by foreign key \"%s\"",
                        table.name(),
                        key.name());
            }
        }
    }

    private void refuseOverlap(long other, Table table, Partitioning.Bound bound) {
        String problem =
                bound instanceof Partitioning.Bound.Default
                        ? "conflicts with existing default"
                        : "would overlap";
        throw SqlError.of(
                SqlState.INVALID_OBJECT_DEFINITION,
                "partition \"%s\" %s partition \"%s\"",
                table.name(),
                problem,
                context.table(other).name());
    }

    void detach(long parentOid, Table table) {
        context.lock(parentOid, TableLock.ACCESS_EXCLUSIVE);
        Partitioning partitioning = requireDetachable(parentOid, table);
        context.edit(parentOid, draft -> draft.partitioning = partitioning.without(table.oid()));
        release(table);
    }

    /// Returns the parent's partitioning.
    Partitioning requireDetachable(long parentOid, Table table) {
        Partitioning partitioning = partitioningOf(context.table(parentOid));
        if (!Objects.equals(table.parent(), parentOid)) {
            throw SqlError.of(
                    SqlState.UNDEFINED_TABLE,
                    "relation \"%s\" is not a partition of relation \"%s\"",
                    table.name(),
                    context.table(parentOid).name());
        }
        context.requireNoDeferredChecks(table.oid(), "ALTER TABLE");
        new RowChecks(context).requireUnreferenced(table);
        return partitioning;
    }

    /// Makes a table of its own of one that its parent no longer lists.
    void release(Table table) {
        new TriggerStore(context).detach(table);
        new NewNames(context).keepNotNullNames(table.oid());
        context.edit(
                table.oid(),
                draft -> {
                    draft.parent = null;
                    draft.indexes.replaceAll(index -> index.withParent(null));
                    draft.constraints.replaceAll(PartitionCommands::standingAlone);
                });
        for (Column column : identitiesOf(table)) {
            context.editColumn(
                    table.oid(), column.name(), own -> own.withDefault(null, Column.Identity.NONE));
        }
    }

    private static Constraint standingAlone(Constraint constraint) {
        return constraint instanceof Constraint.ForeignKey key
                ? key.withInheritedName(null)
                : constraint;
    }

    private static List<Column> identitiesOf(Table table) {
        return Lists.filter(table.columns(), column -> column.identity() != Column.Identity.NONE);
    }

    private static Partitioning partitioningOf(Table table) {
        if (table.partitioning() == null) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION, "\"%s\" is not partitioned", table.name());
        }
        return table.partitioning();
    }

    private void requireSameShape(Table parent, Table table) {
        if (table.parent() != null) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE, "\"%s\" is already a partition", table.name());
        }
        if (Lists.any(context.family(table.oid()), member -> member.oid() == parent.oid())) {
            throw SqlError.of(SqlState.DUPLICATE_TABLE, "circular inheritance not allowed")
                    .detail("\"%s\" is already a child of \"%s\".", parent.name(), table.name());
        }
        for (Column own : table.columns()) {
            if (own.identity() != Column.Identity.NONE) {
                throw SqlError.of(
                                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                "table \"%s\" being attached contains an identity column \"%s\"",
                                table.name(),
                                own.name())
                        .detail("The new partition may not contain an identity column.");
            }
            Column expected =
                    parent.findColumn(own.name())
                            .orElseThrow(() -> notInParent(parent, table, own));
            if (!own.type().equals(expected.type())) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "child table \"%s\" has different type for column \"%s\"",
                        table.name(),
                        own.name());
            }
            if (!Objects.equals(own.collation(), expected.collation())) {
                throw SqlError.of(
                        SqlState.COLLATION_MISMATCH,
                        "child table \"%s\" has different collation for column \"%s\"",
                        table.name(),
                        own.name());
            }
            if (expected.notNull() && !own.notNull()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "column \"%s\" in child table \"%s\" must be marked NOT NULL",
                        own.name(),
                        table.name());
            }
        }
        for (Column expected : parent.columns()) {
            if (table.findColumn(expected.name()).isEmpty()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "child table is missing column \"%s\"",
                        expected.name());
            }
        }
    }

    private static SqlError notInParent(Table parent, Table table, Column own) {
        return SqlError.of(
                SqlState.DATATYPE_MISMATCH,
                "table \"%s\" contains column \"%s\" not found in parent \"%s\"",
                table.name(),
                own.name(),
                parent.name());
    }

    /// Fails unless each row of a partition would be sent to it.
    private void requireRowsBelong(Table table, boolean attaching) {
        for (Table child = table; child.parent() != null; child = context.table(child.parent())) {
            Table parent = context.table(child.parent());
            PartitionFinder finder = new PartitionFinder(parent);
            long expected = child.oid();
            String keys =
                    ObjectLookup.columnNames(parent, partitioningOf(parent).inputIds()).stream()
                            .map(Keywords::quoteIfNeeded)
                            .collect(Collectors.joining(", "));
            context.editor().readLatest();
            Query query =
                    Parser.query(
                            "SELECT "
                                    + keys
                                    + " FROM "
                                    + new InternalQueries(context).quoted(table));
            new InternalQueries(context)
                    .run(
                            query,
                            batch -> {
                                if (hasStrayRow(finder, expected, batch)) {
                                    throw table.blame(boundViolation(table, attaching));
                                }
                                return true;
                            });
        }
    }

    private static SqlError boundViolation(Table table, boolean attaching) {
        return attaching
                ? SqlError.of(
                        SqlState.CHECK_VIOLATION,
                        "partition constraint of relation \"%s\" is violated by some row",
                        table.name())
                : SqlError.of(
                        SqlState.CHECK_VIOLATION,
                        "updated partition constraint for default partition \"%s\" would be violated by some row",
                        table.name());
    }

    private static boolean hasStrayRow(PartitionFinder finder, long expected, Batch batch) {
        return IntStream.range(0, batch.size())
                .anyMatch(row -> !finder.sendsTo(expected, batch.row(row)));
    }
}
