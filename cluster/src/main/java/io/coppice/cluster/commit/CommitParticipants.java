package io.coppice.cluster.commit;

import io.coppice.engine.stored.Stored;
import java.util.List;

/// Who takes part in a commit. Every prepare records it, so that any participant can finish the commit.
///
/// @param groups all that must prepare; the first logs the decision
@Stored(fields = "transaction groups")
public record CommitParticipants(TransactionId transaction, List<Integer> groups) {
    public int decider() {
        return groups.getFirst();
    }

    public List<Integer> followers() {
        return groups.subList(1, groups.size());
    }
}
