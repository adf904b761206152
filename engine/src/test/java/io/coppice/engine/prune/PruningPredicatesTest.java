package io.coppice.engine.prune;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.exec.RandomValues;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PruningPredicatesTest {
    private static final PruningPredicates PREDICATES = new PruningPredicates(Environment.DETACHED);

    @Property(tries = 1500, seed = "1")
    void neverRulesOutWhatSomeRowComesTo(@ForAll long seed) {
        Random random = new Random(seed);
        List<SqlType> types = List.of(RandomValues.type(random), RandomValues.type(random));
        List<Object[]> rows = new ArrayList<>(RandomValues.rows(random, types, 4, 8));
        rows.add(types.stream().map(type -> RandomValues.value(random, type, 8)).toArray());
        Batch batch = Batch.ofRows(types, rows);
        Expr condition = Bindings.NONE.bind(condition(random, types, 3));

        TruthValues outcomes = test(condition, batch);

        Vector truths = Evaluators.compile(condition, Bindings.NONE).evaluate(batch);
        for (int row = 0; row < batch.size(); row++) {
            boolean foreseen =
                    switch (truths.get(row)) {
                        case Boolean truth -> truth ? outcomes.mayBeTrue() : outcomes.mayBeFalse();
                        case null, default -> outcomes.mayBeNull();
                    };
            assertThat(foreseen).as("%s on %s", condition, Arrays.asList(batch.row(row))).isTrue();
        }
    }

    @Test
    void givesEachOfTheThreeVerdictsOnAPrefix() {
        Batch names = texts("k0041", "k0049");

        assertThat(test(like("k005%"), names).mayBeTrue()).isFalse();
        assertThat(test(like("k004%"), names).alwaysTrue()).isTrue();
        assertThat(test(like("k004%1"), names)).isEqualTo(new TruthValues(true, true, false));
    }

    @Test
    void aShortenedBoundStillCoversTheLongValue() {
        String value = "x".repeat(100);

        assertThat(test(like(value + "%"), texts(value)).mayBeTrue()).isTrue();
        assertThat(test(like(value + "y%"), texts(value)).alwaysTrue()).isFalse();
    }

    private static TruthValues test(Expr condition, Batch batch) {
        return PREDICATES.compile(condition).over(i -> Summary.of(batch.column(i), batch.size()));
    }

    private static Batch texts(String... values) {
        return Batch.ofRows(
                List.of(SqlType.TEXT),
                Stream.of(values).map(value -> new Object[] {Bytes.of(value)}).toList());
    }

    private static Expr like(String pattern) {
        return new Expr.Call(
                "~~(text,text)",
                List.of(
                        new Expr.Column(0, SqlType.TEXT),
                        new Expr.Constant(SqlType.TEXT, Bytes.of(pattern))),
                SqlType.BOOL);
    }

    private static Expr condition(Random random, List<SqlType> types, int depth) {
        int index = random.nextInt(types.size());
        SqlType type = types.get(index);
        Expr column = new Expr.Column(index, type);
        Supplier<Expr> constant =
                () -> new Expr.Constant(type, RandomValues.value(random, type, 8));
        Supplier<Expr> part = () -> condition(random, types, depth - 1);
        Comparison operator = Comparison.values()[random.nextInt(Comparison.values().length)];
        return switch (random.nextInt(depth == 0 ? 5 : 8)) {
            case 0 -> new Expr.Compare(operator, column, constant.get());
            case 1 -> new Expr.Compare(operator, constant.get(), column);
            case 2 ->
                    new Expr.Compare(operator, column, new Expr.Column(types.indexOf(type), type));
            case 3 -> new Expr.IsNull(column);
            case 4 -> new Expr.In(column, List.of(constant.get(), constant.get()));
            case 5 -> new Expr.Not(part.get());
            case 6 -> new Expr.And(List.of(part.get(), part.get()));
            default -> new Expr.Or(List.of(part.get(), part.get()));
        };
    }
}
