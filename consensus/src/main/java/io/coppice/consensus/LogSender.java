package io.coppice.consensus;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.raftlog.RaftLogIOException;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.AwaitForSignal;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sends a leader's log to one follower: all that it lacks in one call, and then the next. A follower that
/// is slow thus gets more entries for each sync. So does a spare one, without which a majority had stored its last
/// entries: its next call waits a little. The last to be ahead is never spare.
///
/// While a call takes long, a second thread sends heartbeats on a second link, so that a slow disk or a
/// large entry starts no election. If those fail too, it breaks the call off.
final class LogSender extends LogAppenderBase {
    private static final Logger LOG = LoggerFactory.getLogger(LogSender.class);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration PATIENCE_OF_HEARTBEAT = Duration.ofSeconds(3);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);
    private static final Duration PAUSE_AFTER_FAILURES = Duration.ofMillis(200);
    private static final int PROMPT_RETRIES = 10;
    private static final Duration PAUSE_OF_SPARE = Duration.ofMillis(10);

    /// A follower answers nothing while it syncs the last piece of a snapshot.
    private static final Duration SILENCE_OF_INSTALLING = Duration.ofSeconds(30);

    /// @param silence how long the follower may go without answering anything
    private record Call(Duration silence) {}

    private final AwaitForSignal work = new KeptSignal();
    private final CommitNotices notices = new CommitNotices(System::nanoTime);
    private final PeerLink link;
    private final PeerLink heartbeats;
    private volatile @Nullable Call underWay;
    private boolean spare;

    LogSender(
            RaftServer.Division division,
            LeaderState leader,
            FollowerInfo follower,
            @Nullable PeerTls tls) {
        super(division, leader, follower);
        link = new PeerLink(() -> follower.getPeer().getAddress(), tls);
        heartbeats = new PeerLink(() -> follower.getPeer().getAddress(), tls);
    }

    @Override
    public void run() throws InterruptedException, IOException {
        Thread.ofPlatform().daemon().name("replication-watch").start(this::watch);
        try (link;
                heartbeats) {
            int failures = 0;
            while (isRunning()) {
                if (spare) {
                    spare = false;
                    Thread.sleep(PAUSE_OF_SPARE);
                } else if (!shouldSendAppendEntries()) {
                    work.await(getHeartbeatWaitTimeMs(), TimeUnit.MILLISECONDS);
                } else if (send()) {
                    failures = 0;
                } else if (failures < PROMPT_RETRIES) {
                    failures++;
                } else {
                    Thread.sleep(PAUSE_AFTER_FAILURES);
                }
            }
        }
    }

    /// @return whether the follower took it
    private boolean send() throws RaftLogIOException {
        try {
            link.connect(); // Nothing is read from the disk for a follower that is down.
            SnapshotInfo snapshot = shouldInstallSnapshot();
            return snapshot == null ? sendEntries() : sendSnapshot(snapshot);
        } catch (RaftLogIOException e) {
            throw e;
        } catch (IOException e) {
            LOG.debug("{} did not reach its follower", this, e);
            return false;
        } finally {
            underWay = null;
        }
    }

    private boolean sendEntries() throws IOException {
        AppendEntriesRequestProto request =
                newAppendEntriesRequest(CallId.getAndIncrement(), false);
        if (request == null) {
            return false;
        }
        resetHeartbeatTrigger();
        underWay = new Call(Duration.ZERO);
        AppendEntriesReplyProto reply = append(link, notices.pace(request), PATIENCE);
        List<LogEntryProto> entries = request.getEntriesList();
        switch (reply.getResult()) {
            case SUCCESS -> {
                getLeaderState().onFollowerCommitIndex(getFollower(), reply.getFollowerCommit());
                if (!entries.isEmpty()) {
                    noteStored(entries.getLast().getIndex());
                }
            }
            case INCONSISTENCY -> {
                long first =
                        entries.isEmpty()
                                ? RaftLog.INVALID_LOG_INDEX
                                : entries.getFirst().getIndex();
                getFollower()
                        .setNextIndex(getNextIndexForInconsistency(first, reply.getNextIndex()));
            }
            case NOT_LEADER, UNRECOGNIZED -> {}
        }
        getLeaderState().onAppendEntriesReply(this, reply);
        return reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS;
    }

    private AppendEntriesReplyProto append(
            PeerLink via, AppendEntriesRequestProto request, Duration patience) throws IOException {
        getFollower().updateLastRpcSendTime(request.getEntriesCount() == 0);
        AppendEntriesReplyProto reply =
                via.call(
                        PeerConnection.Kind.APPEND,
                        request,
                        AppendEntriesReplyProto.parser(),
                        patience);
        getFollower().updateLastRpcResponseTime();
        if (reply.getResult() == AppendEntriesReplyProto.AppendResult.NOT_LEADER) {
            onFollowerTerm(reply.getTerm());
        }
        return reply;
    }

    /// A follower that does not vote yet is no part of a majority.
    private boolean isWithMajority(long index) {
        long[] followers = getServer().getInfo().getFollowerMatchIndices();
        RaftConfiguration voters = getServer().getRaftConf();
        if (followers == null
                || followers.length + 1 != voters.getCurrentPeers().size()
                || !voters.getPreviousPeers().isEmpty()) {
            return false;
        }
        int copies = 1;
        for (long stored : followers) {
            copies += stored >= index ? 1 : 0;
        }
        return 2 * copies > followers.length + 1;
    }

    private void noteStored(long index) {
        spare = getFollower().getMatchIndex() < index && isWithMajority(index);
        getFollower().updateNextIndex(index + 1);
        if (getFollower().updateMatchIndex(index)) {
            getLeaderState().onFollowerSuccessAppendEntries(getFollower());
        }
    }

    private boolean sendSnapshot(SnapshotInfo snapshot) throws IOException {
        try {
            for (InstallSnapshotRequestProto piece :
                    newInstallSnapshotRequests(UUID.randomUUID().toString(), snapshot)) {
                if (!isRunning() || !sendPiece(piece)) {
                    return false;
                }
            }
        } catch (RuntimeException e) {
            throw new IOException("the snapshot cannot be read, or has been replaced", e);
        }
        getFollower().setAttemptedToInstallSnapshot();
        getFollower().setSnapshotIndex(snapshot.getIndex());
        return true;
    }

    private boolean sendPiece(InstallSnapshotRequestProto piece) throws IOException {
        underWay = new Call(SILENCE_OF_INSTALLING);
        getFollower().updateLastRpcSendTime(false);
        InstallSnapshotReplyProto reply =
                link.call(
                        PeerConnection.Kind.SNAPSHOT,
                        piece,
                        InstallSnapshotReplyProto.parser(),
                        PATIENCE);
        getFollower().updateLastRpcResponseTime();
        return switch (reply.getResult()) {
            case SUCCESS, ALREADY_INSTALLED -> true;
            case NOT_LEADER -> {
                onFollowerTerm(reply.getTerm());
                yield false;
            }
            default -> false;
        };
    }

    @SuppressWarnings("ReferenceEquality") // Each call is an object of its own.
    private void watch() {
        Call seen = null;
        long rounds = 0;
        while (isRunning()) {
            LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
            Call call = underWay;
            rounds = call == seen ? rounds + 1 : 0;
            if (call == null || call != seen) {
                heartbeats.breakOff();
            } else if (rounds > PATIENCE.dividedBy(WATCH_INTERVAL)) {
                link.breakOff(); // A write has no timeout, and may be stuck on this connection
                // alone.
            } else if (!sendHeartbeat() && call == underWay && isSilentFor(call.silence())) {
                link.breakOff();
            }
            seen = call;
        }
    }

    /// It names no place in the log, so it says nothing about the entries on their way.
    private boolean sendHeartbeat() {
        try {
            AppendEntriesRequestProto heartbeat =
                    getLeaderState()
                            .newAppendEntriesRequestProto(
                                    getFollower(), List.of(), null, CallId.getAndIncrement());
            append(heartbeats, heartbeat, PATIENCE_OF_HEARTBEAT);
            return true;
        } catch (IOException | IllegalStateException e) {
            LOG.debug("{} could not send a heartbeat", this, e);
            return false;
        }
    }

    private boolean isSilentFor(Duration time) {
        return getFollower().getLastRpcResponseTime().elapsedTimeMs() >= time.toMillis();
    }

    @Override
    public AwaitForSignal getEventAwaitForSignal() {
        return work;
    }

    /// Ratis also calls it whenever any replica's commit index moves, which the next entry or heartbeat tells.
    @Override
    public void notifyLogAppender() {
        if (!isRunning() || shouldSendAppendEntries()) {
            work.signal();
        }
    }

    /// Ratis's interrupt does not end a wait on a socket.
    @Override
    public CompletableFuture<LifeCycle.State> stopAsync() {
        CompletableFuture<LifeCycle.State> stopped = super.stopAsync();
        link.close();
        heartbeats.close();
        return stopped;
    }

    @Override
    public long getCallId() {
        return CallId.get();
    }

    @Override
    public Comparator<Long> getCallIdComparator() {
        return CallId.getComparator();
    }
}
