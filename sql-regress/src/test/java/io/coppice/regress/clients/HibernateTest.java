package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.regress.clients.ShopEntities.Customer;
import io.coppice.regress.clients.ShopEntities.Label;
import io.coppice.regress.clients.ShopEntities.Purchase;
import io.coppice.regress.clients.ShopEntities.Tier;
import io.coppice.regress.clients.ShopEntities.Truck;
import jakarta.persistence.LockModeType;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Timeout;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.LockTimeoutException;
import org.hibernate.tool.schema.spi.SchemaManagementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Hibernate on the distributed tables that Flyway made.
class HibernateTest {
    @RegisterExtension final ShopDatabase shop = new ShopDatabase();

    @Test
    void entitiesAreStoredInBatchesReadChangedAndRemoved() throws SQLException {
        try (SessionFactory factory = open("validate")) {
            Customer made = customer("Ada");
            made.tier = Tier.GOLD;
            made.token = new UUID(1, 2);
            made.settings = Map.of("theme", "dark");
            made.aliases = new String[] {"A", null};
            made.photo = new byte[] {0, -1};
            made.born = LocalDate.of(1815, 12, 10);
            IntStream.rangeClosed(1, 120).forEach(made::buy);
            factory.inTransaction(
                    session -> {
                        made.labels.add(session.find(Label.class, "loyal"));
                        session.persist(made);
                        session.persist(customer("Bob"));
                    });

            factory.inTransaction(
                    session -> {
                        Customer read = session.find(Customer.class, made.id);
                        assertThat(read)
                                .usingRecursiveComparison()
                                .ignoringFields("purchases", "labels")
                                .isEqualTo(made);
                        assertThat(read.purchases)
                                .hasSize(120)
                                .allMatch(
                                        purchase ->
                                                purchase.made.equals(
                                                        made.purchases.getFirst().made));
                        read.purchases.removeIf(purchase -> purchase.total.doubleValue() > 1);
                        read.purchases.forEach(
                                purchase -> purchase.total = purchase.total.add(BigDecimal.ONE));
                    });
            assertThat(shop.database.run("SELECT total FROM spending")).isEqualTo("150.50");

            factory.inSession(
                    session -> {
                        assertThat(
                                        session.createSelectionQuery(
                                                        """
                    select c.name || ':' || size(c.purchases) from Customer c left join c.labels l
                    where c.name ilike :pattern and (l.name in :labels or not exists (from Purchase p where p.customer = c))
                    order by c.born nulls last""",
                                                        String.class)
                                                .setParameter("pattern", "%")
                                                .setParameter("labels", List.of("loyal", "new"))
                                                .setFirstResult(0)
                                                .setMaxResults(5)
                                                .getResultList())
                                .containsExactly("Ada:100", "Bob:0");
                        assertThat(
                                        session.createSelectionQuery(
                                                        "from Purchase p join fetch p.customer where year(p.made) = 2026 and p.customer.tier = GOLD order by p.total desc",
                                                        Purchase.class)
                                                .setFirstResult(10)
                                                .setMaxResults(1)
                                                .getSingleResult()
                                                .total)
                                .isEqualTo("1.90");
                        assertThat(session.findMultiple(Customer.class, List.of(made.id, -1L)))
                                .hasSize(2)
                                .containsNull();
                    });
            factory.inTransaction(session -> session.remove(session.find(Customer.class, made.id)));
            assertThat(
                            shop.database.run(
                                    "SELECT name, (SELECT count(*) FROM purchase), (SELECT count(*) FROM customer_label) FROM customer"))
                    .isEqualTo("Bob|0|0");
        }
    }

    @Test
    void conflictsAndViolationsBecomeHibernatesOwnExceptions() {
        try (SessionFactory factory = open("validate")) {
            Customer made = customer("Ada");
            factory.inTransaction(session -> session.persist(made));

            assertThatThrownBy(
                            () ->
                                    factory.inTransaction(
                                            session -> {
                                                session.find(Customer.class, made.id).name = "late";
                                                factory.inTransaction(
                                                        other ->
                                                                other.find(Customer.class, made.id)
                                                                                .name =
                                                                        "early");
                                                session.flush();
                                            }))
                    .isInstanceOf(OptimisticLockException.class);

            factory.inTransaction(
                    session -> {
                        assertThat(
                                        session.find(
                                                        Customer.class,
                                                        made.id,
                                                        LockModeType.PESSIMISTIC_WRITE)
                                                .name)
                                .isEqualTo("early");
                        assertThatThrownBy(
                                        () ->
                                                factory.inTransaction(
                                                        other ->
                                                                other.find(
                                                                        Customer.class,
                                                                        made.id,
                                                                        LockModeType
                                                                                .PESSIMISTIC_WRITE,
                                                                        Timeout.ms(0))))
                                .isInstanceOf(LockTimeoutException.class);
                    });

            assertThatThrownBy(
                            () ->
                                    factory.inTransaction(
                                            session ->
                                                    IntStream.of(5, 0, 5)
                                                            .forEach(
                                                                    session.find(
                                                                                    Customer.class,
                                                                                    made.id)
                                                                            ::buy)))
                    .isInstanceOfSatisfying(
                            ConstraintViolationException.class,
                            error -> assertThat(error.getConstraintName()).isEqualTo("paid"));
        }
    }

    @Test
    void bulkStatementsReachEveryTableOfAHierarchy() throws SQLException {
        try (SessionFactory factory = open("validate")) {
            factory.inStatelessTransaction(
                    session ->
                            IntStream.rangeClosed(1, 6)
                                    .forEach(
                                            axles -> {
                                                Truck truck = new Truck();
                                                truck.axles = axles;
                                                session.insert(truck);
                                                truck.wheels = 1;
                                                session.upsert(truck);
                                            }));
            factory.inTransaction(
                    session -> {
                        assertThat(
                                        session.createMutationQuery(
                                                        "update Truck set wheels = wheels + 9, axles = axles + 1 where axles > 2")
                                                .executeUpdate())
                                .isEqualTo(4);
                        assertThat(
                                        session.createMutationQuery(
                                                        "delete Vehicle where wheels = 1")
                                                .executeUpdate())
                                .isEqualTo(2);
                    });
            assertThat(
                            shop.database.run(
                                    "SELECT sum(wheels), sum(axles) FROM vehicle FULL JOIN truck USING (id)"))
                    .isEqualTo("40|22");
        }
    }

    @Test
    void aBulkDeleteThroughAJoinFindsItsRowsByCtid() throws SQLException {
        try (SessionFactory factory = open("validate")) {
            factory.inTransaction(
                    session ->
                            Stream.of("Ada", "Bob", "Cy")
                                    .map(HibernateTest::customer)
                                    .forEach(
                                            customer -> {
                                                customer.buy(1);
                                                session.persist(customer);
                                            }));
            factory.inTransaction(
                    session ->
                            session.createMutationQuery(
                                            "delete Purchase p where p.customer.name = 'Bob'")
                                    .executeUpdate());
        }
        assertThat(
                        shop.database.run(
                                "SELECT name FROM customer c JOIN purchase ON customer_id = c.id ORDER BY 1"))
                .isEqualTo("Ada / Cy");
    }

    @Test
    void validationNoticesAMissingColumnAndUpdateAddsIt() throws SQLException {
        shop.database.run("ALTER TABLE truck DROP COLUMN axles");

        assertThatThrownBy(() -> open("validate"))
                .isInstanceOf(SchemaManagementException.class)
                .hasMessageContaining("axles");
        open("update", List.of(ShopEntities.Vehicle.class, Truck.class)).close();
        open("validate").close();
    }

    private SessionFactory open(String schemaAction) {
        return open(schemaAction, ShopEntities.ALL);
    }

    private SessionFactory open(String schemaAction, List<Class<?>> entities) {
        Configuration configuration =
                new Configuration()
                        .setProperty("hibernate.hbm2ddl.auto", schemaAction)
                        .setProperty("hibernate.jdbc.batch_size", 50)
                        .setProperty("hibernate.order_updates", true);
        configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", shop.pool);
        entities.forEach(configuration::addAnnotatedClass);
        return configuration.buildSessionFactory();
    }

    private static Customer customer(String name) {
        Customer customer = new Customer();
        customer.name = name;
        return customer;
    }
}
