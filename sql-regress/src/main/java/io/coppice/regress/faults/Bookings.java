package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/// Clients book a slot if they find it free. No constraint guards it, so only the check for phantoms does.
final class Bookings implements Workload {
    private final String begin;
    private final AtomicInteger numbers = new AtomicInteger();

    /// The slot that clients compete for.
    private final AtomicInteger next = new AtomicInteger();

    Bookings(String begin) {
        this.begin = begin;
    }

    @Override
    public void create(FaultClient client) throws SQLException {
        client.execute(
                """
        CREATE TABLE booking (id int PRIMARY KEY, slot int NOT NULL);
        CREATE INDEX ON booking (slot);
        SELECT create_distributed_table('booking', 'id')""");
    }

    @Override
    public Fate step(FaultClient client, RandomGenerator random) {
        return client.transact(begin, () -> book(client, random));
    }

    private void book(FaultClient client, RandomGenerator random) throws SQLException {
        int slot = next.get();
        String column = random.nextBoolean() ? "slot" : "slot + 0";
        if (client.query("SELECT id FROM booking WHERE %s = %d".formatted(column, slot))
                .isEmpty()) {
            Workload.linger(random);
            client.execute(
                    "INSERT INTO booking VALUES (%d, %d)"
                            .formatted(numbers.incrementAndGet(), slot));
        } else {
            next.compareAndSet(slot, slot + 1);
        }
    }

    @Override
    public List<String> anomalies(FaultClient client) throws SQLException {
        List<List<String>> slots =
                client.query(
                        "SELECT slot FROM booking GROUP BY slot HAVING count(*) > 1 ORDER BY slot");
        return slots.isEmpty()
                ? List.of()
                : List.of("phantom: these slots were booked twice: " + slots);
    }
}
