package io.coppice.planner.distribute;

import io.coppice.catalog.model.Index;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.inverted.Tokenizer;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.InvertedLookup;
import io.coppice.engine.plan.InvertedLookup.Search;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Finds what inverted indexes can do for a filter. They are used whenever they can be: the scan still reads
/// chunk by chunk, so many matches cost no more than they would without.
final class InvertedChoice {
    /// What an operator is with its operands swapped.
    private static final Map<String, String> COMMUTATORS =
            Map.of(
                    "@>", "<@", "<@", "@>", "&&", "&&", "@@", "@@", "=", "=", "%", "%", "<%", "%>",
                    "<<%", "%>>");

    private record Key(Index index, int number, Expr value, Tokenizer tokenizer) {}

    private final List<Key> keys = new ArrayList<>();

    private InvertedChoice(IndexChoice choice) {
        for (Index index : choice.table().invertedIndexes()) {
            if (!index.incomplete() && choice.hasAllRows(index)) {
                for (int number = 0; number < index.keys().size(); number++) {
                    Index.Key key = index.keys().get(number);
                    RexNode value = choice.overScan(key.expression());
                    Tokenizer tokenizer = key.tokenizer();
                    if (value != null && tokenizer != null) {
                        keys.add(
                                new Key(
                                        index,
                                        number,
                                        bare(EngineExpressions.lower(value)),
                                        tokenizer));
                    }
                }
            }
        }
    }

    static @Nullable InvertedLookup of(IndexChoice choice) {
        InvertedChoice inverted = new InvertedChoice(choice);
        if (inverted.keys.isEmpty()) {
            return null;
        }
        List<Search> searches = new ArrayList<>();
        List<Expr> served = new ArrayList<>();
        for (Expr term : EngineExpressions.lower(Rex.and(choice.terms())).conjuncts()) {
            Search search = term.isDeep() ? null : inverted.search(term);
            if (search != null) {
                searches.add(search);
                served.add(term);
            }
        }
        return served.isEmpty() ? null : new InvertedLookup(searches, Expr.allOf(served));
    }

    private @Nullable Search search(Expr condition) {
        return switch (condition) {
            case Expr.And(var terms) -> junction(true, terms);
            case Expr.Or(var terms) -> junction(false, terms);
            case Expr.In(var input, var items) ->
                    junction(
                            false,
                            Lists.map(
                                    items,
                                    item -> new Expr.Compare(Comparison.EQUAL, input, item)));
            case Expr.Compare(var operator, var left, var right)
                    when operator == Comparison.EQUAL ->
                    eitherWay("=", left, right);
            case Expr.Call(var signature, var operands, _)
                    when operands.size() == 2 && !RoutineCalls.isOne(signature) ->
                    eitherWay(
                            Functions.bySignature(signature).name(),
                            operands.getFirst(),
                            operands.getLast());
            default -> null;
        };
    }

    private @Nullable Search junction(boolean all, List<Expr> terms) {
        List<Search> parts = new ArrayList<>();
        for (Expr term : terms) {
            Search part = search(term);
            if (part != null) {
                parts.add(part);
            } else if (!all) {
                return null;
            }
        }
        return parts.isEmpty() ? null : new InvertedLookup.Junction(all, parts);
    }

    private @Nullable Search eitherWay(String operator, Expr left, Expr right) {
        Search asWritten = probe(left, operator, right);
        String swapped = COMMUTATORS.get(operator);
        return asWritten != null || swapped == null ? asWritten : probe(right, swapped, left);
    }

    private @Nullable Search probe(Expr value, String operator, Expr argument) {
        if (!argument.columns().isEmpty() || Bindings.isVolatile(argument)) {
            return null;
        }
        for (Key key : keys) {
            if (key.value().equals(bare(value))
                    && key.tokenizer().serves(operator, argument.type())) {
                return new InvertedLookup.Probe(
                        key.index().oid(), key.index().name(), key.number(), operator, argument);
            }
        }
        return null;
    }

    private static Expr bare(Expr value) {
        return value instanceof Expr.Relabel(var input, _) ? bare(input) : value;
    }
}
