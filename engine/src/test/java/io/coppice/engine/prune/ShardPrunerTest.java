package io.coppice.engine.prune;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.plan.Site;
import io.coppice.engine.types.SqlType;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShardPrunerTest {
    private static final int SHARDS = 8;
    private static final Expr KEY = new Expr.Column(0, SqlType.INT8);

    @Test
    void anEqualityLeavesExactlyOneShardEvenIfNoRowCanMatch() {
        assertThat(shards(compare(Comparison.EQUAL, 11L))).containsExactly(3);
        assertThat(shards(compare(Comparison.EQUAL, null))).containsExactly(0);
    }

    @Test
    void listsAndAlternativesAddUp() {
        Expr list = new Expr.In(KEY, List.of(constant(1L), constant(null), constant(9L)));

        assertThat(shards(new Expr.Or(List.of(list, compare(Comparison.EQUAL, 5L)))))
                .containsExactly(1, 5);
    }

    @Test
    void aShortRangeIsListedAndALongOneIsNot() {
        assertThat(shards(between(10, 13))).containsExactly(3, 4);
        assertThat(shards(between(Long.MIN_VALUE, Long.MAX_VALUE))).hasSize(SHARDS);
    }

    @Test
    void aNegationPrunesNothing() {
        assertThat(shards(new Expr.Not(compare(Comparison.EQUAL, 1L)))).hasSize(SHARDS);
        assertThat(shards(compare(Comparison.NOT_EQUAL, 1L))).hasSize(SHARDS);
    }

    private static Expr between(long above, long below) {
        return new Expr.And(
                List.of(compare(Comparison.GREATER, above), compare(Comparison.LESS, below)));
    }

    private static Expr compare(Comparison operator, Long value) {
        return new Expr.Compare(operator, KEY, constant(value));
    }

    private static Expr constant(Long value) {
        return new Expr.Constant(SqlType.INT8, value);
    }

    private static List<Integer> shards(Expr condition) {
        return ShardPruner.shards(
                new Site.Shards(Collections.nCopies(SHARDS, 1), ShardHash.MODULO, condition),
                Bindings.NONE);
    }
}
