package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RowsRel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Groups rows by several sets of keys at once. The result has the keys, the number of the set, and the calls.
///
/// @param keyCount the keys are the input's first columns
record GroupingSets(int keyCount, List<ImmutableBitSet> sets) {
    /// A level that is computed by itself costs an exchange, which pays only if there are several.
    private static final int MIN_LEVELS = 5;

    private static final int MAX_LEVELS = 16;

    /// Where the calls' results can be aggregated again, all sets are computed from the finest groups.
    RelNode group(RelNode input, List<AggregateCall> calls) {
        AggregateRel finest = new AggregateRel(input, Lists.range(0, keyCount), calls);
        if (keyCount == 0
                || !finest.isBuiltIn()
                || calls.stream().anyMatch(AggregateCall::distinct)) {
            return groupRepeated(input, calls);
        }
        RelNode grouped =
                isLongRollup() && Rels.isSelfContained(input)
                        ? groupInTurn(finest, calls)
                        : groupRepeated(
                                finest,
                                Lists.generate(
                                        calls.size(), i -> calls.get(i).overResults(keyCount + i)));
        List<RexNode> columns = Rels.columns(grouped);
        return Rels.project(
                grouped,
                Lists.concat(
                        columns.subList(0, keyCount + 1),
                        finest.orValuesOfNoRows(columns.subList(keyCount + 1, columns.size()))));
    }

    private boolean isLongRollup() {
        return sets.size() >= MIN_LEVELS
                && sets.size() <= MAX_LEVELS
                && IntStream.range(1, sets.size())
                        .allMatch(set -> sets.get(set - 1).contains(sets.get(set)));
    }

    /// Computes each level of a rollup from the one before, which has ever fewer rows.
    private RelNode groupInTurn(AggregateRel finest, List<AggregateCall> calls) {
        List<RelNode> levels = new ArrayList<>();
        RelNode groups = finest;
        for (int number = 0; number < sets.size(); number++) {
            ImmutableBitSet set = sets.get(number);
            Supplier<RelNode> level = Rels.readable("subtotals", groups);
            List<RexNode> own = Rels.columns(groups);
            List<RexNode> columns =
                    Lists.generate(
                            keyCount,
                            key -> set.get(key) ? own.get(set.indexOf(key)) : nullFor(finest, key));
            levels.add(
                    Rels.project(
                            level.get(),
                            Lists.concat(
                                    Lists.append(columns, Rex.int4(number)),
                                    own.subList(set.cardinality(), own.size()))));
            if (number + 1 < sets.size()) {
                groups =
                        new AggregateRel(
                                level.get(),
                                Lists.map(sets.get(number + 1).asList(), set::indexOf),
                                Lists.generate(
                                        calls.size(),
                                        i -> calls.get(i).overResults(set.cardinality() + i)));
            }
        }
        return Rels.unionAll(levels);
    }

    private static RexNode nullFor(AggregateRel finest, int key) {
        return Rex.nullOf(Rex.type(Rels.column(finest, key)));
    }

    /// Repeats each row for each set, with the set's number and without the keys that it lacks. An empty
    /// set has a group even without rows, so it also gets one row that no aggregate counts.
    private RelNode groupRepeated(RelNode input, List<AggregateCall> calls) {
        RelNode repeated =
                Rels.crossJoin(
                        input,
                        new RowsRel(
                                input.getCluster(),
                                Lists.generate(sets.size(), set -> List.of(Rex.int4(set))),
                                List.of(SqlType.INT4)));
        RexNode number = Rels.lastColumn(repeated);
        List<RexNode> columns = Lists.generate(keyCount, key -> keyOfSets(key, input, number));
        columns.add(number);
        columns.addAll(Rels.columns(input));
        columns.add(Rex.TRUE);
        List<List<RexNode>> placeholders =
                IntStream.range(0, sets.size())
                        .filter(set -> sets.get(set).isEmpty())
                        .mapToObj(set -> placeholderFor(set, columns))
                        .toList();
        RelNode rows = Rels.project(repeated, columns);
        int shift = keyCount + 1;
        return new AggregateRel(
                placeholders.isEmpty()
                        ? rows
                        : withPlaceholders(input, columns, placeholders, rows),
                Lists.range(0, shift),
                Lists.map(calls, original -> shiftedCall(original, columns, placeholders, shift)));
    }

    private static AggregateCall shiftedCall(
            AggregateCall original,
            List<RexNode> columns,
            List<List<RexNode>> placeholders,
            int shift) {
        AggregateCall call = CallColumns.renumber(original, column -> column + shift);
        return call.filter() != null || placeholders.isEmpty()
                ? call
                : new AggregateCall(
                        call.signature(),
                        call.arguments(),
                        call.distinct(),
                        columns.size() - 1,
                        call.order(),
                        call.type());
    }

    private RexNode keyOfSets(int key, RelNode input, RexNode number) {
        List<RexNode> having =
                IntStream.range(0, sets.size())
                        .filter(set -> sets.get(set).get(key))
                        .mapToObj(Rex::int4)
                        .toList();
        return having.size() == sets.size()
                ? Rels.column(input, key)
                : Rex.nullUnless(Rex.in(number, having), Rels.column(input, key));
    }

    private List<RexNode> placeholderFor(int set, List<RexNode> columns) {
        return Lists.<RexNode>generate(
                columns.size(),
                i -> i == keyCount ? Rex.int4(set) : Rex.nullOf(Rex.type(columns.get(i))));
    }

    private static RelNode withPlaceholders(
            RelNode input, List<RexNode> columns, List<List<RexNode>> placeholders, RelNode rows) {
        return Rels.unionAll(
                List.of(rows, new RowsRel(input.getCluster(), placeholders, Rex.types(columns))));
    }
}
