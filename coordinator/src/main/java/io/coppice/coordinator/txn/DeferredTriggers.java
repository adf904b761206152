package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Trigger;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The firings of constraint triggers that a transaction has put off. They are a part of its [DeferredChecks].
public final class DeferredTriggers {
    private static final long MAX_BYTES = 256 << 20;
    private static final int BYTES_BESIDE_ROWS = 112;

    /// @param role the one that made the change
    /// @param type that of the rows
    /// @param columnIds those of its fields, which may yet be renamed or dropped
    /// @param rows the old and the new one, encoded
    public record Firing(
            long table,
            long trigger,
            Trigger.Event event,
            long role,
            SqlType type,
            List<Integer> columnIds,
            byte[] rows) {}

    /// @param bytes of this and all earlier ones
    record Pending(Firing firing, long bytes, @Nullable Pending earlier) {}

    private final ClientTransaction transaction;

    DeferredTriggers(ClientTransaction transaction) {
        this.transaction = transaction;
    }

    public boolean isEmpty() {
        return transaction.deferred().firings() == null;
    }

    /// Runs code of another role's, which must leave nothing to fire later in this session.
    @SuppressWarnings("ReferenceEquality") // Each firing is a new link.
    public void forbidDuring(Runnable work) {
        Pending before = transaction.deferred().firings();
        work.run();
        if (transaction.deferred().firings() != before) {
            throw SqlError.of(
                    SqlState.INSUFFICIENT_PRIVILEGE,
                    "cannot fire deferred trigger within security-restricted operation");
        }
    }

    public boolean defers(Trigger trigger) {
        return trigger.deferral() != null
                && transaction.deferred().defers(trigger.oid(), trigger.deferral());
    }

    public void add(Firing firing) {
        Pending earlier = transaction.deferred().firings();
        long bytes =
                (earlier == null ? 0 : earlier.bytes()) + firing.rows().length + BYTES_BESIDE_ROWS;
        if (bytes > MAX_BYTES) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "the rows that wait for deferred triggers can take at most %d MB",
                            MAX_BYTES >> 20)
                    .hint("Use SET CONSTRAINTS ... IMMEDIATE, or smaller transactions.");
        }
        transaction.setDeferred(
                transaction.deferred().withFirings(new Pending(firing, bytes, earlier)));
    }

    /// Removes those that are `due`, and gives them oldest first.
    public List<Firing> take(Predicate<Firing> due) {
        List<Firing> all = oldestFirst(transaction.deferred().firings());
        transaction.setDeferred(transaction.deferred().withFirings(null));
        List<Firing> taken = new ArrayList<>();
        for (Firing each : all) {
            if (due.test(each)) {
                taken.add(each);
            } else {
                add(each);
            }
        }
        return taken;
    }

    static List<Firing> oldestFirst(@Nullable Pending newest) {
        List<Firing> all = new ArrayList<>();
        for (Pending each = newest; each != null; each = each.earlier()) {
            all.add(each.firing());
        }
        return all.reversed();
    }
}
