package io.coppice.datanode.rows;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.key.IndexMethod;
import io.coppice.datanode.key.KeyFormat;
import io.coppice.datanode.key.TokenFormat;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A btree or an inverted index, as storage needs it.
public final class IndexLayout {
    private final Index index;
    private final KeyFormat format;
    private final List<StoredColumn> inputs;
    private final List<Expr> keys;
    private final @Nullable Expr predicate;
    private final boolean plain;

    IndexLayout(Table table, Index index) {
        this.index = index;
        format = KeyFormat.of(index);
        plain = index.predicate() == null && index.leadingColumnIds().size() == index.keys().size();
        List<Integer> ids = plain ? index.leadingColumnIds() : index.columnsRead();
        inputs = ids.stream().map(id -> table.column(id).stored()).toList();
        keys = index.keys().stream().map(key -> key.expression().over(ids)).toList();
        predicate = index.predicate() == null ? null : index.predicate().over(ids);
    }

    public long oid() {
        return index.oid();
    }

    public Index index() {
        return index;
    }

    public IndexMethod method() {
        return isInverted() ? new TokenFormat(index) : format;
    }

    public boolean isInverted() {
        return index.isInverted();
    }

    public KeyFormat format() {
        return format;
    }

    /// The columns that keys are made from.
    public List<StoredColumn> inputs() {
        return inputs;
    }

    /// Whether it has every row, and its keys are the [#inputs] themselves.
    public boolean isPlain() {
        return plain;
    }

    /// Whether no two live rows may have this key.
    public boolean mustBeUnique(byte[] key) {
        return index.isDeclaredUnique()
                && (index.uniqueness() == Index.Uniqueness.NULLS_NOT_DISTINCT
                        || !KeyFormat.hasNull(key));
    }

    public boolean reads(Collection<Integer> columnIds) {
        return Lists.any(inputs, input -> columnIds.contains(input.id()));
    }

    List<Expr> keys() {
        return keys;
    }

    @Nullable Expr predicate() {
        return predicate;
    }
}
