package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What has been said of how PostgreSQL is to sample and store a column or an index's key. A null is the default.
///
/// @param relation the table or the index
/// @param number the column's id, or the key's place counted from one
@Stored(fields = "relation number statistics storage compression options")
public record AttributeTuning(
        long relation,
        int number,
        @Nullable Integer statistics,
        @Nullable Storage storage,
        @Nullable Compression compression,
        Map<String, String> options) {
    public enum Storage {
        PLAIN,
        EXTERNAL,
        EXTENDED,
        MAIN
    }

    public enum Compression {
        PGLZ,
        LZ4
    }

    public static AttributeTuning none(long relation, int number) {
        return new AttributeTuning(relation, number, null, null, null, Map.of());
    }

    boolean isOf(long otherRelation, int otherNumber) {
        return relation == otherRelation && number == otherNumber;
    }

    public AttributeTuning withStatistics(@Nullable Integer other) {
        return new AttributeTuning(relation, number, other, storage, compression, options);
    }

    public AttributeTuning withStorage(@Nullable Storage other) {
        return new AttributeTuning(relation, number, statistics, other, compression, options);
    }

    public AttributeTuning withCompression(@Nullable Compression other) {
        return new AttributeTuning(relation, number, statistics, storage, other, options);
    }

    /// A null value removes the option.
    public AttributeTuning withOption(String name, @Nullable String value) {
        Map<String, String> others = new LinkedHashMap<>(options);
        others.remove(name);
        others.compute(name, (_, _) -> value);
        return new AttributeTuning(
                relation,
                number,
                statistics,
                storage,
                compression,
                Collections.unmodifiableMap(others));
    }
}
