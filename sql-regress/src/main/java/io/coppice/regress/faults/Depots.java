package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/// Parcels arrive and are weighed again, and a trigger keeps each depot's total and a journal, on other shards.
final class Depots implements Workload {
    private static final int DEPOTS = 12;

    private static final String UNBALANCED =
            """
        SELECT id FROM depot d
        WHERE weight <> (SELECT coalesce(sum(weight), 0) FROM parcel WHERE depot = d.id)
           OR weight <> (SELECT coalesce(sum(gain), 0) FROM journal WHERE depot = d.id)""";

    private final String begin;
    private final AtomicInteger numbers = new AtomicInteger();
    private final Map<String, Fate> arrivals = new ConcurrentHashMap<>();
    private final Queue<String> wrongTotals = new ConcurrentLinkedQueue<>();

    Depots(String begin) {
        this.begin = begin;
    }

    @Override
    public void create(FaultClient client) throws SQLException {
        client.execute(
                """
        CREATE TABLE parcel (id int PRIMARY KEY, depot int NOT NULL, weight int NOT NULL);
        CREATE TABLE depot (id int PRIMARY KEY, weight bigint NOT NULL);
        CREATE TABLE journal (id bigserial PRIMARY KEY, depot int, gain int);
        SELECT create_distributed_table('parcel', 'id');
        SELECT create_distributed_table('depot', 'id');
        SELECT create_distributed_table('journal', 'id');
        INSERT INTO depot SELECT i, 0 FROM generate_series(1, %d) i;
        CREATE FUNCTION book_parcel() RETURNS trigger LANGUAGE plpgsql AS $$
        DECLARE
          gained int := NEW.weight;
        BEGIN
          IF TG_OP = 'UPDATE' THEN
            gained := gained - OLD.weight;
          END IF;
          UPDATE depot SET weight = weight + gained WHERE id = NEW.depot;
          INSERT INTO journal (depot, gain) VALUES (NEW.depot, gained);
          RETURN NULL;
        END $$;
        CREATE TRIGGER book AFTER INSERT OR UPDATE ON parcel FOR EACH ROW EXECUTE FUNCTION book_parcel()"""
                        .formatted(DEPOTS));
    }

    @Override
    public Fate step(FaultClient client, RandomGenerator random) {
        int weight = random.nextInt(1, 100);
        int kind = random.nextInt(10);
        if (kind == 0) {
            return client.transact(null, () -> wrongTotals.addAll(unbalanced(client, "torn read")));
        }
        if (kind < 5) {
            int id = numbers.get() - random.nextInt(5);
            return client.transact(
                    begin,
                    () ->
                            client.execute(
                                    "UPDATE parcel SET weight = %d WHERE id = %d"
                                            .formatted(weight, id)));
        }
        int id = numbers.incrementAndGet();
        String arrival =
                "INSERT INTO parcel VALUES (%d, %d, %d)"
                        .formatted(id, 1 + random.nextInt(DEPOTS), weight);
        Fate fate =
                client.transact(random.nextBoolean() ? begin : null, () -> client.execute(arrival));
        arrivals.put(Integer.toString(id), fate);
        return fate;
    }

    private static List<String> unbalanced(FaultClient client, String anomaly) throws SQLException {
        return client.query(UNBALANCED).stream()
                .map(row -> anomaly + ": depot " + row + " disagrees with its parcels or journal")
                .toList();
    }

    @Override
    public List<String> anomalies(FaultClient client) throws SQLException {
        List<String> anomalies = new ArrayList<>(wrongTotals);
        Bank.compare("parcel", arrivals, client.query("SELECT id FROM parcel"), anomalies);
        anomalies.addAll(unbalanced(client, "torn commit"));
        return anomalies;
    }
}
