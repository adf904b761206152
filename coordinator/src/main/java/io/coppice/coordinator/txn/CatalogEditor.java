package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.engine.types.EnumType;
import java.util.List;
import java.util.function.Consumer;

/// What DDL may do within a statement. Changes show at once in `StatementScope.catalog`, to others
/// when the transaction commits, and are undone with the statement.
public interface CatalogEditor {
    long database();

    Topology topology();

    long newOid();

    /// Makes sure that no lower oid is given from now on.
    void skipOidsBelow(long oid);

    /// Keeps all other transactions from defining or moving tables.
    void lockAllTables();

    List<Long> newShardIds(int count);

    /// Creates or replaces an entry. Lock a table against writers first.
    void put(Entry entry);

    /// Drops an entry, with the comments and the grants on it.
    void drop(long oid);

    /// Keeps other transactions from taking a name in a schema or database. If one has just done so,
    /// the statement starts again.
    void lockName(long container, String name);

    /// Locks a database against new sessions, and tells whether it has none but this one.
    boolean tryToVacate(long database);

    /// Makes this statement read every commit so far, whatever the isolation level. Call it with the
    /// tables locked, before checking or copying their rows.
    void readLatest();

    /// Builds new btree indexes of a table, and fails if its rows do not suit them.
    void buildIndexes(Table table, List<Long> indexes);

    /// Flushes, merges, sorts and indexes a table's shards now.
    void vacuum(Table table);

    /// Has the planner's estimates for a table made afresh.
    void analyze(Table table);

    /// The name of the session's temporary schema, which is to be dropped with the session.
    String temporarySchema();

    SequencePosition positionOf(Sequence sequence);

    /// Refuses a command on a table whose changes a deferred constraint has yet to check.
    void requireNoDeferredChecks(Table table, String command);

    /// Runs `step` as the transaction's last statement.
    void beforeCommit(Consumer<StatementScope> step);

    /// Has a temporary table emptied whenever the session commits.
    void emptyAtEachCommit(long table);

    boolean isEmptiedAtEachCommit(long table);

    /// Those that this transaction has added to enums that it did not create.
    List<EnumType.Label> newLabels();
}
