package io.coppice.consensus;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.util.AwaitForSignal;

/// Wakes one thread, now or when it next waits. Ratis's own signal is lost if it comes just before the
/// wait, and an entry would then lie until the next heartbeat.
final class KeptSignal extends AwaitForSignal {
    private final Semaphore signals = new Semaphore(0);

    KeptSignal() {
        super("kept");
    }

    @Override
    public void await() throws InterruptedException {
        signals.acquire();
        signals.drainPermits();
    }

    @Override
    public boolean await(long time, TimeUnit unit) throws InterruptedException {
        boolean signalled = time > 0 && signals.tryAcquire(time, unit);
        signals.drainPermits();
        return signalled;
    }

    @Override
    public void signal() {
        signals.release();
    }
}
