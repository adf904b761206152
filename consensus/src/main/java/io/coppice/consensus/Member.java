package io.coppice.consensus;

import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/// A node in a group. The address, `host:port`, is never dialled in a group of one.
public record Member(int node, String address) {
    private static final String PREFIX = "node";

    static RaftPeerId peerId(int node) {
        return RaftPeerId.valueOf(PREFIX + node);
    }

    static int nodeOf(RaftPeerId peer) {
        return Integer.parseInt(peer.toString().substring(PREFIX.length()));
    }

    RaftPeer toPeer() {
        return RaftPeer.newBuilder().setId(peerId(node)).setAddress(address).build();
    }
}
