package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/// The rewrites that reporting queries need, each with a case in which it must not fire.
class AnalyticPlansTest {
    private final Shop shop = new Shop();

    @Test
    void aRollupIsComputedFromItsFinestGroups() {
        assertThat(
                        shop.plan(
                                "SELECT note, day, sum(total) FROM orders GROUP BY ROLLUP (note, day)"))
                .containsPattern("Aggregate \\w+\\s+Scan orders");
        assertThat(
                        shop.plan(
                                "SELECT note, count(DISTINCT customer) FROM orders GROUP BY ROLLUP (note)"))
                .doesNotContainPattern("Aggregate \\w+\\s+Scan orders");
    }

    @Test
    void aLongRollupIsComputedLevelByLevel() {
        String query = "SELECT sum(total) FROM orders GROUP BY %s (note, day, customer, id)";
        assertThat(shop.plan(query.formatted("ROLLUP")))
                .doesNotContain("Join")
                .contains("SameShard");
        assertThat(shop.plan(query.formatted("CUBE"))).contains("Join");
    }

    /// `units` refers to 50 of a million orders. If the ten picked are among those, the groups are many.
    @Test
    void aFewRowsOfALargeDimensionAreTakenToBeTheOnesReferredTo() {
        String query =
                "SELECT product, count(*) FROM line JOIN orders o ON o.id = units WHERE customer = 7 GROUP BY product, o.note";
        assertThat(shop.plan(query)).startsWith("Gather");
    }

    @Test
    void aSharedQueryGivesOnlyWhatSomeReaderWants() {
        String query =
                "WITH w AS (SELECT product, units, count(*) AS n FROM line GROUP BY 1, 2)"
                        + " SELECT a.n, b.n FROM w a JOIN w b USING (product) WHERE a.units = 1";
        assertThat(shop.plan(query + " AND b.units = 2"))
                .containsPattern("Scan line.* where .*units = 1 or units = 2");
        assertThat(shop.plan(query)).doesNotContainPattern("Scan line.* where");
    }

    @Test
    void aSelectiveJoinGoesBeforeALeftJoinThatWasWrittenFirst() {
        assertThat(
                        shop.plan(
                                "SELECT total FROM line LEFT JOIN orders ON id = order_id JOIN product p ON p.id = product WHERE kind = 1"))
                .containsSubsequence("Join RIGHT", "Join INNER");
    }

    @Test
    void aLeftJoinThatKeepsOnlyItsPaddingIsAnAntiJoin() {
        String join = "SELECT id FROM orders LEFT JOIN line ON order_id = id WHERE ";
        assertThat(shop.plan(join + "order_id IS NULL")).contains("ANTI");
        assertThat(shop.plan(join + "units IS NULL")).doesNotContain("ANTI");
    }

    @Test
    void inUnderOrIsOneJoinByKeyWhoseRepeatedKeysStayHome() {
        String in = "c.id IN (SELECT product FROM line)";
        assertThat(shop.plan("SELECT name FROM customer c WHERE region = 1 OR " + in))
                .doesNotContain("MARK_IN")
                .containsSubsequence("Join MARK", "Repartition", "Aggregate", "Scan line");
        assertThat(shop.plan("SELECT name FROM customer c WHERE region = 1 OR NOT " + in))
                .contains("MARK_IN");
    }

    @Test
    void shardsSendOnlyTheRowsThatCouldRankHighEnough() {
        String ranked =
                "SELECT * FROM (SELECT id, rank() OVER (%s ORDER BY total) AS r FROM orders) ranked WHERE r %s";
        assertThat(shop.plan(ranked.formatted("PARTITION BY note", "<= 3")))
                .containsSubsequence("Window", "Repartition", "Window");
        assertThat(shop.plan(ranked.formatted("", "<= 3")))
                .containsSubsequence("Window", "Gather", "Limit 3");
        assertThat(shop.plan(ranked.formatted("PARTITION BY note", "> 3")))
                .containsOnlyOnce("Window");
    }

    @Test
    void eachDistinctCountIsSpreadByItsOwnArgument() {
        assertThat(shop.plan("SELECT count(DISTINCT product), count(DISTINCT units) FROM line"))
                .containsSubsequence("Repartition", "Repartition")
                .doesNotContainPattern("Gather\\s+Scan");
    }

    @Test
    void aLongChainOfEqualitiesIsAList() {
        assertThat(shop.plan("SELECT id FROM memo WHERE id = 1" + " OR id = 2".repeat(9)))
                .doesNotContain(" or ");
    }
}
