package io.coppice.engine.prune;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.LongRange;
import io.coppice.engine.expr.ScaledRange;
import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Site;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;

/// Finds the shards that can hold a key which meets a condition.
public final class ShardPruner {
    static final String EQUALS_ANY = "equals_any(anyelement,anyarray)";

    /// A range of integers is listed if it has at most so many for each shard.
    private static final int RANGE_KEYS_PER_SHARD = 4;

    private final ShardRouter router;

    private ShardPruner(ShardRouter router) {
        this.router = router;
    }

    /// The shard indexes, rising, and never none. A lone equality always gives exactly one.
    public static List<Integer> shards(Site.Shards site, Bindings bindings) {
        ShardPruner pruner = new ShardPruner(new ShardRouter(site.hash(), site.groups().size()));
        BitSet shards = pruner.meeting(bindings.bind(site.keyCondition()));
        return shards.cardinality() <= 1
                ? List.of(Math.max(0, shards.nextSetBit(0)))
                : shards.stream().boxed().toList();
    }

    private BitSet meeting(Expr condition) {
        return switch (condition) {
            case Expr.Constant(_, var truth) -> Boolean.TRUE.equals(truth) ? all() : new BitSet();
            case Expr.Compare(var operator, Expr.Column key, var value)
                    when operator == Comparison.EQUAL ->
                    holding(key.type(), List.of(value));
            case Expr.In(Expr.Column key, var items) -> holding(key.type(), items);
            case Expr.Call(var signature, var arguments, _)
                    when signature.equals(EQUALS_ANY)
                            && arguments.getFirst() instanceof Expr.Column key
                            && arguments.getLast() instanceof Expr.Constant(_, SqlArray array) ->
                    holding(
                            key.type(),
                            array.elements().stream()
                                    .<Expr>map(element -> new Expr.Constant(key.type(), element))
                                    .toList());
            case Expr.Or(var terms) -> {
                BitSet any = new BitSet();
                terms.forEach(term -> any.or(meeting(term)));
                yield any;
            }
            case Expr.And _ -> {
                BitSet each = inShortRange(condition.conjuncts());
                condition.conjuncts().forEach(term -> each.and(meeting(term)));
                yield each;
            }
            default -> all();
        };
    }

    /// A value that fails counts as the first shard, whose task then raises the error.
    private BitSet holding(SqlType type, List<Expr> values) {
        BitSet shards = new BitSet();
        for (Expr value : values) {
            switch (value) {
                case Expr.Constant(_, var key) when key != null ->
                        shards.set(router.shardOf(type, key));
                case Expr.Constant _ -> {}
                case Expr.Raise _ -> shards.set(0);
                default -> shards.or(all());
            }
        }
        return shards;
    }

    private BitSet inShortRange(List<Expr> terms) {
        ScaledRange range = new ScaledRange(null, null);
        SqlType type = null;
        for (Expr term : terms) {
            if (term instanceof Expr.Compare(var operator, Expr.Column key, Expr.Constant bound)
                    && key.type().representation() == Representation.INTEGER) {
                type = key.type();
                range = ScaledRange.of(operator, bound.value()).map(range::intersect).orElse(range);
            }
        }
        LongRange keys = range.at(0);
        long mostKeys = (long) RANGE_KEYS_PER_SHARD * router.shardCount();
        if (type == null
                || (!keys.isEmpty()
                        && Long.compareUnsigned(keys.high() - keys.low(), mostKeys) >= 0)) {
            return all();
        }
        BitSet shards = new BitSet();
        for (long key : LongStream.rangeClosed(keys.low(), keys.high()).toArray()) {
            shards.set(router.shardOf(type, key));
        }
        return shards;
    }

    private BitSet all() {
        BitSet shards = new BitSet();
        shards.set(0, router.shardCount());
        return shards;
    }
}
