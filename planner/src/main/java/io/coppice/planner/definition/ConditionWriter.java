package io.coppice.planner.definition;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Term;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.ExtensionType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Writes operators and conditions into a definition. BETWEEN and IN take the forms that PostgreSQL gives them.
record ConditionWriter(ExpressionWriter expressions) {
    /// Within each of these, PostgreSQL has operators for mixed types and so shows no cast.
    private static final List<Set<TypeKind>> FAMILIES =
            List.of(
                    EnumSet.of(TypeKind.INT2, TypeKind.INT4, TypeKind.INT8),
                    EnumSet.of(TypeKind.FLOAT4, TypeKind.FLOAT8),
                    EnumSet.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ),
                    EnumSet.of(TypeKind.NAME, TypeKind.TEXT));

    private DefinitionBuilder out() {
        return expressions.out();
    }

    /// @param enclosed whether the binder needs its parentheses
    void operator(Expression.Operator operator, boolean enclosed) {
        if (isUsers(operator)) {
            expressions.loosely(() -> usersOperator(operator));
            return;
        }
        out().enclosed(
                        true,
                        false,
                        enclosed,
                        () -> {
                            Expression left = operator.left();
                            if (left == null) {
                                out().operator(
                                                operator.name(),
                                                operator.position(),
                                                SqlType.UNKNOWN);
                                out().words(" ");
                                side(operator.right());
                            } else {
                                binary(
                                        left,
                                        operator.name(),
                                        operator.right(),
                                        operator.position());
                            }
                        });
    }

    private boolean isUsers(Expression operand) {
        return out().trace.usersOperators.containsKey(operand);
    }

    private void usersOperator(Expression.Operator operator) {
        if (operator.left() != null) {
            usersOperand(operator.left());
            out().words(" ");
        }
        out().add(
                        new Term.UserOperatorRef(
                                requireNonNull(out().trace.usersOperators.get(operator))));
        out().words(" ");
        usersOperand(operator.right());
    }

    private void usersOperand(Expression operand) {
        SqlType target = expressions.impliedCast(operand);
        if (target == null) {
            expressions.operand(operand, Parentheses.Parent.OTHER);
        } else {
            expressions.cast(operand, target);
        }
    }

    private void binary(Expression left, String operator, Expression right, int position) {
        if (left instanceof Expression.Operator chain
                && !isUsers(left)
                && castOf(left) == null
                && Parentheses.continuesChain(left, operator)) {
            out().enclosed(
                            false,
                            !Parentheses.bindsByItself(left, operator, true),
                            false,
                            () -> operator(chain, false));
        } else {
            side(left);
        }
        out().words(" ");
        out().operator(operator, position, comparedType(left));
        out().words(" ");
        if (!isUsers(right)
                && castOf(right) == null
                && Parentheses.bindsByItself(right, operator, false)) {
            expressions.write(right);
        } else {
            side(right);
        }
    }

    /// An operator's operand. `varchar` has no operators of its own, so it is read as text.
    private void side(Expression operand) {
        SqlType target = castOf(operand);
        if (target != null) {
            expressions.cast(operand, target);
        } else if (operand instanceof Expression.Literal literal
                && expressions.constantOf(literal).type().equals(SqlType.VARCHAR)) {
            expressions.literal(literal, SqlType.TEXT);
        } else {
            expressions.operand(operand, Parentheses.Parent.OTHER);
        }
    }

    private @Nullable SqlType castOf(Expression operand) {
        TypeKind own = out().trace.typeOf(operand).kind();
        SqlType target = expressions.impliedCast(operand);
        if (target == null) {
            return own == TypeKind.VARCHAR && out().trace.conversionOf(operand).isEmpty()
                    ? SqlType.TEXT
                    : null;
        }
        return Lists.any(FAMILIES, family -> family.contains(own) && family.contains(target.kind()))
                ? null
                : target;
    }

    void connective(Expression.And and) {
        connective(and.operands(), Parentheses.Parent.AND);
    }

    void connective(Expression.Or or) {
        connective(or.operands(), Parentheses.Parent.OR);
    }

    private void connective(List<Expression> operands, Parentheses.Parent word) {
        expressions.loosely(
                () ->
                        out().list(
                                        operands,
                                        " " + word + " ",
                                        operand -> expressions.operand(operand, word)));
    }

    void not(Runnable operand) {
        expressions.loosely(
                () -> {
                    out().words("NOT ");
                    operand.run();
                });
    }

    void test(Expression.Is test) {
        expressions.loosely(
                () -> {
                    expressions.operand(test.operand(), Parentheses.Parent.OTHER);
                    out().words(" IS " + (test.negated() ? "NOT " : "") + test.test());
                });
    }

    void distinct(Expression.IsDistinct test) {
        Runnable differs =
                () ->
                        expressions.loosely(
                                () -> {
                                    side(test.left());
                                    out().words(" IS DISTINCT FROM ");
                                    side(test.right());
                                });
        if (test.negated()) {
            not(differs);
        } else {
            differs.run();
        }
    }

    void between(Expression.Between between) {
        if (!between.symmetric()) {
            within(between, between.low(), between.high());
            return;
        }
        expressions.loosely(
                () -> {
                    out().enclosed(
                                    false,
                                    between.negated(),
                                    false,
                                    () -> within(between, between.low(), between.high()));
                    out().words(between.negated() ? " AND " : " OR ");
                    out().enclosed(
                                    false,
                                    between.negated(),
                                    false,
                                    () -> within(between, between.high(), between.low()));
                });
    }

    private void within(Expression.Between between, Expression low, Expression high) {
        boolean outside = between.negated();
        expressions.loosely(
                () -> {
                    expressions.loosely(
                            () -> binary(between.operand(), outside ? "<" : ">=", low, 0));
                    out().words(outside ? " OR " : " AND ");
                    expressions.loosely(
                            () -> binary(between.operand(), outside ? ">" : "<=", high, 0));
                });
    }

    /// It is shown as a comparison with an array, and bound as the list that scans can prune by.
    void inList(Expression.InList in) {
        String operator = in.negated() ? "<>" : "=";
        String list = in.negated() ? " NOT IN (" : " IN (";
        expressions.loosely(() -> inList(in, operator, list));
    }

    private void inList(Expression.InList in, String operator, String list) {
        if (in.values().size() == 1) {
            binary(in.operand(), operator, in.values().getFirst(), 0);
            return;
        }
        side(in.operand());
        if (!fitsArray(in)) {
            expressions.arguments(list, in.values(), ")");
            return;
        }
        boolean varchar = out().trace.typeOf(in.operand()).kind() == TypeKind.VARCHAR;
        SqlType type = comparedType(in.operand());
        if (type.base() instanceof ExtensionType) {
            out().words(" ");
            out().operator(operator, 0, type);
            out().words(in.negated() ? " ALL (ARRAY[" : " ANY (ARRAY[");
            out().list(in.values(), ", ", value -> element(value, in.operand()));
            out().words("])");
            return;
        }
        String quantifier = " " + operator + (in.negated() ? " ALL (" : " ANY (");
        out().add(
                        new Term.Styled(
                                quantifier + (varchar ? "(ARRAY[" : "ARRAY["),
                                quantifier + "ARRAY[",
                                list));
        out().list(in.values(), ", ", value -> element(value, in.operand()));
        out().add(
                        new Term.Styled(
                                varchar ? "])::text[])" : "])",
                                varchar ? "]::text[])" : "])",
                                ")"));
    }

    private SqlType comparedType(Expression operand) {
        SqlType target = expressions.impliedCast(operand);
        return target != null ? target : out().trace.typeOf(operand);
    }

    private boolean fitsArray(Expression.InList in) {
        SqlType type = out().trace.typeOf(in.operand());
        boolean constants =
                in.values().stream()
                        .map(out().trace.values::get)
                        .allMatch(value -> value != null && !RexTrees.readsColumns(value));
        return constants
                && type.element() == null
                && type.kind() != TypeKind.RECORD
                && !(in.operand() instanceof Expression.RowConstructor);
    }

    private void element(Expression value, Expression operand) {
        SqlType type = out().trace.typeOf(operand);
        if (type.equals(SqlType.INT8) && out().trace.typeOf(value).equals(SqlType.INT4)) {
            expressions.cast(value, type);
        } else {
            expressions.converted(value);
        }
    }

    void quantified(Expression.QuantifiedArray quantified) {
        expressions.loosely(
                () -> {
                    side(quantified.left());
                    String quantifier = quantified.all() ? " ALL (" : " ANY (";
                    out().words(" ");
                    out().operator(
                                    quantified.operator(),
                                    quantified.position(),
                                    comparedType(quantified.left()));
                    out().words(quantifier);
                    array(quantified.array());
                    out().words(")");
                });
    }

    /// Without its cast, a subquery would be read as the rows to compare with.
    private void array(Expression array) {
        Expression bare = array;
        while (bare instanceof Expression.Cast cast
                && out().trace.typeOf(cast.operand()).equals(out().trace.typeOf(array))) {
            bare = cast.operand();
        }
        if (bare instanceof Expression.ScalarQuery && expressions.impliedCast(array) == null) {
            expressions.operand(bare, Parentheses.Parent.OTHER);
            out().words("::");
            out().type(out().trace.typeOf(array));
        } else {
            expressions.converted(array);
        }
    }

    void quantified(Expression.QuantifiedQuery quantified) {
        out().words("(");
        if (quantified.left() instanceof Expression.RowConstructor row && row.fields().size() > 1) {
            expressions.fields(row);
        } else {
            side(quantified.left());
        }
        SqlType type = comparedType(quantified.left());
        boolean membership =
                quantified.operator().equals("=")
                        && !quantified.all()
                        && !(type.base() instanceof ExtensionType);
        out().words(" ");
        out().operator(membership ? "IN" : quantified.operator(), quantified.position(), type);
        String quantifier = membership ? "" : quantified.all() ? " ALL" : " ANY";
        expressions.subquery(quantifier + " (", quantified.query(), "))");
    }
}
