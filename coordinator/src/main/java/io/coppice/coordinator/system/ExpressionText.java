package io.coppice.coordinator.system;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.VectorBuilder;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Spells a stored expression as PostgreSQL would, casts and all, so that tools which compare
/// definitions find them equal. One with syntax that binding does not keep stays as it was written.
///
/// @param table whose columns it reads, if any
/// @param pretty leaves out the parentheses that are not needed
/// @param written the expression as the user wrote it
record ExpressionText(ValueText values, @Nullable Table table, boolean pretty, String written) {
    private static final Pattern SYNTAX =
            Pattern.compile(
                    "array_slice|row_of|row_field|named_row|collation_key|to_varchar|parse_json");
    private static final List<String> ARITHMETIC = List.of("+-", "*/%");

    ExpressionText(ValueText values, @Nullable Table table, boolean pretty) {
        this(values, table, pretty, "");
    }

    String of(StoredExpression stored) {
        return stored.bound().contains(ExpressionText::lostItsSyntax)
                ? wrapped(stored.sql())
                : new ExpressionText(values, table, pretty, stored.sql()).write(stored.bound());
    }

    /// A default, without the cast to its column's type.
    String ofDefault(StoredExpression stored) {
        Expr value = stored.bound();
        Expression written = Parser.expression(stored.sql());
        for (int extra = casts(value) - casts(written); extra > 0; extra--) {
            value = value.children().getFirst();
        }
        if (written instanceof Expression.Literal(var kind, String digits, _)
                && (kind == Expression.Literal.Kind.INTEGER
                        || kind == Expression.Literal.Kind.DECIMAL)) {
            return number(digits);
        }
        if (written instanceof Expression.Keyword) {
            return stored.sql().toUpperCase(Locale.ROOT);
        }
        return of(
                new StoredExpression(
                        stored.sql(),
                        value instanceof Expr.Constant(var type, var content)
                                ? new Expr.Constant(type.withoutModifier(), content)
                                : value));
    }

    /// A constant without its type, as a partition's bound is written.
    String literal(Expr.Constant constant) {
        Object value = constant.value();
        if (value == null || value instanceof Boolean) {
            return value == null ? "NULL" : value.toString();
        }
        String text =
                String.valueOf(values.format(VectorBuilder.repeat(constant.type(), value, 1), 0));
        boolean bare =
                constant.type().kind() == TypeKind.INT4
                        ? text.matches("\\d+")
                        : constant.type().kind() == TypeKind.NUMERIC && text.matches("\\d+\\.\\d+");
        return bare ? text : quoted(text);
    }

    String constant(Expr.Constant constant) {
        String literal = literal(constant);
        if ((constant.type().kind() == TypeKind.NUMERIC || constant.type().kind() == TypeKind.INT8)
                && literal.matches("'\\d{1,9}'")) {
            return cast(literal.replace("'", ""), constant.type());
        }
        return literal.startsWith("'") || constant.value() == null
                ? literal + "::" + typeName(constant.type())
                : literal;
    }

    /// A literal keeps its own type, whatever its column's.
    private static String number(String digits) {
        if (digits.matches("\\d+\\.\\d+")) {
            return digits;
        }
        int bits =
                digits.matches("-?\\d+") ? new java.math.BigInteger(digits).bitLength() : Long.SIZE;
        return bits < Integer.SIZE && !digits.startsWith("-")
                ? digits
                : quoted(digits)
                        + "::"
                        + (bits < Integer.SIZE
                                ? "integer"
                                : bits < Long.SIZE ? "bigint" : "numeric");
    }

    private static int casts(Expr bound) {
        return isCast(bound) ? 1 + casts(bound.children().getFirst()) : 0;
    }

    /// A cast of a string only gives it a type.
    private static int casts(Expression written) {
        return written instanceof Expression.Cast cast
                        && !(cast.operand() instanceof Expression.Literal literal
                                && literal.kind() == Expression.Literal.Kind.STRING)
                ? 1 + casts(cast.operand())
                : 0;
    }

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    String write(Expr expression) {
        String form = new SyntaxForms(this, written).of(expression);
        return form != null
                ? form
                : switch (expression) {
                    case Expr.Column column ->
                            Keywords.quoteIfNeeded(
                                    requireNonNull(table).column(column.index()).name());
                    case Expr.Constant constant -> constant(constant);
                    case Expr.Relabel(var input, var type) ->
                            input instanceof Expr.Constant && type.kind() == TypeKind.INT8
                                    ? write(input)
                                    : cast(operand(input), type);
                    case Expr.Call call -> call(call);
                    case Expr.Compare(var operator, var left, var right) ->
                            wrapped(
                                    compared(unwidened(left))
                                            + " "
                                            + operator.symbol()
                                            + " "
                                            + compared(unwidened(right)));
                    case Expr.IsDistinct(var left, var right) ->
                            wrapped(compared(left) + " IS DISTINCT FROM " + compared(right));
                    case Expr.IsNull(var input) -> wrapped(operand(input) + " IS NULL");
                    case Expr.Not(Expr.IsNull(var input)) ->
                            wrapped(operand(input) + " IS NOT NULL");
                    case Expr.Not(Expr.In(var input, var items)) ->
                            wrapped(compared(input) + " <> ALL (" + array(input, items) + ")");
                    case Expr.In(var input, var items) ->
                            wrapped(compared(input) + " = ANY (" + array(input, items) + ")");
                    case Expr.Not(var input) ->
                            wrapped(
                                    "NOT "
                                            + (input instanceof Expr.And || input instanceof Expr.Or
                                                    ? operand(input)
                                                    : write(input)));
                    case Expr.And(var terms) ->
                            wrapped(
                                    terms.stream()
                                            .map(
                                                    term ->
                                                            term instanceof Expr.Or
                                                                    ? operand(term)
                                                                    : write(term))
                                            .collect(Collectors.joining(" AND ")));
                    case Expr.Or(var terms) ->
                            wrapped(
                                    terms.stream()
                                            .map(this::write)
                                            .collect(Collectors.joining(" OR ")));
                    case Expr.Coalesce(var items, _) -> "COALESCE(" + list(items) + ")";
                    case Expr.Case _, Expr.Parameter _, Expr.Raise _ ->
                            throw new IllegalArgumentException("lost its syntax: " + expression);
                };
    }

    private String call(Expr.Call call) {
        List<Expr> arguments = call.arguments();
        if (isCast(call)) {
            return cast(operand(arguments.getFirst()), call.type());
        }
        if (!isOperator(call)) {
            return Keywords.quoteIfNeeded(nameOf(call)) + "(" + list(arguments) + ")";
        }
        if (arguments.size() == 1) {
            return wrapped(nameOf(call) + " " + operand(arguments.getFirst()));
        }
        int level = level(call);
        Expr left = arguments.getFirst();
        Expr right = arguments.getLast();
        return wrapped(
                (level >= 0 && level(left) >= level ? write(left) : compared(left))
                        + " "
                        + nameOf(call)
                        + " "
                        + (level >= 0 && level(right) > level ? write(right) : compared(right)));
    }

    /// `varchar` has no operators or functions of its own.
    String compared(Expr operand) {
        return operand.type().kind() != TypeKind.VARCHAR
                ? operand(operand)
                : write(
                        operand instanceof Expr.Constant constant
                                ? new Expr.Constant(SqlType.TEXT, constant.value())
                                : new Expr.Relabel(operand, SqlType.TEXT));
    }

    /// PostgreSQL compares dates and timestamps with each other as they are.
    private Expr unwidened(Expr side) {
        boolean widens =
                isCast(side)
                        && !side.type().hasModifier()
                        && !isCast(side.children().getFirst())
                        && switch (side.children().getFirst().type().kind()) {
                            case DATE ->
                                    side.type().equals(SqlType.TIMESTAMP)
                                            || side.type().equals(SqlType.TIMESTAMPTZ);
                            case TIMESTAMP -> side.type().equals(SqlType.TIMESTAMPTZ);
                            default -> false;
                        };
        return widens && !written.toLowerCase(Locale.ROOT).contains("timestamp")
                ? side.children().getFirst()
                : side;
    }

    private String array(Expr input, List<Expr> items) {
        UnaryOperator<Expr> widened =
                item ->
                        input.type().equals(SqlType.INT8) && item.type().equals(SqlType.INT4)
                                ? new Expr.Relabel(item, SqlType.INT8)
                                : item;
        String array = "ARRAY[" + list(items.stream().map(widened).toList()) + "]";
        return items.getFirst().type().kind() == TypeKind.VARCHAR
                ? cast(array, SqlType.arrayOf(SqlType.TEXT))
                : array;
    }

    String operand(Expr operand) {
        return pretty && (operand instanceof Expr.Condition || isOperator(operand))
                ? "(" + write(operand) + ")"
                : write(operand);
    }

    private String cast(String operand, SqlType type) {
        return wrapped(operand) + "::" + typeName(type);
    }

    String typeName(SqlType type) {
        return type.equals(SqlType.BPCHAR) ? "bpchar" : values.names().typeName(type);
    }

    String list(List<Expr> items) {
        return items.stream()
                .map(
                        item ->
                                item instanceof Expr.Relabel(Expr.Constant input, var type)
                                        ? cast(write(input), type)
                                        : write(item))
                .collect(Collectors.joining(", "));
    }

    String wrapped(String text) {
        return pretty ? text : "(" + text + ")";
    }

    /// How tightly an arithmetic operator binds, or -1 for anything else.
    private static int level(Expr expression) {
        return expression instanceof Expr.Call call
                        && call.arguments().size() == 2
                        && nameOf(call).length() == 1
                ? IntStream.range(0, ARITHMETIC.size())
                        .filter(i -> ARITHMETIC.get(i).contains(nameOf(call)))
                        .findFirst()
                        .orElse(-1)
                : -1;
    }

    private static boolean lostItsSyntax(Expr expression) {
        return expression instanceof Expr.Raise
                || (expression instanceof Expr.Call call && SYNTAX.matcher(nameOf(call)).matches());
    }

    static boolean isCast(Expr expression) {
        return expression instanceof Expr.Relabel
                || (expression instanceof Expr.Call call && nameOf(call).endsWith("cast"));
    }

    private static boolean isOperator(Expr expression) {
        return expression instanceof Expr.Call call && !Character.isLetter(nameOf(call).charAt(0));
    }

    static String nameOf(Expr.Call call) {
        return Functions.bySignature(call.signature()).name();
    }
}
