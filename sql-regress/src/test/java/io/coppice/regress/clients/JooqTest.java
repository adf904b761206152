package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.excluded;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.multiset;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.rank;
import static org.jooq.impl.DSL.row;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.exception.IntegrityConstraintViolationException;
import org.jooq.impl.DSL;
import org.jooq.meta.SchemaDefinition;
import org.jooq.meta.TableDefinition;
import org.jooq.meta.postgres.PostgresDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// jOOQ's queries, and the reading of the catalog that its code generator does.
class JooqTest {
    private static final Table<?> CUSTOMER = table(name("customer"));
    private static final Table<?> PURCHASE = table(name("purchase"));
    private static final Field<Long> ID = field(name("customer", "id"), Long.class);
    private static final Field<String> NAME = field(name("customer", "name"), String.class);
    private static final Field<Integer> VERSION = field(name("customer", "version"), Integer.class);
    private static final Field<Long> BUYER = field(name("purchase", "customer_id"), Long.class);
    private static final Field<Long> NUMBER = field(name("purchase", "id"), Long.class);
    private static final Field<BigDecimal> TOTAL =
            field(name("purchase", "total"), BigDecimal.class);

    @RegisterExtension final ShopDatabase shop = new ShopDatabase();

    @Test
    void upsertsNestedResultsPagesAndNestedTransactionsWork() {
        DSLContext sql = DSL.using(shop.pool, SQLDialect.POSTGRES);
        assertThat(
                        sql.insertInto(CUSTOMER, NAME, VERSION)
                                .values("Ada", 0)
                                .values("Bob", 0)
                                .values("Cy", 0)
                                .returning(ID)
                                .fetch()
                                .getValues(ID))
                .containsExactlyInAnyOrder(1L, 2L, 3L);
        assertThat(
                        sql.insertInto(CUSTOMER, ID, NAME, VERSION)
                                .values(2L, "Bo", 0)
                                .onConflict(ID)
                                .doUpdate()
                                .set(NAME, excluded(NAME))
                                .set(VERSION, VERSION.plus(1))
                                .returning(VERSION)
                                .fetchSingle()
                                .get(VERSION))
                .isEqualTo(1);
        sql.transaction(
                outer -> {
                    outer.dsl()
                            .batch(
                                    sql.insertInto(PURCHASE, BUYER, NUMBER, TOTAL)
                                            .values((Long) null, null, null))
                            .bind(1, 1, 5)
                            .bind(1, 2, 7)
                            .bind(2, 3, 9)
                            .execute();
                    assertThatThrownBy(
                                    () ->
                                            outer.dsl()
                                                    .transaction(
                                                            inner ->
                                                                    inner.dsl()
                                                                            .insertInto(
                                                                                    PURCHASE, BUYER,
                                                                                    NUMBER, TOTAL)
                                                                            .values(
                                                                                    9L,
                                                                                    4L,
                                                                                    BigDecimal.ONE)
                                                                            .execute()))
                            .isInstanceOf(IntegrityConstraintViolationException.class);
                });

        assertThat(
                        sql.select(
                                        NAME,
                                        multiset(
                                                        select(NUMBER, TOTAL)
                                                                .from(PURCHASE)
                                                                .where(BUYER.eq(ID))
                                                                .orderBy(TOTAL.desc()))
                                                .convertFrom(rows -> rows.getValues(NUMBER)))
                                .from(CUSTOMER)
                                .orderBy(NAME)
                                .fetch(row -> row.value1() + row.value2()))
                .containsExactly("Ada[2, 1]", "Bo[3]", "Cy[]");
        assertThat(
                        sql.select(NAME)
                                .from(CUSTOMER)
                                .orderBy(NAME, ID)
                                .seek("Ada", 1L)
                                .limit(1)
                                .fetch(NAME))
                .containsExactly("Bo");
        assertThat(
                        sql.select(NAME, rank().over().orderBy(sum(TOTAL)))
                                .from(CUSTOMER)
                                .join(PURCHASE)
                                .on(BUYER.eq(ID))
                                .where(row(BUYER, NUMBER).notIn(row(1L, 9L), row(5L, 5L)))
                                .groupBy(NAME)
                                .orderBy(NAME)
                                .fetch(row -> row.value1() + row.value2()))
                .containsExactly("Ada2", "Bo1");
        assertThat(
                        sql.meta()
                                .filterSchemas(schema -> schema.getName().equals("public"))
                                .getTables("purchase")
                                .getFirst()
                                .getReferences())
                .hasSize(1);
    }

    @Test
    void theCodeGeneratorSeesColumnsKeysEnumsAndSequences() throws SQLException {
        try (PostgresDatabase catalog = new PostgresDatabase()) {
            catalog.setConnection(shop.database.connection());
            catalog.setOnError(org.jooq.meta.jaxb.OnError.FAIL);
            catalog.setIncludes(new String[] {".*"});
            catalog.setConfiguredSchemata(
                    List.of(new org.jooq.meta.jaxb.SchemaMappingType().withInputSchema("public")));
            SchemaDefinition schema = catalog.getSchema("public");
            TableDefinition purchase = catalog.getTable(schema, "purchase");

            assertThat(purchase.getColumns())
                    .map(column -> column.getName() + " " + column.getType().getType())
                    .containsExactly(
                            "id bigint",
                            "customer_id bigint",
                            "total numeric",
                            "made timestamp with time zone");
            assertThat(purchase.getPrimaryKey().getKeyColumns()).hasSize(2);
            assertThat(purchase.getForeignKeys())
                    .singleElement()
                    .matches(key -> key.getReferencedTable().getName().equals("customer"));
            assertThat(purchase.getCheckConstraints())
                    .map(check -> check.getName())
                    .contains("paid");
            assertThat(catalog.getTable(schema, "customer").getIdentity().getColumn().getName())
                    .isEqualTo("id");
            assertThat(catalog.getTable(schema, "spending").getSource()).contains("sum(total)");
            assertThat(catalog.getEnums(schema))
                    .singleElement()
                    .matches(tier -> tier.getLiterals().equals(List.of("BASIC", "GOLD")));
            assertThat(catalog.getSequences(schema))
                    .map(sequence -> sequence.getName())
                    .contains("purchase_seq");
            assertThat(catalog.getIndexes(schema))
                    .map(index -> index.getName())
                    .contains("flyway_schema_history_s_idx");
            assertThat(
                            List.of(
                                    catalog.getRoutines(schema),
                                    catalog.getUDTs(schema),
                                    catalog.getDomains(schema)))
                    .allMatch(List::isEmpty);
        }
    }
}
