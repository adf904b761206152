package io.coppice.datanode.rows;

import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.List;

/// Finds the runs that may have a row, without a walk through all of them. Any thread may read it.
final class RunDirectory {
    private static final int BUCKETS_PER_RUN = 4;

    private final long leastId;
    private final long bucketIds;
    private final List<List<Run>> buckets;

    RunDirectory(List<Run> runs) {
        leastId = runs.stream().mapToLong(run -> run.file().ids().least()).min().orElse(0);
        long greatestId =
                runs.stream().mapToLong(run -> run.file().ids().greatest()).max().orElse(0);
        int count = 1 + BUCKETS_PER_RUN * runs.size();
        bucketIds = 1 + (greatestId - leastId) / count;
        buckets = Lists.generate(count, _ -> new ArrayList<>(2));
        for (Run run : runs) {
            SegmentIds ids = run.file().ids();
            for (long bucket = bucketOf(ids.least());
                    bucket <= bucketOf(ids.greatest());
                    bucket++) {
                buckets.get((int) bucket).add(run);
            }
        }
    }

    /// Oldest first.
    List<Run> near(long id) {
        long bucket = bucketOf(id);
        return id < leastId || bucket >= buckets.size() ? List.of() : buckets.get((int) bucket);
    }

    private long bucketOf(long id) {
        return (id - leastId) / bucketIds;
    }
}
