package io.coppice.datanode.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RowBufferTest {
    private static final StoredColumn AMOUNT = new StoredColumn(1, "amount", SqlType.NUMERIC, null);
    private static final StoredColumn NOTE =
            new StoredColumn(
                    2, "note", SqlType.TEXT, new Expr.Constant(SqlType.TEXT, Bytes.of("none")));

    private final RowBuffer buffer = new RowBuffer();
    private long nextId = 1;

    private void add(long stamp, List<StoredColumn> columns, @Nullable Object... values) {
        @Nullable Object[] row = Arrays.copyOf(values, values.length + 1);
        row[values.length] = nextId++;
        List<SqlType> types = TableLayout.typesOf(TableLayout.with(columns, StoredColumn.ROW_ID));
        Batch batch = Batch.ofRows(types, Collections.singletonList(row));
        buffer.append(BufferedRow.of(Lists.map(columns, StoredColumn::id), batch, 0, stamp));
    }

    private void addAmount(long stamp, @Nullable Numeric amount) {
        add(stamp, List.of(AMOUNT), amount);
    }

    @Test
    void aReaderKeepsItsRowsAndTheirBoundsWhileMoreArrive() {
        addAmount(1, Numeric.of(5, 0));
        BufferChunk.Prefix early = buffer.chunks().getFirst();
        assertThat(early.summary(AMOUNT).max()).isEqualTo(Numeric.of(5, 0));
        addAmount(2, null);
        addAmount(3, Numeric.of(75, 1));
        BufferChunk.Prefix late = buffer.chunks().getFirst();

        assertThat(late.summary(AMOUNT))
                .isEqualTo(new Summary(3, 1, Numeric.of(5, 0), Numeric.of(75, 1), true));
        assertThat(early.summary(AMOUNT))
                .isEqualTo(new Summary(1, 0, Numeric.of(5, 0), Numeric.of(5, 0), true));
        assertThat(early.read(List.of(AMOUNT)).row(0)).containsExactly(Numeric.of(5, 0));
        assertThat(early.isWhollyVisibleAt(1)).isTrue();
        assertThat(late.isWhollyVisibleAt(2)).isFalse();

        buffer.rows().getFirst().setDied(5);
        assertThat(late.isWhollyVisibleAt(4)).isTrue();
        assertThat(late.isWhollyVisibleAt(5)).isFalse();
    }

    @Test
    void rowsOfSeveralShapesAreReadInAnyOrder() {
        addAmount(1, Numeric.of(1, 0));
        addAmount(2, Numeric.of(2, 0));
        add(3, List.of(AMOUNT, NOTE), null, Bytes.of("new"));

        Batch rows =
                BufferedRow.toBatch(
                        buffer.rows().reversed(), List.of(NOTE, AMOUNT, StoredColumn.ROW_VERSION));

        assertThat(rows.row(0)).containsExactly(Bytes.of("new"), null, 3L);
        assertThat(rows.row(1)).containsExactly(Bytes.of("none"), Numeric.of(2, 0), 2L);
        assertThat(rows.row(2)).containsExactly(Bytes.of("none"), Numeric.of(1, 0), 1L);
    }

    @Test
    void undoneRowsGiveTheirMemoryBackAndTheirColumnsIdsToOtherTypes() {
        addAmount(1, Numeric.of(1, 0));
        long bytes = buffer.estimatedBytes();
        for (int row = 0; row < 3 * Batch.TARGET_ROWS; row++) {
            add(2, List.of(AMOUNT, NOTE), null, Bytes.of("undone"));
        }
        assertThat(buffer.chunks()).hasSize(4);

        buffer.removeBornAfter(1);
        assertThat(buffer.estimatedBytes()).isEqualTo(bytes);

        StoredColumn count = new StoredColumn(NOTE.id(), "count", SqlType.INT4, null);
        add(3, List.of(AMOUNT, count), null, 9L);
        assertThat(Lists.map(buffer.chunks(), chunk -> chunk.summary(count).max()))
                .containsExactly(null, 9L);
    }

    /// An inner statement's row is undone after its outer statement has written on.
    @Test
    void anUndoneRowDoesNotHideTheKeyOfTheNextInItsPlace() {
        IndexLayout index = indexOnAmount();
        Numeric amount = Numeric.of(7, 0);
        KeyRange key = KeyRange.only(index.format().encode(new Object[] {amount}));
        addAmount(2, amount);
        addAmount(1, Numeric.of(1, 0));
        buffer.removeBornAfter(1);
        assertThat(buffer.find(index, key, row -> !row.isDead())).isNull();
        buffer.removeBornAfter(0);

        addAmount(3, amount);

        assertThat(buffer.find(index, key, row -> !row.isDead())).isNotNull();
    }

    private static IndexLayout indexOnAmount() {
        Column amount = Column.of(AMOUNT.id(), AMOUNT.name(), AMOUNT.type());
        Index index =
                new Index(
                        20001,
                        20000,
                        "by_amount",
                        Index.Kind.BTREE,
                        List.of(Index.Key.of(amount)),
                        List.of(),
                        Index.Uniqueness.NULLS_DISTINCT,
                        null,
                        Map.of(),
                        null);
        Table table = Table.empty(20000, 2200, "payment", 1, 1).edited(draft -> draft.add(amount));
        return new IndexLayout(table, index);
    }
}
