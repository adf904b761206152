package io.coppice.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.sort.QuickSelect;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A percentile of values that are held in longs, found by selection, which needs no order but around the ranks that
/// are asked for. Once the values outgrow memory or a long, they go to a [SortedGroups].
final class SelectedPercentiles implements GroupedCall {
    /// A value and its group, and the value again while it is selected.
    private static final int BYTES_PER_ROW = 20;

    private static final int BYTES_PER_GROUP = 40;
    private static final int MAX_ROWS = 1 << 30;

    private record Page(long[] values, int[] groups) {}

    private final AggregateCall call;
    private final List<SqlType> types;
    private final AggregateContext context;
    private final Accumulator.OfRanks ranks;
    private final Workspace.Reservation memory;
    private final List<Page> pages = new ArrayList<>();
    private @Nullable Object[] fractions = {};
    private @Nullable SortedGroups sorted;
    private int rows;
    private int withFraction;
    private int scale;

    /// @param call its arguments are the first two columns, and it is ordered by the second
    private SelectedPercentiles(
            AggregateCall call,
            List<SqlType> types,
            AggregateContext context,
            Accumulator.OfRanks ranks) {
        this.call = call;
        this.types = types;
        this.context = context;
        this.ranks = ranks;
        memory = context.workspace().reserve();
    }

    /// As [SortedGroups], which it returns for any other call.
    static GroupedCall orSorted(AggregateCall call, List<SqlType> types, AggregateContext context) {
        return SortedGroups.isOrderedSet(call)
                        && types.size() == 2
                        && call.arguments().equals(List.of(0, 1))
                        && call.order().size() == 1
                        && call.order().getFirst().column() == 1
                        && Functions.aggregateBySignature(call.signature())
                                        .create(
                                                new CallSite(
                                                        types, call.type(), context.environment()))
                                instanceof Accumulator.OfRanks ranks
                ? new SelectedPercentiles(call, types, context, ranks)
                : new SortedGroups(call, types, context);
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        if (sorted == null && input.size() > 0 && !tryToKeep(input, groups, groupCount)) {
            startSorting(groupCount);
        }
        if (sorted != null) {
            sorted.add(input, groups, groupCount);
        }
    }

    private boolean tryToKeep(Batch input, int[] groups, int groupCount) {
        int count = input.size();
        if (!(input.column(1) instanceof LongVector values)
                || (rows > 0 && values.scale() != scale)
                || rows > MAX_ROWS
                || !memory.tryHold(((long) rows + count) * BYTES_PER_ROW)) {
            return false;
        }
        scale = values.scale();
        rows += count;
        pages.add(new Page(Arrays.copyOf(values.values(), count), Arrays.copyOf(groups, count)));
        fractions = StateArrays.grow(fractions, groupCount);
        for (int row = 0; row < count && withFraction < groupCount; row++) {
            if (fractions[groups[row]] == null) {
                withFraction++;
                fractions[groups[row]] = input.column(0).value(row);
            }
        }
        return true;
    }

    private void startSorting(int groupCount) {
        memory.close();
        sorted = new SortedGroups(call, types, context);
        for (Page page : pages) {
            VectorBuilder asked = VectorBuilder.of(types.getFirst());
            for (int group : page.groups()) {
                asked.append(fractions[group]);
            }
            Vector values = new LongVector(types.getLast(), page.values(), null, scale);
            Batch again = new Batch(page.groups().length, asked.build(), values);
            sorted.add(GroupColumn.attach(again, page.groups()), page.groups(), groupCount);
        }
        pages.clear();
    }

    @Override
    public Iterator<Batch> results(int groupCount) {
        if (sorted != null) {
            return sorted.results(groupCount);
        }
        int[] ends = new int[groupCount + 1];
        long[] values = groupCount == 1 ? ofOneGroup(ends) : byGroup(ends);
        pages.clear();
        for (int row = 0; isFloat() && row < rows; row++) {
            values[row] = flipped(Double.doubleToLongBits(Double.longBitsToDouble(values[row])));
        }
        VectorBuilder results = VectorBuilder.of(call.type());
        for (int group = 0; group < groupCount; group++) {
            int from = group == 0 ? 0 : ends[group - 1];
            results.append(
                    from == ends[group]
                            ? null
                            : select(values, from, ends[group], requireNonNull(fractions[group])));
        }
        return List.of(new Batch(groupCount, results.build())).iterator();
    }

    private @Nullable Object select(long[] values, int from, int to, Object asked) {
        context.checkpoint().run();
        QuickSelect selection = new QuickSelect(values, from, to);
        boolean descending = call.order().getFirst().descending();
        return ranks.resultOf(
                asked,
                to - from,
                rank -> {
                    long word = selection.at((int) (descending ? to - 1 - rank : from + rank));
                    return LongVector.box(types.getLast(), isFloat() ? flipped(word) : word, scale);
                });
    }

    private long[] ofOneGroup(int[] ends) {
        long[] words = new long[rows];
        for (Page page : pages) {
            System.arraycopy(page.values(), 0, words, ends[0], page.values().length);
            ends[0] += page.values().length;
        }
        return words;
    }

    private long[] byGroup(int[] ends) {
        for (Page page : pages) {
            for (int group : page.groups()) {
                ends[group + 1]++;
            }
        }
        for (int group = 1; group < ends.length; group++) {
            ends[group] += ends[group - 1];
        }
        long[] words = new long[rows];

        for (Page page : pages) {
            context.checkpoint().run();
            long[] values = page.values();
            int[] groups = page.groups();
            for (int row = 0; row < groups.length; row++) {
                words[ends[groups[row]]++] = values[row];
            }
        }
        return words;
    }

    private boolean isFloat() {
        return types.getLast().representation() == Representation.FLOAT;
    }

    /// From a float's bits to a long in its order, and back.
    private static long flipped(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    @Override
    public long retainedBytes() {
        return (long) fractions.length * BYTES_PER_GROUP
                + (sorted == null ? 0 : sorted.retainedBytes());
    }

    @Override
    public void close() {
        memory.close();
        if (sorted != null) {
            sorted.close();
        }
    }
}
