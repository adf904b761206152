package io.coppice.planner.distribute;

import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.model.PartitionDirectory;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlArray;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.estimate.ParameterValues;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// Finds the partitions that may hold the keys which meet a condition, without looking at the others.
///
/// @param subject reads the first part of the partition key as column 0
record PartitionSearch(PartitionDirectory directory, Expr subject)
        implements ParameterValues.Question<BitSet> {
    /// Each set of partitions gets a plan of its own. Larger sets seldom repeat, so they share the plan for all.
    private static final int FEW_PARTITIONS = 3;

    private static final int SMALL_SHARE = 16;

    /// In the table's order.
    static List<Partitioning.Partition> of(Table table, RexNode onKey, ParameterValues values) {
        PartitionDirectory directory = PartitionDirectory.of(table);
        BitSet found = values.ask(new PartitionSearch(directory, EngineExpressions.lower(onKey)));
        return found.stream().mapToObj(directory.partitioning().partitions()::get).toList();
    }

    @Override
    public BitSet answer(Expr bound) {
        BitSet found = meeting(bound);
        int most =
                Math.max(
                        FEW_PARTITIONS, directory.partitioning().partitions().size() / SMALL_SHARE);
        return found.cardinality() > most && ParameterValues.varies(subject)
                ? directory.all()
                : found;
    }

    private BitSet meeting(Expr condition) {
        return switch (condition) {
            case Expr.Compare(var operator, _, var value) when operator == Comparison.EQUAL ->
                    taking(List.of(value));
            case Expr.In(_, var items) -> taking(items);
            case Expr.Call(_, var arguments, _)
                    when arguments.getLast() instanceof Expr.Constant(var type, SqlArray array) ->
                    taking(
                            array.elements().stream()
                                    .<Expr>map(
                                            element ->
                                                    new Expr.Constant(type.elementType(), element))
                                    .toList());
            case Expr.Or(var terms) -> {
                BitSet any = new BitSet();
                terms.forEach(term -> any.or(meeting(term)));
                yield any;
            }
            case Expr.And _, Expr.Compare _ -> meetingAll(condition.conjuncts());
            default -> directory.all();
        };
    }

    private BitSet meetingAll(List<Expr> terms) {
        BitSet found = directory.all();
        Object low = null;
        Object high = null;
        for (Expr term : terms) {
            if (!(term instanceof Expr.Compare(var operator, _, var bound))
                    || operator == Comparison.EQUAL) {
                found.and(meeting(term));
            } else if (bound instanceof Expr.Constant(_, var value)) {
                low = operator.holds(-1) ? low : value;
                high = operator.holds(1) ? high : value;
            }
        }
        if (low != null || high != null) {
            found.and(directory.between(low, high));
        }
        return found;
    }

    private BitSet taking(List<Expr> values) {
        boolean hashed = directory.partitioning().strategy() == Partitioning.Strategy.HASH;
        BitSet found = new BitSet();
        for (Expr value : values) {
            if (!(value instanceof Expr.Constant(var type, var key))
                    || (hashed && !KeyConversion.isNeedless(directory.types().getFirst(), type))) {
                return directory.all();
            }
            found.or(directory.taking(key));
        }
        return found;
    }
}
