package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Rows that a client has yet to read, numbered from zero. Past a few megabytes they go to a file.
final class ResultSpool implements AutoCloseable {
    private static final long MEMORY_BYTES = 8 << 20;

    private sealed interface Page {}

    private record InMemory(Batch rows, long bytes) implements Page {}

    private record InFile(List<SqlType> types, long offset, int length) implements Page {}

    private final SpillFolder folder;
    private final NavigableMap<Long, Page> pagesByFirstRow = new TreeMap<>();
    private @Nullable FileChannel file;
    private Map.@Nullable Entry<InFile, Batch> lastRead;
    private long memoryBytes;
    private long bytesAppended;
    private long size;

    ResultSpool(SpillFolder folder) {
        this.folder = folder;
    }

    long size() {
        return size;
    }

    long bytesAppended() {
        return bytesAppended;
    }

    /// Copies the rows.
    void append(Batch rows) {
        if (rows.size() == 0) {
            return;
        }
        long bytes = rows.dataBytes();
        boolean fits = memoryBytes == 0 || memoryBytes + bytes <= MEMORY_BYTES;
        pagesByFirstRow.put(size, fits ? new InMemory(rows.copy(), bytes) : write(rows));
        memoryBytes += fits ? bytes : 0;
        bytesAppended += bytes;
        size += rows.size();
    }

    /// Lends the rows from `from` up to `to`.
    void read(long from, long to, Consumer<Batch> out) {
        for (long next = from; next < to; ) {
            Map.Entry<Long, Page> page = requireNonNull(pagesByFirstRow.floorEntry(next));
            Batch rows = load(page.getValue());
            int first = (int) (next - page.getKey());
            int count = (int) Math.min(rows.size() - first, to - next);
            out.accept(
                    count == rows.size()
                            ? rows
                            : new BatchBuffer()
                                    .gather(rows, Rows.range(first, first + count), count));
            next += count;
        }
    }

    /// Lets go of the pages that end before `row`.
    void forgetBefore(long row) {
        Long kept = pagesByFirstRow.floorKey(row);
        if (kept != null) {
            Collection<Page> earlier = pagesByFirstRow.headMap(kept).values();
            memoryBytes -=
                    earlier.stream()
                            .mapToLong(page -> page instanceof InMemory(_, long bytes) ? bytes : 0)
                            .sum();
            earlier.clear();
        }
    }

    void clear() {
        pagesByFirstRow.clear();
        memoryBytes = 0;
        size = 0;
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Page write(Batch rows) {
        try {
            if (file == null) {
                file = folder.newFile();
            }
            byte[] bytes = BatchCodec.encode(rows);
            folder.space().claim(bytes.length);
            Page page = new InFile(rows.types(), file.size(), bytes.length);
            Channels.newOutputStream(file.position(file.size())).write(bytes);
            return page;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Batch load(Page page) {
        return switch (page) {
            case InMemory(Batch rows, _) -> rows;
            case InFile stored -> {
                if (lastRead == null || !lastRead.getKey().equals(stored)) {
                    lastRead =
                            Map.entry(stored, BatchCodec.decode(stored.types(), bytesOf(stored)));
                }
                yield lastRead.getValue();
            }
        };
    }

    private byte[] bytesOf(InFile page) {
        try {
            return Channels.newInputStream(requireNonNull(file).position(page.offset()))
                    .readNBytes(page.length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
