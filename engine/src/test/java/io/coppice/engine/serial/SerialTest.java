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
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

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
        assertThat(Serial.readMessage(Serial.writeMessage(fragment), Fragment.class))
                .isEqualTo(fragment);
    }

    @Test
    void aValueMayBeDeeperThanTheCallersStack() {
        Expr deep = Expr.Constant.TRUE;
        for (int level = 0; level < 20_000; level++) {
            deep = new Expr.Not(deep);
        }
        int levels = 0;
        for (Expr back = Serial.read(Serial.write(deep), Expr.class);
                back instanceof Expr.Not(Expr input);
                back = input) {
            levels++;
        }
        assertThat(levels).isEqualTo(20_000);
    }

    @Test
    void soMayAConstant() throws Exception {
        String text = "[".repeat(1000) + "]".repeat(1000);
        Expr deep = new Expr.Constant(SqlType.JSONB, SqlType.JSONB.parse(text, TextContext.UTC));
        Serial.read(Serial.write(Expr.Constant.TRUE), Expr.class);

        FutureTask<Expr> trip = new FutureTask<>(() -> Serial.read(Serial.write(deep), Expr.class));
        Thread.ofPlatform().stackSize(150_000).start(trip);

        assertThat(trip.get()).isEqualTo(deep);
    }

    record Sparse(String first, Expr second, int third, @JsonIgnore Runnable local) {}

    @Test
    void aMessageKeepsThePlacesOfItsNullsAndLeavesBehindWhatIsIgnored() {
        Sparse sent = new Sparse(null, Expr.Constant.FALSE, 3, () -> {});

        assertThat(Serial.readMessage(Serial.writeMessage(sent), Sparse.class))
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
