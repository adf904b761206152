import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A shop's application and its dashboard, on the same distributed tables. See README.md. */
public class Shop {
    private static final String SCHEMA =
            """
            CREATE SCHEMA shop;
            SET search_path = shop;
            CREATE TABLE product (name text PRIMARY KEY, price numeric(8, 2) NOT NULL);
            CREATE TABLE customer (id int PRIMARY KEY, credit numeric(10, 2) CHECK (credit >= 0));
            CREATE TABLE sale (
                customer int NOT NULL REFERENCES customer,
                product text NOT NULL REFERENCES product,
                quantity int NOT NULL);

            -- Every node has all products. A customer's sales live where the customer does.
            SELECT create_reference_table('product');
            SELECT create_distributed_table('customer', 'id');
            SELECT create_distributed_table('sale', 'customer');

            INSERT INTO product VALUES ('saw', 24.50), ('twine', 3.00);
            INSERT INTO customer SELECT n, 100 FROM generate_series(1, 1000) n""";

    public static void main(String[] arguments) throws SQLException {
        String url = arguments.length > 0 ? arguments[0] : "jdbc:coppice://127.0.0.1";
        try (Connection database = DriverManager.getConnection(url);
                Statement statement = database.createStatement()) {
            database.setAutoCommit(false);
            statement.execute(SCHEMA);
            recordSales(database);
            database.commit();

            giveCredit(database, 1, 2, new BigDecimal("30"));
            giveCredit(database, 1, 3, new BigDecimal("80"));
            printRevenue(statement);

            statement.execute("DROP SCHEMA shop CASCADE");
            database.commit();
        }
    }

    /** A batch visits each shard once. */
    private static void recordSales(Connection database) throws SQLException {
        try (PreparedStatement insert =
                database.prepareStatement("INSERT INTO sale VALUES (?, ?, ?)")) {
            for (int sale = 0; sale < 10_000; sale++) {
                insert.setInt(1, 1 + sale % 1000);
                insert.setString(2, sale % 4 == 0 ? "saw" : "twine");
                insert.setInt(3, 1 + sale % 2);
                insert.addBatch();
            }
            System.out.println("Recorded " + insert.executeBatch().length + " sales.");
        }
    }

    /** The two customers may be on different nodes. Either both change or neither does. */
    private static void giveCredit(Connection database, int from, int to, BigDecimal amount)
            throws SQLException {
        try (PreparedStatement add =
                database.prepareStatement("UPDATE customer SET credit = credit + ? WHERE id = ?")) {
            add.setBigDecimal(1, amount);
            add.setInt(2, to);
            add.executeUpdate();
            add.setBigDecimal(1, amount.negate());
            add.setInt(2, from);
            add.executeUpdate();
            database.commit();
            System.out.println("Customer " + from + " gave " + amount + " to customer " + to + ".");
        } catch (SQLException e) {
            database.rollback();
            if (!"23514".equals(e.getSQLState())) { // check_violation
                throw e;
            }
            System.out.println("Customer " + from + " does not have " + amount + " to give.");
        }
    }

    /** Each shard joins and sums its own rows. */
    private static void printRevenue(Statement statement) throws SQLException {
        try (ResultSet rows =
                statement.executeQuery(
                        """
                        SELECT name, sum(quantity * price) AS revenue
                        FROM sale JOIN product ON name = product
                        GROUP BY name ORDER BY revenue DESC""")) {
            while (rows.next()) {
                System.out.println(rows.getString("name") + ": " + rows.getBigDecimal("revenue"));
            }
        }
    }
}
