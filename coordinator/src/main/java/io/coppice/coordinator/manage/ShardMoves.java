package io.coppice.coordinator.manage;

import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.txn.ShardTransfer;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Times;
import io.coppice.transport.Request;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// The shard moves that are under way, and the last ones that have ended, on all coordinators.
public final class ShardMoves {
    private static final int REMEMBERED = 100;

    /// @param shard none when reference tables are copied to new groups
    /// @param started as a `timestamptz`
    /// @param rowsSent those that changed during the move count again
    /// @param blockedMillis the longest time for which writers were kept waiting
    public record Report(
            @Nullable Long shard,
            int source,
            int target,
            long started,
            String phase,
            long rowsSent,
            long rows,
            double blockedMillis,
            @Nullable String error) {}

    record ListMoves() implements Request<MoveList> {}

    record MoveList(List<Report> moves) {}

    private final Cluster cluster;
    private final Deque<Move> local = new ConcurrentLinkedDeque<>();

    ShardMoves(Cluster cluster) {
        this.cluster = cluster;
        cluster.transport()
                .handle(
                        ListMoves.class,
                        _ -> new MoveList(local.stream().map(Move::report).toList()));
    }

    /// Oldest first. A coordinator that is out of reach is left out.
    public List<Report> all() {
        return cluster.askEach(cluster.coordinators(), new ListMoves()).values().stream()
                .flatMap(list -> list.moves().stream())
                .sorted(Comparator.comparingLong(Report::started))
                .toList();
    }

    /// Runs `work`, which describes the move once it knows it, and notes how it ends.
    void track(Consumer<Move> work) {
        Move move = new Move();
        try {
            work.accept(move);
            move.end("done", null);
        } catch (RuntimeException | Error e) {
            move.end("failed", SqlError.from(e).getMessage());
            throw e;
        }
    }

    /// One attempt at a move.
    final class Move implements ShardTransfer.Watcher {
        private final long started = Times.now();
        private @Nullable Long shard;
        private int source;
        private int target;
        private long rows;
        private String phase = "waiting";
        private @Nullable String error;
        private LongSupplier counter = () -> 0;
        private long rowsSent;
        private long switchingSinceNanos;
        private long blockedNanos;

        synchronized void describe(@Nullable Long shardId, int from, int to, long rowCount) {
            shard = shardId;
            source = from;
            target = to;
            rows = rowCount;
            if (!local.contains(this)) {
                local.add(this);
                local.stream()
                        .filter(other -> local.size() > REMEMBERED)
                        .findFirst()
                        .ifPresent(local::remove);
            }
        }

        @Override
        public void entered(ShardTransfer.Phase next, LongSupplier sent) {
            count(sent);
            synchronized (this) {
                leavePhase();
                phase = next.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                counter = sent;
                switchingSinceNanos = next == ShardTransfer.Phase.SWITCHING ? System.nanoTime() : 0;
            }
        }

        private synchronized void end(String outcome, @Nullable String message) {
            leavePhase();
            phase = outcome;
            error = message;
            counter = () -> 0;
        }

        private void leavePhase() {
            if (switchingSinceNanos != 0) {
                blockedNanos = Math.max(blockedNanos, System.nanoTime() - switchingSinceNanos);
            }
        }

        private void count(LongSupplier sent) {
            try {
                long now = sent.getAsLong();
                synchronized (this) {
                    rowsSent = Math.max(rowsSent, now);
                }
            } catch (SqlError _) {
                // Its transaction has just ended, so the last count stands.
            }
        }

        private synchronized LongSupplier counter() {
            return counter;
        }

        private Report report() {
            count(counter());
            synchronized (this) {
                return new Report(
                        shard,
                        source,
                        target,
                        started,
                        phase,
                        rowsSent,
                        rows,
                        blockedNanos / 1e6,
                        error);
            }
        }
    }
}
