package io.coppice.consensus;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;

/// This node's copy of a group's log. Any thread but an event loop may call it.
///
/// @param <C> the commands in the log
public final class Replica<C> {
    /// Ratis deposes a leader whose entry exceeds 4 MB. Bulk data goes in pieces well below this.
    public static final int MAX_ENTRY_BYTES = 3 << 20;

    private static final long SNAPSHOT_AFTER_BYTES = 64 << 20;
    private static final long MOST_BYTES_KEPT_FOR_FOLLOWER = 4L << 30;
    private static final Duration SNAPSHOT_AFTER_TIME = Duration.ofSeconds(30);
    private static final Duration LEAST_SNAPSHOT_INTERVAL = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final int group;
    private final MachineAdapter<C> adapter;
    private final RaftServer.Division division;
    private final Membership membership;
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();
    private final ProposalBatcher batcher = new ProposalBatcher(this::append);

    /// Null unless commands go to the [LocalLog].
    private final @Nullable SharedLog shared;

    private final ReentrantLock renewal = new ReentrantLock();
    private final AtomicBoolean snapshotWanted = new AtomicBoolean();
    private volatile long lastSnapshotNanos = System.nanoTime();

    Replica(int group, MachineAdapter<C> adapter, @Nullable SharedLog shared) {
        this.group = group;
        this.shared = shared;
        if (shared != null) {
            shared.admit(group);
        }
        this.adapter = adapter;
        this.division = adapter.division();
        membership = new Membership(division);
        if (adapter.failure() != null) {
            division.close();
        }
    }

    public int group() {
        return group;
    }

    public Machine<C> machine() {
        return adapter.machine();
    }

    public Membership membership() {
        return membership;
    }

    /// Whether it has yet to hear of any voter.
    public boolean isBlank() {
        return membership.voters().isEmpty();
    }

    /// Whether it has failed, or has been told that it no longer votes.
    public boolean hasStopped() {
        return adapter.failure() != null
                || division.getInfo().getLifeCycleState().isClosingOrClosed();
    }

    /// Why it could not read its snapshot, or write or apply its log.
    public @Nullable Throwable failure() {
        return adapter.failure();
    }

    /// Whether this replica believes that it leads. A hint: [#serve] gives the guarantee.
    public boolean seemsToLead() {
        return adapter.lease() != null && division.getInfo().isLeader();
    }

    /// Confirms that no other replica has served since this call began, so that the machine's state
    /// holds everything acknowledged before then.
    ///
    /// @return the term in which this replica leads
    /// @throws NotLeader if it does not
    public long serve() {
        Lease lease = adapter.lease();
        if (lease == null
                || !division.getInfo().isLeader()
                || division.getInfo().getCurrentTerm() != lease.term()) {
            throw NotLeader.refused(group);
        }
        if (!adapter.isAlone(division.getRaftConf()) && !lease.isHeld()) {
            renew(lease);
        }
        return lease.term();
    }

    private void renew(Lease lease) {
        renewal.lock();
        try {
            while (lease.nanosUntilStart() > 0) {
                LockSupport.parkNanos(lease.nanosUntilStart());
            }
            while (!lease.isHeld()) {
                if (adapter.lease() != lease) {
                    throw NotLeader.refused(group);
                }
                proposeEmpty().join();
            }
        } catch (CompletionException _) {
            throw NotLeader.refused(group);
        } finally {
            renewal.unlock();
        }
    }

    /// Logs a command and waits until this replica has applied it. It is never retried here.
    ///
    /// @return what [Machine#apply] returned
    /// @throws NotLeader if that cannot be confirmed
    public Object submit(C command) {
        return await(submitAsync(command));
    }

    /// Starts [#submit], waiting at most until the command's entry is on its way, or in a local log.
    public CompletableFuture<Object> submitAsync(C command) {
        return submitEncoded(command, adapter.machine().encode(command), Durability.IMMEDIATE);
    }

    /// [#submitAsync] for a caller that has already encoded the command.
    public CompletableFuture<Object> submitEncoded(C command, byte[] entry, Durability durability) {
        if (entry.length > MAX_ENTRY_BYTES) {
            throw new IllegalArgumentException(
                    "a log entry of " + entry.length + " bytes is too large");
        }
        if (!seemsToLead()) {
            throw NotLeader.refused(group);
        }
        Proposal proposal = new Proposal(command, entry, new CompletableFuture<>());
        if (shared == null) {
            batcher.add(proposal);
            return proposal.result();
        }
        adapter.commitLocally(ProposedEntry.of(List.of(proposal)), durability);
        return proposal.result().isDone()
                ? proposal.result()
                : CompletableFuture.failedFuture(
                        new IllegalStateException("the replica has stopped", adapter.failure()));
    }

    /// Whether a command of another group, or of this one, makes those that came before it here durable.
    public boolean sharesLogWith(int other) {
        return other == group || (shared != null && shared.serves(other));
    }

    /// Waits for the result of [#submitAsync].
    public Object await(CompletableFuture<Object> submitted) {
        try {
            return submitted.join();
        } catch (CompletionException e) {
            throw NotLeader.afterSubmitting(group, e.getCause());
        }
    }

    private CompletableFuture<Object> proposeEmpty() {
        Proposal proposal = Proposal.empty();
        batcher.add(proposal);
        return proposal.result();
    }

    private CompletableFuture<Void> append(List<Proposal> proposals) {
        RaftClientRequest request =
                RaftClientRequest.newBuilder()
                        .setClientId(client)
                        .setServerId(division.getId())
                        .setGroupId(adapter.getGroupId())
                        .setCallId(calls.incrementAndGet())
                        .setMessage(ProposedEntry.of(proposals))
                        .setType(RaftClientRequest.writeRequestType())
                        .build();
        return send(request)
                .thenAccept(
                        reply -> {
                            if (!reply.isSuccess()) {
                                throw new CompletionException(reply.getException());
                            }
                        });
    }

    /// Ratis's server would hand the request to a pool, and wait for that to append it.
    private CompletableFuture<RaftClientReply> send(RaftClientRequest request) {
        try {
            return ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request);
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /// How many of the entries in this log are not yet applied here or, if this replica leads, not yet on
    /// every follower.
    public long laggingEntries() {
        long last = division.getRaftLog().getNextIndex() - 1;
        long[] followers =
                Objects.requireNonNullElse(
                        division.getInfo().getFollowerMatchIndices(), new long[0]);
        long slowest =
                Arrays.stream(followers)
                        .reduce(division.getInfo().getLastAppliedIndex(), Math::min);
        return Math.max(0, last - slowest);
    }

    /// Asks for a snapshot soon, because the last one holds on to files that are no longer needed.
    public void snapshotSoon() {
        snapshotWanted.set(true);
    }

    /// Ratis counts entries, not bytes, so the server's timer calls this.
    void snapshotIfDue() throws IOException {
        long bytes = adapter.bytesSinceSnapshot();
        if (hasStopped() || (bytes < MOST_BYTES_KEPT_FOR_FOLLOWER && isSendingSnapshot())) {
            return;
        }
        boolean rested = System.nanoTime() - lastSnapshotNanos > LEAST_SNAPSHOT_INTERVAL.toNanos();
        boolean old = System.nanoTime() - lastSnapshotNanos > SNAPSHOT_AFTER_TIME.toNanos();
        if ((rested && snapshotWanted.getAndSet(false))
                || bytes > SNAPSHOT_AFTER_BYTES
                || (old && bytes > 0)) {
            snapshot();
        }
    }

    /// A new snapshot would delete the one on its way, and the log that is to follow it.
    private boolean isSendingSnapshot() {
        return membership.followers().stream()
                .anyMatch(
                        follower ->
                                follower.responsive()
                                        && follower.matchIndex() < adapter.snapshotIndex());
    }

    /// Ratis takes a snapshot when it stops, but only if its own log has grown since the last.
    /// This waits for Ratis's own reply, which follows the proposal's: to stop between the two is an error there.
    void prepareToStop() {
        if (shared != null && adapter.bytesSinceSnapshot() > 0 && seemsToLead()) {
            append(List.of(Proposal.empty())).exceptionally(_ -> null).join();
        }
    }

    /// Checkpoints the machine now and purges the log behind it.
    public void snapshot() throws IOException {
        if ((shared != null || adapter.bytesSinceSnapshot() == 0) && seemsToLead()) {
            await(proposeEmpty()); // Ratis takes no second snapshot at the same index.
        }
        RaftClientReply reply =
                division.getRaftServer()
                        .snapshotManagement(
                                SnapshotManagementRequest.newCreate(
                                        client,
                                        division.getId(),
                                        adapter.getGroupId(),
                                        calls.incrementAndGet(),
                                        PATIENCE.toMillis(),
                                        1));
        lastSnapshotNanos = System.nanoTime();
        if (!reply.isSuccess()) {
            throw new IOException(
                    "group " + group + " could not take a snapshot", reply.getException());
        }
    }
}
