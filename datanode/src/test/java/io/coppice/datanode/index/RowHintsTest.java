package io.coppice.datanode.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.types.Bytes;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RowHintsTest {
    private static final Keyspace SPACE = new Keyspace(1, 2, 3);
    private static final int KEYS = 100_000;

    private static Bytes key(long number) {
        return Bytes.of("key " + number);
    }

    private static RowHints filled(long maxBytes) {
        RowHints hints = new RowHints(maxBytes);
        LongStream.rangeClosed(1, KEYS).forEach(id -> hints.remember(SPACE, key(id), id));
        return hints;
    }

    private static long known(RowHints hints, Keyspace space) {
        return LongStream.rangeClosed(1, KEYS)
                .filter(id -> hints.find(space, key(id)) == id)
                .count();
    }

    @Test
    void nearlyAllKeysSurviveItsGrowth() {
        RowHints hints = filled(32 << 20);

        assertThat(known(hints, SPACE)).isGreaterThan(KEYS * 97L / 100);
        assertThat(known(hints, new Keyspace(1, 2, 4))).isZero();
    }

    @Test
    void aFullTableStaysItsSizeAndTakesTheNewestKey() {
        RowHints hints = filled(64 << 10);
        hints.remember(SPACE, key(5), 77);

        assertThat(known(hints, SPACE)).isBetween(8000L, 8192L);
        assertThat(hints.find(SPACE, key(5))).isEqualTo(77);
    }
}
