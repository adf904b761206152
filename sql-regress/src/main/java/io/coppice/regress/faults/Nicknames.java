package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.random.RandomGenerator;

/// Clients compete for a few names, under global keys, and move their rows between shards and partitions.
final class Nicknames implements Workload {
    private static final int NAMES = 40;
    private static final int TENANTS = 12;

    /// How the losers of a race fail.
    private static final Set<String> REFUSALS = Set.of("23505", "23503");

    private final Queue<String> wrongLookups = new ConcurrentLinkedQueue<>();

    @Override
    public void create(FaultClient client) throws SQLException {
        client.execute(
                """
                CREATE TABLE nickname (id serial PRIMARY KEY, tenant int, name int UNIQUE) PARTITION BY HASH (id);
                CREATE TABLE nickname_even PARTITION OF nickname FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                CREATE TABLE nickname_odd PARTITION OF nickname FOR VALUES WITH (MODULUS 2, REMAINDER 1);
                CREATE TABLE mention (
                    id serial PRIMARY KEY, tenant int, name int REFERENCES nickname (name) ON DELETE CASCADE ON UPDATE CASCADE);
                SELECT create_distributed_table('nickname', 'tenant');
                SELECT create_distributed_table('mention', 'tenant')""");
    }

    @Override
    public Fate step(FaultClient client, RandomGenerator random) {
        int name = random.nextInt(NAMES);
        if (random.nextInt(4) == 0) {
            return client.transact(null, () -> lookUp(client, name));
        }
        String sql = write(random).formatted(name, random.nextInt(TENANTS), random.nextInt(NAMES));
        return client.transact(null, () -> compete(client, sql));
    }

    /// A format that takes a name, a tenant and another name.
    private static String write(RandomGenerator random) {
        return switch (random.nextInt(6)) {
            case 0 -> "INSERT INTO nickname (name, tenant) VALUES (%d, %d)";
            case 1 ->
                    "INSERT INTO nickname (name, tenant) VALUES (%d, %d) ON CONFLICT (name) DO UPDATE SET tenant = excluded.tenant";
            case 2 -> "UPDATE nickname SET tenant = %2$d, id = DEFAULT WHERE name = %1$d";
            case 3 -> "UPDATE nickname SET name = %3$d WHERE name = %1$d";
            case 4 -> "DELETE FROM nickname WHERE name = %d";
            default -> "INSERT INTO mention (name, tenant) VALUES (%d, %d)";
        };
    }

    private static void compete(FaultClient client, String sql) throws SQLException {
        try {
            client.execute(sql);
        } catch (SQLException e) {
            if (!REFUSALS.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
        }
    }

    private void lookUp(FaultClient client, int name) throws SQLException {
        String both =
                """
                SELECT (SELECT array_agg(id) FROM nickname WHERE name = %1$d),
                       (SELECT array_agg(id) FROM nickname WHERE name + 0 = %1$d)"""
                        .formatted(name);
        List<String> ids = client.query(both).getFirst();
        if (!Objects.equals(ids.getFirst(), ids.getLast())) {
            wrongLookups.add("wrong index: a key and a scan found the rows " + ids);
        }
    }

    @Override
    public List<String> anomalies(FaultClient client) throws SQLException {
        List<String> anomalies = new ArrayList<>(wrongLookups);
        client.query("SELECT name + 0 FROM nickname GROUP BY 1 HAVING count(*) > 1")
                .forEach(row -> anomalies.add("duplicate key: name " + row));
        client.query("SELECT id FROM mention WHERE name NOT IN (SELECT name + 0 FROM nickname)")
                .forEach(row -> anomalies.add("orphan: mention " + row));
        return anomalies;
    }
}
