package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.txn.Isolation;
import io.coppice.coordinator.txn.Transaction;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Times;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TransactionControl;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A session's transaction as its client sees it, and the settings and portals that go with it.
final class TransactionBlock implements Settings.TransactionModes {
    private record Mark(String name, Settings.Snapshot settings, long portals, boolean readOnly) {}

    private final TransactionSession transactions;
    private final Portals portals;
    private final Settings settings;
    private final Consumer<SqlError> warnings;
    private final Runnable deferredChecks;
    private final List<Mark> savepoints = new ArrayList<>();
    private BlockState state = BlockState.IDLE;
    private @Nullable Transaction transaction;
    private Settings.Snapshot settingsAtStart;
    private String isolationName = "";
    private String deferrable = "off";
    private long startTime;
    private int statementCount;

    TransactionBlock(
            TransactionSession transactions,
            Portals portals,
            ServerSettings server,
            Map<String, String> startup,
            Settings.Roles roles,
            Consumer<SqlError> warnings,
            Runnable deferredChecks) {
        this.deferredChecks = deferredChecks;
        this.transactions = transactions;
        this.portals = portals;
        this.warnings = warnings;
        settings = new Settings(server, startup, this, roles);
        settingsAtStart = settings.snapshot();
    }

    Settings settings() {
        return settings;
    }

    BlockState state() {
        return state;
    }

    Transaction transaction() {
        return requireNonNull(transaction);
    }

    /// See [Transaction#blame].
    SqlError blame(SqlError error) {
        return transaction == null || state == BlockState.FAILED ? error : transaction.blame(error);
    }

    long startTime() {
        return startTime;
    }

    /// Starts an implicit transaction if there is none, and refuses what a failed one cannot run.
    void enter(@Nullable Statement statement, long now) {
        if (state == BlockState.IDLE) {
            deferrable = settings.ofKey("default_transaction_deferrable");
            start(
                    settings.ofKey("default_transaction_isolation"),
                    settings.ofKey("default_transaction_read_only").equals("on"),
                    now);
        }
        boolean leaves =
                statement == null
                        || statement instanceof TransactionControl.Commit
                        || statement instanceof TransactionControl.Rollback
                        || statement instanceof TransactionControl.RollbackTo;
        if (state == BlockState.FAILED && !leaves) {
            throw aborted();
        }
    }

    static SqlError aborted() {
        return SqlError.of(
                SqlState.IN_FAILED_SQL_TRANSACTION,
                "current transaction is aborted, commands ignored until end of transaction block");
    }

    /// Notes statements that this transaction runs, or is sure to run.
    void count(int statements) {
        statementCount += statements;
    }

    /// Whether the running statement shares its transaction with others.
    boolean isBlock() {
        return state != BlockState.IMPLICIT || statementCount > 1;
    }

    void requireBlock(String command) {
        if (!isBlock()) {
            throw outsideBlock(command);
        }
    }

    void refuseBlock(String command) {
        if (isBlock()) {
            throw SqlError.of(
                    SqlState.ACTIVE_SQL_TRANSACTION,
                    "%s cannot run inside a transaction block",
                    command);
        }
    }

    void warnOutsideBlock(String command) {
        if (!isBlock()) {
            warnings.accept(outsideBlock(command));
        }
    }

    void commitImplicit() {
        if (state == BlockState.IMPLICIT) {
            commit();
        }
    }

    /// Undoes at once what an error dooms, so that its locks do not wait for the client.
    void fail() {
        if (state == BlockState.EXPLICIT && !savepoints.isEmpty()) {
            state = BlockState.FAILED;
            try {
                undoTo(savepoints.getLast());
            } catch (SqlError _) {
                abandon(BlockState.FAILED);
            }
        } else if (state == BlockState.EXPLICIT || state == BlockState.IMPLICIT) {
            abandon(state == BlockState.EXPLICIT ? BlockState.FAILED : BlockState.IDLE);
        }
    }

    /// Returns the command tag.
    String run(TransactionControl command) {
        return switch (command) {
            case TransactionControl.Begin(var modes, boolean start) -> {
                if (state == BlockState.EXPLICIT) {
                    warnings.accept(
                            SqlError.of(
                                    SqlState.ACTIVE_SQL_TRANSACTION,
                                    "there is already a transaction in progress"));
                }
                apply(modes, "");
                state = BlockState.EXPLICIT;
                yield start ? "START TRANSACTION" : "BEGIN";
            }
            case TransactionControl.Commit(boolean chain) ->
                    end(state == BlockState.FAILED ? "ROLLBACK" : "COMMIT", chain);
            case TransactionControl.Rollback(boolean chain) -> end("ROLLBACK", chain);
            case TransactionControl.Savepoint(String name) -> {
                requireExplicit("SAVEPOINT");
                transaction().savepoint(name);
                savepoints.add(
                        new Mark(
                                name,
                                settings.snapshot(),
                                portals.mark(),
                                transaction().isReadOnly()));
                yield "SAVEPOINT";
            }
            case TransactionControl.Release(String name) -> {
                int index = savepointIndex(name, "RELEASE SAVEPOINT");
                transaction().release(name);
                savepoints.subList(index, savepoints.size()).clear();
                yield "RELEASE";
            }
            case TransactionControl.RollbackTo(String name) -> {
                int index = savepointIndex(name, "ROLLBACK TO SAVEPOINT");
                undoTo(savepoints.get(index));
                savepoints.subList(index + 1, savepoints.size()).clear();
                state = BlockState.EXPLICIT;
                yield "ROLLBACK";
            }
            case TransactionControl.SetModes(var modes, boolean sessionDefault) -> {
                if (!sessionDefault) {
                    warnOutsideBlock("SET TRANSACTION");
                }
                apply(modes, sessionDefault ? "default_" : "");
                yield "SET";
            }
        };
    }

    @Override
    public String mode(String key) {
        return switch (key) {
            case Settings.ISOLATION -> isolationName;
            case Settings.DEFERRABLE -> deferrable;
            default -> transaction().isReadOnly() ? "on" : "off";
        };
    }

    @Override
    public void setMode(String key, String value) {
        if (key.equals(Settings.READ_ONLY)) {
            transaction().setReadOnly(value.equals("on"));
        } else if (key.equals(Settings.DEFERRABLE)) {
            deferrable = value;
        } else if (!value.equals(isolationName)) {
            transaction().setIsolation(isolation(value));
            isolationName = value;
        }
    }

    private void start(String isolation, boolean readOnly, long now) {
        transaction = transactions.begin(isolation(isolation), readOnly);
        isolationName = isolation;
        settingsAtStart = settings.snapshot();
        startTime = now;
        statementCount = 0;
        state = BlockState.IMPLICIT;
    }

    private String end(String command, boolean chain) {
        if (chain) {
            requireExplicit(command + " AND CHAIN");
        } else if (state == BlockState.IMPLICIT) {
            warnings.accept(
                    SqlError.of(
                            SqlState.NO_ACTIVE_SQL_TRANSACTION,
                            "there is no transaction in progress"));
        }
        boolean readOnly = transaction().isReadOnly();
        if (command.equals("COMMIT")) {
            commit();
        } else {
            abandon(BlockState.IDLE);
        }
        if (chain) {
            start(isolationName, readOnly, Times.now());
            state = BlockState.EXPLICIT;
        }
        return command;
    }

    /// COMMIT or ROLLBACK from inside a statement, which goes on in a new transaction.
    void restart(TransactionControl command) {
        boolean chain =
                command.equals(new TransactionControl.Commit(true))
                        || command.equals(new TransactionControl.Rollback(true));
        boolean readOnly = transaction().isReadOnly();
        if (command instanceof TransactionControl.Commit) {
            commit();
        } else {
            abandon(BlockState.IDLE);
        }
        if (chain) {
            start(isolationName, readOnly, Times.now());
        } else {
            enter(null, Times.now());
        }
    }

    private void commit() {
        state = BlockState.IMPLICIT; // A commit that fails leaves no block behind.
        portals.beforeCommit();
        if (transaction().hasDeferredChecks()) {
            deferredChecks.run();
        }
        transaction().commit();
        portals.afterCommit();
        settings.commit();
        savepoints.clear();
        state = BlockState.IDLE;
    }

    private void abandon(BlockState next) {
        portals.closeSince(0);
        transaction().rollback();
        settings.restore(settingsAtStart);
        savepoints.clear();
        state = next;
    }

    private void undoTo(Mark mark) {
        portals.closeSince(mark.portals());
        transaction().rollbackTo(mark.name());
        if (transaction().isReadOnly() != mark.readOnly()) {
            transaction().setReadOnly(mark.readOnly());
        }
        settings.restore(mark.settings());
    }

    private int savepointIndex(String name, String command) {
        requireExplicit(command);
        int index = savepoints.size() - 1;
        while (index >= 0 && !savepoints.get(index).name().equals(name)) {
            index--;
        }
        if (index < 0) {
            throw SqlError.of(
                    SqlState.INVALID_SAVEPOINT_SPECIFICATION,
                    "savepoint \"%s\" does not exist",
                    name);
        }
        return index;
    }

    /// SET TRANSACTION from inside a statement that can end its transaction.
    void setModes(TransactionControl.Modes modes) {
        apply(modes, "");
    }

    private void apply(TransactionControl.Modes modes, String prefix) {
        if (modes.isolation() != null) {
            settings.set(
                    prefix + Settings.ISOLATION,
                    modes.isolation().name().replace('_', ' ').toLowerCase(Locale.ROOT),
                    false);
        }
        if (modes.readOnly() != null) {
            settings.set(prefix + Settings.READ_ONLY, modes.readOnly().toString(), false);
        }
        if (modes.deferrable() != null) {
            settings.set(prefix + Settings.DEFERRABLE, modes.deferrable().toString(), false);
        }
    }

    private void requireExplicit(String command) {
        if (state == BlockState.IMPLICIT) {
            throw outsideBlock(command);
        }
    }

    private static SqlError outsideBlock(String command) {
        return SqlError.of(
                SqlState.NO_ACTIVE_SQL_TRANSACTION,
                "%s can only be used in transaction blocks",
                command);
    }

    /// READ UNCOMMITTED is READ COMMITTED, as in PostgreSQL.
    private static Isolation isolation(String name) {
        return switch (name) {
            case "serializable" -> Isolation.SERIALIZABLE;
            case "repeatable read" -> Isolation.REPEATABLE_READ;
            default -> Isolation.READ_COMMITTED;
        };
    }

    /// Empty between transactions.
    Optional<Catalog> catalog() {
        return Optional.ofNullable(transaction).map(Transaction::catalog);
    }
}
