package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.InList;
import io.coppice.sql.ast.Expression.Literal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The literals of a statement that are bound as parameters. Unlike a client's parameter, each is typed just as the
/// literal would be: a string is read anew for every type that it meets.
public final class LiftedLiterals {
    /// The literal in a slot, read as a value of a type. One of unknown type only waits to be given another.
    public record Reading(int slot, SqlType type) {}

    private final IdentityHashMap<Literal, Integer> slots;
    private final IdentityHashMap<InList, List<Expression>> items;
    private final Set<Literal> bound = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Reading> parameters = new ArrayList<>();

    /// @param slots where the value of each is found
    /// @param items what to bind in place of the items of these lists
    public LiftedLiterals(
            IdentityHashMap<Literal, Integer> slots,
            IdentityHashMap<InList, List<Expression>> items) {
        this.slots = slots;
        this.items = items;
    }

    /// Those that binding has made, in the order of their numbers.
    public List<Reading> parameters() {
        return List.copyOf(parameters);
    }

    /// If not, the binder may have taken a value in some other way.
    public boolean areAllBound() {
        return bound.size() == slots.size();
    }

    List<Expression> itemsOf(InList in) {
        return items.getOrDefault(in, in.values());
    }

    /// Null for a literal that stays.
    @Nullable RexNode parameterFor(Literal literal) {
        Integer slot = slots.get(literal);
        if (slot == null) {
            return null;
        }
        bound.add(literal);
        boolean isString = literal.kind() == Literal.Kind.STRING;
        return parameter(slot, isString ? SqlType.UNKNOWN : Binder.number(literal).type());
    }

    RexNode readAs(Expr.Parameter string, SqlType type) {
        return parameter(parameters.get(string.index()).slot(), type);
    }

    private RexNode parameter(int slot, SqlType type) {
        return Rex.leaf(
                new Expr.Parameter(Lists.intern(parameters, new Reading(slot, type)), type));
    }
}
