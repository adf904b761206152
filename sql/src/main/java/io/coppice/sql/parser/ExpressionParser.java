package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.*;
import io.coppice.sql.ast.Piece;
import io.coppice.sql.ast.SortItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Operators, by precedence climbing.
record ExpressionParser(Tokens in) {
    /// From the loosest binding to the tightest.
    private enum Level {
        NONE,
        OR,
        AND,
        NOT,
        IS,
        COMPARISON,
        PATTERN,
        OTHER_OPERATOR,
        SUM,
        PRODUCT,
        POWER,
        AT_TIME_ZONE,
        COLLATE,
        SIGN;

        boolean bindsTighterThan(Level other) {
            return compareTo(other) > 0;
        }
    }

    private static final Set<String> PATTERN_WORDS =
            Set.of("between", "in", "like", "ilike", "similar");
    private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");

    Expression expression() {
        return in.piece(() -> above(Level.NONE), Piece.Value::new);
    }

    /// An expression that stops before AND, NOT and IN, which would be ambiguous after DEFAULT or BETWEEN.
    Expression restricted() {
        Expression left = above(Level.PATTERN);
        return nextLevel() == Level.COMPARISON ? operator(left, Level.PATTERN) : left;
    }

    List<Expression> list() {
        return in.list(this::expression);
    }

    @Nullable Expression after(String keyword) {
        return in.accept(keyword) ? expression() : null;
    }

    List<SortItem> optionalOrderBy() {
        return in.accept("order", "by") ? in.targetList(() -> direction(expression())) : List.of();
    }

    SortItem direction(Expression key) {
        boolean descending = in.accept("desc") || in.accept("using", ">");
        if (!descending && !in.accept("asc") && !in.accept("using", "<")) {
            in.refuse("using");
        }
        boolean nullsFirst =
                in.accept("nulls", "first") || (!in.accept("nulls", "last") && descending);
        return new SortItem(key, descending, nullsFirst);
    }

    private Expression above(Level floor) {
        return in.nested(
                () -> {
                    Expression left = prefixed();
                    Level previous = Level.NONE;
                    for (Level level = nextLevel();
                            level.bindsTighterThan(floor);
                            level = nextLevel()) {
                        if (level == previous
                                && level == Level.COMPARISON
                                && left instanceof Operator) {
                            throw in.syntaxError();
                        }
                        left = infix(left, level);
                        previous = level;
                    }
                    return left;
                });
    }

    private Expression prefixed() {
        int position = in.position();
        if (in.accept("not")) {
            return new Not(above(Level.NOT), position);
        }
        if (in.at("-") || in.at("+")) {
            return signed(in.take().text(), above(Level.SIGN), position);
        }
        if (nextLevel() == Level.OTHER_OPERATOR) {
            boolean inCatalog = in.at("operator", "(", "pg_catalog");
            return new Operator(
                    operatorName(), null, above(Level.OTHER_OPERATOR), inCatalog, position);
        }
        return new PrimaryParser(in).postfixed();
    }

    /// A minus joins its number, so that the least integer of each width is one literal.
    private static Expression signed(String sign, Expression operand, int position) {
        if (sign.equals("-")
                && operand instanceof Literal(var kind, var digits, _)
                && (kind == Literal.Kind.INTEGER || kind == Literal.Kind.DECIMAL)) {
            return new Literal(
                    kind, digits.startsWith("-") ? digits.substring(1) : "-" + digits, position);
        }
        return new Operator(sign, null, operand, position);
    }

    private Level nextLevel() {
        Token token = in.peek();
        if (token.kind() == Token.Kind.OPERATOR) {
            return switch (token.text()) {
                case "=", "<>", "<", "<=", ">", ">=" -> Level.COMPARISON;
                case "+", "-" -> Level.SUM;
                case "*", "/", "%" -> Level.PRODUCT;
                case "^" -> Level.POWER;
                default -> Level.OTHER_OPERATOR;
            };
        }
        return token.kind() != Token.Kind.WORD
                ? Level.NONE
                : switch (token.text()) {
                    case "or" -> Level.OR;
                    case "and" -> Level.AND;
                    case "is", "isnull", "notnull" -> Level.IS;
                    case "between", "in", "like", "ilike", "overlaps" -> Level.PATTERN;
                    case "similar" -> in.peek(1).is("to") ? Level.PATTERN : Level.NONE;
                    case "not" -> in.peek(1).isOneOf(PATTERN_WORDS) ? Level.PATTERN : Level.NONE;
                    case "operator" -> in.peek(1).is("(") ? Level.OTHER_OPERATOR : Level.NONE;
                    case "at" ->
                            in.peek(1).is("time") || in.peek(1).is("local")
                                    ? Level.AT_TIME_ZONE
                                    : Level.NONE;
                    case "collate" -> Level.COLLATE;
                    default -> Level.NONE;
                };
    }

    private Expression infix(Expression left, Level level) {
        int position = in.position();
        return switch (level) {
            case OR -> new Or(chain(left, "or", level), position);
            case AND -> new And(chain(left, "and", level), position);
            case IS -> test(left, position);
            case PATTERN -> pattern(left, position);
            case AT_TIME_ZONE -> atTimeZone(left, position);
            case COLLATE -> {
                in.take();
                yield new Collate(left, in.collation(), position);
            }
            case COMPARISON, OTHER_OPERATOR, SUM, PRODUCT, POWER -> operator(left, level);
            case NONE, NOT, SIGN -> throw in.syntaxError();
        };
    }

    private List<Expression> chain(Expression first, String word, Level level) {
        List<Expression> operands = new ArrayList<>(List.of(first));
        while (in.accept(word)) {
            operands.add(above(level));
        }
        return operands;
    }

    private Expression operator(Expression left, Level level) {
        int position = in.position();
        boolean inCatalog = in.at("operator", "(", "pg_catalog");
        String name = operatorName();
        return in.peek().isOneOf(QUANTIFIERS)
                ? quantified(left, name, position)
                : new Operator(name, left, above(level), inCatalog, position);
    }

    /// The symbol, after its schema and a dot unless that is `pg_catalog`. Types alone decide a comparison, so it has none.
    private String operatorName() {
        if (!in.accept("operator", "(")) {
            return in.take().text();
        }
        String qualifier = "";
        if (!in.accept("pg_catalog", ".") && in.peek(1).is(".")) {
            qualifier = in.identifier() + ".";
            in.expect(".");
        }
        String name = in.expect(Token.Kind.OPERATOR).text();
        in.expect(")");
        return name.matches("[<>]=?|<>|=") ? name : qualifier + name;
    }

    private Expression quantified(Expression left, String operator, int position) {
        boolean all = in.take().is("all");
        if (in.atParenthesizedQuery()) {
            return new QuantifiedQuery(
                    left, operator, all, new QueryParser(in).parenthesizedQuery(), position);
        }
        return new QuantifiedArray(
                left, operator, all, in.parenthesized(this::expression), position);
    }

    private Expression test(Expression operand, int position) {
        if (!in.accept("is")) {
            return new Is(operand, Is.Test.NULL, in.take().is("notnull"), position);
        }
        boolean negated = in.accept("not");
        if (in.accept("distinct")) {
            in.expect("from");
            return new IsDistinct(operand, above(Level.IS), negated, position);
        }
        if (in.accept("json")) {
            Expression isJson = new JsonFormParser(in).test(operand);
            return negated ? new Not(isJson, position) : isJson;
        }
        if (in.at("normalized") || in.peek().isOneOf(KeywordFormParser.NORMAL_FORMS)) {
            String form = in.at("normalized") ? "" : in.take().upper();
            in.expect("normalized");
            List<Expression> arguments =
                    form.isEmpty()
                            ? List.of(operand)
                            : List.of(operand, Literal.string(form, position));
            Expression normal =
                    new Keyword(
                            "is_normalized",
                            new Operator(
                                    "=",
                                    operand,
                                    Call.of("normalize", arguments, position),
                                    position),
                            Spelling.of(
                                    "(? IS " + (form + " NORMALIZED)").strip(), List.of(operand)),
                            position);
            return negated ? new Not(normal, position) : normal;
        }
        in.refuse("document");
        return new Is(operand, in.expectWords(Is.Test.class), negated, position);
    }

    private Expression pattern(Expression left, int position) {
        boolean negated = in.accept("not");

        String word = in.take().text();
        return switch (word) {
            case "between" -> between(left, negated, position);
            case "in" -> membership(left, negated, position);
            case "overlaps" -> {
                List<Expression> ends =
                        Stream.of(left, above(Level.PATTERN)).flatMap(this::period).toList();
                yield Spelling.call("overlaps", ends, position, "((?, ?) OVERLAPS (?, ?))", ends);
            }
            case "similar" -> {
                in.expect("to");
                Expression pattern = above(Level.PATTERN);
                List<Expression> arguments =
                        in.accept("escape")
                                ? List.of(pattern, above(Level.PATTERN))
                                : List.of(pattern);
                yield new Operator(
                        negated ? "!~" : "~",
                        left,
                        Call.of("similar_to_escape", arguments, position),
                        position);
            }
            default ->
                    like(
                            left,
                            (negated ? "!" : "") + (word.equals("like") ? "~~" : "~~*"),
                            position);
        };
    }

    private Stream<Expression> period(Expression side) {
        if (side instanceof RowConstructor row && row.fields().size() == 2) {
            return row.fields().stream();
        }
        throw SqlError.of(SqlState.SYNTAX_ERROR, "each side of OVERLAPS must be a start and an end")
                .at(side.position());
    }

    private Expression between(Expression operand, boolean negated, int position) {
        boolean symmetric = !in.accept("asymmetric") && in.accept("symmetric");
        Expression low = restricted();
        in.expect("and");
        return new Between(operand, low, above(Level.PATTERN), symmetric, negated, position);
    }

    private Expression membership(Expression operand, boolean negated, int position) {
        if (!in.atParenthesizedQuery()) {
            return new InList(operand, in.parenthesized(this::list), negated, position);
        }
        Expression any =
                new QuantifiedQuery(
                        operand, "=", false, new QueryParser(in).parenthesizedQuery(), position);
        return negated ? new Not(any, position) : any;
    }

    private Expression like(Expression left, String operator, int position) {
        if (in.peek().isOneOf(QUANTIFIERS)) {
            return quantified(left, operator, position);
        }
        Expression pattern = above(Level.PATTERN);
        if (in.accept("escape")) {
            pattern = Call.of("like_escape", List.of(pattern, above(Level.PATTERN)), position);
        }
        return new Operator(operator, left, pattern, position);
    }

    private Expression atTimeZone(Expression operand, int position) {
        if (in.accept("at", "local")) {
            return Spelling.call(
                    "timezone", List.of(operand), position, "(? AT LOCAL)", List.of(operand));
        }
        in.expect("at", "time", "zone");
        List<Expression> arguments = List.of(above(Level.AT_TIME_ZONE), operand);
        return Spelling.call(
                "timezone", arguments, position, "(? AT TIME ZONE ?)", arguments.reversed());
    }
}
