package io.coppice.datanode.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CompactionScheduleTest {
    private static final Duration IDLE = CompactionSchedule.IDLE_TIME;

    @Test
    void anIdleStoreMergesItsNewFilesButNotAgainSoon(@TempDir Path folder) throws Exception {
        try (NativeStore store = new NativeStore(folder)) {
            CompactionSchedule schedule = new CompactionSchedule(store);
            writeThreeFiles(store);
            schedule.adjust(Long.MAX_VALUE, IDLE, Duration.ZERO);
            assertThat(isCompacting(store)).as("while it is written to").isFalse();

            mergeAll(schedule, IDLE);
            writeThreeFiles(store);
            schedule.adjust(Long.MAX_VALUE, Duration.ofMinutes(1), IDLE);
            assertThat(isCompacting(store)).as("a minute later").isFalse();

            mergeAll(schedule, Duration.ofHours(1));
        }
    }

    private static void writeThreeFiles(NativeStore store) {
        for (int i = 0; i < 3; i++) {
            store.runBlocking(
                    rocks -> {
                        rocks.put(new byte[] {1}, new byte[0]);
                        rocks.flush(store.options.flush);
                    });
        }
    }

    private static boolean isCompacting(NativeStore store) {
        return store.call(
                rocks ->
                        rocks.getLongProperty("rocksdb.compaction-pending") > 0
                                || rocks.getLongProperty("rocksdb.num-running-compactions") > 0
                                || !rocks.getProperty("rocksdb.num-files-at-level0").equals("3"));
    }

    private static void mergeAll(CompactionSchedule schedule, Duration age) throws Exception {
        schedule.adjust(Long.MAX_VALUE, age, IDLE);
        while (schedule.newFiles() > 0) {
            Thread.sleep(10);
        }
        schedule.adjust(Long.MAX_VALUE, age, IDLE);
    }
}
