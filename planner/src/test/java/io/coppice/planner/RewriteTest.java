package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RewriteTest {
    private final Shop shop = new Shop();

    @Test
    void constantsFoldAndTheColumnComesFirstWithoutItsCast() {
        assertThat(
                        shop.plan(
                                "SELECT id FROM orders WHERE date '2001-01-31' + interval '1 month' > day AND NOT customer <= 2.0"))
                .contains("Scan orders(id) where day < 2001-02-28 and customer > 2\n");
    }

    @Test
    void aCastStaysWhereTheConstantHasNoEqualInTheColumnsType() {
        assertThat(shop.plan("SELECT id FROM orders WHERE customer > 2.5"))
                .contains("where cast(customer) > 2.5");
    }

    @Test
    void aDateComparedWithTheClockGetsABoundOfItsOwn() {
        assertThat(shop.plan("SELECT id FROM orders WHERE day > now()"))
                .contains("where cast(day) > now() and day >= cast(-(cast(now()), 1 day))\n");
        assertThat(shop.plan("SELECT id FROM orders WHERE day <> now()"))
                .contains("where cast(day) <> now()\n");
    }

    @Test
    void aConstantThatFailsWaitsForARowToReachIt() {
        assertThat(shop.plan("SELECT id FROM memo WHERE id = 1 / 0"))
                .contains("where id = Raise()");
    }

    @Test
    void aFalseConditionReadsNoTable() {
        assertThat(shop.plan("SELECT * FROM orders JOIN line ON order_id = id WHERE 1 > 2"))
                .isEqualTo("ValueRows\n");
    }

    @Test
    void aConditionOnAJoinKeyReachesBothTables() {
        assertThat(shop.plan("SELECT units FROM orders JOIN line ON order_id = id WHERE id < 9000"))
                .contains("where id < 9000", "where order_id < 9000");
    }

    @Test
    void aConditionOfALeftJoinDoesNotFilterTheKeptSide() {
        assertThat(
                        shop.plan(
                                "SELECT units FROM orders LEFT JOIN line ON order_id = id AND order_id < 9000"))
                .contains("Scan orders(id)\n", "where order_id < 9000");
    }

    @Test
    void aConditionThatRejectsNullsMakesAnOuterJoinInner() {
        String join = "SELECT id FROM orders LEFT JOIN line ON order_id = id WHERE ";
        assertThat(shop.plan(join + "units + 1 > 5")).contains("Join INNER");
        assertThat(shop.plan(join + "coalesce(units, 6) > 5")).doesNotContain("Join INNER");
    }

    @Test
    void anOrAcrossTablesYieldsItsCommonKeyAndAFilterForEach() {
        assertThat(
                        shop.plan(
                                "SELECT 1 FROM line, product WHERE (id = product AND kind = 1 AND units = 2) OR (id = product AND kind = 3 AND units = 4)"))
                .contains(
                        "Join INNER\n",
                        "where (units = 2 or units = 4)",
                        "where (kind = 1 or kind = 3)");
    }

    @Test
    void onlyAConditionOnTheKeysPassesAnAggregate() {
        assertThat(
                        shop.plan(
                                "SELECT * FROM (SELECT order_id, sum(units) AS s FROM line GROUP BY 1) g WHERE order_id > 5 AND s > 9"))
                .isEqualTo(
                        """
        Gather from key > 5
          Filter
            Aggregate WHOLE
              Scan line(order_id, units) where order_id > 5
        """);
    }

    @Test
    void noConditionPassesALimitOrAVolatileValue() {
        assertThat(shop.plan("SELECT * FROM (SELECT id FROM memo LIMIT 5) m WHERE id > 1"))
                .contains("Scan memo(id)\n");
        assertThat(shop.plan("SELECT * FROM (SELECT random() AS r FROM memo) m WHERE r > 0.5"))
                .contains("Scan memo()\n");
    }

    @Test
    void anUnreadLeftJoinGoesOnlyIfItCannotRepeatRows() {
        assertThat(shop.plan("SELECT units FROM line LEFT JOIN product p ON p.id = product"))
                .doesNotContain("Join");
        assertThat(shop.plan("SELECT units FROM line LEFT JOIN product p ON p.kind = product"))
                .contains("Join LEFT");
    }

    @Test
    void anUncorrelatedSubqueryRunsFirstAndPrunesShards() {
        assertThat(shop.plan("SELECT units FROM line WHERE order_id = (SELECT max(id) FROM memo)"))
                .isEqualTo(
                        """
        Gather from key = $1
          Scan line(units) where order_id = $1
        $1:
          Gather
            Aggregate WHOLE
              Scan memo(id)
        """);
    }

    @Test
    void existsBecomesASemiJoinThatBuildsTheSmallerSide() {
        assertThat(
                        shop.plan(
                                "SELECT id FROM orders WHERE EXISTS (SELECT FROM line WHERE order_id = id AND units > customer)"))
                .isEqualTo(
                        """
        Gather
          Join RIGHT_SEMI
            Scan line(order_id, units)
            Scan orders(id, customer)
        """);
    }

    @Test
    void notInIsAnAntiJoinOnlyWhereNoNullIsPossible() {
        assertThat(shop.plan("SELECT 1 FROM line WHERE order_id NOT IN (SELECT id FROM product)"))
                .contains("Join ANTI");
        assertThat(shop.plan("SELECT 1 FROM line WHERE order_id NOT IN (SELECT kind FROM product)"))
                .contains("Join MARK_IN");
    }

    @Test
    void notInOfNullableRowsComparesAllPairsOnlyForRowsWithNulls() {
        assertThat(
                        shop.plan(
                                "SELECT 1 FROM line WHERE (product, units) NOT IN (SELECT kind, id FROM product)"))
                .containsOnlyOnce("without keys")
                .contains("Filter");
    }

    @Test
    void aLookupByKeyNeedsNoCountOfItsRows() {
        assertThat(shop.plan("SELECT (SELECT kind FROM product WHERE id = product) FROM line"))
                .doesNotContain("Aggregate");
        assertThat(shop.plan("SELECT (SELECT id FROM product WHERE kind = product) FROM line"))
                .contains("Aggregate");
    }

    @Test
    void aCorrelatedAggregateIsComputedOnlyForTheKeysThatCanMatter() {
        String query =
                "SELECT id FROM product WHERE %s AND kind < (SELECT sum(units) FROM line WHERE product = id)";
        assertThat(shop.plan(query.formatted("kind = 7"))).contains("Join SEMI");
        assertThat(shop.plan(query.formatted("kind <> 7"))).doesNotContain("SEMI");
    }

    @Test
    void aQueryReadTwiceRunsOnceAndOneReadOnceIsMergedIn() {
        String with = "WITH big AS (SELECT * FROM line WHERE units > 40) ";
        assertThat(shop.plan(with + "SELECT 1 FROM big a JOIN big b USING (order_id)"))
                .contains("SameShard")
                .doesNotContain("Repartition");
        assertThat(shop.plan(with + "SELECT units FROM big WHERE order_id = 3"))
                .isEqualTo(
                        """
        Gather from key = 3
          Scan line(units) where units > 40 and order_id = 3
        """);
    }

    @Test
    void joinsStartFromTheSelectiveTableWhateverTheWrittenOrder() {
        assertThat(
                        shop.plan(
                                "SELECT units FROM line, customer c, orders o WHERE order_id = o.id AND customer = c.id AND region = 7"))
                .isEqualTo(
                        """
        Gather
          Join INNER
            Scan line(order_id, units)
            Join INNER
              Scan orders(id, customer)
              Broadcast
                Scan customer(id) where region = 7
        """);
    }

    @Test
    void sixtyFourTablesAreJoinedWithoutACrossJoin() {
        String tables =
                IntStream.range(0, 64)
                        .mapToObj(i -> "product p" + i * 27 % 64)
                        .collect(Collectors.joining(", "));
        String chain =
                IntStream.range(1, 64)
                        .mapToObj(i -> "p" + i + ".id = p" + (i - 1) + ".kind")
                        .collect(Collectors.joining(" AND "));
        assertThat(
                        shop.plan("SELECT count(*) FROM " + tables + " WHERE " + chain)
                                .lines()
                                .map(String::strip))
                .filteredOn(line -> line.startsWith("Join"))
                .hasSize(63)
                .containsOnly("Join INNER");
    }

    @Test
    void anIndexServesFewRowsAndAScanMany() {
        assertThat(
                        shop.plan(
                                "SELECT total FROM orders WHERE customer IN (5, 6) AND day > '2001-01-01'"))
                .contains("using by_customer");
        assertThat(shop.plan("SELECT total FROM orders WHERE customer > 5"))
                .doesNotContain("using");
        assertThat(shop.plan("SELECT total FROM orders WHERE day = '2001-01-01'"))
                .doesNotContain("using");
    }

    @Test
    void anIndexGivesTheFirstRowsOfItsOrderFromEitherEnd() {
        assertThat(shop.plan("SELECT day FROM orders WHERE customer = 5 ORDER BY day DESC LIMIT 2"))
                .isEqualTo(
                        """
        Limit 2
          Sort
            Gather
              Limit 2
                Scan orders(day) where customer = 5 using by_customer BACKWARD
        """);
        assertThat(shop.plan("SELECT day FROM orders ORDER BY customer, day DESC LIMIT 2"))
                .doesNotContain("using");
        assertThat(shop.plan("SELECT day FROM orders ORDER BY customer LIMIT 500000"))
                .doesNotContain("using");
    }
}
