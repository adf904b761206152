package io.coppice.datanode.rows;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Copies buffered rows or whole runs into one new run, without the versions that no snapshot can see.
///
/// The copying takes no lock. Rows may die meanwhile, so [#carryOverDeaths] follows, under the lock
/// with which the caller then puts the new run in place.
public final class RunRewriter implements AutoCloseable {
    private final List<BufferedRow> rows;
    private final List<Run> runs;
    private final long horizon;
    private final List<BufferedRow> keptRows;

    /// For each run, the number that each of its rows has among those copied, or -1.
    private final List<int[]> ordinals = new ArrayList<>();

    private int copied;
    private int @Nullable [] positionByOrdinal;
    private @Nullable Run result;

    /// @param horizon deaths up to this stamp are seen by every reader
    public RunRewriter(List<BufferedRow> rows, List<Run> runs, long horizon) {
        this.rows = rows;
        this.runs = runs;
        this.horizon = horizon;
        keptRows = rows.stream().filter(row -> row.died() > horizon).toList();
    }

    public List<BufferedRow> sourceRows() {
        return rows;
    }

    public List<Run> sourceRuns() {
        return runs;
    }

    /// The new run. There is none if no version was left.
    public Optional<Run> result() {
        return Optional.ofNullable(result);
    }

    /// @param sort whether to put the rows in the table's `sort_by` order
    public void write(
            SegmentFolder folder,
            DiskSpace space,
            TableLayout layout,
            boolean sort,
            Cancellation cancellation) {
        List<SortKey> order = sort ? layout.sortKeys() : List.of();
        try (RunWriter writer = new RunWriter(folder, space, layout, Run.STAMP_PER_ROW)) {
            if (order.isEmpty()) {
                read(layout, cancellation, writer::append);
            } else {
                writeSorted(layout, order, cancellation, writer);
            }
            if (copied > 0) {
                result = writer.finish(order.isEmpty() ? List.of() : layout.table().sortBy());
            }
        }
    }

    private void writeSorted(
            TableLayout layout, List<SortKey> order, Cancellation cancellation, RunWriter writer) {
        BatchBuilder all =
                new BatchBuilder(
                        TableLayout.typesOf(
                                TableLayout.with(
                                        layout.columnsWithId(), StoredColumn.ROW_VERSION)));
        read(layout, cancellation, all::append);
        int[] ordinalByPosition = RowSorter.order(all.build(), order);
        int[] inverse = new int[copied];
        for (int position = 0; position < copied; position++) {
            inverse[ordinalByPosition[position]] = position;
        }
        positionByOrdinal = inverse;
        new BatchBuffer()
                .emit(
                        all.build(),
                        ordinalByPosition,
                        copied,
                        batch -> {
                            cancellation.check();
                            writer.append(batch);
                            return true;
                        });
    }

    private void read(TableLayout layout, Cancellation cancellation, Consumer<Batch> out) {
        for (int from = 0; from < keptRows.size(); from += Batch.TARGET_ROWS) {
            List<BufferedRow> some =
                    keptRows.subList(from, Math.min(keptRows.size(), from + Batch.TARGET_ROWS));
            out.accept(
                    withBirths(
                            BufferedRow.toBatch(some, layout.columnsWithId()),
                            row -> some.get(row).born()));
        }
        copied = keptRows.size();
        SegmentReader reader = new SegmentReader(layout.columnsWithId());
        for (Run run : runs) {
            int[] ordinalByPosition = new int[run.segment().rowCount()];
            Arrays.fill(ordinalByPosition, -1);
            ordinals.add(ordinalByPosition);
            for (int chunk = 0; chunk < run.segment().chunkCount(); chunk++) {
                cancellation.check();
                readChunk(reader, run, chunk, ordinalByPosition, out);
            }
        }
    }

    private void readChunk(
            SegmentReader reader,
            Run run,
            int chunk,
            int[] ordinalByPosition,
            Consumer<Batch> out) {
        long[] dead = run.deletes().deadAt(chunk, horizon);
        int base = chunk * Segment.CHUNK_ROWS;
        int[] kept =
                IntStream.range(0, run.segment().rowsIn(chunk))
                        .filter(row -> !Deletes.isSet(dead, row))
                        .toArray();
        for (int row : kept) {
            ordinalByPosition[base + row] = copied++;
        }
        if (kept.length > 0) {
            out.accept(
                    withBirths(
                            reader.read(run.segment(), chunk, new Selection(kept, 0, kept.length)),
                            row -> run.born(base + kept[row])));
        }
    }

    /// Births that every reader sees are all stored as the horizon, which takes no space.
    private Batch withBirths(Batch batch, IntToLongFunction born) {
        long[] births = new long[batch.size()];
        Arrays.setAll(births, row -> Math.max(horizon, born.applyAsLong(row)));
        return batch.withColumns(new LongVector(SqlType.INT8, births, null));
    }

    /// Marks in the new run each copied row that has died in its source.
    public void carryOverDeaths() {
        if (result == null) {
            return;
        }
        NavigableMap<Long, IntStream.Builder> byStamp = new TreeMap<>();
        for (int ordinal = 0; ordinal < keptRows.size(); ordinal++) {
            if (keptRows.get(ordinal).isDead()) {
                byStamp.computeIfAbsent(keptRows.get(ordinal).died(), _ -> IntStream.builder())
                        .add(positionOf(ordinal));
            }
        }
        for (int source = 0; source < runs.size(); source++) {
            int[] ordinalByPosition = ordinals.get(source);
            for (Deletes.DeletedRows deaths : runs.get(source).deletes().list(horizon)) {
                Arrays.stream(deaths.positions())
                        .map(position -> ordinalByPosition[position])
                        .filter(ordinal -> ordinal >= 0)
                        .map(this::positionOf)
                        .forEach(byStamp.computeIfAbsent(deaths.stamp(), _ -> IntStream.builder()));
            }
        }
        Deletes deletes = result.deletes();
        byStamp.forEach((stamp, positions) -> deletes.mark(stamp, positions.build().toArray()));
    }

    private int positionOf(int ordinal) {
        return positionByOrdinal == null ? ordinal : positionByOrdinal[ordinal];
    }

    @Override
    public void close() {
        result().ifPresent(run -> run.file().release());
    }
}
