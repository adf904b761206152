package io.coppice.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KernelTest {
    private static final Expr X = new Expr.Column(0, SqlType.NUMERIC);
    private static final Expr Y = new Expr.Column(1, SqlType.NUMERIC);

    @Property(tries = 400, seed = "1")
    void aBatchGivesWhatTheFunctionGivesRowByRow(@ForAll long seed) {
        Random random = new Random(seed);
        int scale = random.nextInt(21);
        int shift = random.nextInt(64);
        List<Object[]> rows =
                Stream.generate(
                                () ->
                                        Stream.generate(
                                                        () ->
                                                                random.nextInt(5) == 0
                                                                        ? null
                                                                        : Numeric.of(
                                                                                random.nextLong()
                                                                                        >> shift,
                                                                                scale))
                                                .limit(2)
                                                .toArray())
                        .limit(6)
                        .toList();
        Batch batch = Batch.ofRows(List.of(SqlType.NUMERIC, SqlType.NUMERIC), rows);

        for (Expr.Call call : calls(random)) {
            CallSite site = CallEvaluator.siteOf(call, Environment.DETACHED);
            assertThat(Kernel.of(call, site)).as(call.signature()).isNotNull();
            assertThat(
                            outcome(
                                    rows.size(),
                                    row ->
                                            Evaluators.compile(call, Bindings.NONE)
                                                    .evaluate(batch)
                                                    .get(row)))
                    .as("%s", call)
                    .isEqualTo(
                            outcome(
                                    rows.size(),
                                    row ->
                                            Functions.bySignature(call.signature())
                                                    .invoke(
                                                            site,
                                                            argumentsOf(call, rows.get(row)))));
        }
    }

    private static List<Expr.Call> calls(Random random) {
        List<Expr.Call> calls = new ArrayList<>();
        for (String name : List.of("round", "trunc", "floor", "ceil", "ceiling", "abs", "-")) {
            calls.add(new Expr.Call(name + "(numeric)", List.of(X), SqlType.NUMERIC));
        }
        for (String name : List.of("round", "trunc")) {
            calls.add(
                    new Expr.Call(
                            name + "(numeric,int4)",
                            List.of(X, new Expr.Constant(SqlType.INT4, random.nextLong(19))),
                            SqlType.NUMERIC));
        }
        for (String name : List.of("greatest", "least")) {
            calls.add(
                    new Expr.Call(
                            Functions.byName(name).getFirst().signature(),
                            List.of(X, Y),
                            SqlType.NUMERIC));
        }
        calls.add(new Expr.Call("cast(numeric->int4)", List.of(X), SqlType.INT4));
        calls.add(new Expr.Call("cast(numeric->int8)", List.of(X), SqlType.INT8));
        calls.add(new Expr.Call("cast(numeric->float8)", List.of(X), SqlType.FLOAT8));
        calls.add(
                new Expr.Call(
                        "cast(numeric->numeric)",
                        List.of(X),
                        SqlType.numeric(1 + random.nextInt(25), random.nextInt(8))));
        return calls;
    }

    private static Object[] argumentsOf(Expr.Call call, Object[] row) {
        return call.arguments().stream()
                .map(
                        argument ->
                                argument instanceof Expr.Column column
                                        ? row[column.index()]
                                        : ((Expr.Constant) argument).value())
                .toArray();
    }

    /// As text, in which the scale shows.
    private static String outcome(int rows, IntFunction<Object> value) {
        try {
            return IntStream.range(0, rows).mapToObj(value).toList().toString();
        } catch (SqlError e) {
            return e.getMessage();
        }
    }
}
