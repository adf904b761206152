package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.KeyBuilder;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// The hidden table behind a [GlobalKey]. It has an entry for each row that has a key: the key's parts, and
/// then the row's partition, shard index and id. An entry lies on the shard that its key hashes to, so equal
/// keys meet there.
///
/// It is colocated with its table and moves with it. It is in no schema, so no statement can name it, and
/// no backup has it: it is made from the rows.
public record KeyTable(Table table) {
    static final long NO_SCHEMA = 0;

    /// The columns that follow the key.
    public enum Location {
        PARTITION,
        SHARD_INDEX,
        ROW_ID
    }

    /// An empty one for an index of `owner`, and for that index's parts in the partitions.
    public static KeyTable create(
            Table owner, Index index, LongSupplier oids, List<Long> shardIds) {
        long oid = oids.getAsLong();
        Table table =
                Table.empty(oid, NO_SCHEMA, "pg_key_" + oid, 0, 0)
                        .edited(
                                draft -> {
                                    draft.distribution = distributionBeside(owner);
                                    draft.shardIds = shardIds;
                                    shape(draft, oid, oids.getAsLong(), index);
                                });
        return new KeyTable(table);
    }

    private static Distribution distributionBeside(Table owner) {
        return owner.distribution() instanceof Distribution.Hashed hashed
                ? new Distribution.Hashed(
                        hashed.colocation(), false, 1, ShardHash.DEFAULT, hashed.groups())
                : owner.distribution();
    }

    private static void shape(TableDraft draft, long oid, long indexOid, Index served) {
        List<Column> key = Lists.generate(served.keys().size(), part -> keyColumn(served, part));
        draft.columns.clear();
        key.forEach(draft::add);
        for (Location part : Location.values()) {
            String name = part.name().toLowerCase(Locale.ROOT);
            draft.add(Column.of(draft.columns.size() + 1, name, SqlType.INT8));
        }
        draft.indexes.clear();
        draft.indexes.add(
                new Index(
                        indexOid,
                        oid,
                        draft.name + "_index",
                        Index.Kind.BTREE,
                        Lists.map(key, Index.Key::of),
                        List.of(),
                        served.uniqueness(),
                        null,
                        Map.of(),
                        served.oid()));
    }

    private static Column keyColumn(Index served, int part) {
        return Column.of(part + 1, "key_" + (part + 1), served.keys().get(part).type());
    }

    /// Whether it was made for this index, and lies where the index's table does.
    public boolean serves(Table owner, Index served) {
        return servedIndex() == served.oid()
                && table.distribution().equals(distributionBeside(owner));
    }

    /// The same, after a change of types that has left the values as they are stored.
    public KeyTable withTypesOf(Index served) {
        return keyTypes().equals(Lists.map(served.keys(), Index.Key::type))
                ? this
                : new KeyTable(table.edited(draft -> shape(draft, oid(), index().oid(), served)));
    }

    public long oid() {
        return table.oid();
    }

    /// The oid of the topmost index that it enforces.
    public long servedIndex() {
        return requireNonNull(index().parent());
    }

    /// Its own, on the key.
    public Index index() {
        return table.indexes().getFirst();
    }

    public int keyWidth() {
        return index().keys().size();
    }

    public List<SqlType> keyTypes() {
        return Lists.map(index().keys(), Index.Key::type);
    }

    public int positionOf(Location part) {
        return keyWidth() + part.ordinal();
    }

    /// A key that equals no other needs none.
    public boolean needsEntry(@Nullable Object[] key) {
        return index().uniqueness() == Index.Uniqueness.NULLS_NOT_DISTINCT
                || !Arrays.asList(key).contains(null);
    }

    /// The shard index of a key's entry. The mapping is a stored format.
    ///
    /// @param values start with the key
    public int shardOf(@Nullable Object[] values) {
        return new ShardRouter(ShardHash.DEFAULT, table.shardIds().size())
                .shardOf(SqlType.INT8, hashOf(values));
    }

    /// @param values start with the key
    public long hashOf(@Nullable Object[] values) {
        long hash = 0;
        for (int part = 0; part < keyWidth(); part++) {
            Object value = values[part];
            SqlType type = table.columns().get(part).type();
            hash = Hashes.ofLong(hash) ^ (value == null ? 0 : hashOf(type, value));
        }
        return hash;
    }

    /// An object's own hash may differ from one JVM to the next.
    private static long hashOf(SqlType type, Object value) {
        if (type.representation() != Representation.OBJECT) {
            return type.hash(value);
        }
        KeyBuilder key = new KeyBuilder();
        type.writeKey(value, key);
        return Hashes.ofBytes(new Bytes(key.array(), 0, key.length()));
    }
}
