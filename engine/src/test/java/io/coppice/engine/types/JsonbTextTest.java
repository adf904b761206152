package io.coppice.engine.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.function.builtin.JsonbOperators;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.prune.JsonContainment;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.JsonFieldReader;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonbTextTest {
    private static final List<String> KEYS = List.of("a", "b", "ab", "é", "", "a\"", "}, ");
    private static final List<String> SCALARS =
            List.of(
                    "1",
                    "1.0",
                    "-0",
                    "-0.00",
                    "-0.5",
                    "0",
                    "1e2",
                    "12345678901234567890.5",
                    "true",
                    "false",
                    "null",
                    "\"x\"",
                    "\"1\"",
                    "\"true\"",
                    "\"null\"",
                    "\"[]\"",
                    "\"\"",
                    "\"a\\\\\"",
                    "\"\\\"}, ]\\n\"",
                    "\"\\/\\u00e9\"",
                    "\"long enough, and é\"");

    private final Random random = new Random(1);

    @Test
    void whatIsNormalizedIsWhatTheReaderGives() {
        JsonbNormalizer normalizer = new JsonbNormalizer();
        int normalized = 0;
        for (int i = 0; i < 30_000; i++) {
            StringBuilder text = new StringBuilder(value(3));
            if (i % 2 == 0) {
                int place = random.nextInt(text.length());
                text.replace(
                        place,
                        place + random.nextInt(2),
                        pick(
                                List.of(
                                        "", ",", "\"", "0", "-", ".", "}", "]", ":", "\\", "\t",
                                        "\f", "e")));
            }
            JsonbText fast = normalizer.normalize(Bytes.of(text.toString()));
            if (fast != null) {
                normalized++;
                assertThat(fast.binary())
                        .as("%s", text)
                        .isEqualTo(SqlType.JSONB.encode(parse(text.toString())));
            }
        }
        assertThat(normalized).isGreaterThan(5000);
    }

    @Test
    void aFieldOfTheTextIsThatOfTheParsedDocument() {
        for (int i = 0; i < 20_000; i++) {
            Jsonb document = parse(object(3));
            VectorBuilder both = VectorBuilder.of(SqlType.JSONB);
            both.append(document);
            both.append(new JsonbText(SqlType.JSONB.encode(document)));
            List<String> path = Stream.generate(() -> pick(KEYS)).limit(1 + i % 2).toList();
            JsonFieldReader field = new JsonFieldReader(path);
            int[] starts =
                    JsonFieldReader.locate(
                            List.of(List.of(pick(KEYS), pick(KEYS)), path), both.build(), 2)[1];

            for (Vector results :
                    List.of(
                            field.textsAndNumbers(both.build(), 2, starts),
                            field.numbers(2),
                            new JsonFieldReader(path).texts(both.build(), 2),
                            field.values(both.build(), 2))) {
                assertThat(results.isNull(1)).isEqualTo(results.isNull(0));
                assertThat(String.valueOf(results.get(1)))
                        .isEqualTo(String.valueOf(results.get(0)));
            }
        }
    }

    @Test
    void theTermsOfAContainmentPassTheSameDocuments() {
        List<Jsonb> documents = Stream.generate(() -> parse(value(2))).limit(1000).toList();
        VectorBuilder texts = VectorBuilder.of(SqlType.JSONB);
        documents.forEach(document -> texts.append(new JsonbText(SqlType.JSONB.encode(document))));
        Batch batch = new Batch(documents.size(), texts.build());
        for (int i = 0; i < 400; i++) {
            Jsonb wanted = parse(object(i % 3));
            Expr whole =
                    new Expr.Call(
                            "@>(jsonb,jsonb)",
                            List.of(
                                    new Expr.Column(0, SqlType.JSONB),
                                    new Expr.Constant(SqlType.JSONB, wanted)),
                            SqlType.BOOL);
            int[] rows = new int[batch.size()];
            int count =
                    Evaluators.selector(Expr.allOf(JsonContainment.split(whole)), Bindings.NONE)
                            .select(batch, rows);

            assertThat(Arrays.stream(rows, 0, count).mapToObj(documents::get).toList())
                    .as("%s", wanted)
                    .isEqualTo(
                            documents.stream()
                                    .filter(document -> JsonbOperators.contains(document, wanted))
                                    .toList());
        }
    }

    private String value(int depth) {
        return switch (depth <= 0 ? 0 : random.nextInt(4)) {
            case 0 -> pick(SCALARS);
            case 1 -> several("[", () -> value(depth - 1), "]");
            default -> object(depth);
        };
    }

    private String object(int depth) {
        return several(
                "{",
                () -> JsonWriter.quote(pick(KEYS)) + space() + ":" + space() + value(depth - 1),
                "}");
    }

    private String several(String open, Supplier<String> member, String close) {
        return Stream.generate(member)
                .limit(random.nextInt(4))
                .collect(Collectors.joining(space() + "," + space(), open + space(), close));
    }

    private String space() {
        return pick(List.of("", "", " ", "\n\t"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Jsonb parse(String text) {
        return JsonReader.parse(Bytes.of(text));
    }
}
