package io.coppice.engine.exec;

import io.coppice.engine.prune.FieldReads;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.vector.BatchSink;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Who takes a plan node's rows.
///
/// @param drivers how many threads may push rows at once
/// @param sinks the sink of each such thread, numbered from zero; asked twice, it gives the same
/// @param fields for a scan that is read directly
public record RowConsumer(
        int drivers, IntFunction<BatchSink> sinks, ScanHints hints, @Nullable FieldReads fields) {
    public RowConsumer(int drivers, IntFunction<BatchSink> sinks, ScanHints hints) {
        this(drivers, sinks, hints, null);
    }

    /// Takes rows from one thread, so their order is kept.
    public static RowConsumer serial(BatchSink sink) {
        return new RowConsumer(1, _ -> sink, ScanHints.NONE);
    }

    /// Takes rows from several threads, one batch at a time.
    public static RowConsumer locked(int drivers, BatchSink sink) {
        if (drivers == 1) {
            return serial(sink);
        }
        ReentrantLock lock = new ReentrantLock();
        return new RowConsumer(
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
                ScanHints.NONE);
    }

    public BatchSink sink(int driver) {
        return sinks.apply(driver);
    }

    /// The same demand, with a step before each sink that passes batches on as they are.
    RowConsumer watched(UnaryOperator<BatchSink> watcher) {
        return through(watcher, hints).withFields(fields);
    }

    RowConsumer withFields(@Nullable FieldReads other) {
        return new RowConsumer(drivers, sinks, hints, other);
    }

    /// The demand on the input of an operator that each thread has its own copy of.
    RowConsumer through(UnaryOperator<BatchSink> operator, ScanHints inputHints) {
        return new RowConsumer(
                drivers,
                new PerDriver<>(drivers, driver -> operator.apply(sink(driver)))::get,
                inputHints);
    }

    public RowConsumer withHints(ScanHints other) {
        return new RowConsumer(drivers, sinks, other);
    }
}
