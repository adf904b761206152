package io.coppice.consensus;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.thirdparty.io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import org.apache.ratis.thirdparty.io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import org.apache.ratis.thirdparty.io.grpc.Metadata;
import org.apache.ratis.thirdparty.io.grpc.ServerCall;
import org.apache.ratis.thirdparty.io.grpc.ServerCallHandler;
import org.apache.ratis.thirdparty.io.grpc.ServerInterceptor;
import org.apache.ratis.thirdparty.io.grpc.Status;

/// Stands between the replication port and Ratis.
///
/// It admits only Raft's own calls: Ratis also offers its admin and client services there, which can
/// delete a group. And it holds a vote back until it is durable.
final class PeerInterceptor implements ServerInterceptor {
    /// Names the transfer while a piece of a snapshot is handled. Ratis does not tell the state machine.
    static final ScopedValue<String> TRANSFER = ScopedValue.newInstance();

    private final Function<RaftGroupId, LogFolder> folders;

    PeerInterceptor(Function<RaftGroupId, LogFolder> folders) {
        this.folders = folders;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        if (!RaftServerProtocolServiceGrpc.SERVICE_NAME.equals(
                call.getMethodDescriptor().getServiceName())) {
            call.close(Status.PERMISSION_DENIED, new Metadata());
            return new ServerCall.Listener<>() {};
        }
        return namingTransfers(next.startCall(syncingVotes(call), headers));
    }

    private <Q, A> ServerCall<Q, A> syncingVotes(ServerCall<Q, A> call) {
        return new SimpleForwardingServerCall<>(call) {
            @Override
            public void sendMessage(A reply) {
                if (reply instanceof RequestVoteReplyProto vote
                        && vote.getServerReply().getSuccess()) {
                    syncVote(RaftGroupId.valueOf(vote.getServerReply().getRaftGroupId().getId()));
                }
                super.sendMessage(reply);
            }
        };
    }

    private void syncVote(RaftGroupId group) {
        try {
            folders.apply(group).syncVote();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <Q> ServerCall.Listener<Q> namingTransfers(ServerCall.Listener<Q> listener) {
        return new SimpleForwardingServerCallListener<>(listener) {
            @Override
            public void onMessage(Q request) {
                if (request instanceof InstallSnapshotRequestProto piece) {
                    ScopedValue.where(TRANSFER, piece.getSnapshotChunk().getRequestId())
                            .run(() -> super.onMessage(request));
                } else {
                    super.onMessage(request);
                }
            }
        };
    }
}
