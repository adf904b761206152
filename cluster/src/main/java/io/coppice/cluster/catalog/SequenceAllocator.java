package io.coppice.cluster.catalog;

import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages.ValueRange;
import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.client.Scheduler;
import io.coppice.consensus.Replica;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Gives out sequences' values on the catalog's leader.
///
/// As in PostgreSQL, the log runs ahead of the values given, so a crash skips some and repeats none.
/// It runs further ahead for a sequence that is used quickly.
final class SequenceAllocator {
    private static final long LEAST_LEAD = 32;
    private static final long GREATEST_LEAD = 1 << 16;
    private static final Duration QUICKLY = Duration.ofMillis(20);

    private final class Cursor {
        long term;
        @Nullable Sequence definition;
        SequencePosition position = new SequencePosition(0, false);
        long valuesCovered;
        long lead = LEAST_LEAD;
        long loggedNanos = clock.after(QUICKLY.negated());
    }

    private final Replica<CatalogCommand> log;
    private final CatalogMachine machine;
    private final Scheduler clock;
    private final Map<Long, Cursor> cursors = new ConcurrentHashMap<>();

    SequenceAllocator(Replica<CatalogCommand> log, CatalogMachine machine, Scheduler clock) {
        this.clock = clock;
        this.log = log;
        this.machine = machine;
    }

    ValueRange next(Sequence sequence, long count) {
        Cursor cursor = cursors.computeIfAbsent(sequence.counter(), _ -> new Cursor());
        synchronized (cursor) {
            refresh(cursor, sequence);
            if (cursor.valuesCovered < count) {
                return logAhead(cursor, sequence, count);
            }
            long first = cursor.position.value() + sequence.increment();
            cursor.valuesCovered -= count;
            cursor.position = after(cursor.position, count, sequence);
            return new ValueRange(first, count);
        }
    }

    SequencePosition peek(Sequence sequence) {
        Cursor cursor = cursors.computeIfAbsent(sequence.counter(), _ -> new Cursor());
        synchronized (cursor) {
            refresh(cursor, sequence);
            return cursor.position;
        }
    }

    void set(Sequence sequence, long value, boolean called) {
        if (value < sequence.min() || value > sequence.max()) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "setval: value %d is out of bounds for sequence \"%s\" (%d..%d)",
                    value,
                    sequence.name(),
                    sequence.min(),
                    sequence.max());
        }
        Cursor cursor = cursors.computeIfAbsent(sequence.counter(), _ -> new Cursor());
        synchronized (cursor) {
            refresh(cursor, sequence);
            record(cursor, sequence.counter(), new SequencePosition(value, called));
            cursor.position = new SequencePosition(value, called);
        }
    }

    /// Takes back the log's lead, so that a clean stop skips no values.
    void settle() {
        cursors.forEach(
                (counter, cursor) -> {
                    synchronized (cursor) {
                        if (cursor.valuesCovered > 0
                                && cursor.term == log.serve()
                                && machine.sequence(counter) != null) {
                            record(cursor, counter, cursor.position);
                        }
                    }
                });
    }

    private void refresh(Cursor cursor, Sequence sequence) {
        long term = log.serve();
        if (cursor.term != term || !sequence.equals(cursor.definition)) {
            cursor.valuesCovered = 0;
            cursor.definition = sequence;
        }
        if (cursor.term != term) {
            cursor.position =
                    Objects.requireNonNullElse(
                            machine.sequence(sequence.counter()),
                            new SequencePosition(sequence.first(), false));
            cursor.term = term;
        }
    }

    private ValueRange logAhead(Cursor cursor, Sequence sequence, long count) {
        SequencePosition next = cursor.position.next(sequence);
        if (next == null) {
            boolean rising = sequence.increment() > 0;
            throw SqlError.of(
                    SqlState.SEQUENCE_GENERATOR_LIMIT_EXCEEDED,
                    "nextval: reached %s value of sequence \"%s\" (%d)",
                    rising ? "maximum" : "minimum",
                    sequence.name(),
                    rising ? sequence.max() : sequence.min());
        }
        boolean quick = clock.nanos() - cursor.loggedNanos < QUICKLY.toNanos();
        cursor.lead = quick ? Math.min(GREATEST_LEAD, cursor.lead * 2) : LEAST_LEAD;
        long further = next.stepsLeft(sequence, count - 1);
        SequencePosition last = after(next, further, sequence);
        long covered = last.stepsLeft(sequence, cursor.lead);
        record(cursor, sequence.counter(), after(last, covered, sequence));
        cursor.position = last;
        cursor.valuesCovered = covered;
        cursor.loggedNanos = clock.nanos();
        return new ValueRange(next.value(), further + 1);
    }

    private static SequencePosition after(SequencePosition from, long steps, Sequence sequence) {
        return new SequencePosition(from.value() + steps * sequence.increment(), true);
    }

    private void record(Cursor cursor, long counter, SequencePosition position) {
        cursor.valuesCovered = 0;
        if (!(Boolean)
                log.submit(new CatalogCommand.MoveSequence(cursor.term, counter, position))) {
            throw LeadershipErrors.notLeading(Topology.CATALOG_GROUP);
        }
    }
}
