package io.coppice.datanode.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A search gives what a look at every version would, whether its keys are in the store, the cache or the buffer.
class IndexSearchTest {
    private static final ReplicaKey SHARD = new ReplicaKey(1, 1);
    private static final int KEYS = 1000;
    private static final Column COLUMN = Column.of(1, "k", SqlType.INT8);
    private static final TableLayout LAYOUT =
            new TableLayout(
                    Table.empty(20000, 2200, "job", 1, 1).edited(draft -> draft.add(COLUMN)));
    private static final IndexLayout INDEX =
            new IndexLayout(
                    LAYOUT.table(),
                    new Index(
                            20001,
                            20000,
                            "by_k",
                            Index.Kind.BTREE,
                            List.of(Index.Key.of(COLUMN)),
                            List.of(),
                            Index.Uniqueness.NONE,
                            null,
                            Map.of(),
                            null));

    private final Random random = new Random(1);
    private final RowStore store = new RowStore(SHARD);
    private final Map<Long, Long> keyOfRow = new HashMap<>();
    private long stamp = 1;
    private NodeFolder node;
    private NodeIndexes indexes;
    private SegmentFolder segments;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        node = NodeFolder.open(folder.resolve("node"), Topology.Role.DATANODE, true);
        indexes = new NodeIndexes(folder.resolve("indexes"), node.disk());
        indexes.stopCleaning();
        segments = new SegmentFolder(folder.resolve("segments"), indexes, false);
    }

    @AfterEach
    void close() throws IOException {
        store.close();
        indexes.close();
        node.close();
    }

    @Test
    void theKeysOfABusyIndexAreCachedUntilNobodyReadsThem() {
        KeyCache cache = indexes.keyCache();
        addRun(randomKeys(700));
        addRun(randomKeys(700));
        searchAtRandom(3);
        cache.maintain();
        assertThat(cache.usedBytes()).isZero();

        searchAtRandom(100);
        cache.maintain();
        long ofTwoRuns = cache.usedBytes();
        assertThat(ofTwoRuns).isPositive();

        addRun(randomKeys(700));
        cache.evictUnused();
        searchAtRandom(3);
        cache.evictUnused();
        assertThat(cache.usedBytes()).isGreaterThan(ofTwoRuns);

        cache.evictUnused();
        assertThat(cache.usedBytes()).isZero();
        searchAtRandom(100);
    }

    @Test
    void cachedKeysGoWithTheirSegment() {
        addCachedRun(randomKeys(100));
        store.replace(new RowBuffer(), List.of());
        assertThat(indexes.keyCache().usedBytes()).isZero();
    }

    @Test
    void keysThatDoNotAllFitAreNotLoaded() {
        addRun(randomKeys(100));
        addRun(randomKeys(100));
        Run first = store.current().runs().getFirst();
        StoredIndex stored = ShardIndexes.of(SHARD, first).healing(INDEX, index -> index);
        List<KeyCache.Slot> slots =
                Lists.map(store.current().runs(), run -> new KeyCache.Slot(stored, run.file()));
        KeyCache small = new KeyCache(4000);

        small.load(slots);
        assertThat(small.usedBytes()).isZero();
        small.load(slots.subList(0, 1));
        assertThat(small.usedBytes()).isPositive();
    }

    @Test
    void everySnapshotFindsItsRowsWhileBothEndsDieAndRowsArriveAmongTheDead() {
        addCachedRun(LongStream.range(0, KEYS).toArray());
        addRun(randomKeys(300));
        addToBuffer(randomKeys(KEYS));
        for (int step = 1; step <= 40; step++) {
            long end = 10L * step;
            delete(key -> key < end || key >= KEYS - end);
            if (step % 7 == 0) {
                addToBuffer(random.nextLong(end), KEYS - 1 - random.nextLong(end));
            }
            for (int lag = 0; lag < 3; lag++) {
                search(0, KEYS, step % 10 < 5, Math.max(1, stamp - lag));
            }
            searchAtRandom(20);
        }
    }

    @Test
    void rowsWhoseDeathsAreUndoneAreFoundAgain() {
        addCachedRun(LongStream.range(0, KEYS).toArray());
        addToBuffer(LongStream.range(0, KEYS).toArray());
        long before = stamp;
        delete(key -> key < KEYS / 2);
        search(0, KEYS, false, stamp);

        store.undoAfter(before, keyOfRow.keySet().stream().mapToLong(id -> id));

        search(0, KEYS, false, stamp);
    }

    private long[] randomKeys(int count) {
        return random.longs(count, 0, KEYS).toArray();
    }

    private Batch newRows(long... keys) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (long key : keys) {
            long id = keyOfRow.size() + 1L;
            keyOfRow.put(id, key);
            rows.add(new Object[] {key, id});
        }
        return Batch.ofRows(List.of(SqlType.INT8, SqlType.INT8), rows);
    }

    private void addRun(long... keys) {
        try (RunWriter writer = new RunWriter(segments, segments.disk(), LAYOUT, ++stamp)) {
            writer.append(newRows(keys));
            Run run = writer.finish(List.of());
            store.add(run);
            run.file().release();
        }
    }

    private void addCachedRun(long... keys) {
        addRun(keys);
        searchAtRandom(100);
        indexes.keyCache().maintain();
        assertThat(indexes.keyCache().usedBytes()).isPositive();
    }

    private void addToBuffer(long... keys) {
        Batch rows = newRows(keys);
        stamp++;
        for (int row = 0; row < keys.length; row++) {
            store.current().buffer().append(BufferedRow.of(LAYOUT.columnIds(), rows, row, stamp));
        }
    }

    private void delete(LongPredicate keys) {
        DeleteBatch deletes = new DeleteBatch(++stamp);
        store.current()
                .versions()
                .filter(version -> !version.isDead() && keys.test(keyOf(version)))
                .forEach(deletes::add);
        deletes.apply();
    }

    private long keyOf(Version version) {
        return keyOfRow.getOrDefault(version.id(), -1L);
    }

    private void searchAtRandom(int times) {
        for (int i = 0; i < times; i++) {
            long low = random.nextLong(-5, KEYS + 5);
            long at = random.nextLong(1, stamp + 1);
            search(low, low + random.nextLong(KEYS / 2), random.nextBoolean(), at);

            Version found =
                    store.current()
                            .find(INDEX, KeyRange.only(encode(low)), row -> row.isVisibleAt(at));
            List<Long> expected = visible(low, low + 1, at);
            assertThat(found == null ? expected.isEmpty() : expected.contains(found.id())).isTrue();
        }
    }

    private void search(long low, long high, boolean backward, long at) {
        KeyRange range = new KeyRange(encode(low), encode(high), false);
        Comparator<byte[]> rising = Arrays::compareUnsigned;
        List<Long> found = new ArrayList<>();
        for (KeyCursor cursor : store.current().cursors(INDEX, range, backward, at)) {
            List<byte[]> keys = new ArrayList<>();
            while (cursor.next()) {
                keys.add(cursor.key());
                assertThat(cursor.key()).isEqualTo(encode(keyOf(cursor.version())));
                if (cursor.version().isVisibleAt(at)) {
                    found.add(cursor.version().id());
                }
            }
            assertThat(keys).isSortedAccordingTo(backward ? rising.reversed() : rising);
        }
        assertThat(found.stream().sorted().toList()).isEqualTo(visible(low, high, at));
    }

    private List<Long> visible(long low, long high, long at) {
        return store.current()
                .versions()
                .filter(row -> keyOf(row) >= low && keyOf(row) < high && row.isVisibleAt(at))
                .map(Version::id)
                .sorted()
                .toList();
    }

    private static byte[] encode(long key) {
        return INDEX.format().encode(new Object[] {key});
    }
}
