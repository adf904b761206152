package io.coppice.datanode.validate;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Tells which versions one read takes in, and whether it could tell two apart. For one thread.
final class ReadMatcher {
    private final ShardRead read;
    private final RowFetcher fetcher;
    private @Nullable Selector selector;

    ReadMatcher(ShardRead read) {
        this.read = read;
        fetcher = new RowFetcher(read.columns());
    }

    boolean hasIndex() {
        return read.index() != null;
    }

    /// Tries, in batches, the chosen versions in the read's ranges, but perhaps not those that had died by a stamp.
    boolean anyInRanges(
            RowSet rows, long stamp, Predicate<Version> chosen, Predicate<List<Version>> test) {
        List<Version> batch = new ArrayList<>();
        for (KeyRange range : read.ranges()) {
            for (KeyCursor cursor :
                    rows.cursors(requireNonNull(read.index()), range, false, stamp)) {
                while (cursor.next()) {
                    if (chosen.test(cursor.version())) {
                        batch.add(cursor.version());
                    }
                    if (batch.size() == Batch.TARGET_ROWS) {
                        if (test.test(batch)) {
                            return true;
                        }
                        batch.clear();
                    }
                }
            }
        }
        return !batch.isEmpty() && test.test(batch);
    }

    /// Those that meet the condition; or all, if it fails on one, as the scan might have.
    List<Version> matching(List<Version> versions) {
        RowCondition condition = read.condition();
        if (condition.equals(RowCondition.ANY)) {
            return versions;
        }
        try {
            if (selector == null) {
                selector = Evaluators.boundSelector(condition.filter(), condition.environment());
            }
            int[] rows = Rows.range(0, versions.size());
            int count = selector.select(fetcher.fetch(versions), rows);
            return Lists.generate(count, place -> versions.get(rows[place]));
        } catch (SqlError _) {
            return versions;
        }
    }

    /// Whether both exist, and differ only in columns that were not read.
    boolean areAlike(@Nullable Version one, @Nullable Version other) {
        if (one == null || other == null) {
            return false;
        }
        if (one.equals(other)) {
            return true;
        }
        @Nullable Object[] left = fetcher.fetch(one);
        @Nullable Object[] right = fetcher.fetch(other);
        for (int column = 0; column < left.length; column++) {
            SqlType type = read.columns().get(column).type();
            if (!Arrays.equals(encoded(type, left[column]), encoded(type, right[column]))) {
                return false;
            }
        }
        return true;
    }

    /// Equal values may print differently, as 1.0 and 1.00 do.
    private static byte @Nullable [] encoded(SqlType type, @Nullable Object value) {
        return value == null ? null : type.encode(value);
    }
}
