package io.coppice.engine.exec;

import io.coppice.engine.prune.Hints;
import io.coppice.engine.vector.BatchSink;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/// Who takes a plan node's rows.
///
/// @param drivers how many threads may push rows at once
/// @param sinks the sink of each such thread, numbered from zero; asked twice, it gives the same
public record Demand(int drivers, IntFunction<BatchSink> sinks, Hints hints) {
    /// Takes rows from one thread, so their order is kept.
    public static Demand serial(BatchSink sink) {
        return new Demand(1, _ -> sink, Hints.NONE);
    }

    /// Takes rows from several threads, one batch at a time.
    public static Demand locked(int drivers, BatchSink sink) {
        if (drivers == 1) {
            return serial(sink);
        }
        ReentrantLock lock = new ReentrantLock();
        return new Demand(
                drivers,
                _ ->
                        batch -> {
                            lock.lock();
                            try {
                                return sink.accept(batch);
                            } finally {
                                lock.unlock();
                            }
                        },
                Hints.NONE);
    }

    public BatchSink sink(int driver) {
        return sinks.apply(driver);
    }

    /// The demand on the input of an operator that each thread has its own copy of.
    Demand through(UnaryOperator<BatchSink> operator, Hints inputHints) {
        return new Demand(
                drivers,
                new PerDriver<>(drivers, driver -> operator.apply(sink(driver)))::get,
                inputHints);
    }

    public Demand withHints(Hints other) {
        return new Demand(drivers, sinks, other);
    }
}
