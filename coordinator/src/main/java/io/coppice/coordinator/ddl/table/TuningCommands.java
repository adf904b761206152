package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.AttributeTuning;
import io.coppice.catalog.model.AttributeTuning.Compression;
import io.coppice.catalog.model.AttributeTuning.Storage;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Tuning;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Checks and records a table's [Tuning], as PostgreSQL would.
record TuningCommands(DdlContext context) {
    private static final int MAX_STATISTICS_TARGET = 10_000;
    private static final Set<String> COLUMN_OPTIONS = Set.of("n_distinct", "n_distinct_inherited");

    void apply(long oid, AlterAction.Tune action, boolean only) {
        Table table = context.table(oid);
        switch (action) {
            case AlterAction.SetStatistics(var column, long written) -> {
                Integer target = statisticsTarget(written);
                context.family(oid, only)
                        .forEach(member -> tune(member, column, old -> old.withStatistics(target)));
            }
            case AlterAction.SetStorage(var column, var storage) ->
                    // Only STORAGE reaches the partitions that exist.
                    context.family(oid, only || storage.storage() == null)
                            .forEach(member -> setStorage(member, column, storage));
            case AlterAction.SetColumnOptions(var column, var options, boolean reset) -> {
                for (Option option : options) {
                    String value = reset ? null : distinctValues(option);
                    tune(table, column, old -> old.withOption(option.name(), value));
                }
            }
            case AlterAction.ClusterOn(var index) -> clusterOn(table, index);
            case AlterAction.SetReplicaIdentity(var kind, var name) -> {
                Long index = name == null ? null : identifying(table, indexOf(table, name)).oid();
                tune(
                        oid,
                        old ->
                                old.withReplicaIdentity(
                                        Tuning.ReplicaIdentity.valueOf(kind.name()), index));
            }
            case AlterAction.SetWithoutOids _ -> {}
        }
    }

    void setStorage(Table table, Name name, ColumnSpec.StorageSpec spec) {
        SqlType type = ObjectLookup.column(table, name).type();
        boolean fixedWidth = type.kind().widthBytes() > 0;
        if (spec.storage() != null) {
            Storage storage = choice(Storage.class, spec.storage());
            if (fixedWidth && storage != null && storage != Storage.PLAIN) {
                throw refusal(
                        "column data type %s can only have storage PLAIN", type.displayName());
            }
            tune(table, name, old -> old.withStorage(storage));
        }
        if (spec.compression() != null) {
            Compression compression = choice(Compression.class, spec.compression());
            if (fixedWidth && compression != null) {
                throw refusal(
                        "column data type %s does not support compression", type.displayName());
            }
            tune(table, name, old -> old.withCompression(compression));
        }
    }

    private static <E extends Enum<E>> @Nullable E choice(Class<E> choices, String word) {
        return word.equals("default") ? null : Enum.valueOf(choices, word.toUpperCase(Locale.ROOT));
    }

    /// Gives a table's columns the storage or the compression of their namesakes in `source`.
    void copyStorage(Table source, long oid, boolean storage, boolean compression) {
        for (AttributeTuning model : source.tuning().attributes()) {
            if (model.relation() == source.oid()) {
                tune(
                        context.table(oid),
                        new Name(source.column(model.number()).name(), 0),
                        old ->
                                old.withStorage(storage ? model.storage() : null)
                                        .withCompression(compression ? model.compression() : null));
            }
        }
    }

    /// A column with a new type is stored in that type's way, and the indexes on it count as new ones.
    void resetAfterTypeChange(Table table, Name name) {
        tune(table, name, old -> old.withStorage(null).withCompression(null));
        int id = ObjectLookup.column(table, name).id();
        for (Index index : Lists.filter(table.indexes(), each -> each.columnsRead().contains(id))) {
            for (int key = 1; key <= index.keys().size(); key++) {
                setStatistics(index, key, null);
            }
        }
    }

    /// Sets the target of a key in an index and in its partitions' parts of it.
    void setKeyStatistics(Index index, int key, long written) {
        setStatistics(index, key, statisticsTarget(written));
    }

    private void setStatistics(Index index, int key, @Nullable Integer target) {
        tune(
                index.table(),
                old -> old.withAttribute(index.oid(), key, own -> own.withStatistics(target)));
        for (long partition : context.table(index.table()).partitionIds()) {
            context.table(partition)
                    .partOf(index.oid())
                    .ifPresent(part -> setStatistics(part, key, target));
        }
    }

    private @Nullable Integer statisticsTarget(long written) {
        if (written < -1) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "statistics target %d is too low", written);
        }
        if (written > MAX_STATISTICS_TARGET) {
            context.host()
                    .warn(
                            SqlError.of(
                                    SqlState.INVALID_PARAMETER_VALUE,
                                    "lowering statistics target to %d",
                                    MAX_STATISTICS_TARGET));
        }
        return written == -1 ? null : Math.clamp(written, 0, MAX_STATISTICS_TARGET);
    }

    private static String distinctValues(Option option) {
        if (!COLUMN_OPTIONS.contains(option.name())) {
            throw TableOptions.unrecognized(option);
        }
        String value = Objects.requireNonNullElse(option.value(), "true");
        try {
            if (new BigDecimal(value.strip()).doubleValue() >= -1) {
                return value;
            }
        } catch (NumberFormatException _) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "invalid value for floating point option \"%s\": %s",
                    option.name(),
                    value);
        }
        throw SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE,
                "value %s out of bounds for option \"%s\"",
                value,
                option.name());
    }

    private void clusterOn(Table table, @Nullable String name) {
        Long index = name == null ? null : ordering(indexOf(table, name)).oid();
        if (table.partitioning() != null) {
            throw refusal("cannot mark index clustered in partitioned table");
        }
        tune(table.oid(), old -> old.withClusterIndex(index));
    }

    private static Index ordering(Index index) {
        if (index.kind() != Index.Kind.BTREE && index.kind() != Index.Kind.GIST) {
            throw refusal(
                    "cannot cluster on index \"%s\" because access method does not support clustering",
                    index.name());
        }
        if (index.predicate() != null) {
            throw refusal("cannot cluster on partial index \"%s\"", index.name());
        }
        return index;
    }

    private static Index identifying(Table table, Index index) {
        if (!index.isDeclaredUnique()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "cannot use non-unique index \"%s\" as replica identity",
                    index.name());
        }
        if (!index.isUnique()) {
            throw unfitIdentity("non-immediate", index);
        }
        if (index.leadingColumnIds().size() < index.keys().size()) {
            throw unfitIdentity("expression", index);
        }
        if (index.predicate() != null) {
            throw unfitIdentity("partial", index);
        }
        for (Column column : Lists.map(index.leadingColumnIds(), table::column)) {
            if (!column.notNull()) {
                throw SqlError.of(
                        SqlState.WRONG_OBJECT_TYPE,
                        "index \"%s\" cannot be used as replica identity because column \"%s\" is nullable",
                        index.name(),
                        column.name());
            }
        }
        return index;
    }

    private static SqlError unfitIdentity(String kind, Index index) {
        return refusal("cannot use %s index \"%s\" as replica identity", kind, index.name());
    }

    private Index indexOf(Table table, String name) {
        Relation found = context.catalog().findRelation(table.schema(), name).orElse(null);
        if (found == null) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT,
                    "index \"%s\" for table \"%s\" does not exist",
                    name,
                    table.name());
        }
        if (!(found instanceof Index index)) {
            throw ObjectLookup.notA("index", found);
        }
        if (index.table() != table.oid()) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "\"%s\" is not an index for table \"%s\"",
                    name,
                    table.name());
        }
        return index;
    }

    private void tune(Table table, Name column, UnaryOperator<AttributeTuning> change) {
        int id = ObjectLookup.column(table, column).id();
        tune(table.oid(), old -> old.withAttribute(table.oid(), id, change));
    }

    private void tune(long oid, UnaryOperator<Tuning> change) {
        Tuning old = context.table(oid).tuning();
        Tuning next = change.apply(old);
        if (!next.equals(old)) {
            context.annotate(oid, draft -> draft.tuning = next);
        }
    }

    private static SqlError refusal(String format, Object... arguments) {
        return SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, format, arguments);
    }
}
