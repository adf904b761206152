package io.coppice.coordinator.txn;

/// What triggers need of an attempt at a statement, beyond its [StatementScope].
public interface TriggerScope {
    static TriggerScope of(StatementScope scope) {
        return (StatementAttempt) scope;
    }

    /// Says who carries out those actions of foreign keys that may set off triggers.
    void setActionRunner(ActionRunner runner);

    /// The transaction's.
    /// Says that the statement is a foreign key's action. Its checks wait until the other actions have run.
    void postponeKeyChecks();

    DeferredTriggers deferredTriggers();
}
