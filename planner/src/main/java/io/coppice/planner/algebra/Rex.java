package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.jspecify.annotations.Nullable;

/// Builds scalar expressions. See [RexTrees] for looking into them.
public final class Rex {
    static final RexBuilder BUILDER =
            new RexBuilder(new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT));

    public static final RexNode TRUE = leaf(Expr.Constant.TRUE);
    public static final RexNode FALSE = leaf(Expr.Constant.FALSE);

    /// The signature of `value = ANY (array)`.
    public static final String EQUALS_ANY = "equals_any(anyelement,anyarray)";

    private static final int MAX_PARTS = 1_000_000;

    private Rex() {}

    public static SqlType type(RexNode node) {
        return ValueType.unwrap(node.getType());
    }

    public static List<SqlType> types(List<RexNode> nodes) {
        return nodes.stream().map(Rex::type).toList();
    }

    public static RexNode column(int index, SqlType type) {
        return new RexInputRef(index, ValueType.of(type));
    }

    public static RexNode leaf(Expr expr) {
        return call(new CallKind.Leaf(expr), List.of(), expr.type());
    }

    public static RexNode constant(SqlType type, @Nullable Object value) {
        return leaf(new Expr.Constant(type, value));
    }

    public static RexNode nullOf(SqlType type) {
        return constant(type, null);
    }

    public static RexNode bool(boolean value) {
        return value ? TRUE : FALSE;
    }

    public static RexNode int4(long value) {
        return constant(SqlType.INT4, value);
    }

    public static RexNode int8(long value) {
        return constant(SqlType.INT8, value);
    }

    public static RexNode text(String value) {
        return constant(SqlType.TEXT, Bytes.of(value));
    }

    public static RexNode raise(SqlError error, SqlType type) {
        return leaf(new Expr.Raise(error.report(), type));
    }

    public static RexNode outer(int index, SqlType type) {
        return call(new CallKind.Outer(index), List.of(), type);
    }

    public static RexNode call(CallKind callKind, List<RexNode> operands, SqlType type) {
        return make(type, new CallOperator(callKind), operands);
    }

    public static RexNode invoke(
            FunctionDefinition function, List<RexNode> arguments, SqlType type) {
        return call(new CallKind.Invoke(function), arguments, type);
    }

    /// Calls the function of this signature, which is not polymorphic.
    public static RexNode invoke(String signature, RexNode... arguments) {
        FunctionDefinition function = Functions.bySignature(signature);
        return invoke(function, List.of(arguments), function.resultType());
    }

    public static RexNode relabel(RexNode node, SqlType type) {
        if (type(node).equals(type)) {
            return node;
        }
        if (RexTrees.callKind(node) instanceof CallKind.Relabel) {
            return relabel(RexTrees.operand(node, 0), type);
        }
        Expr.Constant constant = RexTrees.constant(node);
        return constant != null
                ? constant(type, constant.value())
                : call(new CallKind.Relabel(), List.of(node), type);
    }

    public static RexNode compare(Comparison comparison, RexNode left, RexNode right) {
        SqlOperator operator =
                switch (comparison) {
                    case EQUAL -> SqlStdOperatorTable.EQUALS;
                    case NOT_EQUAL -> SqlStdOperatorTable.NOT_EQUALS;
                    case LESS -> SqlStdOperatorTable.LESS_THAN;
                    case LESS_OR_EQUAL -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
                    case GREATER -> SqlStdOperatorTable.GREATER_THAN;
                    case GREATER_OR_EQUAL -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
                };
        return condition(operator, List.of(left, right));
    }

    public static RexNode equal(RexNode left, RexNode right) {
        return compare(Comparison.EQUAL, left, right);
    }

    public static RexNode notDistinct(RexNode left, RexNode right) {
        return condition(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, List.of(left, right));
    }

    public static RexNode isTrue(RexNode condition) {
        return coalesce(List.of(condition, FALSE), SqlType.BOOL);
    }

    public static RexNode isNull(RexNode node) {
        return condition(SqlStdOperatorTable.IS_NULL, List.of(node));
    }

    public static RexNode isNotNull(RexNode node) {
        return condition(SqlStdOperatorTable.IS_NOT_NULL, List.of(node));
    }

    public static RexNode in(RexNode value, List<RexNode> items) {
        return items.size() == 1
                ? equal(value, items.getFirst())
                : call(new CallKind.InList(), Lists.concat(List.of(value), items), SqlType.BOOL);
    }

    public static RexNode not(RexNode condition) {
        return condition.isA(SqlKind.NOT)
                ? RexTrees.operand(condition, 0)
                : condition(SqlStdOperatorTable.NOT, List.of(condition));
    }

    public static RexNode and(RexNode... terms) {
        return and(List.of(terms));
    }

    public static RexNode and(Collection<RexNode> terms) {
        return connect(SqlStdOperatorTable.AND, terms, TRUE);
    }

    public static RexNode or(RexNode... terms) {
        return or(List.of(terms));
    }

    public static RexNode or(Collection<RexNode> terms) {
        return connect(SqlStdOperatorTable.OR, terms, FALSE);
    }

    /// `operands` are pairs of a condition and its result, then the result if none holds.
    public static RexNode caseOf(List<RexNode> operands, SqlType type) {
        return operands.size() == 1
                ? relabel(operands.getFirst(), type)
                : make(type, SqlStdOperatorTable.CASE, operands);
    }

    public static RexNode ifElse(RexNode condition, RexNode then, RexNode otherwise) {
        return caseOf(List.of(condition, then, otherwise), type(then));
    }

    public static RexNode nullUnless(RexNode condition, RexNode value) {
        return ifElse(condition, value, nullOf(type(value)));
    }

    public static RexNode coalesce(List<RexNode> items, SqlType type) {
        return items.size() == 1
                ? relabel(items.getFirst(), type)
                : make(type, SqlStdOperatorTable.COALESCE, items);
    }

    /// Moves the terms that all branches of an OR share out in front of it.
    public static RexNode factor(RexNode disjunction) {
        return RexTrees.rewrite(
                RexUtil.pullFactors(BUILDER, disjunction),
                node -> node instanceof RexLiteral literal ? bool(literal.isAlwaysTrue()) : null);
    }

    private static RexNode connect(
            SqlOperator connective, Collection<RexNode> terms, RexNode neutral) {
        List<RexNode> flat = new ArrayList<>();
        for (RexNode term : terms) {
            if (term.isA(connective.getKind())) {
                flat.addAll(RexTrees.operands(term));
            } else if (!term.equals(neutral)) {
                flat.add(term);
            }
        }
        return flat.isEmpty()
                ? neutral
                : flat.size() == 1 ? flat.getFirst() : condition(connective, flat);
    }

    private static RexNode condition(SqlOperator operator, List<RexNode> operands) {
        return make(SqlType.BOOL, operator, operands);
    }

    /// An expression that may be repeated and still has one value for each row.
    public static RexNode once(RexNode value) {
        return RexTrees.isVolatile(value)
                ? call(new CallKind.Once(), List.of(value), type(value))
                : value;
    }

    /// Forms such as NULLIF repeat an operand, so a short text can stand for a tree too large to walk.
    static RexNode make(SqlType type, SqlOperator operator, List<RexNode> operands) {
        RexNode call = BUILDER.makeCall(ValueType.of(type), operator, operands);
        if (call.nodeCount() > MAX_PARTS) {
            throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "expression is too large")
                    .detail("At most %d operators and values are allowed.", MAX_PARTS);
        }
        return call;
    }
}
