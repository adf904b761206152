package io.coppice.datanode.rows;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/// Collects the versions that die at one stamp, to mark those of each run together.
public final class DeleteBatch {
    private final long stamp;
    private final Map<Run, IntStream.Builder> positions = new HashMap<>(4);

    public DeleteBatch(long stamp) {
        this.stamp = stamp;
    }

    public void add(Version version) {
        switch (version) {
            case BufferedRow row -> row.setDied(stamp);
            case StoredRow(Run run, int position) ->
                    positions.computeIfAbsent(run, _ -> IntStream.builder()).add(position);
        }
    }

    public void apply() {
        positions.forEach((run, dead) -> run.deletes().mark(stamp, dead.build().toArray()));
    }
}
