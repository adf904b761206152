package io.coppice.engine.exec;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.TimeUnit;

/// Keeps short statements from waiting behind a long task.
///
/// Tasks take turns on the carriers of virtual threads. Sessions and clients run on other threads,
/// which the kernel may keep waiting until its next tick, so while statements keep arriving a task
/// also offers its core. It does not otherwise, since each offer forfeits some of its fair share.
final class TimeSlice {
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(4);
    private static final long OFFER_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final long COMPANY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /// When a query last came to this JVM, roughly, so that busy sessions seldom write it.
    private static volatile long lastArrivalNanos = System.nanoTime();

    private final long startNanos;
    private volatile long turnStartNanos;
    private volatile long lastOfferNanos;
    private volatile boolean hasBegun;

    TimeSlice(long startNanos) {
        this.startNanos = startNanos;
    }

    /// Says that a query has come to this JVM.
    static void noteArrival() {
        long now = System.nanoTime();
        if (now - lastArrivalNanos > OFFER_NANOS) {
            lastArrivalNanos = now;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are not preempted.
    void giveWayIfDue() {
        long now = System.nanoTime();
        if (!hasBegun) {
            // Until its first rows a task mostly waits for them, and a short one is about to end.
            turnStartNanos = now;
            lastOfferNanos = now;
            hasBegun = true;
        }
        if (now - lastOfferNanos > OFFER_NANOS) {
            lastOfferNanos = now;
            long arrival = lastArrivalNanos;
            if (arrival - startNanos > 0 && now - arrival < COMPANY_NANOS) {
                Kernel.offerCore();
            }
        }
        if (now - turnStartNanos > TURN_NANOS) {
            Thread.yield();
            turnStartNanos = System.nanoTime();
        }
    }

    /// Linked at the first offer. A virtual thread's own yield never reaches the kernel.
    private static final class Kernel {
        private static final Linker LINKER = Linker.nativeLinker();
        private static final MethodHandle SCHED_YIELD =
                LINKER.defaultLookup()
                        .find("sched_yield")
                        .map(Kernel::handleOf)
                        .orElseGet(() -> MethodHandles.zero(void.class));

        static void offerCore() {
            try {
                SCHED_YIELD.invokeExact();
            } catch (Throwable e) {
                throw new IllegalStateException("sched_yield cannot fail", e);
            }
        }

        private static MethodHandle handleOf(MemorySegment function) {
            return LINKER.downcallHandle(function, FunctionDescriptor.ofVoid());
        }
    }
}
