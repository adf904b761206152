package io.coppice.cluster.commit;

/// A logged outcome. The deciding group keeps it until every participant has applied it.
public record Decision(CommitParticipants ballot, Outcome outcome) {
    public TransactionId transaction() {
        return ballot.transaction();
    }
}
