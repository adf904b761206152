package io.coppice.planner.bind;

import io.coppice.catalog.model.ObjectAddress;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// What the binder found each node of a syntax tree to mean, for making a stored definition of it.
/// Nodes are told apart by identity, since two that are written alike may differ.
public final class BindTrace {
    /// @param constant the value, if what was converted is a quoted literal or NULL
    public record Conversion(SqlType target, Expr.@Nullable Constant constant) {}

    public final IdentityHashMap<Expression, RexNode> values = new IdentityHashMap<>();
    public final IdentityHashMap<Expression, Field> columns = new IdentityHashMap<>();
    public final IdentityHashMap<Expression, RangeVariable> wholeRows = new IdentityHashMap<>();

    /// The columns that an entry of a select list or of a row gives, which are several for a star.
    public final IdentityHashMap<Expression, List<Field>> outputs = new IdentityHashMap<>();

    /// For a key of ORDER BY or its kin that names an output, the place of that.
    public final IdentityHashMap<Expression, Integer> ordinals = new IdentityHashMap<>();

    public final IdentityHashMap<FromItem, RangeVariable> ranges = new IdentityHashMap<>();
    public final IdentityHashMap<QualifiedName, NameResolver.Found> relations =
            new IdentityHashMap<>();

    /// For a join that has an alias, its columns as they are known inside it.
    public final IdentityHashMap<FromItem, List<Field>> joined = new IdentityHashMap<>();

    /// The names that are written as a function's, and are a type's.
    public final IdentityHashMap<QualifiedName, SqlType> casts = new IdentityHashMap<>();

    /// The names that are users' functions, with their oids.
    public final IdentityHashMap<QualifiedName, Long> routines = new IdentityHashMap<>();

    /// The operators that are extensions', with the oids of those. Each is known by its text and position.
    public final Map<QualifiedName, Long> operators = new HashMap<>();

    /// The uses of users' operators, with their oids.
    public final IdentityHashMap<Expression, Long> usersOperators = new IdentityHashMap<>();

    /// The casts that are marked as built-in ones, each with its bare operand.
    public final IdentityHashMap<Expression, Expression> builtInCasts = new IdentityHashMap<>();

    /// The operands that a user's cast converts.
    public final Set<RexNode> castByUser = Collections.newSetFromMap(new IdentityHashMap<>());

    /// The names that are no column's, each with what it stands for: a function's `$1`, or a call on a row.
    public final IdentityHashMap<Expression, Expression> meanings = new IdentityHashMap<>();

    /// How many columns the query of an INSERT has.
    public final IdentityHashMap<Query, Integer> widths = new IdentityHashMap<>();

    /// For USING and NATURAL, the left and the right column of each pair.
    public final IdentityHashMap<FromItem.Condition, List<List<Field>>> joinColumns =
            new IdentityHashMap<>();

    /// What the meaning rests on without naming it, such as the key that makes a column fit its GROUP BY.
    public final Set<ObjectAddress> implied = new LinkedHashSet<>();

    private final IdentityHashMap<RexNode, Optional<Conversion>> conversions =
            new IdentityHashMap<>();

    /// A value that is converted in two ways, as the operand of BETWEEN may be, is left as it is written.
    void converted(RexNode value, Conversion conversion) {
        conversions.merge(
                value,
                Optional.of(conversion),
                (first, second) -> first.equals(second) ? first : Optional.empty());
    }

    public Optional<Conversion> conversionOf(Expression expression) {
        return conversions.getOrDefault(values.get(expression), Optional.empty());
    }

    /// Unknown for a node that has no value of its own, such as a row in a comparison.
    public SqlType typeOf(Expression expression) {
        RexNode value = values.get(expression);
        return value == null ? SqlType.UNKNOWN : Rex.type(value);
    }

    /// Marks the columns of an item of FROM as its own.
    RangeVariable range(FromItem item, RangeVariable range) {
        List<Field> shown =
                Lists.generate(
                        range.columns().size(),
                        place ->
                                range.columns()
                                        .get(place)
                                        .from(new ColumnSource.Item(item, place)));
        List<Field> hidden =
                Lists.map(range.hidden(), field -> field.from(new ColumnSource.Item(item, -1)));
        RangeVariable marked =
                new RangeVariable(range.name(), shown, hidden, range.origin(), range.relation());
        ranges.put(item, marked);
        if (item instanceof FromItem.Join) {
            joined.put(item, range.columns());
        }
        return marked;
    }
}
