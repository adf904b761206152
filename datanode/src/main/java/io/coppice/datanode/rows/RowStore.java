package io.coppice.datanode.rows;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The current [RowSet] of a shard, or of one transaction's writes to it. Its owner makes sure that
/// one thread changes it at a time. Readers take no lock.
public final class RowStore implements AutoCloseable {
    private volatile RowSet current = new RowSet(new RowBuffer(), List.of());
    private volatile boolean closed;

    /// The current set, to be closed after use; or null if this store has been closed.
    public @Nullable RowSet tryAcquire() {
        while (!closed) {
            RowSet rows = current;
            if (rows.tryRetain()) {
                return rows;
            }
        }
        return null;
    }

    /// [#tryAcquire] for a statement, which starts again if the store has gone.
    public RowSet acquire() {
        RowSet rows = tryAcquire();
        if (rows == null) {
            throw SqlError.of(
                    SqlState.RESTART_STATEMENT,
                    "could not serialize access because a shard was replaced");
        }
        return rows;
    }

    /// The current set, for the thread that may change this store.
    public RowSet current() {
        return current;
    }

    public void replace(RowBuffer buffer, List<Run> runs) {
        RowSet old = current;
        current = new RowSet(buffer, runs);
        old.close();
    }

    public void add(Run run) {
        replace(current.buffer(), Stream.concat(current.runs().stream(), Stream.of(run)).toList());
    }

    /// Takes back every birth and death after a stamp. Stamps must have been used in order.
    public void undoAfter(long stamp) {
        List<BufferedRow> rows = current.buffer().rows();
        List<Run> runs = current.runs().stream().filter(run -> run.oldestBirth() <= stamp).toList();
        rows.stream()
                .filter(row -> row.isDead() && row.died() > stamp)
                .forEach(row -> row.setDied(BufferedRow.ALIVE));
        for (Run run : runs) {
            run.deletes().undoAfter(stamp);
            if (run.newestBirth() > stamp) {
                run.deletes()
                        .mark(
                                Deletes.LONG_AGO,
                                IntStream.range(0, run.segment().rowCount())
                                        .filter(
                                                position ->
                                                        run.born(position) > stamp
                                                                && !run.deletes().isDead(position))
                                        .toArray());
            }
        }
        boolean keepsAll = rows.isEmpty() || rows.getLast().born() <= stamp;
        replace(
                keepsAll
                        ? current.buffer()
                        : RowBuffer.of(rows.stream().filter(row -> row.born() <= stamp).toList()),
                runs);
    }

    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            current.close();
        }
    }
}
