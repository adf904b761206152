package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/// Draws numbers from a sequence. Each must exceed all that were drawn before it was asked for.
final class Tickets implements Workload {
    private final Set<Long> drawn = ConcurrentHashMap.newKeySet();
    private final AtomicLong highest = new AtomicLong();
    private final Queue<String> anomalies = new ConcurrentLinkedQueue<>();

    @Override
    public void create(FaultClient client) throws SQLException {
        client.execute("CREATE SEQUENCE ticket");
    }

    @Override
    public int restFactor() {
        return 3;
    }

    @Override
    public Fate step(FaultClient client, RandomGenerator random) {
        int count = random.nextInt(10) == 0 ? random.nextInt(1, 100) : 1;
        return client.transact(null, () -> draw(client, count));
    }

    private void draw(FaultClient client, int count) throws SQLException {
        long floor = highest.get();
        for (List<String> row :
                client.query("SELECT nextval('ticket') FROM generate_series(1, " + count + ")")) {
            long value = Long.parseLong(row.getFirst());
            if (!drawn.add(value)) {
                anomalies.add("a sequence gave " + value + " twice");
            } else if (value <= floor) {
                anomalies.add("a sequence went back from " + floor + " to " + value);
            }
            highest.accumulateAndGet(value, Math::max);
        }
    }

    @Override
    public List<String> anomalies(FaultClient client) {
        return List.copyOf(anomalies);
    }
}
