package io.coppice.consensus;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A command on its way through the leader's log. It is kept beside its bytes, so the leader need not
/// decode it, and is answered straight from the applying thread.
///
/// @param command null for one that only renews the lease, and takes no room in its entry
record Proposal(@Nullable Object command, byte[] encoded, CompletableFuture<Object> result) {

    static Proposal empty() {
        return new Proposal(null, new byte[0], new CompletableFuture<>());
    }
}
