package io.coppice.engine.stack;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/// Walks a deep tree on a thread of its own, while the caller waits.
///
/// Virtual threads and those that apply a log have the JVM's default stack, which in an embedded server
/// is not ours to choose. A replica that overflowed on an entry could never get past it.
public final class DeepStack {
    /// Only the pages that are touched take memory.
    private static final long STACK_BYTES = 256 << 20;

    private static final ScopedValue<Boolean> INSIDE = ScopedValue.newInstance();

    private DeepStack() {}

    /// Returns or throws what `work` does.
    public static <T> T call(Supplier<T> work) {
        if (INSIDE.isBound()) {
            return work.get();
        }
        Thread.Builder threads =
                Thread.ofPlatform().name("deep-stack").daemon().stackSize(STACK_BYTES);
        try {
            return CompletableFuture.supplyAsync(
                            work,
                            task -> threads.start(() -> ScopedValue.where(INSIDE, true).run(task)))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
