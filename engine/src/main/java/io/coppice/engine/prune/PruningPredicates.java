package io.coppice.engine.prune;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Environment;
import io.coppice.engine.like.LikePattern;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/// Compiles conditions into tests, which tell from summaries what a condition may come to.
public final class PruningPredicates {
    private static final String MAX_IN_LIST = "coppice.bloom_max_in_list";
    private static final String DEFAULT_MAX_IN_LIST = "32";
    private static final Set<String> LIKE = Set.of("~~(text,text)", "~~(bpchar,text)");
    private static final Set<String> STARTS_WITH =
            Set.of("starts_with(text,text)", "^@(text,text)");

    /// Any thread may call it.
    @FunctionalInterface
    public interface ChunkTest {
        TruthValues over(ColumnFacts facts);
    }

    private final Environment environment;

    public PruningPredicates(Environment environment) {
        this.environment = environment;
    }

    /// @param condition with its parameters bound
    public ChunkTest compile(Expr condition) {
        return switch (condition) {
            case Expr.And(var terms) -> combining(terms, TruthValues.TRUE, TruthValues::and);
            case Expr.Or(var terms) -> combining(terms, TruthValues.FALSE, TruthValues::or);
            case Expr.Not(var input) -> {
                ChunkTest test = compile(input);
                yield facts -> test.over(facts).not();
            }
            case Expr.IsNull(var input) ->
                    summarizing(
                            input,
                            values ->
                                    new TruthValues(values.nulls() > 0, !values.allNull(), false));

            case Expr.Compare(var operator, var left, Expr.Constant right)
                    when operator == Comparison.EQUAL ->
                    oneOf(left, List.of(right));
            case Expr.Compare(var operator, var left, var right) ->
                    comparing(operator, left, right);
            case Expr.In(var input, var items)
                    when items.stream().allMatch(Expr.Constant.class::isInstance) ->
                    oneOf(input, items.stream().map(Expr.Constant.class::cast).toList());
            case Expr.Call(var signature, var arguments, _)
                    when arguments.size() == 2
                            && arguments.getLast() instanceof Expr.Constant(_, var value)
                            && value != null ->
                    calling(signature, arguments.getFirst(), value);
            case Expr.Constant(_, var truth) ->
                    _ ->
                            truth == null
                                    ? TruthValues.NULL
                                    : (Boolean) truth ? TruthValues.TRUE : TruthValues.FALSE;
            default -> comparing(Comparison.EQUAL, condition, Expr.Constant.TRUE);
        };
    }

    private ChunkTest combining(
            List<Expr> terms, TruthValues neutral, BinaryOperator<TruthValues> combine) {
        List<ChunkTest> predicates = terms.stream().map(this::compile).toList();
        return facts -> {
            TruthValues all = neutral;
            for (ChunkTest test : predicates) {
                all = combine.apply(all, test.over(facts));
            }
            return all;
        };
    }

    private ChunkTest summarizing(Expr input, Function<Summary, TruthValues> test) {
        Bounds bounds = Bounds.of(input, environment);
        return facts -> {
            Summary values = bounds.over(facts);
            return values == null ? TruthValues.ANY : test.apply(values);
        };
    }

    private ChunkTest comparing(Comparison operator, Expr left, Expr right) {
        Bounds leftBounds = Bounds.of(left, environment);
        Bounds rightBounds = Bounds.of(right, environment);
        return facts -> {
            Summary first = leftBounds.over(facts);
            Summary second = first == null ? null : rightBounds.over(facts);
            return first == null || second == null
                    ? TruthValues.ANY
                    : compare(operator, left.type(), first, second);
        };
    }

    private static TruthValues compare(
            Comparison operator, SqlType type, Summary left, Summary right) {
        if (left.allNull() || right.allNull()) {
            return TruthValues.NULL;
        }
        if (left.min() == null
                || left.max() == null
                || right.min() == null
                || right.max() == null) {
            return TruthValues.ANY;
        }
        int lowest = Integer.signum(type.compare(left.min(), right.max()));
        int highest = Integer.signum(type.compare(left.max(), right.min()));
        boolean mayHold = false;
        boolean mayFail = false;
        for (int order = lowest; order <= highest; order++) {
            mayHold |= operator.holds(order);
            mayFail |= !operator.holds(order);
        }
        return new TruthValues(mayHold, mayFail, left.nulls() + right.nulls() > 0);
    }

    private ChunkTest oneOf(Expr input, List<Expr.Constant> items) {
        SqlType type = input.type();
        Comparator<Object> order = (left, right) -> type.compare(left, right);
        NavigableSet<Object> sorted = new TreeSet<>(order);
        items.forEach(item -> Optional.ofNullable(item.value()).ifPresent(sorted::add));
        TruthValues nullItem =
                items.stream().anyMatch(item -> item.value() == null)
                        ? TruthValues.NULL
                        : TruthValues.FALSE;
        int column = ScanHints.columnOf(input);
        int mostProbes =
                Integer.parseInt(
                        environment.settings().getOrDefault(MAX_IN_LIST, DEFAULT_MAX_IN_LIST));
        long[] hashes =
                column < 0 || sorted.size() > mostProbes
                        ? null
                        : sorted.stream().mapToLong(value -> type.hash(value)).toArray();
        Bounds bounds = Bounds.of(input, environment);
        return facts -> {
            Summary values = bounds.over(facts);
            if (values == null || values.min() == null || values.max() == null) {
                return values != null && values.allNull() ? TruthValues.NULL : TruthValues.ANY;
            }
            Object nearest = sorted.ceiling(values.min());
            boolean mayMatch =
                    nearest != null
                            && order.compare(nearest, values.max()) <= 0
                            && (hashes == null || facts.mayContainAny(column, hashes));
            boolean mayMiss = !mayMatch || order.compare(values.min(), values.max()) != 0;
            return new TruthValues(mayMatch, mayMiss, values.nulls() > 0).or(nullItem);
        };
    }

    private ChunkTest calling(String signature, Expr input, Object constant) {
        if (constant instanceof SqlArray array && signature.equals(ShardPruner.EQUALS_ANY)) {
            return array.elements().isEmpty()
                    ? _ -> TruthValues.FALSE
                    : oneOf(
                            input,
                            array.elements().stream()
                                    .map(element -> new Expr.Constant(input.type(), element))
                                    .toList());
        }
        if (constant instanceof Bytes prefix && STARTS_WITH.contains(signature)) {
            return startingWith(input, prefix, true);
        }
        if (constant instanceof Bytes text && LIKE.contains(signature)) {
            try {
                LikePattern pattern = new LikePattern(text);
                return startingWith(input, pattern.prefix(), pattern.isPrefixOnly());
            } catch (SqlError raisedByTheFirstRow) {
                return _ -> TruthValues.ANY;
            }
        }
        return _ -> TruthValues.ANY;
    }

    /// @param suffices whether every value with the prefix matches
    private ChunkTest startingWith(Expr input, Bytes prefix, boolean suffices) {
        // LIKE sees the padding of char(n), and its bounds lack it.
        boolean padded = input.type().kind() == TypeKind.BPCHAR;
        Bytes wanted = padded ? prefix.withoutTrailingSpaces() : prefix;
        return summarizing(
                input,
                values -> {
                    if (!(values.min() instanceof Bytes min && values.max() instanceof Bytes max)) {
                        return values.allNull() ? TruthValues.NULL : TruthValues.ANY;
                    }
                    int lowest = head(min, wanted.length()).compareTo(wanted);
                    int highest = head(max, wanted.length()).compareTo(wanted);
                    return new TruthValues(
                            lowest <= 0 && highest >= 0,
                            !suffices || padded || lowest != 0 || highest != 0,
                            values.nulls() > 0);
                });
    }

    private static Bytes head(Bytes value, int length) {
        return new Bytes(
                value.array(), value.start(), value.start() + Math.min(length, value.length()));
    }
}
