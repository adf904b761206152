package io.coppice.datanode.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.datanode.key.KeyFormat;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Keys that differ only behind the bytes that bloom filters see.
class LongKeysTest {
    private static final int COUNT = 60_000;
    private static final Keyspace SPACE = new Keyspace(1, 2, 3);
    private static final KeyFormat FORMAT =
            new KeyFormat(List.of(new KeyFormat.Part(SqlType.TEXT, false, false)));

    private static SortedKeys addresses() {
        BytesBuilder keys = new BytesBuilder(SqlType.BYTEA);
        for (int page = 0; page < COUNT; page++) {
            byte[] key =
                    FORMAT.encode(
                            new Object[] {
                                Bytes.of("/catalog/articles/by-number/" + (COUNT * 10 + page))
                            });
            keys.appendBytes(key, 0, key.length);
        }
        return new SortedKeys(
                (BytesVector) keys.build(),
                Rows.range(0, COUNT),
                LongStream.range(0, COUNT).toArray());
    }

    /// If each search walked the removed entries behind its key, this would take many minutes.
    @Test
    @Timeout(60)
    void removedNeighboursDoNotSlowASearch(@TempDir Path folder) throws IOException {
        SortedKeys keys = addresses();
        List<Integer> kept = List.of(7, 8, COUNT - 5);
        try (IndexStore store = new IndexStore(folder)) {
            store.add(SPACE, keys);
            List<byte[]> all = store.read(SPACE.entries(KeyRange.ALL), false, COUNT);
            store.remove(Lists.filter(all, entry -> !kept.contains((int) Keyspace.rowIdOf(entry))));

            assertThat(store.findAny(SPACE, keys).stream()).containsExactlyElementsOf(kept);
            assertThat(store.countMissing(SPACE, keys)).isEqualTo(COUNT - kept.size());
            assertThat(Lists.filter(Lists.range(0, COUNT), rank -> has(store, keys.key(rank))))
                    .isEqualTo(kept);
        }
    }

    @Test
    void aReadSeesEachWriteBeforeIt(@TempDir Path folder) throws IOException {
        SortedKeys keys = addresses();
        EntryRange all = SPACE.entries(KeyRange.ALL);
        try (IndexStore store = new IndexStore(folder)) {
            assertThat(has(store, keys.key(0))).isFalse();
            assertThat(store.read(all, false, 1)).isEmpty();

            store.add(SPACE, keys);
            assertThat(has(store, keys.key(0))).isTrue();

            store.remove(store.read(all, false, 1000));
            assertThat(has(store, keys.key(0))).isFalse();
            assertThat(Lists.map(store.read(all, false, 2), Keyspace::rowIdOf))
                    .containsExactly(1000L, 1001L);
        }
    }

    private static boolean has(IndexStore store, byte[] key) {
        return !store.read(SPACE.entries(KeyRange.only(key)), false, 2).isEmpty();
    }
}
