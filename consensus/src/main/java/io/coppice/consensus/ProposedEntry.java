package io.coppice.consensus;

import java.util.List;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/// The proposals that share a log entry, as the leader hands them to Ratis.
record ProposedEntry(List<Proposal> proposals, ByteString content, long submittedNanos)
        implements Message {
    static ProposedEntry of(List<Proposal> proposals) {
        return new ProposedEntry(proposals, EntryFormat.pack(proposals), System.nanoTime());
    }

    void answer(List<Object> results) {
        for (int i = 0; i < results.size(); i++) {
            proposals.get(i).result().complete(results.get(i));
        }
    }

    @Override
    public ByteString getContent() {
        return content;
    }
}
