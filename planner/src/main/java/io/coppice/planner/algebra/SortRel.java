package io.coppice.planner.algebra;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// ORDER BY, OFFSET and LIMIT. `offset` and `count` are bigints that read no column; null means none.
public final class SortRel extends CoppiceRel {
    public static final RexNode NONE = Rex.nullOf(SqlType.INT8);

    public final List<SortKey> keys;
    public final RexNode offset;
    public final RexNode count;
    public final boolean withTies;

    public SortRel(
            RelNode input, List<SortKey> keys, RexNode offset, RexNode count, boolean withTies) {
        super(input);
        this.keys = keys;
        this.offset = offset;
        this.count = count;
        this.withTies = withTies;
    }

    public static RelNode sorted(RelNode input, List<SortKey> keys) {
        return keys.isEmpty() ? input : new SortRel(input, keys, NONE, NONE, false);
    }

    public boolean limits() {
        return !RexTrees.isNullConstant(offset) || !RexTrees.isNullConstant(count);
    }

    /// How many rows of the input can matter: the offset plus the count, or null for all.
    public RexNode end() {
        if (RexTrees.isNullConstant(offset) || RexTrees.isNullConstant(count)) {
            return count;
        }
        RexNode skipped =
                Rex.ifElse(
                        Rex.compare(Comparison.GREATER, offset, Rex.int8(0)), offset, Rex.int8(0));
        RexNode fits =
                Rex.compare(
                        Comparison.LESS_OR_EQUAL,
                        count,
                        Rex.invoke("-(int8,int8)", Rex.int8(Long.MAX_VALUE), skipped));
        return Rex.nullUnless(fits, Rex.invoke("+(int8,int8)", count, skipped));
    }

    public SortRel over(RelNode input, IntUnaryOperator newIndex) {
        return new SortRel(input, CallColumns.renumber(keys, newIndex), offset, count, withTies);
    }

    @Override
    List<SqlType> types() {
        return Rels.types(input());
    }

    @Override
    List<?> terms() {
        return List.of(keys, offset, count, withTies);
    }

    @Override
    RelNode withInputs(List<RelNode> inputs) {
        return new SortRel(inputs.getFirst(), keys, offset, count, withTies);
    }

    @Override
    List<RexNode> expressions() {
        return List.of(offset, count);
    }

    @Override
    RelNode mapExpressions(UnaryOperator<RexNode> change) {
        return new SortRel(input(), keys, change.apply(offset), change.apply(count), withTies);
    }

    /// The rows that this node would keep if it ran for each group of equal `partition` columns, in no order.
    /// Here the offset and the count may read those columns.
    public RelNode withinEach(List<Integer> partition) {
        RelNode rows = input();
        if (!RexTrees.isNullConstant(count)) {
            rows =
                    keep(
                            rows,
                            withTies ? WindowCall.Kind.RANK : WindowCall.Kind.ROW_NUMBER,
                            partition,
                            Comparison.LESS_OR_EQUAL,
                            end());
        }
        return RexTrees.isNullConstant(offset)
                ? rows
                : keep(rows, WindowCall.Kind.ROW_NUMBER, partition, Comparison.GREATER, offset);
    }

    private RelNode keep(
            RelNode rows,
            WindowCall.Kind numbering,
            List<Integer> partition,
            Comparison comparison,
            RexNode bound) {
        RelNode numbered = WindowRel.numbering(rows, numbering, partition, keys);
        return Rels.trim(
                Rels.filter(
                        numbered,
                        Rex.or(
                                Rex.isNull(bound),
                                Rex.compare(comparison, Rels.lastColumn(numbered), bound))),
                Rels.width(rows));
    }
}
