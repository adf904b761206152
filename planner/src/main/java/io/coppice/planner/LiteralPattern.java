package io.coppice.planner;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.bind.LiftedLiterals;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.InList;
import io.coppice.sql.ast.Expression.Literal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/// What the statements of one shape have had in common so far. A literal that has never changed stays in their plan,
/// and those that have always changed together, as a tenant's key does in each table of a join, are one parameter.
final class LiteralPattern {
    private static final int FIXED = -1;
    private static final AtomicLong MADE = new AtomicLong();

    /// Stands for the statements that fit, as a text does for one. No client can send it.
    final String key;

    private final List<String> firstValues;

    /// For each slot, the first one that has always had its value, or `FIXED`.
    private final int[] sources;

    private LiteralPattern(StatementShape shape, List<String> firstValues, int[] sources) {
        this.key = "SHAPE " + MADE.incrementAndGet() + " " + shape.text();
        this.firstValues = firstValues;
        this.sources = sources;
    }

    static LiteralPattern of(StatementShape first) {
        int[] sources = new int[first.slots().size()];
        Arrays.fill(sources, FIXED);
        return new LiteralPattern(
                first, Lists.map(first.slots(), slot -> slot.literal().text()), sources);
    }

    int characters() {
        return key.length() + firstValues.stream().mapToInt(String::length).sum();
    }

    /// Whether a statement is one of several that differ, and differs from them only as they do.
    boolean isSharedBy(StatementShape statement) {
        boolean varies = false;
        for (int slot = 0; slot < sources.length; slot++) {
            if (!fits(statement, slot)) {
                return false;
            }
            varies |= sources[slot] != FIXED;
        }
        return varies;
    }

    private boolean fits(StatementShape statement, int slot) {
        int source = sources[slot];
        String expected =
                source == FIXED ? firstValues.get(slot) : statement.literal(source).text();
        return statement.literal(slot).text().equals(expected);
    }

    /// The narrowest pattern that this statement fits too. The items of a list vary all or none, and each by itself.
    LiteralPattern widenedFor(StatementShape statement) {
        Set<InList> changedLists = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int slot = 0; slot < sources.length; slot++) {
            InList list = statement.slots().get(slot).list();
            if (list != null && !fits(statement, slot)) {
                changedLists.add(list);
            }
        }
        int[] widened = sources.clone();
        Map<List<Object>, Integer> firstByHistory = new HashMap<>();
        for (int slot = 0; slot < sources.length; slot++) {
            Literal literal = statement.literal(slot);
            if (changedLists.contains(statement.slots().get(slot).list())) {
                widened[slot] = slot;
            } else if (sources[slot] != FIXED || !fits(statement, slot)) {
                List<Object> history =
                        List.of(
                                sources[slot],
                                firstValues.get(slot),
                                literal.kind(),
                                literal.text());
                Integer earlier = firstByHistory.putIfAbsent(history, slot);
                widened[slot] = earlier == null ? slot : earlier;
            }
        }
        return new LiteralPattern(statement, firstValues, widened);
    }

    /// Has the binder put parameters for the literals that vary.
    LiftedLiterals lift(StatementShape statement) {
        IdentityHashMap<Literal, Integer> varying = new IdentityHashMap<>();
        IdentityHashMap<InList, List<Expression>> lists = new IdentityHashMap<>();
        for (int slot = 0; slot < sources.length; slot++) {
            InList list = statement.slots().get(slot).list();
            if (sources[slot] != FIXED) {
                varying.put(statement.literal(slot), sources[slot]);
                if (list != null) {
                    lists.put(list, statement.paddedItems().get(list));
                }
            }
        }
        return new LiftedLiterals(varying, lists);
    }
}
