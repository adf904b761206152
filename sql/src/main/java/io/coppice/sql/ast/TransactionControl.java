package io.coppice.sql.ast;

import org.jspecify.annotations.Nullable;

/// A statement that starts, ends or configures a transaction.
public sealed interface TransactionControl extends Statement {
    /// `start` tells START TRANSACTION from BEGIN, whose command tags differ.
    record Begin(Modes modes, boolean start) implements TransactionControl {}

    record Commit(boolean chain) implements TransactionControl {}

    record Rollback(boolean chain) implements TransactionControl {}

    record Savepoint(String name) implements TransactionControl {}

    record Release(String name) implements TransactionControl {}

    record RollbackTo(String name) implements TransactionControl {}

    /// SET TRANSACTION, or SET SESSION CHARACTERISTICS when `sessionDefault`.
    record SetModes(Modes modes, boolean sessionDefault) implements TransactionControl {}

    /// A mode that was not given is null.
    record Modes(
            @Nullable Isolation isolation,
            @Nullable Boolean readOnly,
            @Nullable Boolean deferrable) {}

    enum Isolation {
        READ_UNCOMMITTED,
        READ_COMMITTED,
        REPEATABLE_READ,
        SERIALIZABLE
    }
}
