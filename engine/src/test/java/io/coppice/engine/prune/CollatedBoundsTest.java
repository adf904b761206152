package io.coppice.engine.prune;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CollatedBoundsTest {
    private static final List<String> PIECES =
            List.of(
                    "a", "A", "c", "h", "d", "z", "s", "l", "0", "1", " ", "-", "å", "\u030A", "·",
                    "\uFFFF", "😀");

    @Property(tries = 2000, seed = "1")
    void everyKeyLiesWithinTheBounds(@ForAll long seed) {
        Random random = new Random(seed);
        String locale = List.of("und", "cs", "da", "sv", "hu", "th").get(random.nextInt(6));
        String shared = text(random);
        Batch texts =
                column(
                        Stream.generate(() -> shared + text(random))
                                .limit(3)
                                .toArray(String[]::new));
        Expr key = keyIn(locale);

        Summary bounds = boundsOf(key, texts);

        Vector keys = Evaluators.compile(key, Bindings.NONE).evaluate(texts);
        for (int row = 0; bounds != null && row < texts.size(); row++) {
            assertThat((Bytes) keys.value(row))
                    .as("%s in %s", texts.row(row)[0], locale)
                    .isBetween((Bytes) bounds.min(), (Bytes) bounds.max());
        }
    }

    @Test
    void boundsFollowTheCollationAndNotTheBytes() {
        Summary apples = boundsOf(keyIn("en"), column("apple 1", "apple 3"));
        Summary bananas = boundsOf(keyIn("en"), column("Banana 1", "Banana 3"));

        assertThat((Bytes) apples.max()).isLessThan((Bytes) bananas.min());
    }

    private static Summary boundsOf(Expr key, Batch texts) {
        return Bounds.of(key, Environment.DETACHED)
                .over(_ -> Summary.of(texts.column(0), texts.size()));
    }

    private static Expr keyIn(String locale) {
        return new Expr.Call(
                "collation_key(text,text)",
                List.of(
                        new Expr.Column(0, SqlType.TEXT),
                        new Expr.Constant(SqlType.TEXT, Bytes.of(locale + "-x-icu"))),
                SqlType.BYTEA);
    }

    private static Batch column(String... values) {
        return Batch.ofRows(
                List.of(SqlType.TEXT),
                Stream.of(values).map(value -> new Object[] {Bytes.of(value)}).toList());
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }
}
