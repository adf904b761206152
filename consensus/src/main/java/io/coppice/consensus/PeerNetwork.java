package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Function;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.jspecify.annotations.Nullable;

/// Ratis's transport: its messages over blocking sockets. Its own, gRPC, passes each entry through six
/// more threads for each follower, which costs as much as the rest of Raft.
final class PeerNetwork implements ServerFactory, RaftServerRpc {
    private static final String PARAMETER = "coppice.network";
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /// Ratis makes it by its name, and asks it for the network.
    static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull(PARAMETER, PeerNetwork.class);
        }
    }

    private final @Nullable InetSocketAddress address;
    private final @Nullable PeerTls tls;
    private final Function<RaftGroupId, LogFolder> folders;
    private volatile @Nullable RaftServer server;
    private volatile @Nullable PeerListener listener;

    /// @param address null for a node whose groups never have a second member, which opens no port
    PeerNetwork(
            @Nullable InetSocketAddress address,
            @Nullable PeerTls tls,
            Function<RaftGroupId, LogFolder> folders) {
        this.address = address;
        this.tls = tls;
        this.folders = folders;
    }

    Parameters asParameters() {
        Parameters parameters = new Parameters();
        parameters.put(PARAMETER, this, PeerNetwork.class);
        return parameters;
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer owner) {
        server = owner;
        return this;
    }

    @Override
    public LogAppender newLogAppender(
            RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        return new LogSender(division, leader, follower, tls);
    }

    @Override
    public void start() throws IOException {
        if (address != null) {
            listener =
                    new PeerListener(
                            address, tls, new PeerService(requireNonNull(server), folders));
        }
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        return callOnce(
                request.getServerRequest(),
                PeerConnection.Kind.VOTE,
                request,
                RequestVoteReplyProto.parser());
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(
            StartLeaderElectionRequestProto request) throws IOException {
        return callOnce(
                request.getServerRequest(),
                PeerConnection.Kind.ELECTION,
                request,
                StartLeaderElectionReplyProto.parser());
    }

    /// Elections are rare, and a new connection cannot be one that has died unnoticed.
    private <R> R callOnce(
            RaftRpcRequestProto header,
            PeerConnection.Kind kind,
            MessageLite request,
            Parser<R> replies)
            throws IOException {
        RaftPeerId id = RaftPeerId.valueOf(header.getReplyId());
        RaftServer.Division division =
                requireNonNull(server).getDivision(PeerService.groupOf(header));
        RaftPeer peer = division.getRaftConf().getPeer(id);
        if (peer == null) {
            throw new IOException(id + " no longer votes");
        }
        try (PeerLink link = new PeerLink(peer::getAddress, tls)) {
            return link.call(kind, request, replies, PATIENCE);
        }
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) {
        throw new UnsupportedOperationException("a LogSender has links of its own");
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) {
        throw new UnsupportedOperationException("a LogSender has links of its own");
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        return address != null
                ? address
                : new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {}

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    @Override
    public void close() throws IOException {
        PeerListener open = listener;
        if (open != null) {
            open.close();
        }
    }
}
