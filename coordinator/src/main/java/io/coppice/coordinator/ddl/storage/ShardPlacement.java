package io.coppice.coordinator.ddl.storage;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Name;
import io.coppice.sql.parser.Parser;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Decides which shards a table has, and in which groups.
public record ShardPlacement(DdlContext context) {
    private static final int MAX_SHARDS = 1024;
    private static final int LEAST_DEFAULT_SHARDS = 4;
    private static final Set<TypeKind> BYTE_HASHED =
            EnumSet.of(
                    TypeKind.INT2,
                    TypeKind.INT4,
                    TypeKind.INT8,
                    TypeKind.TEXT,
                    TypeKind.VARCHAR,
                    TypeKind.BPCHAR,
                    TypeKind.BYTEA,
                    TypeKind.UUID);

    public void distribute(
            long oid,
            String columnName,
            String colocateWith,
            @Nullable Integer shardCount,
            String hashFunction) {
        Table table = undistributed(oid);
        Column column = ObjectLookup.column(table, new Name(columnName, 0));
        ShardHash hash =
                Arrays.stream(ShardHash.values())
                        .filter(known -> known.name().equalsIgnoreCase(hashFunction))
                        .findFirst()
                        .orElseThrow(() -> unknownHash(hashFunction));
        requireHashable(column.type(), hash);
        int defaultCount =
                Math.max(
                        LEAST_DEFAULT_SHARDS,
                        2 * context.editor().topology().activeDatanodes().size());
        Distribution.Hashed model =
                colocateWith.equals("default") || colocateWith.equals("none")
                        ? colocation(
                                column.type(),
                                hash,
                                Objects.requireNonNullElse(shardCount, defaultCount),
                                colocateWith.equals("default"))
                        : colocationOf(
                                lockedTableNamed(colocateWith), table, column, hash, shardCount);
        place(oid, model, columnName);
    }

    private static SqlError unknownHash(String hashFunction) {
        return SqlError.of(
                        SqlState.INVALID_PARAMETER_VALUE,
                        "unrecognized hash function \"%s\"",
                        hashFunction)
                .hint("Choose default, murmur, modulo, hashcode or bytearray.");
    }

    private Table lockedTableNamed(String colocateWith) {
        return new ObjectLookup(context)
                .lockedWithRows(Parser.qualifiedName(colocateWith), TableLock.ACCESS_SHARE);
    }

    public void makeReference(long oid) {
        if (undistributed(oid).partitioning() != null) {
            throw SqlError.unsupported("a partitioned reference table");
        }
        place(oid, new Distribution.Reference(context.catalog().servingGroups()), null);
    }

    public void undistribute(long oid) {
        Table table = topmost(oid);
        if (table.distribution() instanceof Distribution.Undistributed) {
            throw notDistributed(table);
        }
        place(oid, new Distribution.Undistributed(Topology.HOME_GROUP), null);
    }

    public void reshard(long oid, int shardCount) {
        Table table = topmost(oid);
        Distribution.Hashed old = hashed(table);
        Column column = table.column(old.columnId());
        place(
                oid,
                colocation(column.type(), old.hash(), shardCount, old.joinable()),
                column.name());
    }

    /// Readies a table and its partitions for a distribution column of another type. The caller must rewrite them.
    public void retypeKey(long oid, SqlType type) {
        Table table = context.table(oid);
        Distribution.Hashed old = hashed(table);
        Column column = table.column(old.columnId());
        requireHashable(type, old.hash());
        if (hashAlike(type, column.type(), old.hash())) {
            return;
        }
        Distribution model = colocation(type, old.hash(), old.shardCount(), old.joinable());
        for (Table member : context.family(oid)) {
            context.edit(
                    member.oid(), draft -> draft.distribution = like(model, member, column.name()));
        }
    }

    public long shardIdOf(long oid, SqlType type, @Nullable Object key) {
        Table table = find(oid);
        if (table.distribution() instanceof Distribution.Reference) {
            return table.shardIds().getFirst();
        }
        Distribution.Hashed hashed = hashed(table);
        SqlType keyType = table.column(hashed.columnId()).type();
        TextContext time = context.planning().environment().textContext();
        Object value = key == null ? null : keyType.parse(type.format(key, time), time);
        return table.shardIds()
                .get(new ShardRouter(hashed.hash(), hashed.shardCount()).shardOf(keyType, value));
    }

    /// Moves a table and its partitions, with their rows.
    ///
    /// @param column the distribution column, if `model` is hashed
    public void place(long oid, Distribution model, @Nullable String column) {
        List<Table> placed =
                Lists.map(
                        context.family(oid),
                        table ->
                                table.edited(
                                        draft -> draft.distribution = like(model, table, column)));

        new TableRewriter(context)
                .rewrite(
                        placed,
                        table -> context.table(table.oid()),
                        (_, kept) -> TableRewriter.valueOf(kept));
    }

    /// The distribution of a table that lies as `model` says.
    public static Distribution like(Distribution model, Table table, @Nullable String column) {
        return model instanceof Distribution.Hashed hashed
                ? new Distribution.Hashed(
                        hashed.colocation(),
                        hashed.joinable(),
                        table.findColumn(requireNonNull(column)).orElseThrow().id(),
                        hashed.hash(),
                        hashed.groups())
                : model;
    }

    private Table find(long oid) {
        return ObjectLookup.withRows(
                context.catalog().findRelation(oid).orElseThrow(() -> noSuchRelation(oid)));
    }

    private static SqlError noSuchRelation(long oid) {
        return SqlError.of(SqlState.UNDEFINED_TABLE, "relation with OID %d does not exist", oid);
    }

    private Table topmost(long oid) {
        Table table = find(oid);
        context.rights().requireOwner(oid);
        context.lock(oid, TableLock.ACCESS_EXCLUSIVE);
        ObjectLookup.requireTopmost(table, "change the distribution of");
        return table;
    }

    private Table undistributed(long oid) {
        Table table = topmost(oid);
        if (!(table.distribution() instanceof Distribution.Undistributed)) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "table \"%s\" is already distributed",
                    table.name());
        }
        return table;
    }

    private static Distribution.Hashed hashed(Table table) {
        if (table.distribution() instanceof Distribution.Hashed hashed) {
            return hashed;
        }
        throw notDistributed(table);
    }

    private static SqlError notDistributed(Table table) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE,
                "table \"%s\" is not distributed by a column",
                table.name());
    }

    private Distribution.Hashed colocation(
            SqlType type, ShardHash hash, int shardCount, boolean joinable) {
        if (shardCount < 1 || shardCount > MAX_SHARDS) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "%d is outside the valid range for parameter \"shard_count\" (1 .. %d)",
                    shardCount,
                    MAX_SHARDS);
        }
        for (Table other : joinable ? context.catalog().userTables() : List.<Table>of()) {
            if (other.distribution() instanceof Distribution.Hashed hashed
                    && hashed.joinable()
                    && hashed.hash() == hash
                    && hashed.shardCount() == shardCount
                    && hashAlike(type, other.column(hashed.columnId()).type(), hash)) {
                return hashed;
            }
        }
        List<Integer> groups = context.catalog().servingGroups();
        return new Distribution.Hashed(
                context.editor().newOid(),
                joinable,
                0,
                hash,
                IntStream.range(0, shardCount)
                        .mapToObj(shard -> groups.get(shard % groups.size()))
                        .toList());
    }

    private static Distribution.Hashed colocationOf(
            Table other, Table table, Column column, ShardHash hash, @Nullable Integer shardCount) {
        Distribution.Hashed hashed = hashed(other);
        String obstacle = null;
        if (shardCount != null && shardCount != hashed.shardCount()) {
            obstacle = "Shard counts";
        } else if (hash != ShardHash.DEFAULT && hash != hashed.hash()) {
            obstacle = "Hash functions";
        } else if (!hashAlike(
                column.type(), other.column(hashed.columnId()).type(), hashed.hash())) {
            obstacle = "Distribution column types";
        }
        if (obstacle != null) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "cannot colocate tables %s and %s",
                            other.name(),
                            table.name())
                    .detail("%s don't match for %s and %s.", obstacle, other.name(), table.name());
        }
        return hashed;
    }

    private static boolean hashAlike(SqlType one, SqlType other, ShardHash hash) {
        return switch (hash) {
            case DEFAULT ->
                    KeyConversion.isNeedless(one, other)
                            || (isExactNumber(one) && isExactNumber(other));
            case MODULO -> KeyConversion.isNeedless(one, other);
            case MURMUR, HASHCODE, BYTEARRAY -> one.kind() == other.kind();
        };
    }

    private static boolean isExactNumber(SqlType type) {
        return isInteger(type) || type.kind() == TypeKind.NUMERIC;
    }

    /// With the default hash function.
    public static boolean canDistributeBy(SqlType type) {
        return type.kind() == TypeKind.CITEXT
                || (type.kind() != TypeKind.JSON && type.representation() != Representation.OBJECT);
    }

    private static void requireHashable(SqlType type, ShardHash hash) {
        boolean suits =
                switch (hash) {
                    case DEFAULT -> canDistributeBy(type);
                    case MODULO -> isInteger(type);
                    case MURMUR, HASHCODE, BYTEARRAY -> BYTE_HASHED.contains(type.kind());
                };
        if (!suits) {
            throw SqlError.unsupported(
                    "distributing by type %s with the %s hash function",
                    type.displayName(), hash.name().toLowerCase(Locale.ROOT));
        }
    }

    private static boolean isInteger(SqlType type) {
        return EnumSet.of(TypeKind.INT2, TypeKind.INT4, TypeKind.INT8).contains(type.kind());
    }
}
