package io.coppice.cluster.commit;

import io.coppice.engine.stored.Stored;

/// A logged outcome. The deciding group keeps it until every participant has applied it.
@Stored(fields = "ballot outcome")
public record Decision(CommitParticipants participants, Outcome outcome) {
    public TransactionId transaction() {
        return participants.transaction();
    }
}
