package io.coppice.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PatternKernelTest {
    private static final List<String> PIECES = List.of("ab", "a", "b", "é", "ж", "c", "");
    private static final Map<String, List<String>> PATTERNS =
            Map.of(
                    "~~(text,text)", List.of("%aba%", "%éab%c", "_bab%", "%жa_b%", "ab%bab"),
                    "!~~(text,text)", List.of("%aba%c%", "%жж%"),
                    "~(text,text)", List.of("aba.c$", "(c|é)жa+", "(?i)ABAB"),
                    "!~(text,text)", List.of("bab[cé]"));

    @Property(tries = 100, seed = "1")
    void givesWhatTheFunctionGivesWhereverTheLiteralLies(@ForAll long seed) {
        Random random = new Random(seed);
        VectorBuilder texts = VectorBuilder.of(SqlType.TEXT);
        for (int row = 0; row < 300; row++) {
            texts.append(
                    random.nextInt(9) == 0
                            ? null
                            : Bytes.of(
                                    random.ints(random.nextInt(7), 0, PIECES.size())
                                            .mapToObj(PIECES::get)
                                            .collect(Collectors.joining())));
        }
        int[] chosen =
                IntStream.range(0, texts.size()).filter(_ -> random.nextInt(4) > 0).toArray();
        Batch batch =
                new Batch(
                        chosen.length,
                        new VectorBuffer().gather(texts.build(), chosen, chosen.length));

        PATTERNS.forEach(
                (signature, patterns) ->
                        patterns.forEach(pattern -> check(signature, Bytes.of(pattern), batch)));
    }

    private static void check(String signature, Bytes pattern, Batch batch) {
        Expr.Call call =
                new Expr.Call(
                        signature,
                        List.of(
                                new Expr.Column(0, SqlType.TEXT),
                                new Expr.Constant(SqlType.TEXT, pattern)),
                        SqlType.BOOL);
        CallSite site = CallEvaluator.siteOf(call, Environment.DETACHED);
        assertThat(PatternKernel.of(call)).as(signature).isNotNull();

        Vector results = Evaluators.compile(call, Bindings.NONE).evaluate(batch);

        for (int row = 0; row < batch.size(); row++) {
            Object text = batch.column(0).get(row);
            assertThat(results.get(row))
                    .as("%s %s %s", text, signature, pattern)
                    .isEqualTo(
                            Functions.bySignature(signature)
                                    .invoke(site, new Object[] {text, pattern}));
        }
    }
}
