package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// A sequence's definition. Its current value is kept apart, outside transactions.
///
/// @param counter names that value; a restart takes a new counter, so it can be rolled back
/// @param first what a new counter gives first
/// @param owner the column that it is dropped with
/// @param unlogged as it was declared; its value is durable either way
@Stored(
        tag = "Sequence",
        fields =
                "oid schema name type start increment min max cache cycle counter first"
                        + " owner unlogged")
public record Sequence(
        long oid,
        long schema,
        String name,
        SqlType type,
        long start,
        long increment,
        long min,
        long max,
        long cache,
        boolean cycle,
        long counter,
        long first,
        @Nullable Owner owner,
        boolean unlogged)
        implements Entry, Relation {
    @Stored(fields = "table columnId")
    public record Owner(long table, int columnId) {}

    @Override
    public String noun() {
        return "sequence";
    }

    public Sequence moved(long otherSchema, String otherName) {
        return new Sequence(
                oid,
                otherSchema,
                otherName,
                type,
                start,
                increment,
                min,
                max,
                cache,
                cycle,
                counter,
                first,
                owner,
                unlogged);
    }

    public Sequence restarted(long newCounter, long value) {
        return new Sequence(
                oid,
                schema,
                name,
                type,
                start,
                increment,
                min,
                max,
                cache,
                cycle,
                newCounter,
                value,
                owner,
                unlogged);
    }

    public Sequence withUnlogged(boolean other) {
        return new Sequence(
                oid, schema, name, type, start, increment, min, max, cache, cycle, counter, first,
                owner, other);
    }
}
