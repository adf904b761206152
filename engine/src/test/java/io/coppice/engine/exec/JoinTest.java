package io.coppice.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JoinTest {
    @Property(tries = 300, seed = "1")
    void everyKindGivesWhatNestedLoopsGive(@ForAll long seed, @ForAll JoinKind kind) {
        Random random = new Random(seed);
        List<SqlType> types =
                List.of(RandomValues.type(random), RandomValues.type(random), SqlType.INT4);
        int distinct = 2 + random.nextInt(random.nextBoolean() ? 20 : 2000);
        List<Object[]> probe = RandomValues.rows(random, types, 250, distinct);
        List<Object[]> build = RandomValues.rows(random, types, 250, distinct);
        boolean plain = kind == JoinKind.MARK_IN;
        boolean nullsMatch = !plain && random.nextInt(4) == 0;
        boolean hasResidual = !plain && random.nextBoolean();
        List<PlanNode.Join.Key> keys =
                IntStream.range(0, plain ? 1 : random.nextInt(3))
                        .mapToObj(column -> keyOn(column, types, nullsMatch))
                        .toList();
        List<PlanNode.Join.Key> alternatives =
                plain || random.nextBoolean()
                        ? List.of()
                        : List.of(
                                keyOn(1, types, nullsMatch),
                                keyOn(2, types, false),
                                keyOn(0, types, false));
        BiPredicate<Object[], Object[]> meetsAnAlternative =
                (left, right) ->
                        alternatives.isEmpty()
                                || Lists.any(alternatives, key -> isMet(key, left, right));
        Expr residual =
                new Expr.Compare(
                        Comparison.LESS,
                        new Expr.Column(2, SqlType.INT4),
                        new Expr.Column(5, SqlType.INT4));
        BiPredicate<Object[], Object[]> matches =
                (left, right) ->
                        keys.stream().allMatch(key -> isMet(key, left, right))
                                && meetsAnAlternative.test(left, right)
                                && (!hasResidual
                                        || (left[2] instanceof Long less
                                                && right[2] instanceof Long more
                                                && less < more));
        Plans plans = new Plans().underRandomConditions(random);
        PlanNode join =
                new PlanNode.Join(
                        kind,
                        plans.table(types, probe),
                        plans.table(types, build),
                        keys,
                        alternatives,
                        hasResidual ? residual : Expr.Constant.TRUE,
                        outputsOf(kind),
                        0);

        assertThat(Plans.bag(plans.run(join)))
                .isEqualTo(Plans.bag(nestedLoops(kind, probe, build, matches)));
    }

    @Test
    void aBuildSideThatDoesNotFitGoesToDisk() {
        List<SqlType> types = List.of(SqlType.INT8);
        List<Object[]> rows = LongStream.range(0, 5000).mapToObj(i -> new Object[] {i}).toList();
        Expr key = new Expr.Column(0, SqlType.INT8);
        Plans plans = new Plans().withLittleMemory();
        PlanNode join =
                new PlanNode.Join(
                        JoinKind.INNER,
                        plans.table(types, rows),
                        plans.table(types, rows),
                        List.of(new PlanNode.Join.Key(key, key, false)),
                        Expr.Constant.TRUE,
                        List.of(0));

        assertThat(plans.run(join)).hasSize(5000).doesNotHaveDuplicates();
        assertThat(plans.spilledBytes()).isPositive();
    }

    private static PlanNode.Join.Key keyOn(int column, List<SqlType> types, boolean nullsMatch) {
        Expr value = new Expr.Column(column, types.get(column));
        return new PlanNode.Join.Key(value, value, nullsMatch);
    }

    private static boolean isMet(PlanNode.Join.Key key, Object[] left, Object[] right) {
        int column = ((Expr.Column) key.probe()).index();
        return (key.nullsMatch() || left[column] != null)
                && Objects.equals(left[column], right[column]);
    }

    private static List<Integer> outputsOf(JoinKind kind) {
        return switch (kind) {
            case INNER, LEFT, RIGHT, FULL -> List.of(0, 1, 2, 3, 4, 5);
            case SEMI, ANTI -> List.of(0, 1, 2);
            case RIGHT_SEMI, RIGHT_ANTI -> List.of(3, 4, 5);
            case MARK, MARK_IN -> List.of(0, 1, 2, 6);
        };
    }

    private static List<List<Object>> nestedLoops(
            JoinKind kind,
            List<Object[]> probe,
            List<Object[]> build,
            BiPredicate<Object[], Object[]> matches) {
        List<List<Object>> rows = new ArrayList<>();
        BiConsumer<Object[], Object[]> give =
                (left, right) -> rows.add(Stream.of(left, right).flatMap(Arrays::stream).toList());
        Object[] nothing = {};
        boolean nullKey = build.stream().anyMatch(row -> row[0] == null);
        for (Object[] left : probe) {
            List<Object[]> found = build.stream().filter(row -> matches.test(left, row)).toList();
            if (outputsOf(kind).size() == 6) {
                found.forEach(right -> give.accept(left, right));
            }
            if (found.isEmpty() && (kind == JoinKind.LEFT || kind == JoinKind.FULL)) {
                give.accept(left, new Object[3]);
            } else if (kind == (found.isEmpty() ? JoinKind.ANTI : JoinKind.SEMI)) {
                give.accept(left, nothing);
            } else if (kind == JoinKind.MARK || kind == JoinKind.MARK_IN) {
                boolean unknown =
                        kind == JoinKind.MARK_IN
                                && found.isEmpty()
                                && (nullKey || (left[0] == null && !build.isEmpty()));
                give.accept(left, new Object[] {unknown ? null : !found.isEmpty()});
            }
        }
        for (Object[] right : build) {
            boolean matched = probe.stream().anyMatch(left -> matches.test(left, right));
            if (!matched && (kind == JoinKind.RIGHT || kind == JoinKind.FULL)) {
                give.accept(new Object[3], right);
            } else if (kind == (matched ? JoinKind.RIGHT_SEMI : JoinKind.RIGHT_ANTI)) {
                give.accept(nothing, right);
            }
        }
        return rows;
    }
}
