package io.coppice.engine.function.extension;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hstore;
import io.coppice.engine.types.Hstore.Pair;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// `hstore`: making, searching and taking apart its values.
@SqlExtension("hstore")
public final class HstoreFunctions {
    private HstoreFunctions() {}

    @SqlFunction(value = "hstore(text, text) hstore", strict = false)
    public static @Nullable Hstore ofPair(@Nullable Bytes key, @Nullable Bytes value) {
        return key == null ? null : Hstore.of(List.of(new Pair(key, value)));
    }

    @SqlFunction(value = "hstore(text[], text[]) hstore", strict = false)
    public static @Nullable Hstore ofArrays(@Nullable SqlArray keys, @Nullable SqlArray values) {
        if (keys == null) {
            return null;
        }
        if (keys.dimensions().size() > 1 || (values != null && values.dimensions().size() > 1)) {
            throw misshapen("wrong number of array subscripts");
        }
        if (values != null && !keys.dimensions().equals(values.dimensions())) {
            throw misshapen("arrays must have same bounds");
        }
        return Hstore.of(
                Lists.generate(
                        keys.elements().size(),
                        i ->
                                pair(
                                        keys.elements().get(i),
                                        values == null ? null : values.elements().get(i))));
    }

    @SqlFunction("hstore(text[]) hstore")
    @SqlCast(value = "_text -> hstore", context = CastContext.EXPLICIT)
    public static Hstore ofArray(SqlArray array) {
        List<@Nullable Object> texts = array.elements();
        if (array.dimensions().size() > 2) {
            throw misshapen("wrong number of array subscripts");
        }
        if (array.dimensions().size() == 2 && array.dimensions().getLast().length() != 2) {
            throw misshapen("array must have two columns");
        }
        if (texts.size() % 2 != 0) {
            throw misshapen("array must have even number of elements");
        }
        return Hstore.of(
                Lists.generate(
                        texts.size() / 2, i -> pair(texts.get(2 * i), texts.get(2 * i + 1))));
    }

    @SqlFunction("->(hstore, text) text")
    @SqlFunction("fetchval(hstore, text) text")
    public static @Nullable Bytes get(Hstore store, Bytes key) {
        return store.get(key);
    }

    @SqlFunction("->(hstore, text[]) text[]")
    @SqlFunction("slice_array(hstore, text[]) text[]")
    public static SqlArray getAll(Hstore store, SqlArray keys) {
        return keys.map(SqlType.TEXT, key -> store.get((Bytes) key));
    }

    @SqlFunction("slice(hstore, text[]) hstore")
    public static Hstore slice(Hstore store, SqlArray keys) {
        Set<Bytes> wanted = setOf(keys);
        return new Hstore(Lists.filter(store.pairs(), pair -> wanted.contains(pair.key())));
    }

    @SqlFunction("?(hstore, text) bool")
    @SqlFunction("exist(hstore, text) bool")
    public static boolean has(Hstore store, Bytes key) {
        return store.find(key) != null;
    }

    @SqlFunction("?|(hstore, text[]) bool")
    @SqlFunction("exists_any(hstore, text[]) bool")
    public static boolean hasAny(Hstore store, SqlArray keys) {
        return setOf(keys).stream().anyMatch(key -> has(store, key));
    }

    @SqlFunction("?&(hstore, text[]) bool")
    @SqlFunction("exists_all(hstore, text[]) bool")
    public static boolean hasAll(Hstore store, SqlArray keys) {
        return setOf(keys).stream().allMatch(key -> has(store, key));
    }

    @SqlFunction("defined(hstore, text) bool")
    public static boolean isDefined(Hstore store, Bytes key) {
        return store.get(key) != null;
    }

    @SqlFunction("@>(hstore, hstore) bool")
    public static boolean contains(Hstore store, Hstore part) {
        return part.pairs().stream().allMatch(pair -> pair.equals(store.find(pair.key())));
    }

    @SqlFunction("<@(hstore, hstore) bool")
    public static boolean isIn(Hstore part, Hstore store) {
        return contains(store, part);
    }

    @SqlFunction("||(hstore, hstore) hstore")
    public static Hstore merge(Hstore old, Hstore newer) {
        return Hstore.of(Lists.concat(newer.pairs(), old.pairs()));
    }

    /// What `SET store[key] = value` does.
    @SqlFunction(value = "assign(hstore, text, text) hstore", strict = false, internal = true)
    public static Hstore assign(
            @Nullable Hstore store, @Nullable Bytes key, @Nullable Bytes value) {
        if (key == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "hstore subscript in assignment must not be null");
        }
        return Hstore.of(
                Lists.concat(
                        List.of(new Pair(key, value)), store == null ? List.of() : store.pairs()));
    }

    @SqlFunction("-(hstore, text) hstore")
    @SqlFunction("delete(hstore, text) hstore")
    public static Hstore withoutKey(Hstore store, Bytes key) {
        return new Hstore(Lists.filter(store.pairs(), pair -> !pair.key().equals(key)));
    }

    @SqlFunction("-(hstore, text[]) hstore")
    @SqlFunction("delete(hstore, text[]) hstore")
    public static Hstore withoutKeys(Hstore store, SqlArray keys) {
        Set<Bytes> unwanted = setOf(keys);
        return new Hstore(Lists.filter(store.pairs(), pair -> !unwanted.contains(pair.key())));
    }

    @SqlFunction("-(hstore, hstore) hstore")
    @SqlFunction("delete(hstore, hstore) hstore")
    public static Hstore withoutPairs(Hstore store, Hstore unwanted) {
        return new Hstore(
                Lists.filter(store.pairs(), pair -> !pair.equals(unwanted.find(pair.key()))));
    }

    @SqlFunction("akeys(hstore) text[]")
    public static SqlArray keys(Hstore store) {
        return SqlArray.of(SqlType.TEXT, Lists.map(store.pairs(), Pair::key));
    }

    @SqlFunction("avals(hstore) text[]")
    public static SqlArray values(Hstore store) {
        List<@Nullable Object> values = new ArrayList<>();
        store.pairs().forEach(pair -> values.add(pair.value()));
        return SqlArray.of(SqlType.TEXT, values);
    }

    @SqlFunction("skeys(hstore) setof text")
    public static Iterator<@Nullable Object> keyRows(Hstore store) {
        return keys(store).elements().iterator();
    }

    @SqlFunction("svals(hstore) setof text")
    public static Iterator<@Nullable Object> valueRows(Hstore store) {
        return values(store).elements().iterator();
    }

    @SqlFunction("each(hs hstore) setof (key text, value text)")
    public static Iterator<Object[]> rows(Hstore store) {
        return store.pairs().stream()
                .map(pair -> new Object[] {pair.key(), pair.value()})
                .iterator();
    }

    @SqlFunction("%%(hstore) text[]")
    @SqlFunction("hstore_to_array(hstore) text[]")
    public static SqlArray toArray(Hstore store) {
        List<@Nullable Object> texts = new ArrayList<>();
        for (Pair pair : store.pairs()) {
            texts.add(pair.key());
            texts.add(pair.value());
        }
        return SqlArray.of(SqlType.TEXT, texts);
    }

    @SqlFunction("%#(hstore) text[]")
    @SqlFunction("hstore_to_matrix(hstore) text[]")
    public static SqlArray toMatrix(Hstore store) {
        SqlArray flat = toArray(store);
        List<SqlArray.Dimension> shape =
                List.of(
                        new SqlArray.Dimension(store.pairs().size(), 1),
                        new SqlArray.Dimension(2, 1));
        return store.pairs().isEmpty() ? flat : new SqlArray(SqlType.TEXT, flat.elements(), shape);
    }

    private static Set<Bytes> setOf(SqlArray keys) {
        return new HashSet<>(Lists.only(keys.elements(), Bytes.class));
    }

    private static Pair pair(@Nullable Object key, @Nullable Object value) {
        if (key == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "null value not allowed for hstore key");
        }
        return new Pair((Bytes) key, (Bytes) value);
    }

    private static SqlError misshapen(String message) {
        return SqlError.of(SqlState.ARRAY_SUBSCRIPT_ERROR, "%s", message);
    }
}
