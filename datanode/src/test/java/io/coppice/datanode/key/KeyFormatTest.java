package io.coppice.datanode.key;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KeyFormatTest {
    private static final List<SqlType> TYPES =
            List.of(SqlType.INT8, SqlType.FLOAT8, SqlType.NUMERIC, SqlType.TEXT, SqlType.BPCHAR);

    private static Object valueOf(SqlType type, Random random) {
        List<String> texts =
                switch (type.kind()) {
                    case INT8 ->
                            List.of(
                                    "0",
                                    "-1",
                                    "1",
                                    "255",
                                    "256",
                                    "9223372036854775807",
                                    "-9223372036854775808");
                    case FLOAT8 ->
                            List.of(
                                    "0",
                                    "-0",
                                    "NaN",
                                    "Infinity",
                                    "-Infinity",
                                    "1.5",
                                    "-1.5",
                                    "1e-300");
                    case NUMERIC ->
                            List.of(
                                    "0",
                                    "0.00",
                                    "1",
                                    "1.0",
                                    "10",
                                    "9.99",
                                    "-10",
                                    "-9.99",
                                    "0.001",
                                    "1e40",
                                    "NaN",
                                    "Infinity",
                                    "-Infinity");
                    default ->
                            List.of(
                                    "",
                                    " ",
                                    "a",
                                    "a ",
                                    "a\u0001",
                                    "ab",
                                    "b",
                                    "\uFFFD",
                                    "\uD83C\uDF33");
                };
        return random.nextInt(8) == 0
                ? null
                : type.parse(texts.get(random.nextInt(texts.size())), TextContext.UTC);
    }

    private static int sqlOrder(List<KeyFormat.Part> parts, Object[] left, Object[] right) {
        for (int i = 0; i < parts.size(); i++) {
            KeyFormat.Part part = parts.get(i);
            int order =
                    VectorOrder.compare(
                            new SortKey(0, part.descending(), part.nullsFirst()),
                            VectorBuilder.repeat(part.type(), left[i], 1),
                            0,
                            VectorBuilder.repeat(part.type(), right[i], 1),
                            0);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @Property(seed = "1", tries = 100)
    void keysSortInSqlOrderAndEachIsFound(@ForAll long seed) {
        Random random = new Random(seed);
        List<KeyFormat.Part> parts =
                Stream.generate(
                                () ->
                                        new KeyFormat.Part(
                                                TYPES.get(random.nextInt(TYPES.size())),
                                                random.nextBoolean(),
                                                random.nextBoolean()))
                        .limit(1 + random.nextInt(2))
                        .toList();
        List<Object[]> rows =
                Stream.generate(
                                () ->
                                        parts.stream()
                                                .map(part -> valueOf(part.type(), random))
                                                .toArray())
                        .limit(1 + random.nextInt(60))
                        .toList();
        KeyFormat format = new KeyFormat(parts);
        BytesBuilder keys = new BytesBuilder(SqlType.BYTEA);
        int[] positions =
                format.appendKeys(Batch.ofRows(Lists.map(parts, KeyFormat.Part::type), rows), keys);
        SortedKeys sorted =
                new SortedKeys(
                        (BytesVector) keys.build(),
                        positions,
                        random.longs(rows.size(), 1, 9).toArray());

        for (int rank = 0; rank < rows.size(); rank++) {
            byte[] key = format.encode(rows.get(sorted.position(rank)));
            assertThat(sorted.key(sorted.find(key))).isEqualTo(key);
            if (rank > 0) {
                int order =
                        sqlOrder(
                                parts,
                                rows.get(sorted.position(rank - 1)),
                                rows.get(sorted.position(rank)));
                assertThat(order).isNotPositive();
                assertThat(sorted.repeats(rank)).isEqualTo(order == 0);
                assertThat(order < 0 || sorted.id(rank - 1) <= sorted.id(rank)).isTrue();
            }
        }
    }
}
