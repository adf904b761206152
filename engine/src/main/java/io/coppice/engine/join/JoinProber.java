package io.coppice.engine.join;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.hash.KeyEncoder;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Joins probe batches with a [JoinTable], for one thread.
///
/// It lists candidate pairs, narrows them by the residual condition, and then acts by the kind.
/// A join with alternative keys does so for each of them, and takes a pair from the first that finds it.
public final class JoinProber implements BatchSink {
    /// What `probe IN (build)` needs to know of the whole build side, even if a part is being probed.
    public record BuildFacts(boolean hasRows, boolean hasNullKey) {}

    /// What all the probers of one table have in common.
    ///
    /// @param matchedBuildRows set by any thread, for the kinds that track build rows
    public record Shared(
            PlanNode.Join join,
            List<JoinTable> tables,
            BuildFacts facts,
            Bindings bindings,
            Runnable checkpoint,
            boolean[] matchedBuildRows) {}

    private final Shared shared;
    private final JoinKind kind;
    private final JoinTable table;
    private final BatchSink sink;
    private final UnaryOperator<Batch> probeKeys;
    private final KeyEncoder encoder;
    private final JoinOutput output;
    private final JoinOutput residualInput;
    private final @Nullable Selector residual;
    private final VectorBuffer pairs = new VectorBuffer();
    private final VectorBuffer perProbeRow = new VectorBuffer();

    /// That of the next alternative.
    private final @Nullable JoinProber next;

    private int[] kept = {};

    public JoinProber(Shared shared, BatchSink sink) {
        this(shared, 0, sink);
    }

    private JoinProber(Shared shared, int alternative, BatchSink sink) {
        this.shared = shared;
        this.sink = sink;
        PlanNode.Join join = shared.join();
        kind = join.kind();
        table = shared.tables().get(alternative);
        next =
                alternative + 1 < shared.tables().size()
                        ? new JoinProber(shared, alternative + 1, sink)
                        : null;
        probeKeys =
                Evaluators.projection(
                        Lists.map(join.keySets().get(alternative), PlanNode.Join.Key::probe),
                        shared.bindings());
        encoder = table.newEncoder();
        List<SqlType> types = new ArrayList<>(join.probe().types());
        int probeWidth = types.size();
        types.addAll(table.rows().types());
        types.add(SqlType.BOOL);
        output = new JoinOutput(join.outputs(), types, probeWidth, table.rows());
        List<Expr> notFoundEarlier =
                Lists.map(
                        join.alternatives().subList(0, alternative),
                        key -> differs(key, probeWidth));
        Expr required = Expr.allOf(Lists.concat(notFoundEarlier, join.residual().conjuncts()));
        List<Integer> residualColumns = required.columns().stream().boxed().toList();
        residualInput = new JoinOutput(residualColumns, types, probeWidth, table.rows());
        if (required.conjuncts().isEmpty()) {
            residual = null;
        } else {
            Expr condition = required.mapColumns(column -> residualColumn(column, residualColumns));
            residual = Evaluators.selector(condition, shared.bindings());
        }
    }

    @Override
    public boolean accept(Batch probe) {
        int count = probe.size();
        Batch keys = probeKeys.apply(probe);
        boolean[] matched = perProbeRow.flags(count);
        Arrays.fill(matched, 0, count, false);
        return match(probe, keys, matched)
                && switch (kind) {
                    case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> true;
                    case SEMI -> emitProbeRows(probe, matched, true);
                    case ANTI, LEFT, FULL -> emitProbeRows(probe, matched, false);
                    case MARK, MARK_IN ->
                            sink.accept(output.of(probe, null, null, count, marks(keys, matched)));
                };
    }

    /// Gives the build rows that the kind calls for, once all probing has ended.
    public boolean emitBuildRows() {
        boolean[] matched = shared.matchedBuildRows();
        int[] rows = pairs.ends(Math.min(matched.length, Batch.TARGET_ROWS));
        for (int row = 0; row < matched.length; ) {
            int count = 0;
            for (; row < matched.length && count < rows.length; row++) {
                rows[count] = row;
                count += matched[row] == (kind == JoinKind.RIGHT_SEMI) ? 1 : 0;
            }
            if (count > 0 && !sink.accept(output.of(null, null, rows, count, null))) {
                return false;
            }
        }
        return true;
    }

    /// Marks the probe rows that have a match, and gives the pairs if the kind has any.
    private boolean match(Batch probe, Batch keys, boolean[] matched) {
        int[] cursors = perProbeRow.starts(probe.size());
        table.findFirst(encoder.encode(keys, false), probe.size(), cursors);
        boolean wanted = true;
        switch (kind) {
            case SEMI, ANTI, MARK, MARK_IN -> findAnyMatch(probe, cursors, matched);
            case INNER, LEFT, RIGHT, FULL, RIGHT_SEMI, RIGHT_ANTI ->
                    wanted = joinAllMatches(probe, cursors, matched);
        }
        return wanted && (next == null || next.match(probe, next.probeKeys.apply(probe), matched));
    }

    private boolean joinAllMatches(Batch probe, int[] cursors, boolean[] matched) {
        int count = probe.size();
        int capacity = table.hasUniqueKeys() ? count : Math.max(count, Batch.TARGET_ROWS);
        int[] probeRows = pairs.starts(capacity);
        int[] buildRows = pairs.ends(capacity);
        if (table.hasUniqueKeys()) {
            return joinPairs(
                    probe,
                    probeRows,
                    buildRows,
                    listFirstPairs(cursors, count, probeRows, buildRows),
                    matched);
        }
        // Without a residual, a marked first row shows that all rows of its key are marked.
        boolean marksOnly =
                residual == null
                        && next == null
                        && (kind == JoinKind.RIGHT_SEMI || kind == JoinKind.RIGHT_ANTI);
        int listed = 0;
        for (int row = 0; row < count; row++) {
            for (int match = cursors[row]; match != JoinTable.END; match = table.next(match)) {
                if (marksOnly && match == cursors[row] && shared.matchedBuildRows()[match]) {
                    break;
                }
                probeRows[listed] = row;
                buildRows[listed++] = match;
                if (listed == capacity) {
                    shared.checkpoint().run();
                    if (!joinPairs(probe, probeRows, buildRows, listed, matched)) {
                        return false;
                    }
                    listed = 0;
                }
            }
        }
        return joinPairs(probe, probeRows, buildRows, listed, matched);
    }

    private static int listFirstPairs(int[] cursors, int count, int[] probeRows, int[] buildRows) {
        int listed = 0;
        for (int row = 0; row < count; row++) {
            probeRows[listed] = row;
            buildRows[listed] = cursors[row];
            listed += ~cursors[row] >>> 31;
        }
        return listed;
    }

    private boolean joinPairs(
            Batch probe, int[] probeRows, int[] buildRows, int listed, boolean[] matched) {
        int count = applyResidual(probe, probeRows, buildRows, listed);
        for (int i = 0; kind.needsUnmatchedProbeRows() && i < count; i++) {

            matched[probeRows[i]] = true;
        }
        for (int i = 0; kind.tracksBuildRows() && i < count; i++) {
            shared.matchedBuildRows()[buildRows[i]] = true;
        }
        if (count == 0 || kind == JoinKind.RIGHT_SEMI || kind == JoinKind.RIGHT_ANTI) {
            return true;
        }
        boolean eachProbeRowOnce = table.hasUniqueKeys() && count == probe.size();
        return sink.accept(
                output.of(probe, eachProbeRowOnce ? null : probeRows, buildRows, count, null));
    }

    /// Tries a growing share of each row's candidates at a time, dropping the rows that match.
    private void findAnyMatch(Batch probe, int[] cursors, boolean[] matched) {
        int count = probe.size();
        for (int row = 0; row < count; row++) {
            matched[row] |= residual == null && cursors[row] != JoinTable.END;
        }
        if (residual == null) {
            return;
        }
        int capacity = Math.max(count, Batch.TARGET_ROWS);
        int[] probeRows = pairs.starts(capacity);
        int[] buildRows = pairs.ends(capacity);
        int[] open = perProbeRow.ends(count);
        int openCount = listFirstPairs(cursors, count, open, buildRows);
        for (int share = 1;
                openCount > 0;
                share = Math.min(share * 2, capacity / Math.max(1, openCount))) {
            shared.checkpoint().run();
            int listed = 0;
            for (int i = 0; i < openCount; i++) {
                int row = open[i];
                for (int taken = 0; taken < share && cursors[row] != JoinTable.END; taken++) {
                    probeRows[listed] = row;
                    buildRows[listed++] = cursors[row];
                    cursors[row] = table.next(cursors[row]);
                }
            }
            for (int i = applyResidual(probe, probeRows, buildRows, listed) - 1; i >= 0; i--) {
                matched[probeRows[i]] = true;
            }
            openCount = keepUndecided(open, openCount, cursors, matched);
        }
    }

    private static int keepUndecided(int[] open, int openCount, int[] cursors, boolean[] matched) {
        int left = 0;
        for (int i = 0; i < openCount; i++) {
            int row = open[i];
            open[left] = row;
            left += matched[row] || cursors[row] == JoinTable.END ? 0 : 1;
        }
        return left;
    }

    /// Moves the pairs that satisfy the residual to the front, and counts them.
    private int applyResidual(Batch probe, int[] probeRows, int[] buildRows, int listed) {
        if (residual == null || listed == 0) {
            return listed;
        }
        kept = Rows.room(kept, listed);
        int count =
                residual.select(residualInput.of(probe, probeRows, buildRows, listed, null), kept);
        for (int i = 0; i < count; i++) {
            probeRows[i] = probeRows[kept[i]];
            buildRows[i] = buildRows[kept[i]];
        }
        return count;
    }

    private boolean emitProbeRows(Batch probe, boolean[] matched, boolean wantMatched) {
        int[] rows = pairs.starts(probe.size());
        int count = 0;
        for (int row = 0; row < probe.size(); row++) {
            rows[count] = row;
            count += matched[row] == wantMatched ? 1 : 0;
        }
        return count == 0
                || sink.accept(
                        output.of(probe, count == probe.size() ? null : rows, null, count, null));
    }

    private Vector marks(Batch keys, boolean[] matched) {
        int count = keys.size();
        long[] marks = pairs.longs(count);
        boolean[] unknown =
                kind == JoinKind.MARK_IN && shared.facts().hasRows() ? pairs.flags(count) : null;
        for (int row = 0; row < count; row++) {
            marks[row] = matched[row] ? 1 : 0;
            if (unknown != null) {
                unknown[row] =
                        !matched[row]
                                && (shared.facts().hasNullKey() || keys.column(0).isNull(row));
            }
        }
        return new LongVector(SqlType.BOOL, marks, unknown);
    }

    private static Expr residualColumn(Expr.Column column, List<Integer> residualColumns) {
        return new Expr.Column(residualColumns.indexOf(column.index()), column.type());
    }

    private static Expr differs(PlanNode.Join.Key key, int probeWidth) {
        Expr build =
                key.build()
                        .mapColumns(
                                column ->
                                        new Expr.Column(
                                                probeWidth + column.index(), column.type()));
        Expr distinct = new Expr.IsDistinct(key.probe(), build);
        return key.nullsMatch()
                ? distinct
                : new Expr.Or(List.of(new Expr.IsNull(key.probe()), distinct));
    }
}
