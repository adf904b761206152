package io.coppice.coordinator.session;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.vector.Batch;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.ast.Utility.DeclareCursor.Scroll;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A position in a result that is computed only as far as it is read. Position 0 is before the first
/// row, and one more than the number of rows is after the last.
final class Cursor implements AutoCloseable {
    /// One that was not declared SCROLL keeps no more than this for going back.
    private static final long OPTIONAL_SCROLL_BYTES = 256 << 20;

    private final ResultSpool rows;
    private final int width;
    private final BooleanSupplier readMore;
    private final Runnable stop;
    private Scroll scroll;
    private @Nullable UnaryOperator<Batch> filter;
    private long position;

    /// How many rows before the position the filter has left out.
    private long skipped;

    /// @param width how many of the columns of `rows` are the client's
    /// @param readMore adds to `rows`, or returns false at their end
    /// @param stop ends the query early
    Cursor(ResultSpool rows, int width, Scroll scroll, BooleanSupplier readMore, Runnable stop) {
        this.rows = rows;
        this.width = width;
        this.scroll = scroll;
        this.readMore = readMore;
        this.stop = stop;
    }

    void forbidScroll() {
        scroll = Scroll.NO_SCROLL;
    }

    /// Has it give only the rows that `kept` leaves when their turn comes. It then goes only forward.
    ///
    /// @param kept is given the further columns too
    void filterBy(UnaryOperator<Batch> kept) {
        filter = kept;
        forbidScroll();
    }

    /// Moves as FETCH does, and returns the number of rows.
    long fetch(Utility.Fetch.Direction direction, long count, Consumer<Batch> out) {
        if (count == 0 && direction != Utility.Fetch.Direction.ABSOLUTE && !isOnRow()) {
            return 0; // There is no row to go back for.
        }
        return switch (direction) {
            case FORWARD ->
                    count > 0
                            ? forward(count, out)
                            : count < 0 ? backward(-count, out) : moveTo(position, out);
            case BACKWARD -> fetch(Utility.Fetch.Direction.FORWARD, -count, out);
            case RELATIVE ->
                    moveTo(
                            count > Long.MAX_VALUE - position ? Long.MAX_VALUE : position + count,
                            out);
            case ABSOLUTE ->
                    moveTo(
                            count > 0
                                    ? Math.max(count, count + skipped)
                                    : count == 0 ? 0 : readToEnd() + 1 + count,
                            out);
        };
    }

    /// As [#fetch] without the rows, so it need not go back for the current one.
    long move(Utility.Fetch.Direction direction, long count) {
        return count == 0 && direction != Utility.Fetch.Direction.ABSOLUTE && isOnRow()
                ? 1
                : fetch(direction, count, _ -> {});
    }

    private boolean isOnRow() {
        return position > 0 && position <= rows.size();
    }

    long position() {
        return position;
    }

    /// The further columns of the row that it is on, if it is on one.
    Optional<Batch> furtherColumns() {
        if (!isOnRow()) {
            return Optional.empty();
        }
        List<Batch> row = new ArrayList<>();
        rows.read(position - 1, position, row::add);
        return Optional.of(
                row.getFirst().select(Lists.range(width, row.getFirst().columns().length)));
    }

    /// Returns the number of rows.
    long readToEnd() {
        has(Long.MAX_VALUE);
        return rows.size();
    }

    @Override
    public void close() {
        stop.run();
        rows.close();
    }

    private long forward(long count, Consumer<Batch> out) {
        long done = 0;
        while (done < count && has(position + 1)) {
            long step = Math.min(count - done, rows.size() - position);
            long skippedBefore = skipped;
            rows.read(position, position + step, batch -> give(batch, out));
            position += step;
            done += step - (skipped - skippedBefore);
            if (!scrolls()) {
                rows.forgetBefore(position - 1);
            }
        }
        position = done < count ? rows.size() + 1 : position;
        return done;
    }

    private void give(Batch batch, Consumer<Batch> out) {
        Batch kept = filter == null ? batch : filter.apply(batch);
        skipped += batch.size() - kept.size();
        if (kept.size() > 0) {
            out.accept(shown(kept));
        }
    }

    private long backward(long count, Consumer<Batch> out) {
        requireScroll();
        long done = 0;
        while (done < count && position > 0) {
            done += moveTo(position - 1, out);
        }
        return done;
    }

    private long moveTo(long target, Consumer<Batch> out) {
        if (target <= position && position > 0) {
            requireScroll();
        }
        if (target <= 0) {
            position = 0;
            return 0;
        }
        position = Math.min(position, target - 1);
        if (position < target - 1) {
            forward(target - 1 - position, _ -> {});
        }
        return forward(1, out);
    }

    private boolean has(long row) {
        while (rows.size() < row) {
            if (!readMore.getAsBoolean()) {
                break;
            }
        }
        return rows.size() >= row;
    }

    private Batch shown(Batch batch) {
        return new Batch(batch.size(), Arrays.copyOf(batch.columns(), width));
    }

    boolean scrolls() {
        return scroll == Scroll.SCROLL
                || (scroll == Scroll.UNSPECIFIED && rows.bytesAppended() <= OPTIONAL_SCROLL_BYTES);
    }

    private void requireScroll() {
        if (!scrolls()) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "cursor can only scan forward")
                    .hint("Declare it with SCROLL option to enable backward scan.");
        }
    }
}
