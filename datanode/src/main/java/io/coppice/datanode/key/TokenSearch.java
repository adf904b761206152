package io.coppice.datanode.key;

import io.coppice.engine.inverted.TokenQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.FastAggregation;
import org.roaringbitmap.RoaringBitmap;

/// Combines posting lists as a query asks.
public final class TokenSearch {
    private TokenSearch() {}

    /// Null if the index cannot rule out any row.
    ///
    /// @param rows gives the rows that have a token, or null if it cannot tell
    public static @Nullable RoaringBitmap find(
            TokenQuery query, Function<TokenQuery.Has, @Nullable RoaringBitmap> rows) {
        return switch (query) {
            case TokenQuery.Has token -> rows.apply(token);
            case TokenQuery.AtLeast(int count, var parts) ->
                    count == 0
                            ? null
                            : count == parts.size()
                                    ? inAll(parts, rows)
                                    : inEnough(count, parts, rows);
        };
    }

    private static @Nullable RoaringBitmap inAll(
            List<TokenQuery> parts, Function<TokenQuery.Has, @Nullable RoaringBitmap> rows) {
        RoaringBitmap common = find(parts.getFirst(), rows);
        for (int i = 1; i < parts.size() && common != null && !common.isEmpty(); i++) {
            RoaringBitmap found = find(parts.get(i), rows);
            if (found == null) {
                return null;
            }
            common.and(found);
        }
        return common;
    }

    private static @Nullable RoaringBitmap inEnough(
            int count,
            List<TokenQuery> parts,
            Function<TokenQuery.Has, @Nullable RoaringBitmap> rows) {
        List<RoaringBitmap> each = new ArrayList<>();
        for (TokenQuery part : parts) {
            RoaringBitmap found = find(part, rows);
            if (found == null) {
                return null;
            }
            each.add(found);
        }
        RoaringBitmap inAny = FastAggregation.or(each.iterator());
        if (count == 1 || inAny.isEmpty()) {
            return inAny;
        }
        int[] hits = new int[inAny.last() + 1];
        RoaringBitmap enough = new RoaringBitmap();
        for (RoaringBitmap found : each) {
            found.forEach(
                    (int row) -> {
                        if (++hits[row] == count) {
                            enough.add(row);
                        }
                    });
        }
        return enough;
    }
}
