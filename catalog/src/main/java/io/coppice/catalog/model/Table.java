package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.TableRef;
import io.coppice.engine.stored.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One version of a table's definition.
///
/// @param version changes with every other component, placement included
/// @param columns those not dropped, in order
/// @param lastColumnId the highest id ever given to a column
/// @param shardIds by shard index. They change when the rows are replaced, as by TRUNCATE
/// @param sortBy the ids of the columns that background work sorts by
/// @param parent the table of which this is a partition
/// @param options storage parameters as WITH gave them
/// @param disabledTriggers the oids of the constraints that its rows' changes do not set off
/// @param globalKeys as the last statement that changed it has left them: see [#enforcedKeys]
/// @param triggers in the order of their names, which is that of firing
@Stored(
        tag = "Table",
        fields =
                "oid schema name version columns lastColumnId distribution shardIds"
                        + " indexes constraints sortBy partitioning parent options rowType disabledTriggers"
                        + " globalKeys triggers rowSecurity materialization tuning")
public record Table(
        long oid,
        long schema,
        String name,
        long version,
        List<Column> columns,
        int lastColumnId,
        Distribution distribution,
        List<Long> shardIds,
        List<Index> indexes,
        List<Constraint> constraints,
        List<Integer> sortBy,
        @Nullable Partitioning partitioning,
        @Nullable Long parent,
        Map<String, String> options,
        @Nullable RowTypeOids rowType,
        List<Long> disabledTriggers,
        List<GlobalKey> globalKeys,
        List<Trigger> triggers,
        RowSecurity rowSecurity,
        @Nullable Materialization materialization,
        Tuning tuning)
        implements Entry, TypedRelation {
    public Table {
        disabledTriggers = Objects.requireNonNullElse(disabledTriggers, List.of());
        globalKeys = Objects.requireNonNullElse(globalKeys, List.of());
        triggers = Objects.requireNonNullElse(triggers, List.of());
        rowSecurity = Objects.requireNonNullElse(rowSecurity, RowSecurity.NONE);
        tuning = Objects.requireNonNullElse(tuning, Tuning.NONE);
    }

    @Override
    public String noun() {
        return isMaterializedView() ? "materialized view" : "table";
    }

    public boolean isMaterializedView() {
        return materialization != null;
    }

    public TableRef ref() {
        return new TableRef(oid, version, name, shardIds);
    }

    public Optional<Column> findColumn(String columnName) {
        return columns.stream().filter(column -> column.name().equals(columnName)).findFirst();
    }

    public Column column(int id) {
        return columns.get(positionOf(id));
    }

    /// The place of a column in [#columns], or -1 if it was dropped.
    public int positionOf(int columnId) {
        for (int position = 0; position < columns.size(); position++) {
            if (columns.get(position).id() == columnId) {
                return position;
            }
        }
        return -1;
    }

    public List<Integer> columnIds() {
        return columns.stream().map(Column::id).toList();
    }

    public List<StoredColumn> storedColumns() {
        return columns.stream().map(Column::stored).toList();
    }

    public Index index(long indexOid) {
        for (Index index : indexes) {
            if (index.oid() == indexOid) {
                return index;
            }
        }
        throw new NoSuchElementException("index " + indexOid);
    }

    /// In a partition, the index that implements one of its parent's.
    public Optional<Index> partOf(long parentIndex) {
        return indexes.stream()
                .filter(own -> Objects.equals(own.parent(), parentIndex))
                .findFirst();
    }

    /// In a partition, the constraint that stands for one of its parent's.
    public Optional<Constraint> copyOf(Constraint original) {
        if (original instanceof Constraint.Key key) {
            return partOf(key.index()).<Constraint>flatMap(this::keyOf);
        }
        for (Constraint.ForeignKey own : constraints(Constraint.ForeignKey.class)) {
            if (original.name().equals(own.inheritedName())) {
                return Optional.of(own);
            }
        }
        return findConstraint(original.name()).filter(original.getClass()::isInstance);
    }

    /// The constraint of this table that one of a partition's stands for.
    public Optional<Constraint> originalOf(Table partition, Constraint copy) {
        return constraints.stream()
                .filter(
                        own ->
                                partition
                                        .copyOf(own)
                                        .filter(found -> found.oid() == copy.oid())
                                        .isPresent())
                .findFirst();
    }

    /// Those that cover every row, so that a query or a constraint may rest on them.
    public List<Index> completeIndexes() {
        return Lists.filter(indexes, index -> !index.incomplete());
    }

    /// Whether it is a [KeyTable], of which users know nothing.
    public boolean holdsKeys() {
        return schema == KeyTable.NO_SCHEMA;
    }

    /// The global keys whose entries match its rows. Only in the middle of DDL are there others.
    public List<GlobalKey> enforcedKeys() {
        return globalKeys.isEmpty() ? globalKeys : Lists.filter(globalKeys, this::isEnforced);
    }

    private boolean isEnforced(GlobalKey key) {
        return key.shard() == shardIds.getFirst()
                && Lists.any(indexes, index -> index.oid() == key.index());
    }

    public Optional<GlobalKey> globalKeyOf(long index) {
        for (GlobalKey key : globalKeys) {
            if (key.index() == index && isEnforced(key)) {
                return Optional.of(key);
            }
        }
        return Optional.empty();
    }

    public Optional<GlobalKey> globalKeyIn(long keyTable) {
        return enforcedKeys().stream().filter(key -> key.keyTable() == keyTable).findFirst();
    }

    public List<Index> indexes(Index.Kind kind) {
        return indexes.stream().filter(index -> index.kind() == kind).toList();
    }

    public List<Index> btrees() {
        return indexes.stream().filter(Index::isBtree).toList();
    }

    public List<Index> invertedIndexes() {
        return indexes.stream().filter(Index::isInverted).toList();
    }

    public <C extends Constraint> List<C> constraints(Class<C> kind) {
        return Lists.only(constraints, kind);
    }

    public Optional<Constraint> findConstraint(String constraintName) {
        return constraints.stream()
                .filter(constraint -> constraint.name().equals(constraintName))
                .findFirst();
    }

    /// The constraint that an index keeps.
    public Optional<Constraint.Key> keyOf(Index index) {
        return constraints(Constraint.Key.class).stream()
                .filter(key -> key.index() == index.oid())
                .findFirst();
    }

    public Constraint constraint(long constraintOid) {
        return constraints.stream()
                .filter(constraint -> constraint.oid() == constraintOid)
                .findFirst()
                .orElseThrow();
    }

    public String usualNotNullName(Column column) {
        return name + "_" + column.name() + "_not_null";
    }

    public Trigger trigger(long triggerOid) {
        return Lists.filter(triggers, each -> each.oid() == triggerOid).getFirst();
    }

    public Optional<Trigger> findTrigger(String triggerName) {
        return triggers.stream().filter(each -> each.name().equals(triggerName)).findFirst();
    }

    public Deferral deferralOf(Constraint constraint) {
        return switch (constraint) {
            case Constraint.Key key -> index(key.index()).deferral();
            case Constraint.ForeignKey key -> key.deferral();
            case Constraint.Check _ -> Deferral.NOT_DEFERRABLE;
        };
    }

    /// The ids that this table has for some columns of another, such as its parent.
    public List<Integer> namesakesOf(Table other, List<Integer> ids) {
        return other.oid == oid
                ? ids
                : Lists.map(ids, id -> findColumn(other.column(id).name()).orElseThrow().id());
    }

    public Optional<Index> primaryKey() {
        return constraints(Constraint.Key.class).stream()
                .filter(Constraint.Key::primary)
                .findFirst()
                .map(key -> index(key.index()));
    }

    /// Its defaults, generated values, checks, the keys and predicates of its indexes, and its partition key.
    public List<StoredExpression> expressions() {
        List<StoredExpression> all = new ArrayList<>();
        for (Column column : columns) {
            Optional.ofNullable(column.defaultValue()).ifPresent(all::add);
            Optional.ofNullable(column.generation())
                    .ifPresent(generation -> all.add(generation.value()));
        }
        constraints(Constraint.Check.class).forEach(check -> all.add(check.condition()));
        for (Index index : indexes) {
            index.keys().forEach(key -> all.add(key.expression()));
            Optional.ofNullable(index.predicate()).ifPresent(all::add);
        }
        if (partitioning != null) {
            all.addAll(partitioning.expressions());
        }
        return all;
    }

    /// The oids of this table's partitions.
    public List<Long> partitionIds() {
        return partitioning == null
                ? List.of()
                : partitioning.partitions().stream().map(Partitioning.Partition::table).toList();
    }

    /// Whether one of its partitions is being detached.
    public boolean isDetaching(long partition) {
        return partitioning != null && partitioning.detaching().equals(Optional.of(partition));
    }

    /// The ids of the shards that a replica group holds.
    public List<Long> shardsIn(int group) {
        List<Integer> groups = distribution.groups();
        return IntStream.range(0, groups.size())
                .filter(i -> groups.get(i) == group)
                .mapToObj(i -> shardIds.get(shardIds.size() == 1 ? 0 : i))
                .toList();
    }

    /// NOT NULL and CHECK, over rows that have the table's columns in order.
    public List<PlanNode.Check.Rule> rules() {
        List<PlanNode.Check.Rule> rules = new ArrayList<>();
        for (Column column : columns) {
            if (column.notNull()) {
                SqlError error =
                        SqlError.of(
                                        SqlState.NOT_NULL_VIOLATION,
                                        "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                                        column.name(),
                                        name)
                                .with(SqlError.Field.COLUMN, column.name());
                Expr.Column value = new Expr.Column(positionOf(column.id()), column.type());
                rules.add(
                        new PlanNode.Check.Rule(
                                new Expr.Not(new Expr.IsNull(value)), blame(error).report()));
            }
        }
        for (Constraint.Check check :
                constraints(Constraint.Check.class).stream()
                        .sorted(Comparator.comparing(Constraint::name))
                        .toList()) {
            SqlError error =
                    SqlError.of(
                            SqlState.CHECK_VIOLATION,
                            "new row for relation \"%s\" violates check constraint \"%s\"",
                            name,
                            check.name());
            rules.add(
                    new PlanNode.Check.Rule(
                            check.condition().over(columnIds()),
                            blame(check.name(), error).report()));
        }
        return rules;
    }

    /// Names this table and one of its constraints in an error's fields.
    public SqlError blame(String constraint, SqlError error) {
        return blame(error).with(SqlError.Field.CONSTRAINT, constraint);
    }

    public SqlError blame(SqlError error) {
        return error.with(SqlError.Field.SCHEMA_OID, Long.toString(schema))
                .with(SqlError.Field.TABLE, name);
    }

    /// The next version, with the changes that `edit` makes.
    public Table edited(Consumer<TableDraft> edit) {
        TableDraft draft = new TableDraft(this);
        edit.accept(draft);
        return draft.build(oid, version + 1);
    }

    /// The same version, with changes that mean nothing to a datanode.
    public Table annotated(Consumer<TableDraft> edit) {
        TableDraft draft = new TableDraft(this);
        edit.accept(draft);
        return draft.build(oid, version);
    }

    /// This definition as the version after `previous`.
    public Table succeeding(Table previous) {
        return new TableDraft(this).build(oid, previous.version + 1);
    }

    /// An undistributed table with no columns yet.
    public static Table empty(long oid, long schema, String name, int group, long shardId) {
        return new Table(
                oid,
                schema,
                name,
                0,
                List.of(),
                0,
                new Distribution.Undistributed(group),
                List.of(shardId),
                List.of(),
                List.of(),
                List.of(),
                null,
                null,
                Map.of(),
                null,
                List.of(),
                List.of(),
                List.of(),
                RowSecurity.NONE,
                null,
                Tuning.NONE);
    }
}
