package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/// Reads a counter and writes it back increased, with only a table or advisory lock to keep others out.
final class LockedCounters implements Workload {
    private static final int LONGEST_HOLD_MILLIS = 150;

    /// @param exclusive taken to increase it
    /// @param shared taken to read it twice; held on the session's own coordinator only
    private record Counter(String table, String exclusive, String shared) {}

    private static final Counter BY_TABLE =
            new Counter(
                    "by_table",
                    "LOCK TABLE by_table IN EXCLUSIVE MODE",
                    "LOCK TABLE by_table IN ROW SHARE MODE");
    private static final Counter BY_KEY =
            new Counter(
                    "by_key",
                    "SELECT pg_advisory_xact_lock(1)",
                    "SELECT pg_advisory_xact_lock_shared(1)");

    private record Increase(Counter counter, long value, Fate fate) {}

    private final Queue<Increase> increases = new ConcurrentLinkedQueue<>();
    private final Queue<String> changesUnderLock = new ConcurrentLinkedQueue<>();

    @Override
    public void create(FaultClient client) throws SQLException {
        for (Counter counter : List.of(BY_TABLE, BY_KEY)) {
            client.execute("CREATE TABLE " + counter.table() + " AS SELECT 0 AS value");
        }
    }

    @Override
    public Fate step(FaultClient client, RandomGenerator random) {
        Counter counter = random.nextBoolean() ? BY_TABLE : BY_KEY;
        Duration hold = Duration.ofMillis(random.nextInt(LONGEST_HOLD_MILLIS));
        return switch (random.nextInt(5)) {
            case 0 -> readTwice(client, counter, hold);
            case 1 -> increaseUnderSessionLock(client, hold);
            default -> increase(client, counter, "BEGIN; " + counter.exclusive(), hold);
        };
    }

    private Fate increase(FaultClient client, Counter counter, String begin, Duration hold) {
        AtomicLong value = new AtomicLong();
        Fate fate =
                client.transact(
                        begin,
                        () -> {
                            value.set(read(client, counter) + 1);
                            LockSupport.parkNanos(hold.toNanos());
                            client.execute("UPDATE " + counter.table() + " SET value = " + value);
                        });
        increases.add(new Increase(counter, value.get(), fate));
        return fate;
    }

    private Fate increaseUnderSessionLock(FaultClient client, Duration hold) {
        Fate fate = Fate.ABORTED;
        if (client.transact(null, () -> client.execute("SELECT pg_advisory_lock(1)"))
                == Fate.COMMITTED) {
            fate = increase(client, BY_KEY, "BEGIN", hold);
        }
        if (client.transact(null, () -> client.execute("SELECT pg_advisory_unlock_all()"))
                != Fate.COMMITTED) {
            client.close();
        }
        return fate;
    }

    private Fate readTwice(FaultClient client, Counter counter, Duration hold) {
        Set<Long> seen = new TreeSet<>();
        Fate fate =
                client.transact(
                        "BEGIN; " + counter.shared(),
                        () -> {
                            seen.add(read(client, counter));
                            LockSupport.parkNanos(hold.toNanos());
                            seen.add(read(client, counter));
                        });
        if (seen.size() > 1) {
            changesUnderLock.add(
                    "lost lock: the holder of a shared one saw " + counter.table() + " as " + seen);
        }
        return fate;
    }

    private static long read(FaultClient client, Counter counter) throws SQLException {
        return Long.parseLong(
                client.query("SELECT value FROM " + counter.table()).getFirst().getFirst());
    }

    @Override
    public List<String> anomalies(FaultClient client) throws SQLException {
        List<String> anomalies = new ArrayList<>(changesUnderLock);
        for (Counter counter : List.of(BY_TABLE, BY_KEY)) {
            long last = read(client, counter);
            Set<Long> committed = new HashSet<>();
            for (Increase increase : increases) {
                if (increase.counter().equals(counter)
                        && increase.fate() == Fate.COMMITTED
                        && (!committed.add(increase.value()) || increase.value() > last)) {
                    anomalies.add(
                            "lost update: an increase of "
                                    + counter.table()
                                    + " to "
                                    + increase.value());
                }
            }
        }
        return anomalies;
    }
}
