package io.coppice.transport.exchange;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.prune.KeyFilter;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.prune.TopKBoundary;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The hints that one reader of a flow has for its senders, in a form that can travel.
///
/// @param keys a row is of use only if its column holds one of these, for each column named
record RuntimeFilter(Map<Integer, Batch> keys, @Nullable Ranking ranking) {
    /// More keys than this cost more to send than they are likely to save.
    private static final int MAX_KEYS = 1 << 16;

    /// @param shared the reader's own boundary, within its JVM
    record Ranking(
            Expr key,
            SortKey order,
            long rowsNeeded,
            int groupingWidth,
            @JsonIgnore @Nullable TopKBoundary shared) {}

    static RuntimeFilter of(ScanHints hints) {
        Map<Integer, Batch> keys = new HashMap<>();
        for (ScanHints.JoinKey key : hints.joinKeys()) {
            if (key.filter().keys().size() <= MAX_KEYS) {
                keys.merge(
                        key.column(),
                        key.filter().keys(),
                        BinaryOperator.minBy(Comparator.comparingInt(Batch::size)));
            }
        }
        ScanHints.TopK topK = hints.topK();
        return new RuntimeFilter(
                keys,
                topK == null
                        ? null
                        : new Ranking(
                                topK.key(),
                                topK.boundary().key(),
                                topK.rowsNeeded(),
                                topK.groupingWidth(),
                                topK.boundary()));
    }

    /// Hints that leave out only rows which none of these readers has a use for.
    static ScanHints grantAll(List<RuntimeFilter> filters) {
        ScanHints hints = ScanHints.NONE;
        if (filters.isEmpty()) {
            return hints;
        }
        for (int column : filters.getFirst().keys.keySet()) {
            List<Batch> parts =
                    filters.stream()
                            .flatMap(filter -> Stream.ofNullable(filter.keys.get(column)))
                            .toList();
            if (parts.size() == filters.size()) {
                BatchBuilder all = new BatchBuilder(parts.getFirst().types());
                parts.forEach(all::append);
                KeyFilter filter = new KeyFilter(all.build().column(0), all.size(), null);
                hints = hints.with(new ScanHints.JoinKey(column, filter));
            }
        }
        Ranking ranking = filters.getFirst().ranking;
        if (filters.size() > 1 || ranking == null) {
            return hints;
        }
        TopKBoundary boundary =
                requireNonNullElse(
                        ranking.shared, new TopKBoundary(ranking.key.type(), ranking.order));
        return hints.withTopK(
                new ScanHints.TopK(
                        ranking.key, boundary, ranking.rowsNeeded, ranking.groupingWidth));
    }
}
