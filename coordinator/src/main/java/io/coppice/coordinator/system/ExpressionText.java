package io.coppice.coordinator.system;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.parser.Parser;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Spells a stored expression as PostgreSQL would, casts and all, so that tools which compare
/// definitions find them equal. One with syntax that binding does not keep stays as it was written.
///
/// @param table whose columns it reads, if any
/// @param pretty leaves out the parentheses that are not needed
record ExpressionText(ValueText values, @Nullable Table table, boolean pretty) {
    private static final Pattern SYNTAX =
            Pattern.compile(
                    "array_(of|stack|subscript|slice)|row_.*|named_row|.*_any|extract|position|current_.*|local.*|session_user|collation_key|greatest|least|to_varchar|parse_json");
    private static final List<String> ARITHMETIC = List.of("+-", "*/%");

    String of(StoredExpression stored) {
        return stored.bound().contains(ExpressionText::lostItsSyntax)
                ? wrapped(stored.sql())
                : write(stored.bound());
    }

    /// A default, without the cast to its column's type.
    String ofDefault(StoredExpression stored) {
        Expr value = stored.bound();
        Expression written = Parser.expression(stored.sql());
        while (isCast(value) && !(written instanceof Expression.Cast)) {
            value = value.children().getFirst();
        }
        if (written instanceof Expression.Literal literal
                && literal.kind() != Expression.Literal.Kind.STRING
                && !literal.text().startsWith("-")) {
            return literal.kind() == Expression.Literal.Kind.NULL ? "NULL" : literal.text();
        }
        if (written instanceof Expression.Keyword) {
            return stored.sql().toUpperCase(Locale.ROOT);
        }
        return value instanceof Expr.Constant constant
                ? constant(new Expr.Constant(constant.type().withoutModifier(), constant.value()))
                : of(new StoredExpression(stored.sql(), value));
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
        if (constant.type().kind() == TypeKind.NUMERIC && literal.matches("'\\d{1,9}'")) {
            return cast(literal.replace("'", ""), constant.type());
        }
        return literal.startsWith("'") || constant.value() == null
                ? literal + "::" + typeName(constant.type())
                : literal;
    }

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private String write(Expr expression) {
        return switch (expression) {
            case Expr.Column column ->
                    Keywords.quoteIfNeeded(requireNonNull(table).column(column.index()).name());
            case Expr.Constant constant -> constant(constant);
            case Expr.Relabel(var input, var type) ->
                    input instanceof Expr.Constant && type.kind() == TypeKind.INT8
                            ? write(input)
                            : cast(operand(input), type);
            case Expr.Call call -> call(call);
            case Expr.Compare(var operator, var left, var right) ->
                    wrapped(compared(left) + " " + operator.symbol() + " " + compared(right));
            case Expr.IsDistinct(var left, var right) ->
                    wrapped(compared(left) + " IS DISTINCT FROM " + compared(right));
            case Expr.IsNull(var input) -> wrapped(operand(input) + " IS NULL");
            case Expr.Not(Expr.IsNull(var input)) -> wrapped(operand(input) + " IS NOT NULL");
            case Expr.Not(Expr.In(var input, var items)) ->
                    wrapped(compared(input) + " <> ALL (" + array(items) + ")");
            case Expr.In(var input, var items) ->
                    wrapped(compared(input) + " = ANY (" + array(items) + ")");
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
                    wrapped(terms.stream().map(this::write).collect(Collectors.joining(" OR ")));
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
            return nameOf(call) + "(" + list(arguments) + ")";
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
    private String compared(Expr operand) {
        return operand.type().kind() != TypeKind.VARCHAR
                ? operand(operand)
                : write(
                        operand instanceof Expr.Constant constant
                                ? new Expr.Constant(SqlType.TEXT, constant.value())
                                : new Expr.Relabel(operand, SqlType.TEXT));
    }

    private String array(List<Expr> items) {
        String array = "ARRAY[" + list(items) + "]";
        return items.getFirst().type().kind() == TypeKind.VARCHAR
                ? cast(array, SqlType.arrayOf(SqlType.TEXT))
                : array;
    }

    private String operand(Expr operand) {
        return pretty && (operand instanceof Expr.Condition || isOperator(operand))
                ? "(" + write(operand) + ")"
                : write(operand);
    }

    private String cast(String operand, SqlType type) {
        return wrapped(operand) + "::" + typeName(type);
    }

    private String typeName(SqlType type) {
        return type.equals(SqlType.BPCHAR) ? "bpchar" : values.names().typeName(type);
    }

    private String list(List<Expr> items) {
        return items.stream().map(this::write).collect(Collectors.joining(", "));
    }

    private String wrapped(String text) {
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
        return expression instanceof Expr.Case
                || expression instanceof Expr.Raise
                || (expression instanceof Expr.Call call && SYNTAX.matcher(nameOf(call)).matches());
    }

    private static boolean isCast(Expr expression) {
        return expression instanceof Expr.Relabel
                || (expression instanceof Expr.Call call && nameOf(call).endsWith("cast"));
    }

    private static boolean isOperator(Expr expression) {
        return expression instanceof Expr.Call call && !Character.isLetter(nameOf(call).charAt(0));
    }

    private static String nameOf(Expr.Call call) {
        return Functions.bySignature(call.signature()).name();
    }
}
