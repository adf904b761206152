package io.coppice.datanode.key;

import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// For each token of some rows, the positions of those that have it. Any thread may read it.
public final class PostingLists {
    private final BytesVector tokens;

    /// For each rank, the place of its token.
    private final int[] order;

    /// One more than there are tokens, so that each list ends where the next starts.
    private final int[] starts;

    private final int[] positions;

    private PostingLists(BytesVector tokens, int[] order, int[] starts, int[] positions) {
        this.tokens = tokens;
        this.order = order;
        this.starts = starts;
        this.positions = positions;
    }

    /// How many tokens there are. Their ranks follow their order.
    public int count() {
        return order.length;
    }

    public int postings() {
        return positions.length;
    }

    public Bytes token(int rank) {
        return tokens.bytes(order[rank]);
    }

    public RoaringBitmap rows(int rank) {
        RoaringBitmap rows = new RoaringBitmap();
        addRows(rank, rows);
        return rows;
    }

    /// Adds the rows that have a token which starts with `prefix`.
    public void addRowsWith(Bytes prefix, RoaringBitmap rows) {
        int rank = 0;
        for (int high = count(); rank < high; ) {
            int middle = (rank + high) >>> 1;
            if (token(middle).compareTo(prefix) < 0) {
                rank = middle + 1;
            } else {
                high = middle;
            }
        }
        for (; rank < count() && token(rank).startsWith(prefix); rank++) {
            addRows(rank, rows);
        }
    }

    private void addRows(int rank, RoaringBitmap rows) {
        rows.addN(positions, starts[rank], starts[rank + 1] - starts[rank]);
    }

    /// Numbers the tokens as they come, and groups the rows by a counting sort. For one thread.
    public static final class Builder {
        private final GroupTable numbering = new GroupTable(1);
        private final BytesBuilder distinct = new BytesBuilder(SqlType.BYTEA);
        private int[] numbers = new int[1024];
        private int[] rows = new int[1024];
        private int size;

        /// @param owners for each token, the position of its row less `first`
        public void add(BytesVector tokens, int[] owners, int first) {
            if (owners.length == 0) {
                return;
            }
            int[] found = numbering.add(new Batch(owners.length, tokens));
            distinct.append(tokens, numbering.firstRows(), numbering.newGroups());
            if (size + owners.length > numbers.length) {
                numbers = Arrays.copyOf(numbers, (size + owners.length) * 3 / 2);
                rows = Arrays.copyOf(rows, numbers.length);
            }
            for (int i = 0; i < owners.length; i++) {
                numbers[size] = found[i];
                rows[size++] = first + owners[i];
            }
        }

        /// About the most heap that it takes, [#build] included, from what it holds and not from how it does.
        public long estimatedBytes() {
            return 16L * size + 128L * distinct.size();
        }

        public PostingLists build() {
            BytesVector tokens = (BytesVector) distinct.build();
            int[] order =
                    RowSorter.order(
                            new Batch(distinct.size(), tokens), List.of(SortKey.ascending(0)));
            int[] next = new int[order.length];
            for (int i = 0; i < size; i++) {
                next[numbers[i]]++;
            }
            int[] starts = new int[order.length + 1];
            for (int rank = 0; rank < order.length; rank++) {
                starts[rank + 1] = starts[rank] + next[order[rank]];
                next[order[rank]] = starts[rank];
            }
            int[] positions = new int[size];
            for (int i = 0; i < size; i++) {
                positions[next[numbers[i]]++] = rows[i];
            }
            return new PostingLists(tokens, order, starts, positions);
        }
    }
}
