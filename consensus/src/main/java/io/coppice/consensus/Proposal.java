package io.coppice.consensus;

import java.util.concurrent.CompletableFuture;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/// An entry on its way through the leader's log. It keeps its command, so the leader need not decode
/// it, and is answered straight from the applying thread.
///
/// @param command null for an empty entry, which only renews the lease
record Proposal(
        @Nullable Object command,
        ByteString content,
        long submittedNanos,
        CompletableFuture<Object> result)
        implements Message {
    @Override
    public ByteString getContent() {
        return content;
    }
}
