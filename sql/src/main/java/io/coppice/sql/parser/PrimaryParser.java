package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.*;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// The operands of operators: literals, names, parentheses and the keyword forms.
record PrimaryParser(Tokens in) {
    private static final int MAX_PARAMETER_DIGITS = 5;
    private static final int MAX_PARAMETER = 65_535;

    /// An operand with its subscripts, fields, paths and casts.
    Expression postfixed() {
        Expression operand = primary();
        while (true) {
            int position = in.position();
            if (in.accept("::")) {
                operand = new Cast(operand, new TypeParser(in).type(), position);
            } else if (in.at("[")) {
                operand = subscript(operand, position);
            } else if (in.accept(".")) {
                operand = new FieldSelection(operand, in.accept("*") ? null : in.label(), position);
            } else if (!in.inSubscript() && in.accept(":")) {
                operand = new VariantPath(operand, pathSteps(), position);
            } else {
                return operand;
            }
        }
    }

    Expression primary() {
        Token token = in.peek();
        return switch (token.kind()) {
            case INTEGER -> literal(Literal.Kind.INTEGER);
            case DECIMAL -> literal(Literal.Kind.DECIMAL);
            case STRING -> literal(Literal.Kind.STRING);
            case BITS ->
                    new Expression.Cast(
                            literal(Literal.Kind.STRING),
                            TypeName.of("bit", token.position()),
                            token.position());
            case PARAMETER -> parameter(in.take());
            case WORD -> word(token);
            case QUOTED_NAME -> named();
            case PUNCTUATION -> parenthesized();
            case OPERATOR, END -> throw in.syntaxError();
        };
    }

    private Expression literal(Literal.Kind kind) {
        Token token = in.take();
        return new Literal(kind, kind == Literal.Kind.NULL ? "" : token.text(), token.position());
    }

    private static Expression parameter(Token token) {
        int number =
                token.text().length() > MAX_PARAMETER_DIGITS ? 0 : Integer.parseInt(token.text());
        if (number < 1 || number > MAX_PARAMETER) {
            throw SqlError.of(
                            SqlState.UNDEFINED_PARAMETER, "there is no parameter $%s", token.text())
                    .at(token.position());
        }
        return new Parameter(number, token.position());
    }

    private Expression word(Token token) {
        return switch (token.text()) {
            case "null" -> literal(Literal.Kind.NULL);
            case "true", "false" -> literal(Literal.Kind.BOOLEAN);
            case "default" -> new Default(in.take().position());
            case "case" -> caseExpression();
            case "array" -> array();
            default -> {
                Expression special = new KeywordFormParser(in).form();
                yield special != null ? special : named();
            }
        };
    }

    private Expression named() {
        Expression typed = new TypeParser(in).typedLiteral();
        if (typed != null) {
            return typed;
        }
        int position = in.position();
        boolean functionKeyword = in.peek().isOneOf(Keywords.FUNCTION_ONLY) && in.peek(1).is("(");
        List<String> names =
                new ArrayList<>(List.of(functionKeyword ? in.label() : in.identifier()));
        while (in.accept(".")) {
            if (in.accept("*")) {
                return new Star(names, position);
            }
            names.add(in.label());
        }
        return in.at("(")
                ? new CallParser(in).call(Tokens.qualify(names, position))
                : new ColumnRef(names, position);
    }

    private Expression parenthesized() {
        int position = in.position();
        if (in.atParenthesizedQuery()) {
            return new ScalarQuery(new QueryParser(in).parenthesizedQuery(), position);
        }
        List<Expression> fields = in.parenthesized(expressions()::list);
        if (fields.size() > 1) {
            return new RowConstructor(fields, position);
        }
        Expression inner = fields.getFirst();
        boolean endsRun = in.at("[") && (inner instanceof Subscript || inner instanceof Slice);
        return endsRun ? new Expression.Parenthesized(inner, position) : inner;
    }

    private Expression caseExpression() {
        int position = in.take().position();
        Expression operand = in.at("when") ? null : expressions().expression();
        List<Case.When> branches = new ArrayList<>();
        do {
            in.expect("when");
            Expression condition = expressions().expression();
            in.expect("then");
            branches.add(new Case.When(condition, expressions().expression()));
        } while (in.at("when"));
        Expression otherwise = expressions().after("else");
        in.expect("end");
        return new Case(operand, branches, otherwise, position);
    }

    private Expression array() {
        int position = in.take().position();
        return in.at("(")
                ? new ArrayQuery(new QueryParser(in).parenthesizedQuery(), position)
                : elements(position);
    }

    private Expression elements(int position) {
        Supplier<Expression> element =
                () ->
                        in.at("[")
                                ? in.nested(() -> elements(in.position()))
                                : expressions().expression();
        return new ArrayConstructor(
                in.enclosed(
                        "[",
                        "]",
                        false,
                        () -> in.at("]") ? List.<Expression>of() : in.list(element)),
                position);
    }

    private Expression subscript(Expression operand, int position) {
        return in.enclosed(
                "[",
                "]",
                true,
                () -> {
                    Expression lower = in.at(":") ? null : expressions().expression();
                    if (lower != null && !in.at(":")) {
                        return new Subscript(operand, lower, position);
                    }
                    in.expect(":");
                    return new Slice(
                            operand,
                            lower,
                            in.at("]") ? null : expressions().expression(),
                            position);
                });
    }

    /// The keys of a path keep their case, since they name JSON fields.
    private List<Expression> pathSteps() {
        List<Expression> steps = new ArrayList<>();
        do {
            Token key = in.peek();
            String folded = in.label();
            steps.add(
                    Literal.string(
                            key.kind() == Token.Kind.WORD ? in.spelling(key) : folded,
                            key.position()));
            while (in.at("[")) {
                steps.add(in.enclosed("[", "]", false, expressions()::expression));
            }
        } while (in.acceptAny(".", ":"));
        return steps;
    }

    private ExpressionParser expressions() {
        return new ExpressionParser(in);
    }
}
