package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.builtin.SqlJsonFunctions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.JsonForm;
import io.coppice.sql.ast.JsonForm.Fallback;
import io.coppice.sql.ast.JsonForm.Mode;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/// Binds the standard's JSON queries, predicates and constructors.
record JsonFormBinder(ExpressionBinder expressions, int position) {
    private static final Pattern TIME_METHOD = Pattern.compile("\\.(date|time)\\w*\\(");

    RexNode bind(JsonForm form) {
        return switch (form) {
            case JsonForm.Lookup lookup -> lookup(lookup);
            case JsonForm.Formatted(var value) -> document(expressions.bind(value));
            case JsonForm.Result result -> result(result);
            case JsonForm.Serialized(var value, var type) ->
                    serialized(document(expressions.bind(value)), typeOf(type));
            case JsonForm.Test test -> test(test);
            case JsonForm.OnlyColumn(var row) -> onlyColumn(expressions.expand(row));
            case JsonForm.Variables variables ->
                    variables(variables.passing(), valuesOf(variables));
        };
    }

    private RexNode lookup(JsonForm.Lookup lookup) {
        SqlType declared = typeOf(lookup.type());
        SqlType base = declared.base();
        if (base.polymorphic() || base.equals(SqlType.RECORD)) {
            throw SqlError.unsupported("returning a pseudo-type from a SQL/JSON function")
                    .at(position);
        }
        Mode mode = lookup.mode();
        if (mode == Mode.COLUMN) {
            mode = isJson(base) || !base.parts().isEmpty() ? Mode.QUERY : Mode.VALUE;
        }
        SqlType type = mode == Mode.EXISTS && base.equals(SqlType.INT4) ? SqlType.BOOL : base;
        JsonForm.Search search = lookup.search();
        RexNode document = expressions.bind(search.document());
        RexNode path = expressions.bind(search.path());
        List<RexNode> values = valuesOf(search.variables());
        List<RexNode> arguments =
                List.of(
                        document,
                        path,
                        variables(search.variables().passing(), values),
                        Rex.text(mode.name().toLowerCase(Locale.ROOT)),
                        Rex.bool(lookup.onEmpty().kind() == Fallback.Kind.ERROR),
                        fallback(lookup.onEmpty(), "ON EMPTY", mode, type),
                        Rex.bool(lookup.onError().kind() == Fallback.Kind.ERROR),
                        fallback(lookup.onError(), "ON ERROR", mode, type));
        boolean readsZone = mayReadTimes(path) || Lists.any(values, JsonFormBinder::isTime);
        RexNode found =
                expressions
                        .calls()
                        .function(
                                readsZone ? "sql_json_query_tz" : "sql_json_query",
                                arguments,
                                position);
        return cast(Rex.relabel(found, type), declared);
    }

    private static boolean mayReadTimes(RexNode path) {
        Expr.Constant known = RexTrees.constant(path);
        return known == null || TIME_METHOD.matcher(String.valueOf(known.value())).find();
    }

    private RexNode fallback(Fallback fallback, String clause, Mode mode, SqlType type) {
        boolean allowed =
                switch (fallback.kind()) {
                    case ERROR -> true;
                    case NULL -> mode != Mode.EXISTS || clause.equals("ON EMPTY");
                    case DEFAULT -> mode != Mode.EXISTS;
                    case TRUE, FALSE, UNKNOWN -> mode == Mode.EXISTS;
                    case EMPTY_ARRAY, EMPTY_OBJECT -> mode != Mode.EXISTS && mode != Mode.VALUE;
                };
        if (!allowed) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid %s behavior", clause).at(position);
        }
        return switch (fallback.kind()) {
            case ERROR, NULL, UNKNOWN -> Rex.nullOf(type);
            case TRUE -> literal("true", type);
            case FALSE -> literal("false", type);
            case EMPTY_ARRAY -> literal(type.element() == null ? "[]" : "{}", type);
            case EMPTY_OBJECT -> {
                if (type.element() != null) {
                    throw mismatch(
                            "could not coerce %s expression (EMPTY OBJECT) to the RETURNING type",
                            clause);
                }
                yield literal("{}", type);
            }
            case DEFAULT -> defaultOf(Objects.requireNonNull(fallback.value()), type);
        };
    }

    private RexNode literal(String text, SqlType type) {
        return stored(Rex.constant(SqlType.UNKNOWN, Bytes.of(text)), type);
    }

    /// It is computed whether or not it is needed, which shows only if it reads rows.
    private RexNode defaultOf(Expression written, SqlType type) {
        RexNode value = expressions.bind(written);
        if (RexTrees.has(value, CallKind.Subquery.class)
                || RexTrees.has(value, CallKind.Aggregate.class)
                || RexTrees.has(value, CallKind.Windowed.class)) {
            throw mismatch(
                    "can only specify a constant, non-aggregate function, or operator expression for DEFAULT");
        }
        if (RexTrees.readsColumns(value)) {
            throw mismatch("DEFAULT expression must not contain column references");
        }
        if (RexTrees.contains(value, RexTrees::returnsSet)) {
            throw mismatch("DEFAULT expression must not return a set");
        }
        if (TypeCategory.of(type) == TypeCategory.BITS
                && TypeCategory.of(Rex.type(value)) == TypeCategory.NUMBER) {
            // The cast would drop the bits that do not fit.
            throw SqlError.of(
                            SqlState.CANNOT_COERCE,
                            "cannot cast behavior expression of type %s to %s",
                            Rex.type(value).displayName(),
                            type.withoutModifier().displayName())
                    .hint(
                            "You will need to explicitly cast the expression to type %s.",
                            type.withoutModifier().displayName())
                    .at(written.position());
        }
        return stored(value, type);
    }

    private List<RexNode> valuesOf(JsonForm.Variables variables) {
        return Lists.map(variables.passing(), variable -> expressions.bind(variable.value()));
    }

    private RexNode variables(List<JsonForm.Variable> passing, List<RexNode> values) {
        List<RexNode> pairs = new ArrayList<>();
        List<RexNode> times = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            RexNode name = Rex.text(passing.get(i).name());
            pairs.addAll(List.of(name, values.get(i)));
            if (isTime(values.get(i))) {
                times.addAll(
                        List.of(name, Rex.text(Rex.type(values.get(i)).base().internalName())));
            }
        }
        if (!times.isEmpty()) {
            pairs.addAll(
                    List.of(
                            Rex.text(SqlJsonFunctions.TIME_VARIABLES),
                            call("jsonb_build_object", times)));
        }
        return call("jsonb_build_object", pairs);
    }

    private static boolean isTime(RexNode value) {
        return switch (Rex.type(value).kind()) {
            case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> true;
            default -> false;
        };
    }

    private RexNode result(JsonForm.Result result) {
        RexNode built = expressions.bind(result.built());
        int count = ((Expression.Call) result.built()).arguments().size();
        boolean hasBinaryPart =
                RexTrees.operands(built).stream()
                        .limit(count)
                        .anyMatch(part -> Rex.type(part).kind() == TypeKind.JSONB);
        SqlType usual = hasBinaryPart ? SqlType.JSONB : SqlType.JSON;
        RexNode checked = result.uniqueKeys() ? call("sql_json_unique", List.of(built)) : built;
        return returned(checked, result.type() == null ? usual : typeOf(result.type()));
    }

    private RexNode serialized(RexNode document, SqlType type) {
        if (TypeCategory.of(type) != TypeCategory.STRING && type.kind() != TypeKind.BYTEA) {
            throw mismatch(
                    "cannot use type %s in RETURNING clause of JSON_SERIALIZE()",
                    type.displayName());
        }
        return returned(document, type);
    }

    private RexNode returned(RexNode document, SqlType type) {
        if (type.kind() == TypeKind.BYTEA) {
            return cast(
                    call("convert_to", List.of(cast(document, SqlType.TEXT), Rex.text("UTF8"))),
                    type);
        }
        return stored(document, type);
    }

    /// A cast would cut a text that is too long for its type.
    private RexNode stored(RexNode value, SqlType type) {
        RexNode assigned = expressions.coercions().tryConvert(value, type, CastContext.ASSIGNMENT);
        return assigned != null ? assigned : cast(value, type);
    }

    private RexNode test(JsonForm.Test test) {
        RexNode operand = expressions.bind(test.operand());
        if (!holdsText(operand)) {
            throw mismatch(
                    "cannot use type %s in IS JSON predicate", Rex.type(operand).displayName());
        }
        return call(
                test.uniqueKeys() ? "sql_json_is_unique" : "sql_json_is",
                List.of(text(operand), Rex.text(test.shape())));
    }

    private RexNode document(RexNode value) {
        if (!holdsText(value)) {
            throw mismatch("cannot use non-string types with FORMAT JSON");
        }
        if (isJson(Rex.type(value))) {
            return value;
        }
        return cast(Coercions.isUnknown(value) ? value : text(value), SqlType.JSON);
    }

    private RexNode text(RexNode value) {
        return Rex.type(value).kind() == TypeKind.BYTEA
                ? call("convert_from", List.of(value, Rex.text("UTF8")))
                : cast(value, SqlType.TEXT);
    }

    private static boolean holdsText(RexNode value) {
        SqlType type = Rex.type(value);
        return Coercions.isUnknown(value)
                || isJson(type)
                || type.kind() == TypeKind.BYTEA
                || TypeCategory.of(type) == TypeCategory.STRING;
    }

    private static boolean isJson(SqlType type) {
        return type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB;
    }

    private RexNode onlyColumn(List<Field> columns) {
        if (columns.size() != 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "subquery must return only one column")
                    .at(position);
        }
        return columns.getFirst().value();
    }

    private SqlType typeOf(TypeName name) {
        return expressions.binding().names().type(name);
    }

    private RexNode call(String function, List<RexNode> arguments) {
        return expressions.calls().function(function, arguments, position);
    }

    private RexNode cast(RexNode value, SqlType type) {
        return expressions.coercions().builtInCast(value, type, position);
    }

    private SqlError mismatch(String format, Object... arguments) {
        return SqlError.of(SqlState.DATATYPE_MISMATCH, format, arguments).at(position);
    }
}
