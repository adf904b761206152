package io.coppice.datanode.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentTest {
    private static final List<StoredColumn> COLUMNS =
            List.of(
                    StoredColumn.ROW_ID,
                    new StoredColumn(1, "n", SqlType.INT8, null),
                    new StoredColumn(2, "d", SqlType.NUMERIC, null),
                    new StoredColumn(3, "f", SqlType.FLOAT8, null),
                    new StoredColumn(4, "s", SqlType.TEXT, null));
    private static final List<SqlType> TYPES = COLUMNS.stream().map(StoredColumn::type).toList();

    @Property(tries = 40, seed = "1")
    void everyValueComesBackFromAnyEncodingAndAnySelection(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 20_000) int count)
            throws IOException {
        Random random = new Random(seed);
        List<Object[]> rows = randomRows(random, count);
        Path path = Files.createTempFile("segment", null);
        Segment segment = write(path, rows);
        SegmentReader reader = new SegmentReader(COLUMNS);
        for (int oneIn : new int[] {1, 3, 200}) {
            int[] positions =
                    IntStream.range(0, count).filter(_ -> random.nextInt(oneIn) == 0).toArray();
            Batch read = reader.readPositions(segment, positions, positions.length);
            assertThat(
                            IntStream.range(0, positions.length)
                                    .mapToObj(i -> Arrays.toString(read.row(i)))
                                    .toList())
                    .isEqualTo(
                            Arrays.stream(positions)
                                    .mapToObj(i -> Arrays.toString(rows.get(i)))
                                    .toList());
        }
        int position = random.nextInt(count);
        assertThat(segment.positionsOf((Long) rows.get(position)[0])).containsExactly(position);
        assertThat(segment.positionsOf(-5)).isEmpty();
        for (int column = 1; column < COLUMNS.size(); column++) {
            Object value = rows.get(position)[column];
            if (value != null) {
                Summary summary =
                        segment.summary(COLUMNS.get(column), position / Segment.CHUNK_ROWS);
                assertThat(TYPES.get(column).compare(summary.min(), value)).isNotPositive();
                assertThat(TYPES.get(column).compare(summary.max(), value)).isNotNegative();
                assertThat(
                                segment.column(column)
                                        .mayContain(
                                                position / Segment.CHUNK_ROWS,
                                                TYPES.get(column).hash(value)))
                        .isTrue();
            }
        }
        segment.release();
        Files.delete(path);
    }

    @Property(tries = 8, seed = "1")
    void recurringStringsAndShortFloatsComeBackInAnyOrderOfChunks(@ForAll long seed)
            throws IOException {
        Random random = new Random(seed);
        int places = random.nextInt(9);
        List<Object[]> rows = new ArrayList<>();
        for (long row = 0; row < 5 * Segment.CHUNK_ROWS + 77; row++) {
            // One chunk adds no value, and the last whole one may have too many new ones.
            long word =
                    switch ((int) (row / Segment.CHUNK_ROWS)) {
                        case 2 -> 1;
                        case 4 -> seed % 2 == 0 ? -row : 2;
                        default -> (long) Math.pow(100_000, random.nextDouble());
                    };
            double real =
                    row == 9000
                            ? -0.0
                            : (random.nextInt(2_000_000) - 1_000_000)
                                    / Math.pow(10, random.nextInt(places + 1));
            boolean isNull = random.nextInt(9) == 0;
            rows.add(
                    new Object[] {
                        row,
                        row,
                        Numeric.ONE,
                        isNull ? null : real,
                        isNull ? null : Bytes.of(word == 3 ? "" : "page/" + word)
                    });
        }
        Path path = Files.createTempFile("segment", null);
        Segment segment = write(path, rows);
        for (int oneIn : new int[] {1, 5, 200}) {
            SegmentReader reader = new SegmentReader(COLUMNS);
            for (int chunk : random.ints(6, 0, segment.chunkCount()).toArray()) {
                int[] chosen =
                        IntStream.range(0, segment.rowsIn(chunk))
                                .filter(row -> row == 5 || random.nextInt(oneIn) == 0)
                                .toArray();
                Batch read = reader.read(segment, chunk, new Selection(chosen, 0, chosen.length));
                assertThat(
                                IntStream.range(0, chosen.length)
                                        .filter(
                                                i ->
                                                        !Arrays.equals(
                                                                read.row(i),
                                                                rows.get(
                                                                        chunk * Segment.CHUNK_ROWS
                                                                                + chosen[i]))))
                        .isEmpty();
            }
        }
        segment.release();
        Files.delete(path);
    }

    @Test
    void damageIsReportedByNameAndNeverRead(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("damaged");
        write(path, randomRows(new Random(1), 100)).release();
        byte[] bytes = Files.readAllBytes(path);
        bytes[12] ^= 1;
        Files.write(path, bytes);
        Segment segment = Segment.open(path);
        assertThatThrownBy(() -> new SegmentReader(COLUMNS).readChunk(segment, 0))
                .hasMessageContaining(path + "\" is damaged");
        segment.release();

        Files.write(path, Arrays.copyOf(bytes, bytes.length / 2));
        assertThatThrownBy(() -> Segment.open(path)).hasMessageContaining("is damaged");
    }

    @Property(seed = "9", tries = 150)
    void aCutOrChangedFileIsRefusedOrReadsTheSameRows(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Path path = Files.createTempFile("segment", null);
        try {
            write(path, randomRows(random, 1 + random.nextInt(300))).release();
            List<?> written = rowsOf(path);
            byte[] bytes = Files.readAllBytes(path);
            int place = random.nextInt(bytes.length);
            boolean cut = random.nextBoolean();
            bytes[place] ^= (byte) (1 + random.nextInt(255));
            Files.write(path, cut ? Arrays.copyOf(bytes, place) : bytes);
            try {
                assertThat(rowsOf(path)).isEqualTo(written);
                assertThat(cut).isFalse();
            } catch (SqlError error) {
                assertThat(error.state()).isEqualTo(SqlState.DATA_CORRUPTED);
            }
        } finally {
            Files.delete(path);
        }
    }

    private static List<?> rowsOf(Path path) {
        Segment segment = Segment.open(path);
        try {
            Batch chunk = new SegmentReader(COLUMNS).readChunk(segment, 0);
            return IntStream.range(0, segment.rowCount())
                    .mapToObj(row -> Arrays.deepToString(Stream.of(chunk.row(row)).toArray()))
                    .toList();
        } finally {
            segment.release();
        }
    }

    @Test
    void aColumnAddedLaterReadsItsRecordedDefault(@TempDir Path folder) {
        Segment segment = write(folder.resolve("old"), randomRows(new Random(1), 3));
        StoredColumn added =
                new StoredColumn(9, "added", SqlType.INT4, new Expr.Constant(SqlType.INT4, 7L));

        assertThat(new SegmentReader(List.of(added)).readChunk(segment, 0).row(2))
                .containsExactly(7L);
        assertThat(segment.summary(added)).isEqualTo(new Summary(3, 0, 7L, 7L, true));
        segment.release();
    }

    @Test
    void segmentsAreReadByManyThreadsWhileFewAreMapped(@TempDir Path folder) {
        MappingCache cache = new MappingCache(3);
        List<Segment> segments = new ArrayList<>();
        for (int number = 0; number < 20; number++) {
            Object[] row = {7L, (long) number, Numeric.of(1, 0), 0.5, Bytes.of("text")};
            Path path = folder.resolve("segment" + number);
            write(path, List.<Object[]>of(row)).release();
            segments.add(Segment.open(path, cache));
        }
        assertThat(cache.size()).isEqualTo(3);

        new Random(1)
                .ints(2000, 0, segments.size())
                .parallel()
                .forEach(
                        number -> {
                            Segment segment = segments.get(number);
                            assertThat(new SegmentReader(COLUMNS).readChunk(segment, 0).row(0)[1])
                                    .isEqualTo((long) number);
                            assertThat(segment.positionsOf(7)).containsExactly(0);
                            assertThat(
                                            segment.column(1)
                                                    .mayContain(
                                                            0, SqlType.INT8.hash((long) number)))
                                    .isTrue();
                            segment.verify();
                        });

        assertThat(cache.size()).isEqualTo(3);
        segments.forEach(Segment::release);
        assertThat(cache.size()).isZero();
    }

    @Test
    void aFileThatWasCutWhileItWasNotMappedIsDamaged(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("cut");
        write(path, randomRows(new Random(1), 100)).release();
        Segment segment = Segment.open(path, new MappingCache(0));
        Files.write(path, new byte[10]);

        assertThatThrownBy(() -> new SegmentReader(COLUMNS).readChunk(segment, 0))
                .hasMessageContaining("is damaged");
        segment.release();
    }

    private static Segment write(Path path, List<Object[]> rows) {
        try (SegmentWriter writer =
                new SegmentWriter(
                        path,
                        _ -> {},
                        COLUMNS,
                        Map.of(1, new BloomOptions(0.01, 1 << 20), 4, new BloomOptions(0.1, 64)))) {
            writer.append(Batch.ofRows(TYPES, rows));
            writer.finish();
        }
        return Segment.open(path);
    }

    private static List<Object[]> randomRows(Random random, int count) {
        List<Long> ids =
                new ArrayList<>(
                        LongStream.range(0, count)
                                .map(id -> id * (1 + count % 2))
                                .boxed()
                                .toList());
        if (random.nextBoolean()) {
            Collections.shuffle(ids, random);
        }
        int shape = random.nextInt(6);
        int nullPercent = random.nextInt(3) * random.nextInt(51);
        String[] words = {"oak ", "ash ", "hazel ", "été ", "🌳", "\0"};
        List<Object[]> rows = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            long number =
                    switch (shape) {
                        case 0 -> random.nextInt(200) - 100;
                        case 1 -> row / 700;
                        case 2 -> row * 1_000_003L + random.nextInt(9);
                        case 3 -> random.nextInt(60_000);
                        case 4 -> random.nextInt();
                        default -> random.nextLong();
                    };
            String text =
                    random.ints(random.nextInt(1 + shape * 5), 0, words.length)
                            .mapToObj(i -> words[i])
                            .collect(Collectors.joining());
            Object[] values = {
                ids.get(row),
                number,
                Numeric.of(number, shape == 3 ? random.nextInt(3) : 2),
                number % 7 == 0 ? Double.NaN : number / 3.0,
                Bytes.of(text)
            };
            for (int column = 1; column < values.length; column++) {
                values[column] = random.nextInt(100) < nullPercent ? null : values[column];
            }
            rows.add(values);
        }
        return rows;
    }
}
