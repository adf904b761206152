package io.coppice.bench;

import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;

/// A wholesaler's five transactions, in the manner and the proportions of TPC-C. Money is in cents.
final class OrderEntry implements ClientWorkload {
    private static final int WAREHOUSES = 8;
    private static final int DISTRICTS = 10;
    private static final int CUSTOMERS = 1000;
    private static final int ITEMS = 20_000;

    private final boolean serializable;

    /// @param serializable false for READ COMMITTED
    OrderEntry(boolean serializable) {
        this.serializable = serializable;
    }

    @Override
    public void load(BenchDatabase database) throws SQLException {
        database.create("item", "id int PRIMARY KEY, price int NOT NULL, name text", null);
        database.create("warehouse", "w int PRIMARY KEY, takings bigint NOT NULL", "w");
        database.create(
                "district",
                "w int, d int, takings bigint, next_order int, delivered int, PRIMARY KEY (w, d)",
                "w");
        database.create(
                "client",
                "w int, d int, c int, balance bigint, note text, PRIMARY KEY (w, d, c)",
                "w");
        database.create(
                "stock", "w int, item int, quantity int, sold int, PRIMARY KEY (w, item)", "w");
        database.create(
                "sale",
                "w int, d int, o int, c int, lines int, carrier int, PRIMARY KEY (w, d, o)",
                "w");
        database.create(
                "sale_line",
                "w int, d int, o int, line int, item int, quantity int, amount int, PRIMARY KEY (w, d, o, line)",
                "w");
        database.create("payment", "w int, d int, c int, amount int, at timestamptz", "w");
        database.execute(
                """
                CREATE INDEX ON sale (w, d, c, o);
                INSERT INTO item SELECT n, 100 + n %% 9900, md5(n::text) FROM generate_series(1, %4$d) n;
                INSERT INTO warehouse SELECT w, 0 FROM generate_series(1, %1$d) w;
                INSERT INTO district SELECT w, d, 0, 1, 0 FROM warehouse, generate_series(1, %2$d) d;
                INSERT INTO client SELECT w, d, c, 0, md5(c::text) FROM district, generate_series(1, %3$d) c;
                INSERT INTO stock SELECT w, id, 50, 0 FROM warehouse, item"""
                        .formatted(WAREHOUSES, DISTRICTS, CUSTOMERS, ITEMS));
    }

    @Override
    public void transact(BenchSession session, SplittableRandom random) throws SQLException {
        if (serializable) {
            long seed = random.nextLong(); // Each attempt makes the same choices.
            session.serially(() -> visit(session, new SplittableRandom(seed)));
        } else {
            visit(session, random);
        }
    }

    private static void visit(BenchSession session, SplittableRandom random) throws SQLException {
        Visit visit =
                new Visit(
                        session,
                        random,
                        random.nextInt(WAREHOUSES) + 1,
                        random.nextInt(DISTRICTS) + 1,
                        random.nextInt(CUSTOMERS) + 1);
        int kind = random.nextInt(100);
        if (kind < 45) {
            session.inTransaction(visit::order);
        } else if (kind < 88) {
            session.inTransaction(visit::pay);
        } else {
            List<Latencies.Operation> rare =
                    List.of(visit::askStatus, visit::deliver, visit::countLowStock);
            session.inTransaction(rare.get(kind % rare.size()));
        }
    }

    /// Rows are locked from the warehouse down, and stock in order, so no two visits deadlock.
    private record Visit(BenchSession session, SplittableRandom random, int w, int d, int c) {
        void order() throws SQLException {
            session.value("SELECT balance FROM client WHERE w = ? AND d = ? AND c = ?", w, d, c);
            long o =
                    session.value(
                            "UPDATE district SET next_order = next_order + 1 WHERE w = ? AND d = ? RETURNING next_order - 1",
                            w,
                            d);
            int[] items =
                    random.ints(random.nextInt(5, 16), 1, ITEMS + 1).sorted().distinct().toArray();
            session.change(
                    "INSERT INTO sale VALUES (?, ?, ?, ?, ?, NULL)", w, d, o, c, items.length);
            for (int line = 0; line < items.length; line++) {
                addLine(o, line, items[line], random.nextInt(1, 11));
            }
        }

        private void addLine(long o, int line, int item, int quantity) throws SQLException {
            long price = session.value("SELECT price FROM item WHERE id = ?", item);
            long left =
                    session.value(
                                    "SELECT quantity FROM stock WHERE w = ? AND item = ? FOR UPDATE",
                                    w,
                                    item)
                            - quantity;
            session.change(
                    "UPDATE stock SET quantity = ?, sold = sold + ? WHERE w = ? AND item = ?",
                    left < 10 ? left + 91 : left,
                    quantity,
                    w,
                    item);
            session.change(
                    "INSERT INTO sale_line VALUES (?, ?, ?, ?, ?, ?, ?)",
                    w,
                    d,
                    o,
                    line,
                    item,
                    quantity,
                    price * quantity);
        }

        void pay() throws SQLException {
            int amount = random.nextInt(100, 500_000);
            session.change("UPDATE warehouse SET takings = takings + ? WHERE w = ?", amount, w);
            session.change(
                    "UPDATE district SET takings = takings + ? WHERE w = ? AND d = ?",
                    amount,
                    w,
                    d);
            session.change(
                    "UPDATE client SET balance = balance - ? WHERE w = ? AND d = ? AND c = ?",
                    amount,
                    w,
                    d,
                    c);
            session.change("INSERT INTO payment VALUES (?, ?, ?, ?, now())", w, d, c, amount);
        }

        void askStatus() throws SQLException {
            String lines = "SELECT item, amount FROM sale_line WHERE w = ? AND d = ? AND o = ?";
            for (long[] last :
                    session.rows(
                            "SELECT o, lines FROM sale WHERE w = ? AND d = ? AND c = ? ORDER BY o DESC LIMIT 1",
                            w,
                            d,
                            c)) {
                BenchSession.require(session.rows(lines, w, d, last[0]).size() == last[1], lines);
            }
        }

        void deliver() throws SQLException {
            for (int district = 1; district <= DISTRICTS; district++) {
                for (long[] due :
                        session.rows(
                                "UPDATE district SET delivered = delivered + 1 WHERE w = ? AND d = ? AND delivered + 1 < next_order RETURNING delivered",
                                w,
                                district)) {
                    bill(district, due[0]);
                }
            }
        }

        private void bill(int district, long o) throws SQLException {
            long client =
                    session.value(
                            "UPDATE sale SET carrier = 1 WHERE w = ? AND d = ? AND o = ? RETURNING c",
                            w,
                            district,
                            o);
            long total =
                    session.value(
                            "SELECT sum(amount) FROM sale_line WHERE w = ? AND d = ? AND o = ?",
                            w,
                            district,
                            o);
            session.change(
                    "UPDATE client SET balance = balance + ? WHERE w = ? AND d = ? AND c = ?",
                    total,
                    w,
                    district,
                    client);
        }

        void countLowStock() throws SQLException {
            long next =
                    session.value("SELECT next_order FROM district WHERE w = ? AND d = ?", w, d);
            session.value(
                    """
                    SELECT count(DISTINCT s.item) FROM sale_line l JOIN stock s ON s.w = l.w AND s.item = l.item
                    WHERE l.w = ? AND l.d = ? AND l.o >= ? AND l.o < ? AND s.quantity < 20""",
                    w,
                    d,
                    next - 20,
                    next);
        }
    }

    @Override
    public void checkBooks(BenchDatabase database, long committed) throws SQLException {
        long paid = database.number("SELECT coalesce(sum(amount), 0) FROM payment");
        long billed =
                database.number(
                        "SELECT coalesce(sum(amount), 0) FROM sale JOIN sale_line USING (w, d, o) WHERE carrier = 1");
        database.expect("SELECT sum(takings) FROM warehouse", paid);
        database.expect("SELECT sum(takings) FROM district", paid);
        database.expect("SELECT sum(balance) FROM client", billed - paid);
        database.expect(
                "SELECT count(*) FROM sale",
                database.number("SELECT sum(next_order - 1) FROM district"));
        database.expect(
                "SELECT count(*) FROM sale_line", database.number("SELECT sum(lines) FROM sale"));
        database.expect(
                "SELECT sum(sold) FROM stock",
                database.number("SELECT sum(quantity) FROM sale_line"));
    }
}
