package io.coppice.engine.serial;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.Site;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SerialTest {
    @Test
    void aPlanComesBackEqual() {
        Expr condition =
                new Expr.And(
                        List.of(
                                new Expr.Compare(
                                        Comparison.LESS,
                                        new Expr.Column(0, SqlType.NUMERIC),
                                        new Expr.Constant(SqlType.NUMERIC, Numeric.of(150, 2))),
                                new Expr.IsNull(new Expr.Constant(SqlType.TEXT, null))));
        PlanNode filter =
                new PlanNode.Filter(
                        new PlanNode.Receive(1, "t", List.of(SqlType.NUMERIC)), condition);
        Fragment fragment =
                new Fragment(
                        2,
                        new PlanNode.Append(List.of(filter), filter.types()),
                        new Site.Coordinator(),
                        new Routing.Gather());

        assertThat(Serial.read(Serial.write(fragment), Fragment.class)).isEqualTo(fragment);
        assertThat(Serial.read(Serial.write(condition), Expr.class)).isEqualTo(condition);
        assertThat(
                        MessageCodecs.read(
                                MessageCodecs.write(fragment, Fragment.class), Fragment.class))
                .isEqualTo(fragment);
    }

    @Test
    void aValueMayBeDeeperThanTheCallersStack() {
        Expr deep = Expr.Constant.TRUE;
        for (int level = 0; level < 20_000; level++) {
            deep = new Expr.Not(deep);
        }
        int levels = 0;
        for (Expr back = roundTrip(deep); back instanceof Expr.Not(Expr input); back = input) {
            levels++;
        }
        assertThat(levels).isEqualTo(20_000);
    }

    @Test
    void soMayAConstant() throws Exception {
        String text = "[".repeat(1000) + "]".repeat(1000);
        Expr deep = new Expr.Constant(SqlType.JSONB, SqlType.JSONB.parse(text, TextContext.UTC));
        roundTrip(Expr.Constant.TRUE);

        FutureTask<Expr> trip = new FutureTask<>(() -> roundTrip(deep));
        Thread.ofPlatform().stackSize(150_000).start(trip);

        assertThat(trip.get()).isEqualTo(deep);
    }

    private static Expr roundTrip(Expr value) {
        return MessageCodecs.read(
                MessageCodecs.write(Serial.read(Serial.write(value), Expr.class), Expr.class),
                Expr.class);
    }

    private record Assorted(
            long big,
            double real,
            float single,
            short small,
            boolean truth,
            List<Integer> numbers,
            Map<UUID, List<String>> texts,
            Set<Long> others,
            Comparison constant,
            SqlType type) {}

    @ParameterizedTest
    @ValueSource(longs = {0, -1, 63, 64, -65, Long.MIN_VALUE, Long.MAX_VALUE})
    void aMessageKeepsValuesOfEveryKind(long big) {
        Assorted sent =
                new Assorted(
                        big,
                        Double.longBitsToDouble(big),
                        -0.1f,
                        (short) big,
                        big < 0,
                        Arrays.asList((int) big, null),
                        Map.of(new UUID(big, ~big), List.of("", "é𝄞".repeat(200))),
                        Set.of(big),
                        Comparison.LESS,
                        SqlType.arrayOf(SqlType.varchar(3)));
        assertThat(MessageCodecs.read(MessageCodecs.write(sent, Assorted.class), Assorted.class))
                .isEqualTo(sent);
    }

    record Sparse(String first, Expr second, int third, @JsonIgnore Runnable local) {}

    @Test
    void aMessageKeepsThePlacesOfItsNullsAndLeavesBehindWhatIsIgnored() {
        Sparse sent = new Sparse(null, Expr.Constant.FALSE, 3, () -> {});

        assertThat(MessageCodecs.read(MessageCodecs.write(sent, Sparse.class), Sparse.class))
                .isEqualTo(new Sparse(null, Expr.Constant.FALSE, 3, null));
    }

    record Message(Batch rows) {}

    @Test
    void aBatchKeepsItsValuesScalesAndNulls() {
        Object[] first = {Long.MIN_VALUE, Bytes.of("é"), Numeric.of(10, 1), -0.0};
        Object[] second = {Long.MAX_VALUE, null, Numeric.of(100, 2), null};
        Batch batch =
                Batch.ofRows(
                        List.of(SqlType.INT8, SqlType.TEXT, SqlType.NUMERIC, SqlType.FLOAT8),
                        List.of(first, second));

        Batch back = Serial.read(Serial.write(new Message(batch)), Message.class).rows();

        assertThat(back.row(0)).containsExactly(first);
        assertThat(back.row(1)).containsExactly(second);
        assertThat(((Numeric) back.row(1)[2]).scale()).isEqualTo(2);
    }
}
