package io.coppice.datanode.shard;

import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Reads of a group's shards, in bounded memory. Past its limit it forgets conditions and then joins ranges, so it
/// may come to cover more than was read, and never less. Any thread may call it.
final class ReadSet {
    private final Map<Shard, List<ShardRead>> reads = new HashMap<>();
    private final long maxBytes;
    private long bytes;

    /// Above the limit only if one range for each index of each shard is too much already.
    private long coarsenAt;

    ReadSet(long maxBytes) {
        this.maxBytes = maxBytes;
        coarsenAt = maxBytes;
    }

    synchronized void add(Shard shard, ShardRead read) {
        List<ShardRead> ofShard = reads.computeIfAbsent(shard, _ -> new ArrayList<>());
        if (ofShard.isEmpty() || !ofShard.getLast().equals(read)) {
            ofShard.add(read);
            bytes += read.estimatedBytes();
            if (bytes > coarsenAt) {
                coarsen();
            }
        }
    }

    /// Starts with the shard that takes most, so that a few reads of one table stay exact beside many of another.
    private void coarsen() {
        List<List<ShardRead>> shrinking = new ArrayList<>(reads.values());
        while (bytes > maxBytes / 2 && !shrinking.isEmpty()) {
            long largest = Collections.max(Lists.map(shrinking, ReadSet::bytesOf));
            shrinking.removeIf(ofShard -> bytesOf(ofShard) > largest / 2 && !shrink(ofShard));
        }
        coarsenAt = Math.max(maxBytes, 2 * bytes);
    }

    /// Returns false if there is nothing left to join.
    private boolean shrink(List<ShardRead> ofShard) {
        long before = bytesOf(ofShard);
        List<ShardRead> fewer =
                Lists.map(
                        ofShard.stream().collect(Collectors.groupingBy(ReadSet::indexOf)).values(),
                        ShardRead::covering);
        if (bytesOf(fewer) >= before) {
            fewer = Lists.map(fewer, ShardRead::halved);
        }
        ofShard.clear();
        ofShard.addAll(fewer);
        long saved = before - bytesOf(fewer);
        bytes -= saved;
        return saved > 0;
    }

    private static long indexOf(ShardRead read) {
        return read.index() == null ? 0 : read.index().oid();
    }

    private static long bytesOf(List<ShardRead> reads) {
        return reads.stream().mapToLong(ShardRead::estimatedBytes).sum();
    }

    synchronized long estimatedBytes() {
        return bytes;
    }

    synchronized boolean contains(Shard shard) {
        return reads.containsKey(shard);
    }

    synchronized boolean isEmpty() {
        return reads.isEmpty();
    }

    synchronized void copyTo(Map<Shard, List<ShardRead>> all) {
        reads.forEach(
                (shard, ofShard) ->
                        all.computeIfAbsent(shard, _ -> new ArrayList<>()).addAll(ofShard));
    }
}
