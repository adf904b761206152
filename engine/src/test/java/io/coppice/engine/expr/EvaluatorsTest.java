package io.coppice.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EvaluatorsTest {
    private static final Expr N = new Expr.Column(0, SqlType.INT4);

    @Test
    void aBranchThatNoRowTakesDoesNotRaise() {
        Expr quotient = new Expr.Call("/(int4,int4)", List.of(integer(12), N), SqlType.INT4);
        Expr guarded =
                new Expr.Case(
                        List.of(
                                new Expr.When(
                                        new Expr.Compare(Comparison.NOT_EQUAL, N, integer(0)),
                                        quotient)),
                        integer(-1),
                        SqlType.INT4);

        assertThat(evaluate(guarded, SqlType.INT4, 4L, 0L, null, 6L))
                .containsExactly(3L, -1L, -1L, 2L);
        assertThatThrownBy(() -> evaluate(quotient, SqlType.INT4, 4L, 0L))
                .hasMessage("division by zero");
    }

    @Test
    void inListsAndJunctionsFollowThreeValuedLogic() {
        Expr in = new Expr.In(N, List.of(integer(1), new Expr.Constant(SqlType.INT4, null)));
        Expr positive = new Expr.Compare(Comparison.GREATER, N, integer(0));

        assertThat(evaluate(in, SqlType.INT4, 1L, 2L, null)).containsExactly(true, null, null);
        assertThat(evaluate(new Expr.And(List.of(in, positive)), SqlType.INT4, 1L, 2L, -2L))
                .containsExactly(true, null, false);
        assertThat(evaluate(new Expr.Or(List.of(in, positive)), SqlType.INT4, 1L, 2L, -2L))
                .containsExactly(true, true, null);
    }

    @Property(tries = 300, seed = "1")
    void decimalArithmeticIsExactThroughOverflow(@ForAll long left, @ForAll long right) {
        Expr constant = new Expr.Constant(SqlType.NUMERIC, Numeric.of(right, 3));
        Expr column = new Expr.Column(0, SqlType.NUMERIC);
        BigDecimal a = BigDecimal.valueOf(left, 1);
        BigDecimal b = BigDecimal.valueOf(right, 3);
        Map.of("+", a.add(b), "-", a.subtract(b), "*", a.multiply(b))
                .forEach(
                        (operator, expected) -> {
                            Expr call =
                                    new Expr.Call(
                                            operator + "(numeric,numeric)",
                                            List.of(column, constant),
                                            SqlType.NUMERIC);
                            assertThat(
                                            ((Numeric)
                                                            evaluate(
                                                                            call,
                                                                            SqlType.NUMERIC,
                                                                            Numeric.of(left, 1),
                                                                            null)
                                                                    .getFirst())
                                                    .toBigDecimal())
                                    .isEqualTo(expected);
                        });
        for (Comparison operator : Comparison.values()) {
            assertThat(
                            evaluate(
                                    new Expr.Compare(operator, column, constant),
                                    SqlType.NUMERIC,
                                    Numeric.of(left, 1)))
                    .containsExactly(operator.holds(a.compareTo(b)));
            assertThat(evaluate(new Expr.Compare(operator, N, integer(right)), SqlType.INT4, left))
                    .containsExactly(operator.holds(Long.compare(left, right)));
        }
    }

    @Test
    void aDictionaryEntryThatNoRowUsesDoesNotRaise() {
        Vector entries =
                Batch.ofRows(
                                List.of(SqlType.TEXT),
                                List.of(
                                        new Object[] {Bytes.of("7")},
                                        new Object[] {Bytes.of("seven")}))
                        .column(0);
        Vector coded =
                new DictionaryVector(
                        SqlType.TEXT, new Dictionary((BytesVector) entries, 2), new int[4], null);
        Expr cast =
                new Expr.Call(
                        Functions.explicitCast(SqlType.TEXT, SqlType.INT4)
                                .orElseThrow()
                                .signature(),
                        List.of(new Expr.Column(0, SqlType.TEXT)),
                        SqlType.INT4);

        assertThat(Evaluators.compile(cast, Bindings.NONE).evaluate(new Batch(4, coded)).get(3))
                .isEqualTo(7L);
    }

    private static Expr integer(long value) {
        return new Expr.Constant(SqlType.INT4, value);
    }

    private static List<Object> evaluate(Expr expression, SqlType type, Object... inputs) {
        Batch batch =
                Batch.ofRows(
                        List.of(type),
                        Arrays.stream(inputs).map(input -> new Object[] {input}).toList());
        Vector result = Evaluators.compile(expression, Bindings.NONE).evaluate(batch);
        return IntStream.range(0, inputs.length).mapToObj(result::get).toList();
    }
}
