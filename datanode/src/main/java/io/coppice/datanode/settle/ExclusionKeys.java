package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.types.KeyBuilder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The keys of some new rows under an exclusion constraint, arranged so that those which conflict with another row are
/// quickly found.
final class ExclusionKeys {
    /// @param values none is null
    record NewRow(List<Object> values, long id) {}

    private final List<Index.Key> keys;
    private final List<Integer> equalParts;

    /// The only part that is not an equality, if it is the overlap of ranges; else -1.
    private final int rangePart;

    private final Map<ByteBuffer, List<NewRow>> byEqualParts = new HashMap<>();

    /// @param rows the values of the keys, none null, and then the row's id
    ExclusionKeys(Index index, Batch rows) {
        keys = index.keys();
        equalParts =
                Lists.filter(
                        Lists.range(0, keys.size()),
                        part -> requireNonNull(keys.get(part).exclusion()).isEquality());
        List<Integer> others =
                Lists.filter(Lists.range(0, keys.size()), part -> !equalParts.contains(part));
        rangePart =
                others.size() == 1 && keys.get(others.getFirst()).excludesOverlapOfIntervals()
                        ? others.getFirst()
                        : -1;
        for (int row = 0; row < rows.size(); row++) {
            List<Object> all = requireNonNull(withoutNulls(rows.row(row)));
            NewRow added = new NewRow(all.subList(0, keys.size()), (Long) all.getLast());
            byEqualParts
                    .computeIfAbsent(groupOf(added.values()), _ -> new ArrayList<>())
                    .add(added);
        }
        if (rangePart >= 0) {
            byEqualParts.values().forEach(group -> group.sort(byRange()));
        }
    }

    /// Null if a value is, since such a row conflicts with none.
    static @Nullable List<Object> withoutNulls(@Nullable Object @Nullable [] values) {
        List<Object> present = new ArrayList<>();
        for (int part = 0; values != null && part < values.length; part++) {
            if (values[part] == null) {
                return null;
            }
            present.add(values[part]);
        }
        return values == null ? null : present;
    }

    /// What the index must have for a row that conflicts.
    TokenQuery query(long index) {
        return TokenQuery.anyOf(
                Lists.map(
                        byEqualParts.values(),
                        group ->
                                TokenQuery.allOf(
                                        Lists.map(
                                                equalParts,
                                                part -> tokenOf(index, part, group.getFirst())))));
    }

    private TokenQuery tokenOf(long index, int part, NewRow row) {
        var tokenizer = keys.get(part).tokenizer();
        return tokenizer != null && tokenizer.serves("=", keys.get(part).type())
                ? tokenizer.query("=", row.values().get(part), Environment.DETACHED).of(index, part)
                : TokenQuery.everyRow();
    }

    /// A new row that conflicts with a stored one.
    ///
    /// @param id the stored one's, if it may be among the new rows; else zero
    @Nullable NewRow conflictWith(List<Object> stored, long id) {
        List<NewRow> group = byEqualParts.getOrDefault(groupOf(stored), List.of());
        for (NewRow row : rangePart < 0 ? group : neighbours(group, stored)) {
            if (row.id() != id && conflict(row.values(), stored)) {
                return row;
            }
        }
        return null;
    }

    /// A range that overlaps one of some disjoint ranges overlaps one that is next to it in their order. If they are
    /// not disjoint, that is found when they are met as stored rows themselves.
    private List<NewRow> neighbours(List<NewRow> group, List<Object> stored) {
        int found = Collections.binarySearch(group, new NewRow(stored, 0), byRange());
        int place = found < 0 ? ~found : found;
        return group.subList(Math.max(0, place - 1), Math.min(group.size(), place + 2));
    }

    private Comparator<NewRow> byRange() {
        SqlType type = keys.get(rangePart).type();
        return (left, right) ->
                type.compare(left.values().get(rangePart), right.values().get(rangePart));
    }

    private boolean conflict(List<Object> left, List<Object> right) {
        for (int part = 0; part < keys.size(); part++) {
            Index.Key key = keys.get(part);
            if (!requireNonNull(key.exclusion())
                    .holds(key.type(), left.get(part), right.get(part))) {
                return false;
            }
        }
        return true;
    }

    private ByteBuffer groupOf(List<Object> values) {
        KeyBuilder bytes = new KeyBuilder();
        equalParts.forEach(part -> keys.get(part).type().writeKey(values.get(part), bytes));
        return ByteBuffer.wrap(bytes.toArray());
    }
}
