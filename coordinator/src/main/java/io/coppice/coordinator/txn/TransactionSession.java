package io.coppice.coordinator.txn;

/// What outlives a client's transactions: its advisory locks, channels, sequence values and temporary schema.
public interface TransactionSession extends AutoCloseable {
    /// Unique in the cluster. Its locks and its waits go by this.
    long id();

    /// Starts a transaction, at no cost until its first statement. The one before must have ended.
    Transaction begin(Isolation isolation, boolean readOnly);

    /// The name of the schema of this session's temporary tables. Put it first on the search path; it
    /// exists once it has been needed.
    String temporarySchema();

    SessionSequences sequences();

    Listener listener();

    /// How full the fullest queue of this coordinator's listeners is, from 0 to 1.
    double notificationQueueUsage();

    /// What `pg_current_xact_id` gives. A transaction gets its number when it is first asked for it.
    long transactionNumber();

    /// Whether the transaction has a number, or has written and so is due one.
    boolean hasTransactionNumber();

    /// Releases one hold of a session-level advisory lock, and tells whether there was one.
    boolean advisoryUnlock(AdvisoryKey key, boolean shared);

    void advisoryUnlockAll();

    /// Rolls back an open transaction and releases every lock.
    @Override
    void close();

    /// @param pair whether it was given as two integers, which are a space of their own
    record AdvisoryKey(long value, boolean pair) {}
}
