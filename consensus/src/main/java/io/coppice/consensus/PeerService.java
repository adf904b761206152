package io.coppice.consensus;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/// Hands other replicas' calls to Ratis, and lets no answer out before what it promises is durable.
/// Ratis's admin and client services, which can delete a group, are not among them.
final class PeerService {
    /// Names the transfer while a piece of a snapshot is handled. Ratis does not tell the state machine.
    static final ScopedValue<String> TRANSFER = ScopedValue.newInstance();

    private static final Duration LONGEST_WAIT_FOR_TURN = Duration.ofSeconds(30);

    private final RaftServer server;
    private final Function<RaftGroupId, LogFolder> folders;
    private final Map<RaftServer.Division, Semaphore> turns =
            Collections.synchronizedMap(new WeakHashMap<>());

    PeerService(RaftServer server, Function<RaftGroupId, LogFolder> folders) {
        this.server = server;
        this.folders = folders;
    }

    CompletableFuture<? extends MessageLite> answer(PeerConnection.Frame call) {
        try {
            return switch (call.kind()) {
                case APPEND -> append(AppendEntriesRequestProto.parseFrom(call.body()));
                case SNAPSHOT ->
                        CompletableFuture.completedFuture(
                                install(InstallSnapshotRequestProto.parseFrom(call.body())));
                case VOTE ->
                        CompletableFuture.completedFuture(
                                vote(RequestVoteRequestProto.parseFrom(call.body())));
                case ELECTION ->
                        CompletableFuture.completedFuture(
                                server.startLeaderElection(
                                        StartLeaderElectionRequestProto.parseFrom(call.body())));
                case FAILURE -> throw new IOException("a failure is not a call");
            };
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private CompletableFuture<AppendEntriesReplyProto> append(AppendEntriesRequestProto request)
            throws IOException {
        if (request.getEntriesCount() == 0) {
            return server.appendEntriesAsync(request);
        }
        RaftServer.Division division = server.getDivision(groupOf(request.getServerRequest()));
        Semaphore turn = awaitTurn(division);
        try {
            return server.appendEntriesAsync(request)
                    .thenApply(reply -> requireSynced(division, reply))
                    .whenComplete((_, _) -> turn.release());
        } catch (IOException | RuntimeException e) {
            turn.release();
            throw e;
        }
    }

    /// Ratis confirms entries that it already has at once, even if their write has failed.
    private static AppendEntriesReplyProto requireSynced(
            RaftServer.Division division, AppendEntriesReplyProto reply) {
        if (reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS
                && reply.getMatchIndex() > division.getRaftLog().getFlushIndex()) {
            throw new IllegalStateException("entry " + reply.getMatchIndex() + " is not synced");
        }
        return reply;
    }

    /// One call at a time writes to a log, until it is synced. So a call that is sent again, or that of
    /// the next leader, never finds entries which are only in memory.
    private Semaphore awaitTurn(RaftServer.Division division) throws IOException {
        Semaphore turn = turns.computeIfAbsent(division, _ -> new Semaphore(1, true));
        try {
            if (turn.tryAcquire(LONGEST_WAIT_FOR_TURN.toMillis(), TimeUnit.MILLISECONDS)) {
                return turn;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw new IOException("an earlier write to the log has not ended");
    }

    private InstallSnapshotReplyProto install(InstallSnapshotRequestProto piece)
            throws IOException {
        Semaphore turn = awaitTurn(server.getDivision(groupOf(piece.getServerRequest())));
        try {
            return ScopedValue.where(TRANSFER, piece.getSnapshotChunk().getRequestId())
                    .call(() -> server.installSnapshot(piece));
        } finally {
            turn.release();
        }
    }

    private RequestVoteReplyProto vote(RequestVoteRequestProto request) throws IOException {
        RequestVoteReplyProto reply = server.requestVote(request);
        if (reply.getServerReply().getSuccess()) {
            folders.apply(groupOf(request.getServerRequest())).syncVote();
        }
        return reply;
    }

    static RaftGroupId groupOf(RaftRpcRequestProto request) {
        return RaftGroupId.valueOf(request.getRaftGroupId().getId());
    }
}
