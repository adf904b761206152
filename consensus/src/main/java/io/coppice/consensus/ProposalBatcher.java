package io.coppice.consensus;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Lets proposals share a log entry, and so its syncs and messages. While an entry is in flight the
/// next one gathers. A full one does not wait, so bulk data still streams.
///
/// The first proposer of a batch sends it. Ratis's applying thread could, but must not wait for the
/// lock of a server that may be waiting for that thread to end.
final class ProposalBatcher {
    static final int FULL_BYTES = 256 << 10;
    private static final int MAX_PENDING_BYTES = 32 << 20;
    private static final int ENTRY_OVERHEAD_BYTES = 8 << 10;

    private final Function<List<Proposal>, CompletableFuture<?>> log;
    private final Semaphore pendingBytes = new Semaphore(MAX_PENDING_BYTES, true);
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private @Nullable List<Proposal> gathering;
    private int gatheredBytes;
    private long opened;
    private long sent;
    private long ended;

    /// @param log appends one entry, and tells when it has been applied or has failed
    ProposalBatcher(Function<List<Proposal>, CompletableFuture<?>> log) {
        this.log = log;
    }

    /// Proposals reach the log in the order of these calls.
    void add(Proposal proposal) {
        List<Proposal> batch;
        lock.lock();
        try {
            if (join(proposal)) {
                return;
            }
            batch = open(proposal);
            awaitTurn(batch);
        } finally {
            lock.unlock();
        }
        send(batch);
    }

    private boolean join(Proposal proposal) {
        if (gathering == null || gatheredBytes + proposal.encoded().length > FULL_BYTES) {
            return false;
        }
        gathering.add(proposal);
        gatheredBytes += proposal.encoded().length;
        return true;
    }

    private List<Proposal> open(Proposal first) {
        List<Proposal> batch = new ArrayList<>();
        batch.add(first);
        gatheredBytes = first.encoded().length;
        gathering = gatheredBytes < FULL_BYTES ? batch : null;
        changed.signalAll(); // One that was gathering is now full.
        return batch;
    }

    @SuppressWarnings("ReferenceEquality") // A batch is known by its identity.
    private void awaitTurn(List<Proposal> batch) {
        long earlier = opened++;
        while (sent < earlier || (batch == gathering && ended < earlier)) {
            changed.awaitUninterruptibly();
        }
        if (batch == gathering) {
            gathering = null;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is passed on to the proposals.
    private void send(List<Proposal> batch) {
        int charge = ENTRY_OVERHEAD_BYTES + bytesOf(batch);
        pendingBytes.acquireUninterruptibly(charge);
        CompletableFuture<?> outcome;
        try {
            outcome = log.apply(batch);
        } catch (RuntimeException | Error e) {
            outcome = CompletableFuture.failedFuture(e);
        }
        if (outcome.isDone()) {
            // One signal, or the next sender would wake before its turn.
            pendingBytes.release(charge);
            advance(1, 1);
            failUnanswered(batch, outcome.handle((_, failure) -> failure).join());
            return;
        }
        advance(1, 0);
        // Ratis never replies for an entry that is applied just as its leader steps down.
        CompletableFuture.anyOf(outcome, batch.getLast().result())
                .whenComplete(
                        (_, failure) -> {
                            pendingBytes.release(charge);
                            advance(0, 1);
                            failUnanswered(batch, failure);
                        });
    }

    private static int bytesOf(List<Proposal> batch) {
        int bytes = 0;
        for (Proposal proposal : batch) {
            bytes += proposal.encoded().length;
        }
        return bytes;
    }

    private void advance(int newlySent, int newlyEnded) {
        lock.lock();
        try {
            sent += newlySent;
            ended += newlyEnded;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private static void failUnanswered(List<Proposal> batch, @Nullable Throwable failure) {
        for (Proposal proposal : batch) {
            if (!proposal.result().isDone()) {
                proposal.result()
                        .completeExceptionally(
                                failure != null
                                        ? failure
                                        : new IllegalStateException("the entry was not answered"));
            }
        }
    }
}
