package io.coppice.engine.spill;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Footprint;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// Rows that are read by number: in memory while there is room, and then on disk, of which the pages
/// last used are kept. Add all rows before reading any. It belongs to one thread.
public final class PagedRows implements AutoCloseable {

    private static final int MIN_PAGE_ROWS = 32;
    private static final int KEPT_PAGES = 16;

    private final List<SqlType> types;
    private final Workspace workspace;
    private final Workspace.Reservation memory;

    /// The first pages. The others start at `offsets` in `file`, but for the last, which is `open`.
    private final List<Batch> inMemory = new ArrayList<>();

    private final List<Long> offsets = new ArrayList<>();
    private final SequencedMap<Integer, Batch> recent =
            new LinkedHashMap<>(KEPT_PAGES, 0.75f, true);
    private @Nullable SpillFile file;
    private BatchBuilder open;
    private @Nullable Batch lastPage;
    private long heldBytes;
    private int size;

    /// A power of two. Settled by the rows' width, once there are more than the fewest.
    private int pageRows = MIN_PAGE_ROWS;

    public PagedRows(Workspace workspace, List<SqlType> types) {
        this.workspace = workspace;
        this.types = types;
        memory = workspace.reserve();
        open = new BatchBuilder(types);
    }

    public void add(Batch batch, int from, int to) {
        if (size <= MIN_PAGE_ROWS && size + to - from > MIN_PAGE_ROWS) {
            pageRows =
                    Integer.highestOneBit(Math.max(MIN_PAGE_ROWS, Footprint.rowsPerBatch(batch)));
        }
        size = Math.addExact(size, to - from);
        for (int next = from; next < to; ) {
            if (open.size() == pageRows) {
                closePage();
            }
            int count = Math.min(to - next, pageRows - open.size());
            open.append(batch, Rows.range(next, next + count), count);
            next += count;
        }
    }

    public int size() {
        return size;
    }

    /// The page that holds a row, at the place that [#placeOf] gives.
    public Batch pageOf(int row) {
        int page = row >>> Integer.numberOfTrailingZeros(pageRows);
        if (page < inMemory.size()) {
            return inMemory.get(page);
        }
        if (page < inMemory.size() + offsets.size()) {
            return readBack(page - inMemory.size());
        }
        lastPage = lastPage == null ? open.build() : lastPage;
        return lastPage;
    }

    public int pageRows() {
        return pageRows;
    }

    public int placeOf(int row) {
        return row & (pageRows - 1);
    }

    public @Nullable Object get(int column, int row) {
        return pageOf(row).column(column).get(placeOf(row));
    }

    public long spilledBytes() {
        return file == null ? 0 : file.sizeBytes();
    }

    @Override
    public void close() {
        memory.close();
        if (file != null) {
            file.close();
        }
    }

    private void closePage() {
        Batch page = open.build();
        heldBytes += open.retainedBytes();
        open = new BatchBuilder(types);
        if (file == null && memory.tryHold(heldBytes)) {
            inMemory.add(page);
            return;
        }
        file = file == null ? workspace.newFile(types) : file;
        offsets.add(file.sizeBytes());
        file.write(page);
    }

    private Batch readBack(int number) {
        if (recent.size() > KEPT_PAGES) {
            recent.pollFirstEntry();
        }
        return recent.computeIfAbsent(
                number, _ -> requireNonNull(file).batchAt(offsets.get(number)));
    }
}
