package io.coppice.planner.algebra;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// Folds constants with the engine's own functions, and brings conditions into the forms that scans
/// can prune by: no NOT above a comparison, and the column on the left, without a cast.
///
/// A constant that fails becomes an error that is raised only if a row reaches it.
public final class Simplifier {
    private Simplifier() {}

    public static RexNode simplify(RexNode expression) {
        return simplifyTop(RexTrees.mapOperands(expression, Simplifier::simplify));
    }

    /// The terms of a condition whose rows are kept only if it is true, each once. Those that may fail
    /// come late, so that `a / b > 1 AND b <> 0` works, as it does in PostgreSQL.
    public static List<RexNode> conjuncts(RexNode condition) {
        Set<RexNode> terms = new LinkedHashSet<>();
        List<RexNode> volatileTerms = new ArrayList<>();
        for (RexNode term : RexTrees.conjuncts(simplify(condition))) {
            if (RexTrees.isNullConstant(term) || term.equals(Rex.FALSE)) {
                return List.of(Rex.FALSE);
            }
            if (RexTrees.isVolatile(term)) {
                volatileTerms.add(term);
            } else if (term.isA(SqlKind.COALESCE)
                    && RexTrees.operands(term).size() == 2
                    && RexTrees.operand(term, 1).equals(Rex.FALSE)) {
                terms.addAll(conjuncts(RexTrees.operand(term, 0)));
            } else {
                terms.addAll(
                        term.isA(SqlKind.OR)
                                ? RexTrees.conjuncts(simplify(Rex.factor(term)))
                                : List.of(term));
            }
        }
        List<RexNode> fallible = Lists.filter(terms, RexTrees::mayFail);
        return Lists.concat(Lists.concat(Lists.except(terms, fallible), fallible), volatileTerms);
    }

    private static RexNode simplifyTop(RexNode node) {
        List<RexNode> operands = RexTrees.operands(node);
        FunctionDefinition function = RexTrees.function(node);
        if (function != null) {
            return call(node, function);
        }
        if (RexTrees.callKind(node) instanceof CallKind.Relabel) {
            return Rex.relabel(operands.getFirst(), Rex.type(node));
        }
        if (operands.isEmpty() || RexTrees.callKind(node) instanceof CallKind.Subquery) {
            return node;
        }
        if (operands.stream().allMatch(Simplifier::isConstant)) {
            return Rex.leaf(Bindings.NONE.bind(EngineExpressions.lower(node)));
        }
        Comparison comparison = RexTrees.comparison(node);
        if (comparison != null) {
            return compare(comparison, operands.get(0), operands.get(1));
        }
        if (RexTrees.callKind(node) instanceof CallKind.InList) {
            return in(node);
        }
        return switch (node.getKind()) {
            case AND -> operands.contains(Rex.FALSE) ? Rex.FALSE : ValueLists.gather(node);
            case OR -> operands.contains(Rex.TRUE) ? Rex.TRUE : ValueLists.gather(node);
            case NOT -> not(operands.getFirst());
            case CASE -> caseOf(operands, Rex.type(node));
            case COALESCE ->
                    isConstant(operands.getFirst()) && !RexTrees.isNullConstant(operands.getFirst())
                            ? Rex.relabel(operands.getFirst(), Rex.type(node))
                            : node;
            default -> node;
        };
    }

    private static boolean isConstant(RexNode node) {
        return RexTrees.constant(node) != null;
    }

    private static RexNode fold(RexNode node, FunctionDefinition function) {
        List<RexNode> arguments = RexTrees.operands(node);
        CallSite site = new CallSite(Rex.types(arguments), Rex.type(node), Environment.DETACHED);
        @Nullable Object[] values =
                arguments.stream()
                        .map(argument -> requireNonNull(RexTrees.constant(argument)).value())
                        .toArray();
        RexNode folded;
        try {
            folded = Rex.constant(Rex.type(node), function.invoke(site, values));
        } catch (SqlError error) {
            folded = Rex.raise(error, Rex.type(node));
        }
        return site.dependsOnSession() ? node : folded;
    }

    private static RexNode call(RexNode node, FunctionDefinition function) {
        List<RexNode> arguments = RexTrees.operands(node);
        SqlType type = Rex.type(node);
        if (function.setReturning()) {
            return node;
        }
        if (function.strict() && arguments.stream().anyMatch(RexTrees::isNullConstant)) {
            return Rex.nullOf(type);
        }
        if (function.volatility() == Volatility.IMMUTABLE
                && !function.coordinatorOnly()
                && arguments.stream().allMatch(Simplifier::isConstant)) {
            return fold(node, function);
        }
        if (function.signature().equals(Rex.EQUALS_ANY)
                && RexTrees.constant(arguments.getLast())
                        instanceof Expr.Constant(var arrayType, SqlArray array)) {
            List<RexNode> items =
                    array.elements().stream()
                            .map(element -> Rex.constant(arrayType.elementType(), element))
                            .toList();
            return array.elements().isEmpty()
                    ? Rex.FALSE
                    : simplifyTop(Rex.in(arguments.getFirst(), items));
        }
        return node;
    }

    private static RexNode not(RexNode condition) {
        Comparison comparison = RexTrees.comparison(condition);
        List<RexNode> operands = RexTrees.operands(condition);
        return comparison != null
                ? Rex.compare(comparison.negated(), operands.get(0), operands.get(1))
                : switch (condition.getKind()) {
                    case AND -> Rex.or(Lists.map(operands, Simplifier::not));
                    case OR -> Rex.and(Lists.map(operands, Simplifier::not));
                    case IS_NULL -> Rex.isNotNull(operands.getFirst());
                    case IS_NOT_NULL -> Rex.isNull(operands.getFirst());
                    default -> Rex.not(condition);
                };
    }

    private static RexNode caseOf(List<RexNode> operands, SqlType type) {
        List<RexNode> kept = new ArrayList<>();
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            if (operands.get(i).equals(Rex.TRUE)) {
                return Rex.caseOf(Lists.append(kept, operands.get(i + 1)), type);
            }
            if (!isConstant(operands.get(i))) {
                kept.addAll(operands.subList(i, i + 2));
            }
        }
        if (kept.size() == 2
                && kept.getLast().equals(operands.getLast())
                && isConstant(operands.getLast())) {
            return Rex.relabel(operands.getLast(), type);
        }
        return Rex.caseOf(Lists.append(kept, operands.getLast()), type);
    }

    private static RexNode compare(Comparison comparison, RexNode left, RexNode right) {
        if (RexTrees.isNullConstant(left) || RexTrees.isNullConstant(right)) {
            return Rex.nullOf(SqlType.BOOL);
        }
        if (!RexTrees.readsColumns(left) && RexTrees.readsColumns(right)) {
            return compare(comparison.swapped(), right, left);
        }
        RexNode narrowed = narrowed(left, right);
        return narrowed == null
                ? Rex.compare(comparison, left, right)
                : Rex.compare(comparison, RexTrees.operand(left, 0), narrowed);
    }

    private static RexNode in(RexNode node) {
        RexNode value = RexTrees.operand(node, 0);
        List<RexNode> narrowed = new ArrayList<>();
        for (RexNode item : RexTrees.operands(node).subList(1, RexTrees.operands(node).size())) {
            RexNode exact = narrowed(value, item);
            if (exact == null) {
                return node;
            }
            narrowed.add(exact);
        }
        return Rex.in(RexTrees.operand(value, 0), narrowed);
    }

    /// If `cast` only widens its operand, the constant in that operand's type, provided that it is exact there.
    private static @Nullable RexNode narrowed(RexNode cast, RexNode constant) {
        FunctionDefinition function = RexTrees.function(cast);
        boolean widens =
                RexTrees.isIntegerToNumeric(cast)
                        || (function != null
                                && function.signature().equals("cast(date->timestamp)"));
        if (!widens || !isConstant(constant)) {
            return null;
        }
        SqlType narrow = Rex.type(RexTrees.operand(cast, 0));
        RexNode there =
                simplifyTop(
                        Rex.invoke(
                                Functions.cast(Rex.type(constant), narrow).orElseThrow().function(),
                                List.of(constant),
                                narrow));
        return isConstant(there) && castsBackTo(cast, constant, there) ? there : null;
    }

    private static boolean castsBackTo(RexNode cast, RexNode constant, RexNode there) {
        return simplify(Rex.equal(RexTrees.withOperands(cast, List.of(there)), constant))
                .equals(Rex.TRUE);
    }
}
