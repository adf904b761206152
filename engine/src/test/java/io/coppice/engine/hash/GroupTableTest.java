package io.coppice.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionarySeries;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GroupTableTest {
    @Test
    void stringsOfAGrowingDictionaryAreNumberedAsTheyFirstAppear() {
        Random random = new Random(1);
        GroupKeys table = new GroupKeys(new GroupTable(1), List.of(SqlType.TEXT));
        Map<Object, Integer> expected = new HashMap<>();
        for (int series = 0; series < 3; series++) {
            VectorBuilder entries = VectorBuilder.of(SqlType.TEXT);
            DictionarySeries growing = new DictionarySeries(false);
            for (int batch = 0; batch < 20; batch++) {
                random.ints(500, 0, 40_000)
                        .forEach(
                                word ->
                                        entries.append(
                                                Bytes.of(
                                                        Integer.toString(word).repeat(word % 20))));
                Dictionary grown =
                        new Dictionary((BytesVector) entries.build(), entries.size(), growing);
                int[] codes = random.ints(1000, 0, grown.size()).toArray();
                boolean[] nulls = new boolean[codes.length];
                nulls[random.nextInt(nulls.length)] = true;
                Batch keys =
                        new Batch(
                                codes.length,
                                new DictionaryVector(SqlType.TEXT, grown, codes, nulls));
                int[] groups = table.add(batch % 5 == 0 ? keys.copy() : keys);
                for (int row = 0; row < codes.length; row++) {
                    int next = expected.size();
                    assertThat(groups[row])
                            .isEqualTo(
                                    expected.computeIfAbsent(keys.column(0).get(row), _ -> next));
                }
            }
        }
        Vector kept = table.columns()[0];
        expected.forEach((key, group) -> assertThat(kept.get(group)).isEqualTo(key));
    }

    @Property(tries = 100, seed = "1")
    void eachRowGetsAGroupWithItsKeyWhetherOrNotCodesStandForStrings(@ForAll long seed) {
        Random random = new Random(seed);
        List<SqlType> types = List.of(SqlType.TEXT, SqlType.TEXT).subList(0, 1 + random.nextInt(2));
        GroupTable table = new GroupTable(types.size(), random.nextBoolean());
        GroupKeys keys = new GroupKeys(table, types);
        BytesVector entries = dictionary(random).entries();
        DictionarySeries series = new DictionarySeries(true);
        Map<Integer, List<Object>> expected = new HashMap<>();
        for (int size = 1; size <= 4; size++) {
            int count = 1 + random.nextInt(300);
            Vector[] columns = {
                coded(random, new Dictionary(entries, size, series), count),
                coded(random, dictionary(random), count)
            };
            Batch batch = new Batch(count, Arrays.copyOf(columns, types.size()));
            assertThat(table.continuesWith(batch)).isTrue();

            int[] groups = keys.add(batch);

            for (int row = 0; row < count; row++) {
                List<Object> key = Arrays.asList(batch.row(row));
                assertThat(expected.put(groups[row], key)).isIn(null, key);
            }
        }
        Batch kept = new Batch(table.size(), keys.columns());
        assertThat(expected).hasSize(kept.size());
        expected.forEach((group, key) -> assertThat(Arrays.asList(kept.row(group))).isEqualTo(key));
    }

    @Property(tries = 200, seed = "1")
    void numbersKeysInOrderOfAppearanceWhicheverWayItFindsThem(@ForAll long seed) {
        Random random = new Random(seed);
        int width = 1 + random.nextInt(2);
        GroupTable table = new GroupTable(width);
        Map<List<Object>, Integer> expected = new HashMap<>();
        long risen = random.nextBoolean() ? -50 : Long.MIN_VALUE;
        Dictionary dictionary = dictionary(random);
        for (int round = 0; round < 12; round++) {
            dictionary = random.nextInt(4) == 0 ? dictionary(random) : dictionary;
            int count = 1 + random.nextInt(300);
            long[] values = new long[count];
            int shape = round < 3 ? 0 : random.nextInt(4);
            for (int row = 0; row < count; row++) {
                risen += random.nextInt(2);
                values[row] =
                        shape == 0 ? risen : random.nextLong(shape == 1 ? 1L << 40 : 30L * round);
            }
            Vector integers =
                    new LongVector(SqlType.INT8, values, round < 3 ? null : nulls(random, count));
            Batch keys =
                    width == 1
                            ? new Batch(count, integers)
                            : new Batch(count, coded(random, dictionary, count), integers);

            int[] groups = table.add(keys);

            for (int row = 0; row < count; row++) {
                expected.putIfAbsent(Arrays.asList(keys.row(row)), expected.size());
                assertThat(groups[row]).isEqualTo(expected.get(Arrays.asList(keys.row(row))));
            }
        }
    }

    /// It may list a string twice, and be larger than a batch.
    private static Dictionary dictionary(Random random) {
        BytesBuilder entries = new BytesBuilder(SqlType.TEXT);
        int size = random.nextBoolean() ? 4 : 3000;
        random.ints(size, 0, size)
                .forEach(pick -> entries.appendBytes(Bytes.of("the entry " + pick)));
        return new Dictionary((BytesVector) entries.build(), size);
    }

    private static Vector coded(Random random, Dictionary dictionary, int count) {
        return new DictionaryVector(
                SqlType.TEXT,
                dictionary,
                random.ints(count, 0, dictionary.size()).toArray(),
                nulls(random, count));
    }

    private static boolean[] nulls(Random random, int count) {
        int percent = List.of(0, 0, 0, 10, 100).get(random.nextInt(5));
        boolean[] nulls = new boolean[count];
        for (int row = 0; row < count; row++) {
            nulls[row] = random.nextInt(100) < percent;
        }
        return percent == 0 ? null : nulls;
    }
}
