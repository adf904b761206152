package io.coppice.engine.prune;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the consumers of a plan node know about which of its rows matter. Expressions and column
/// numbers refer to that node's columns.
///
/// @param firstRows if only those will be taken
public record ScanHints(
        List<JoinKey> joinKeys,
        @Nullable TopK topK,
        @Nullable SummarySink summaries,
        @Nullable FirstRows firstRows) {
    public static final ScanHints NONE = new ScanHints(List.of(), null, null, null);

    public record FirstRows(long count, boolean withTies) {}

    public record JoinKey(int column, KeyFilter filter) {}

    /// @param rowsNeeded if positive, every row of this node reaches the sort, which needs so many
    /// @param groupingWidth if positive, these rows are partial states, and what the sort needs so
    ///     many of is their groups, which have this many keys
    public record TopK(Expr key, TopKBoundary boundary, long rowsNeeded, int groupingWidth) {
        /// For rows that may not all reach the sort.
        public TopK uncounted() {
            return new TopK(key, boundary, 0, 0);
        }
    }

    /// An aggregate that can take whole chunks by their summaries. Any thread may call it.
    public interface SummarySink {
        /// @param summaries of each column over these rows, all of which count
        /// @return false if the rows must be read after all
        boolean offer(long rows, IntFunction<Summary> summaries);
    }

    public static ScanHints firstRows(long count, boolean withTies) {
        return new ScanHints(List.of(), null, null, new FirstRows(count, withTies));
    }

    public static ScanHints answeredBy(SummarySink sink) {
        return new ScanHints(List.of(), null, sink, null);
    }

    public boolean isEmpty() {
        return joinKeys.isEmpty() && topK == null && summaries == null && firstRows == null;
    }

    public ScanHints with(JoinKey joinKey) {
        return new ScanHints(
                Stream.concat(joinKeys.stream(), Stream.of(joinKey)).toList(),
                topK,
                summaries,
                firstRows);
    }

    public ScanHints withTopK(@Nullable TopK other) {
        return new ScanHints(joinKeys, other, summaries, firstRows);
    }

    /// The hints for the input of a projection.
    public ScanHints throughProjection(List<Expr> expressions) {
        if (isEmpty()) {
            return this;
        }
        ScanHints mapped = map(column -> expressions.get(column));
        boolean onlyColumns = expressions.stream().allMatch(Expr.Column.class::isInstance);

        SummarySink sink =
                summaries == null || !onlyColumns ? null : beforeProjection(summaries, expressions);
        return new ScanHints(mapped.joinKeys, mapped.topK, sink, firstRows);
    }

    private static SummarySink beforeProjection(SummarySink sink, List<Expr> columns) {
        IntUnaryOperator source = column -> ((Expr.Column) columns.get(column)).index();
        return (rows, byColumn) ->
                sink.offer(rows, column -> byColumn.apply(source.applyAsInt(column)));
    }

    /// The hints for an input whose rows may be dropped or repeated on the way.
    ///
    /// @param source the input expression that a column always equals, if there is one
    public ScanHints throughFilter(IntFunction<@Nullable Expr> source) {
        ScanHints mapped = map(source);
        return mapped.topK == null ? mapped : mapped.withTopK(mapped.topK.uncounted());
    }

    /// As [#throughFilter], where each row of the input still counts.
    public ScanHints map(IntFunction<@Nullable Expr> source) {
        List<JoinKey> keys = new ArrayList<>();
        for (JoinKey key : joinKeys) {
            Expr input = source.apply(key.column());
            if (input != null && columnOf(input) >= 0) {
                keys.add(new JoinKey(columnOf(input), key.filter()));
            }
        }
        if (topK == null
                || topK.key().columns().stream().anyMatch(column -> source.apply(column) == null)) {
            return new ScanHints(keys, null, null, null);
        }
        Expr key = topK.key().mapColumns(column -> requireNonNull(source.apply(column.index())));
        return new ScanHints(
                keys,
                Bindings.isVolatile(key)
                        ? null
                        : new TopK(key, topK.boundary(), topK.rowsNeeded(), topK.groupingWidth()),
                null,
                null);
    }

    /// The column whose values an expression gives, comparing as they do there; or -1.
    public static int columnOf(Expr expression) {
        return switch (expression) {
            case Expr.Column column -> column.index();
            case Expr.Relabel(var input, var type)
                    when (type.kind() == TypeKind.BPCHAR)
                            == (input.type().kind() == TypeKind.BPCHAR) ->
                    columnOf(input);
            default -> -1;
        };
    }
}
