package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Builds comparisons. They are no declared functions, so that the optimizer can reason about them.
public record Comparisons(BindContext binding) {
    public static @Nullable Comparison named(String symbol) {
        return Arrays.stream(Comparison.values())
                .filter(comparison -> comparison.symbol().equals(symbol))
                .findFirst()
                .orElse(null);
    }

    /// By a user's operator of that name, if it is the one that fits.
    RexNode compare(Comparison comparison, RexNode left, RexNode right, int position) {
        RexNode own = binding.userOperators.implied(comparison.symbol(), left, right, position);
        return own != null ? own : builtIn(comparison, left, right, position);
    }

    RexNode builtIn(Comparison comparison, RexNode left, RexNode right, int position) {
        List<RexNode> aligned = inOneType(comparison, left, right, position);
        boolean orders = comparison.holds(-1) != comparison.holds(1);
        String collation = orders ? binding.collations.linguistic(List.of(left, right)) : null;
        List<RexNode> operands =
                collation == null
                        ? aligned
                        : Lists.map(aligned, side -> binding.collations.key(side, collation));
        return Rex.compare(comparison, operands.get(0), operands.get(1));
    }

    RexNode notDistinct(RexNode left, RexNode right, int position) {
        if (RexTrees.isNullConstant(left) || RexTrees.isNullConstant(right)) {
            return Rex.isNull(
                    binding.coercions.known(RexTrees.isNullConstant(left) ? right : left));
        }
        List<RexNode> operands = align(Comparison.EQUAL, left, right, position);
        return Rex.notDistinct(operands.get(0), operands.get(1));
    }

    /// The two operands, in types that the engine compares.
    List<RexNode> align(Comparison comparison, RexNode left, RexNode right, int position) {
        if (binding.userOperators.takes(comparison.symbol(), left, right, position)) {
            throw SqlError.unsupported("a user's operator in NULLIF or IS DISTINCT FROM")
                    .at(position);
        }
        return inOneType(comparison, left, right, position);
    }

    private List<RexNode> inOneType(
            Comparison comparison, RexNode left, RexNode right, int position) {
        SqlType type =
                comparedAs(Rex.type(left).withoutModifier(), Rex.type(right).withoutModifier());
        if (type == null) {
            type =
                    binding.casts.comparedAs(
                            Rex.type(left).withoutModifier(), Rex.type(right).withoutModifier());
        }
        if (type == null || !type.isComparable()) {
            throw CallResolver.unresolvedOperator(comparison.symbol(), List.of(left, right), false)
                    .at(position);
        }
        return List.of(as(readLike(right, left), type), as(readLike(left, right), type));
    }

    /// A vector is compared as an array, but has a text form of its own.
    private RexNode readLike(RexNode other, RexNode operand) {
        return Rex.type(other).isVector() && Coercions.isUnknown(operand)
                ? binding.coercions.adapt(operand, Rex.type(other))
                : operand;
    }

    private RexNode as(RexNode node, SqlType type) {
        return Functions.isRelabeling(Rex.type(node), type)
                ? node
                : binding.coercions.adapt(node, type);
    }

    static @Nullable SqlType comparedAs(SqlType left, SqlType right) {
        SqlType met = Coercions.meet(left, right);
        if (met == null) {
            return null;
        }
        Set<TypeKind> kinds = EnumSet.of(left.kind(), right.kind());
        kinds.remove(TypeKind.UNKNOWN);
        if (kinds.isEmpty() || (kinds.size() == 2 && TypeCategory.of(met) == TypeCategory.STRING)) {
            return kinds.equals(EnumSet.of(TypeKind.BPCHAR, TypeKind.VARCHAR))
                    ? SqlType.BPCHAR
                    : SqlType.TEXT;
        }
        if (!Coercions.isImplicit(left, met) || !Coercions.isImplicit(right, met)) {
            return null;
        }
        return kinds.size() == 2 && met.kind() == TypeKind.FLOAT4 ? SqlType.FLOAT8 : met;
    }

    /// A user's `<>` need not be the opposite of any `=`.
    RexNode notIn(RexNode value, List<RexNode> items, int position) {
        boolean own =
                binding.context.catalog().hasOperators()
                        && typeOfList(value, items) == null
                        && Lists.any(
                                items,
                                item ->
                                        binding.userOperators.takes("<>", value, item, position)
                                                || binding.userOperators.takes(
                                                        "=", value, item, position));
        return own
                ? Rex.and(
                        Lists.map(
                                items,
                                item -> compare(Comparison.NOT_EQUAL, value, item, position)))
                : Rex.not(in(value, items, position));
    }

    /// Null if the items are compared one by one.
    private static @Nullable SqlType typeOfList(RexNode value, List<RexNode> items) {
        SqlType type =
                items.size() == 1
                                || Rex.type(value).isVector()
                                || RexTrees.containsAny(items, RexInputRef.class::isInstance)
                        ? null
                        : listType(value, items);
        return type != null
                        && type.isComparable()
                        && items.stream()
                                .allMatch(item -> Coercions.isImplicit(Rex.type(item), type))
                ? type
                : null;
    }

    RexNode in(RexNode value, List<RexNode> items, int position) {
        SqlType type = typeOfList(value, items);
        if (type == null) {
            return Rex.or(
                    Lists.map(items, item -> compare(Comparison.EQUAL, value, item, position)));
        }
        return Rex.in(as(value, type), Lists.map(items, item -> as(item, type)));
    }

    private static @Nullable SqlType listType(RexNode value, List<RexNode> items) {
        SqlType common = Rex.type(value);
        for (RexNode item : items) {
            common = Coercions.meet(common, Rex.type(item));
            if (common == null) {
                return null;
            }
        }
        return comparedAs(Rex.type(value).withoutModifier(), common.withoutModifier());
    }

    /// Applies an operator to two rows, field by field. A row of one field is a plain value.
    RexNode rows(String operator, List<RexNode> left, List<RexNode> right, int position) {
        checkWidths(left, right, position);
        Comparison comparison = named(operator);
        if (left.size() == 1 || comparison == null) {
            List<RexNode> values = List.of(valueOf(left), valueOf(right));
            RexNode own =
                    binding.userOperators.implied(
                            operator, values.getFirst(), values.getLast(), position);
            return own != null
                    ? own
                    : binding.coercions.require(
                            new ExtensionOperators(binding).resolve(operator, values, position),
                            SqlType.BOOL,
                            operator);
        }
        if (comparison == Comparison.EQUAL || comparison == Comparison.NOT_EQUAL) {
            List<RexNode> pairs =
                    Lists.generate(
                            left.size(),
                            i -> compare(comparison, left.get(i), right.get(i), position));
            return comparison == Comparison.EQUAL ? Rex.and(pairs) : Rex.or(pairs);
        }
        if (Lists.any(
                Lists.range(0, left.size()),
                i -> binding.userOperators.takes(operator, left.get(i), right.get(i), position))) {
            throw SqlError.unsupported("ordering rows by a user's operator").at(position);
        }
        boolean less = comparison.holds(-1);
        RexNode result = compare(comparison, left.getLast(), right.getLast(), position);
        // Led by a bound on the first field, which indexes and summaries can use.
        for (int i = left.size() - 2; i >= 0; i--) {
            RexNode decided =
                    compare(
                            less ? Comparison.LESS : Comparison.GREATER,
                            left.get(i),
                            right.get(i),
                            position);
            RexNode possible =
                    compare(
                            less ? Comparison.LESS_OR_EQUAL : Comparison.GREATER_OR_EQUAL,
                            left.get(i),
                            right.get(i),
                            position);
            result = Rex.and(possible, Rex.or(decided, Rex.nullUnless(possible, result)));
        }
        return result;
    }

    private RexNode valueOf(List<RexNode> fields) {
        return fields.size() == 1 ? fields.getFirst() : binding.anonymousRow(fields);
    }

    static void checkWidths(List<RexNode> left, List<RexNode> right, int position) {
        if (left.size() != right.size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "unequal number of entries in row expressions")
                    .at(position);
        }
        if (left.isEmpty()) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot compare rows of zero length")
                    .at(position);
        }
    }
}
