package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class DistributionTest {
    private final Shop shop = new Shop();

    @Test
    void aQueryOnOneKeyGoesWholeToItsShard() {
        assertThat(
                        shop.plan(
                                "SELECT product, count(*) FROM orders JOIN line ON order_id = id WHERE id = $1 GROUP BY 1 ORDER BY 2 LIMIT 3"))
                .startsWith("Gather from key = $1\n  Limit 3")
                .doesNotContain("Broadcast", "Repartition", "PARTIAL");
    }

    @Test
    void onlyWhatEveryBranchSaysOfTheKeyPrunesShards() {
        assertThat(
                        shop.plan(
                                "SELECT 1 FROM line WHERE (order_id = 1 AND units = 2) OR order_id IN (3, 4)"))
                .startsWith("Gather from (key = 1 or In(key, 3, 4))\n");
        assertThat(shop.plan("SELECT 1 FROM line WHERE order_id = 1 OR units = 2"))
                .startsWith("Gather\n");
        assertThat(shop.plan("SELECT 1 FROM line WHERE order_id = random(1, 9)"))
                .startsWith("Gather\n");
    }

    @Test
    void shardPruningCanBeSwitchedOff() {
        shop.set("coppice.enable_shard_pruning", "off");
        assertThat(shop.plan("SELECT 1 FROM line WHERE order_id = 1")).startsWith("Gather\n");
    }

    @Test
    void colocatedAndReferenceJoinsMoveNoRows() {
        assertThat(
                        shop.plan(
                                "SELECT kind FROM orders o JOIN line ON order_id = o.id LEFT JOIN product p ON p.id = product"))
                .startsWith("Gather\n  Join")
                .doesNotContain("Broadcast", "Repartition");
    }

    @Test
    void aReferenceTableThatAnOuterJoinKeepsIsNotReadByEveryShard() {
        assertThat(shop.plan("SELECT kind, units FROM product LEFT JOIN line ON order_id = id"))
                .isEqualTo(
                        """
        Gather
          Join RIGHT
            Scan line(order_id, units)
            Repartition
              Scan product(id, kind)
        """);
    }

    @Test
    void aSmallSideIsBroadcastAndALargeOneRepartitioned() {
        String join = "SELECT name, total FROM orders o JOIN customer c ON c.id = customer";
        assertThat(shop.plan(join)).contains("Broadcast\n      Scan customer");
        shop.resize("customer", 3_000_000);
        assertThat(shop.plan(join))
                .contains("Repartition\n      Scan orders")
                .doesNotContain("Broadcast");
    }

    @Test
    void aFullJoinOffTheKeysRepartitionsBothSides() {
        assertThat(shop.plan("SELECT 1 FROM orders FULL JOIN line ON units = customer"))
                .isEqualTo(
                        """
        Gather
          Join FULL
            Repartition
              Scan line(units)
            Repartition
              Scan orders(customer)
        """);
    }

    @Test
    void joinsThatMoveDistributedRowsCanBeRefused() {
        shop.set("coppice.enable_non_colocated_joins", "off");
        assertThatThrownBy(() -> shop.plan("SELECT 1 FROM orders JOIN line ON units = customer"))
                .hasMessageContaining("not colocated");
        assertThat(
                        shop.plan(
                                "SELECT 1 FROM orders JOIN line ON order_id = orders.id JOIN memo ON memo.id = units"))
                .contains("Join INNER");
    }

    @Test
    void anAggregateIsWholeOnlyWhereItsGroupsAreTogether() {
        assertThat(shop.plan("SELECT sum(units) FROM line GROUP BY product, order_id"))
                .isEqualTo(
                        """
        Gather
          Aggregate WHOLE
            Scan line(product, order_id, units)
        """);
        assertThat(shop.plan("SELECT avg(product) FROM line GROUP BY units"))
                .isEqualTo(
                        """
        Aggregate FINAL
          Gather
            Aggregate PARTIAL
              Scan line(units, product)
        """);
    }

    @Test
    void aKeyThatAnOuterJoinFillsWithNullsNoLongerKeepsGroupsTogether() {
        assertThat(
                        shop.plan(
                                "SELECT count(*) FROM orders LEFT JOIN line ON order_id = id GROUP BY order_id"))
                .contains("Repartition");
        assertThat(
                        shop.plan(
                                "SELECT count(*) FROM orders LEFT JOIN line ON order_id = id GROUP BY id"))
                .doesNotContain("Repartition");
    }

    @Test
    void manyGroupsAreMergedAmongTheDatanodes() {
        assertThat(shop.plan("SELECT count(*) FROM orders GROUP BY customer"))
                .isEqualTo(
                        """
        Gather
          Aggregate FINAL
            Repartition
              Aggregate PARTIAL
                Scan orders(customer)
        """);
    }

    @Test
    void distinctValuesAreCountedOnTheShardThatEachBelongsTo() {
        assertThat(shop.plan("SELECT count(DISTINCT order_id) FROM line"))
                .doesNotContain("Repartition");
        assertThat(shop.plan("SELECT count(DISTINCT product), sum(units) FROM line"))
                .isEqualTo(
                        """
        Aggregate FINAL
          Gather
            Aggregate WHOLE
              Repartition
                Aggregate PARTIAL
                  Scan line(product, units)
        """);
    }

    @Test
    void eachShardSendsOnlyTheRowsTheLimitCouldNeed() {
        assertThat(shop.plan("SELECT units FROM line ORDER BY units LIMIT 10 OFFSET 5"))
                .isEqualTo(
                        """
        Limit 10
          Sort
            Gather
              Limit 15
                Sort
                  Scan line(units)
        """);
    }

    @Test
    void shardsDropGroupsEarlyOnlyIfAGroupKeyLeadsTheOrder() {
        String groups = "SELECT units, count(*) FROM line GROUP BY 1 ORDER BY %s LIMIT 3";
        assertThat(shop.plan(groups.formatted("1, 2"))).containsPattern("Gather\\s+Limit 3");
        assertThat(shop.plan(groups.formatted("2, 1"))).containsOnlyOnce("Limit");
    }

    @Test
    void aWindowRunsOnTheDatanodesIfItHasPartitions() {
        assertThat(shop.plan("SELECT rank() OVER (PARTITION BY order_id ORDER BY units) FROM line"))
                .startsWith("Gather\n  Window\n    Scan");
        assertThat(shop.plan("SELECT rank() OVER (PARTITION BY product ORDER BY units) FROM line"))
                .startsWith("Gather\n  Window\n    Repartition");
        assertThat(shop.plan("SELECT rank() OVER (ORDER BY units) FROM line"))
                .startsWith("Window\n  Gather");
    }

    @Test
    void aRecursionRunsOnTheShardThatHasAllItsRowsAndBuildsItsTableOnce() {
        assertThat(
                        shop.plan(
                                "WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT units FROM line JOIN r ON product = n WHERE order_id = 7) TABLE r"))
                .startsWith("Gather")
                .containsOnlyOnce("Gather")
                .containsSubsequence("Join", "WorkTable", "Scan line");
    }

    @Test
    void aRecursionOverMuchDataRunsOnEveryShardAndShufflesOnlyItsNewRows() {
        String walk =
                "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT units FROM line JOIN r ON %s = n) %s";
        assertThat(shop.plan(walk.formatted("order_id", "TABLE r")))
                .containsOnlyOnce("Gather")
                .containsSubsequence("Recursion", "Join", "Shuffle", "WorkTable", "Scan line")
                .doesNotContainPattern("Repartition.*\\s+Scan");
        assertThat(shop.plan(walk.formatted("product", "TABLE r")))
                .containsOnlyOnce("Gather")
                .containsSubsequence("Shuffle", "WorkTable", "Repartition", "Scan line");
        assertThat(shop.plan(walk.formatted("order_id", "TABLE r LIMIT 5")))
                .doesNotContain("Shuffle")
                .containsSubsequence("Gather", "Limit", "Recursion", "Broadcast", "Scan line");
    }

    @Test
    void whatMayDifferBetweenCopiesOfAReferenceTableIsComputedOnce() {
        String join = "SELECT r FROM line JOIN (SELECT id, %s AS r FROM product) p ON id = product";
        assertThat(shop.plan(join.formatted("random()"))).contains("Broadcast");
        assertThat(shop.plan(join.formatted("now()"))).doesNotContain("Broadcast");
    }

    @Test
    void aWriteOfOneRowIsOneTask() {
        assertThat(shop.plan("INSERT INTO line VALUES ($1, 2, 3)"))
                .isEqualTo(
                        """
        Gather from key = $1
          Insert
            Check
              ValueRows
        """);
        assertThat(shop.plan("DELETE FROM orders WHERE id = 7"))
                .isEqualTo(
                        """
        Gather from key = 7
          Delete
            Scan orders(id, row_id) where id = 7 using orders_pkey
        """);
    }

    @Test
    void insertedRowsStayOnTheirShardIfTheyKeepTheirKey() {
        assertThat(shop.plan("INSERT INTO line SELECT id, customer, 1 FROM orders"))
                .doesNotContain("Repartition");
        assertThat(shop.plan("INSERT INTO line SELECT id + 1, customer, 1 FROM orders"))
                .contains("Insert\n    Repartition");
    }

    @Test
    void locksOnSeveralShardsMustBeAskedFor() {
        String query = "SELECT 1 FROM orders WHERE id > 7 FOR UPDATE";
        assertThatThrownBy(() -> shop.plan(query))
                .hasMessage("FOR UPDATE is not supported for query of more than one shard");
        assertThat(shop.plan(query.replace('>', '='))).contains("LockRows");
        shop.set("coppice.multi_shard_for_update", "on");
        assertThat(shop.plan(query)).contains("LockRows");
    }

    @Test
    void aQueueLocksRowsInOrderBelowItsLimit() {
        assertThat(shop.plan("SELECT id FROM memo ORDER BY body LIMIT 1 FOR UPDATE SKIP LOCKED"))
                .isEqualTo(
                        """
        Gather
          Limit 1
            Sort
              LockRows
                Sort
                  Scan memo(id, body, row_id)
        """);
    }
}
