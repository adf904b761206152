package io.coppice.consensus;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.ratis.proto.RaftProtos;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;

/// Who votes in a group, as one replica knows it, and the leader's ways to change that.
public final class Membership {
    private static final Duration RESPONSIVE_WITHIN = Duration.ofMillis(1500);
    private static final Duration TIME_TO_HAND_OVER = Duration.ofSeconds(3);

    /// How far a replica has got. Of two, the one that is behind in either knows less.
    public record Standing(long term, long configuration) {
        public boolean isBehind(Standing other) {
            return term < other.term || configuration < other.configuration;
        }
    }

    private final RaftServer.Division division;

    Membership(RaftServer.Division division) {
        this.division = division;
    }

    /// During a change, those of the old and of the new set. None until it has heard of any.
    public Set<Integer> voters() {
        return division.getRaftConf().getAllPeers().stream()
                .map(peer -> Member.nodeOf(peer.getId()))
                .collect(Collectors.toSet());
    }

    /// Whether the last change is complete.
    public boolean isStable() {
        RaftConfiguration current = division.getRaftConf();
        return current.getPreviousPeers().isEmpty()
                && current.getLogEntryIndex() <= division.getRaftLog().getLastCommittedIndex();
    }

    public Standing standing() {
        return new Standing(
                division.getInfo().getCurrentTerm(), division.getRaftConf().getLogEntryIndex());
    }

    /// Those that this replica sends its log to, newcomers included. None unless it leads.
    public List<Follower> followers() {
        DivisionInfo info = division.getInfo();
        List<RaftProtos.ServerRpcProto> contacts =
                info.getRoleInfoProto().getLeaderInfo().getFollowerInfoList();
        long[] matches = info.getFollowerMatchIndices();
        if (matches == null || matches.length != contacts.size()) {
            return List.of();
        }
        return IntStream.range(0, matches.length)
                .mapToObj(i -> followerAt(i, contacts, matches))
                .toList();
    }

    private static Follower followerAt(
            int i, List<RaftProtos.ServerRpcProto> contacts, long[] matches) {
        return new Follower(
                Member.nodeOf(RaftPeerId.valueOf(contacts.get(i).getId().getId())),
                contacts.get(i).getLastRpcElapsedTimeMs() < RESPONSIVE_WITHIN.toMillis(),
                matches[i]);
    }

    public long committedIndex() {
        return division.getRaftLog().getLastCommittedIndex();
    }

    /// Starts a change of the voters. A newcomer is sent a snapshot, and votes once it has caught up.
    public CompletableFuture<?> change(List<Member> members) {
        return configure(members.stream().map(Member::toPeer).toList());
    }

    /// Records the address of a group's only member, before others learn the one that it had.
    public void readdress(Member only) {
        if (!only.address()
                        .equals(division.getRaftConf().getAllPeers().iterator().next().getAddress())
                || division.getRaftConf().getAllPeers().iterator().next().getPriority() != 0) {
            // Ratis takes a new address alone for no change.
            configure(List.of(RaftPeer.newBuilder(only.toPeer()).setPriority(1).build())).join();
            configure(List.of(only.toPeer())).join();
        }
    }

    private CompletableFuture<?> configure(List<RaftPeer> peers) {
        try {
            return division.getRaftServer()
                    .setConfigurationAsync(
                            new SetConfigurationRequest(
                                    ClientId.randomId(),
                                    division.getId(),
                                    division.getMemberId().getGroupId(),
                                    0,
                                    peers))
                    .thenApply(
                            reply -> {
                                if (!reply.isSuccess()) {
                                    throw new CompletionException(reply.getException());
                                }
                                return reply;
                            });
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /// Makes a follower the leader, and tells whether that worked.
    public boolean handOver(int node) {
        try {
            return division.getRaftServer()
                    .transferLeadership(
                            new TransferLeadershipRequest(
                                    ClientId.randomId(),
                                    division.getId(),
                                    division.getMemberId().getGroupId(),
                                    0,
                                    Member.peerId(node),
                                    TIME_TO_HAND_OVER.toMillis()))
                    .isSuccess();
        } catch (IOException _) {
            return false;
        }
    }
}
