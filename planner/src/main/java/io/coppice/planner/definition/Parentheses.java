package io.coppice.planner.definition;

import io.coppice.planner.bind.Comparisons;
import io.coppice.sql.ast.Expression;

/// Which operands keep their parentheses when a definition is printed prettily, by PostgreSQL's rules.
final class Parentheses {
    /// What an operand stands in.
    enum Parent {
        AND,
        OR,
        NOT,
        OTHER
    }

    private static final int OTHER_OPERATOR = 1;
    private static final int SUM = 2;
    private static final int PRODUCT = 3;
    private static final int POWER = 4;

    private Parentheses() {}

    static boolean areNeeded(Expression operand, Parent parent) {
        boolean inLogic = parent != Parent.OTHER;
        return switch (operand) {
            case Expression.And _, Expression.Not _ -> parent != Parent.AND && parent != Parent.OR;
            case Expression.Or _ -> parent != Parent.OR;
            case Expression.Between between ->
                    between.negated() == between.symmetric()
                            ? parent != Parent.AND && parent != Parent.OR
                            : parent != Parent.OR;
            case Expression.IsDistinct test when test.negated() ->
                    parent != Parent.AND && parent != Parent.OR;
            case Expression.InList in -> in.values().size() > 1 || !inLogic;
            case Expression.QuantifiedArray _, Expression.Collate _ -> true;
            case Expression.Operator _,
                    Expression.Is _,
                    Expression.IsDistinct _,
                    Expression.VariantPath _,
                    Expression.Json _,
                    Expression.QuantifiedQuery _,
                    Expression.Exists _,
                    Expression.ScalarQuery _,
                    Expression.ArrayQuery _ ->
                    !inLogic;
            default -> false;
        };
    }

    /// Whether arithmetic inside arithmetic reads right without parentheses.
    static boolean bindsByItself(Expression operand, String operator, boolean onLeft) {
        int outer = level(operator);
        int inner = levelOf(operand);
        return isArithmetic(outer)
                && isArithmetic(inner)
                && (inner > outer || (inner == outer && onLeft));
    }

    /// Whether a left operand continues a chain, which may be longer than parentheses can nest.
    static boolean continuesChain(Expression left, String operator) {
        return level(operator) > 0 && levelOf(left) >= level(operator);
    }

    private static boolean isArithmetic(int level) {
        return level == SUM || level == PRODUCT;
    }

    private static int levelOf(Expression operand) {
        return operand instanceof Expression.Operator binary && binary.left() != null
                ? level(binary.name())
                : 0;
    }

    private static int level(String operator) {
        return switch (operator) {
            case "+", "-" -> SUM;
            case "*", "/", "%" -> PRODUCT;
            case "^" -> POWER;
            default -> Comparisons.named(operator) != null ? 0 : OTHER_OPERATOR;
        };
    }
}
