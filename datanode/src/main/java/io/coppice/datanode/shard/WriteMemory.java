package io.coppice.datanode.shard;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/// One holder's part of the heap that uncommitted rows may take in this JVM. One thread uses it at a time.
///
/// Nobody waits for room, since those who have it may be waiting for a lock. Once the budget is spent,
/// whoever holds more than an equal share writes its rows to a segment, and is slowed by that.
public final class WriteMemory {
    private static final long BUDGET_BYTES = Runtime.getRuntime().maxMemory() / 16;

    /// Fewer rows than this are not worth a file.
    private static final long LEAST_SHARE_BYTES = 64 << 10;

    private static final AtomicLong TOTAL_BYTES = new AtomicLong();
    private static final AtomicInteger HOLDERS = new AtomicInteger();

    private long bytes;

    /// Says how much it holds now. It must end at zero.
    public void hold(long now) {
        long counted = now < LEAST_SHARE_BYTES ? 0 : now;
        if (counted != bytes) {
            TOTAL_BYTES.addAndGet(counted - bytes);
            HOLDERS.addAndGet(Long.signum(counted) - Long.signum(bytes));
            bytes = counted;
        }
    }

    /// Whether it must write out what it holds.
    public boolean isOverShare() {
        return bytes > 0
                && TOTAL_BYTES.get() > BUDGET_BYTES
                && bytes * HOLDERS.get() >= BUDGET_BYTES;
    }
}
