package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdviceTest extends TwoClients {
    private static final String PLACES =
            "SELECT table_name, placement, distribution_column FROM coppice.advise_distribution(%s) ORDER BY 1";

    @Override
    boolean acrossGroups() {
        return false;
    }

    @BeforeEach
    void createShop() {
        one.run(
                "DROP SCHEMA public CASCADE; CREATE SCHEMA public",
                "SELECT pg_stat_statements_reset()",
                "CREATE TABLE country (code text PRIMARY KEY)",
                "CREATE TABLE shop (id int PRIMARY KEY, country text REFERENCES country)",
                "CREATE TABLE \"buyer's\" (id int PRIMARY KEY, shop_id int NOT NULL REFERENCES shop)",
                "CREATE TABLE sale (id int, shop_id int NOT NULL, buyer int REFERENCES \"buyer's\", state_id int) PARTITION BY RANGE (id)",
                "CREATE TABLE sale_1 PARTITION OF sale DEFAULT",
                "CREATE TABLE migration (version int)",
                "INSERT INTO shop SELECT generate_series(1, 100)",
                "INSERT INTO sale SELECT i, greatest(1, i % 200 - 100), NULL, i % 3 FROM generate_series(1, 4000) i");
    }

    private String reasonOf(String table) {
        return one.run(
                "SELECT reason FROM coppice.advise_distribution() WHERE table_name = $$"
                        + table
                        + "$$");
    }

    private void followAdvice(String tenant) {
        one.run(
                one.run(
                        "SELECT string_agg(statement, ' ') FROM coppice.advise_distribution("
                                + tenant
                                + ")"));
    }

    @Test
    void itFindsTheTenantAndItsStatementsLeaveNothingToDo() {
        String places =
                "\"buyer's\"|distributed|shop_id / country|reference|null / migration|undistributed|null"
                        + " / sale|distributed|shop_id / sale_1|distributed|shop_id / shop|distributed|id";
        assertThat(one.run(PLACES.formatted(""))).isEqualTo(places);

        followAdvice("");

        assertThat(one.run(PLACES.formatted("'shop_id'"))).isEqualTo(places);
        assertThat(one.run("SELECT count(statement) FROM coppice.advise_distribution()"))
                .isEqualTo("0");
    }

    @Test
    void itMovesTablesThatLieElsewhere() {
        followAdvice("'state_id'");
        followAdvice("'shop_id'");

        assertThat(
                        one.run(
                                "SELECT distribution_column, (SELECT count(*) FROM sale) FROM coppice.tables WHERE table_name = 'sale'"))
                .isEqualTo("shop_id|4000");
    }

    @Test
    void itNamesTheCosts() {
        assertThat(reasonOf("\"buyer's\""))
                .contains("global: buyer's_pkey")
                .doesNotContain("move rows");
        assertThat(reasonOf("sale"))
                .contains("51% of the rows", "unless they also compare shop_id: buyer's");
    }

    @Test
    void recordedStatementsChooseAColumnAndRuleOutACopy() {
        one.run(
                "CREATE TABLE click (id int PRIMARY KEY, visitor int)",
                "INSERT INTO click SELECT i, i % 5000 FROM generate_series(1, 120000) i");
        assertThat(one.run(PLACES.formatted("'shop_id'"))).contains("click|distributed|id");

        for (int call = 0; call < 150; call++) {
            one.run(
                    "SELECT count(*) FROM click WHERE visitor = " + call,
                    "INSERT INTO country VALUES ('c" + call + "')");
        }

        assertThat(one.run(PLACES.formatted("'shop_id'")))
                .contains("click|distributed|visitor", "country|undistributed");
    }

    @Test
    void itTellsNothingOfRowsThatTheRoleMayNotRead() {
        one.run("CREATE ROLE guest", "SET ROLE guest");

        assertThat(
                        one.run(
                                "SELECT count(*), count(*) FILTER (WHERE reason LIKE '%of the rows%') FROM coppice.advise_distribution()"))
                .isEqualTo("6|0");
    }

    @Test
    void anUnknownTenantColumnIsAnError() {
        assertThat(one.attempt(PLACES.formatted("'nothing'"))).isEqualTo("ERROR 42703");
    }
}
