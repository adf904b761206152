package io.coppice.datanode.rows;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The current [RowSet] of a shard, or of one transaction's writes to it. Its owner makes sure that
/// one thread changes it at a time. Readers take no lock.
public final class RowStore implements AutoCloseable {
    private final ReplicaKey shard;
    private volatile RowSet current = new RowSet(new RowBuffer(), RunSet.EMPTY);
    private volatile boolean closed;

    public RowStore(ReplicaKey shard) {
        this.shard = shard;
    }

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
        replace(buffer, runs.equals(current.runs()) ? current.runSet() : new RunSet(runs));
    }

    /// Puts the result of a merge in the place of its sources.
    public void replaceMerged(List<Run> runs) {
        replace(current.buffer(), current.runSet().merged(runs));
    }

    private void replace(RowBuffer buffer, RunSet runs) {
        RowSet old = current;
        runs.runs().forEach(run -> run.file().belongTo(shard));
        current = new RowSet(buffer, runs);
        old.close();
    }

    public void add(Run run) {
        replace(current.buffer(), Stream.concat(current.runs().stream(), Stream.of(run)).toList());
    }

    /// Takes back every birth and death after a stamp.
    ///
    /// @param changedIds those of all the rows that have lost a version since
    public void undoAfter(long stamp, LongStream changedIds) {
        RowBuffer buffer = current.buffer();
        buffer.removeBornAfter(stamp);
        changedIds.forEach(
                id -> {
                    BufferedRow row = buffer.newest(id);
                    if (row != null && row.died() > stamp) {
                        row.setDied(BufferedRow.ALIVE);
                    }
                });
        List<Run> kept = Lists.filter(current.runs(), run -> run.oldestBirth() <= stamp);
        kept.forEach(run -> run.undoAfter(stamp));
        current.runSet().forgetDeaths();
        if (kept.size() < current.runs().size()) {
            replace(buffer, kept);
        }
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
