package io.coppice.datanode.rows;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.segment.Partials;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.SegmentWriter;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.aggregate.PartialAggregator;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.VectorBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Writes a segment's [Partials].
///
/// A deleted row sends queries to the rows of its part, so parts are as small as they can be while their groups
/// stay few beside their rows, and their states take a byte a row at most.
final class PartialsWriter {
    private static final int MAX_PART_CHUNKS = 8;
    private static final int ROWS_PER_GROUP = 64;
    private static final long MAX_HEAP_BYTES = 32L << 20;

    private final Segment source;
    private final SegmentReader reader;
    private final List<StoredColumn> columns;

    /// For each of the file's keys and states, which of those that are computed it is.
    private final List<Integer> sources;

    private final PartialAggregator part;

    /// Null once it is clear that the whole will not be written.
    private @Nullable PartialAggregator whole;

    private int partsWritten;

    PartialsWriter(TableLayout layout, Index projection, Segment source) {
        this.source = source;
        List<Integer> ids = projection.columnsRead();
        reader = new SegmentReader(layout.columns(ids));
        List<Expr> keys = Lists.map(projection.keys(), key -> key.expression().over(ids));
        List<PartialAggregate> distinct = new ArrayList<>();
        sources = Lists.range(0, keys.size());
        List<SqlType> types = new ArrayList<>(Lists.map(keys, Expr::type));
        for (PartialAggregate each : projection.partials()) {
            PartialAggregate overRows =
                    each.map(
                            input ->
                                    input.mapColumns(
                                            column ->
                                                    new Expr.Column(
                                                            ids.indexOf(column.index()),
                                                            column.type())));
            sources.add(keys.size() + Lists.intern(distinct, overRows));
            types.add(each.stateType());
        }
        columns =
                TableLayout.with(
                        Lists.generate(types.size(), i -> Partials.column(i, types.get(i))),
                        Partials.FIRST_CHUNK,
                        Partials.END_CHUNK);
        part = new PartialAggregator(keys, distinct, Bindings.NONE);
        whole = PartialAggregator.merging(keys, distinct);
    }

    void write(Path path, DiskSpace space) {
        try (SegmentWriter writer = new SegmentWriter(path, space, columns, Map.of())) {
            int first = 0;
            for (int chunk = 0; chunk < source.chunkCount(); chunk++) {
                List<Batch> groups = add(chunk, chunk + 1 - first);
                if (groups == null) {
                    whole = null;
                    first = chunk + 1;
                } else if (!groups.isEmpty()) {
                    append(writer, groups, first, chunk + 1);
                    addToWhole(groups);
                    first = chunk + 1;
                }
            }
            if (whole != null
                    && partsWritten > 1
                    && whole.groupCount() * 4L <= writer.rowCount() * 3L) {
                append(
                        writer,
                        Objects.requireNonNullElse(attempt(whole, this::groupsOf), List.of()),
                        0,
                        source.chunkCount());
            }
            writer.finish();
        }
    }

    /// Gives the part's groups if it ends with this chunk, none if it goes on, and null if it has failed.
    private @Nullable List<Batch> add(int chunk, int chunksInPart) {
        int rows = source.rowsIn(chunk);
        int step = source.rowsPerBatch();
        return attempt(
                part,
                groups -> {
                    for (int from = 0; from < rows; from += step) {
                        groups.add(
                                reader.read(
                                        source,
                                        chunk,
                                        new Selection(
                                                Rows.all(rows),
                                                from,
                                                Math.min(step, rows - from))));
                    }
                    boolean ends =
                            chunk == source.chunkCount() - 1
                                    || chunksInPart == MAX_PART_CHUNKS
                                    || Math.max(
                                                    (long) groups.groupCount() * ROWS_PER_GROUP,
                                                    groups.stateBytes())
                                            <= (long) chunksInPart * Segment.CHUNK_ROWS
                                    || groups.retainedBytes() > MAX_HEAP_BYTES;
                    return ends ? groupsOf(groups) : List.of();
                });
    }

    private void addToWhole(List<Batch> rows) {
        partsWritten++;
        if (whole != null) {
            Boolean fits =
                    attempt(
                            whole,
                            groups -> {
                                rows.forEach(groups::add);
                                return groups.retainedBytes() <= MAX_HEAP_BYTES;
                            });
            whole = Boolean.TRUE.equals(fits) ? whole : null;
        }
    }

    /// Null if some value cannot be computed. That is for the queries that need it to report.
    private static <T> @Nullable T attempt(
            PartialAggregator groups, Function<PartialAggregator, T> work) {
        try {
            return work.apply(groups);
        } catch (SqlError e) {
            if (e.state() == SqlState.DATA_CORRUPTED) {
                throw e;
            }
            groups.clear();
            return null;
        }
    }

    private List<Batch> groupsOf(PartialAggregator groups) {
        List<Batch> rows = new ArrayList<>();
        groups.flush(batch -> rows.add(batch.copy()));
        return rows;
    }

    private void append(SegmentWriter writer, List<Batch> groups, long firstChunk, long endChunk) {
        for (Batch rows : groups) {
            writer.append(
                    rows.select(sources)
                            .withColumns(
                                    VectorBuilder.repeat(SqlType.INT4, firstChunk, rows.size()),
                                    VectorBuilder.repeat(SqlType.INT4, endChunk, rows.size())));
        }
    }
}
