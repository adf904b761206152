package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.regex.Regex;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonPath;
import io.coppice.engine.types.JsonPath.Accessor;
import io.coppice.engine.types.JsonPath.Arithmetic;
import io.coppice.engine.types.JsonPath.Condition;
import io.coppice.engine.types.JsonPath.Descendants;
import io.coppice.engine.types.JsonPath.Elements;
import io.coppice.engine.types.JsonPath.Exists;
import io.coppice.engine.types.JsonPath.Filter;
import io.coppice.engine.types.JsonPath.IsUnknown;
import io.coppice.engine.types.JsonPath.Junction;
import io.coppice.engine.types.JsonPath.LikeRegex;
import io.coppice.engine.types.JsonPath.Literal;
import io.coppice.engine.types.JsonPath.Method;
import io.coppice.engine.types.JsonPath.Node;
import io.coppice.engine.types.JsonPath.Not;
import io.coppice.engine.types.JsonPath.Place;
import io.coppice.engine.types.JsonPath.Sign;
import io.coppice.engine.types.JsonPath.Step;
import io.coppice.engine.types.JsonPath.Test;
import io.coppice.engine.types.JsonPath.Variable;
import io.coppice.engine.types.JsonPath.Wildcard;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.Numeric;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Follows a SQL/JSON path through one document. A lax path takes an array for its elements or a value
/// for an array, where that is what a step needs, and finds nothing where a strict one fails.
final class JsonPathRun {
    /// Steps such as `.**.**` multiply the items, and a function call cannot be cancelled.
    private static final int MAX_STEPS = 10_000_000;

    private static final int MAX_SHALLOW_STEPS = 50;

    /// Takes an item, and says whether more are wanted.
    interface Sink {
        boolean take(Jsonb item);
    }

    /// What `@` and `last` stand for.
    private record Context(Jsonb current, int lastIndex) {}

    private final JsonPath path;
    private final Jsonb document;
    private final Jsonb variables;
    private final Map<LikeRegex, Regex> patterns;
    private final JsonPathTimes times;
    private int steps;
    private int objectsTakenApart;

    /// @param patterns compiled so far, for any document
    JsonPathRun(
            JsonPath path,
            Map<LikeRegex, Regex> patterns,
            Jsonb document,
            Jsonb variables,
            JsonPathTimes times) {
        this.times = times;
        if (!(variables instanceof Jsonb.JsonObject)) {
            throw Errors.invalidArgument("\"vars\" argument is not an object");
        }
        this.path = path;
        this.patterns = patterns;
        this.document = document;
        this.variables = variables;
    }

    void forEach(Sink sink) {
        follow(() -> run(path.root(), new Context(document, -1), sink));
    }

    boolean findsAny() {
        return follow(() -> findsAny(path.root(), new Context(document, -1)));
    }

    /// Each step of a path takes a dozen frames.
    private boolean follow(Supplier<Boolean> walk) {
        int length = 0;
        for (Node node = path.root(); node instanceof Step step; node = step.from()) {
            length++;
        }
        return length > MAX_SHALLOW_STEPS ? DeepStack.call(walk) : walk.get();
    }

    /// Whether the data caused the error, so that a filter or a silent call passes over it.
    static boolean isAboutData(SqlError error) {
        return error.state().code().startsWith("22")
                && error.state() != SqlState.INVALID_REGULAR_EXPRESSION;
    }

    /// A strict path must be followed to its end, for its errors.
    private boolean findsAny(Node node, Context context) {
        if (!path.strict() && node instanceof Sign sign) {
            // Its value is not needed, so what is no number is passed over.
            return items(sign.operand(), context, true).stream()
                    .anyMatch(Jsonb.JsonNumber.class::isInstance);
        }
        return path.strict()
                ? !items(node, context, false).isEmpty()
                : !run(node, context, _ -> false);
    }

    private List<Jsonb> items(Node node, Context context, boolean unwrapped) {
        List<Jsonb> items = new ArrayList<>();
        run(node, context, item -> unwrapped ? unwrapping(item, items::add) : items.add(item));
        return items;
    }

    private boolean run(Node node, Context context, Sink sink) {
        return switch (node) {
            case Place place ->
                    sink.take(
                            place == Place.LAST
                                    ? number(Numeric.of(context.lastIndex()))
                                    : place == Place.ROOT ? document : context.current());
            case Literal(var value) -> sink.take(value);
            case Variable(var name) ->
                    sink.take(
                            Optional.ofNullable(variables.field(Bytes.of(name)))
                                    .orElseThrow(() -> noSuchVariable(name)));
            case Step(var from, var accessor) ->
                    run(
                            from,
                            context,
                            item -> access(accessor, item, context, demandsShape(from), sink));
            case Sign(var operator, var operand) ->
                    all(items(operand, context, true), item -> sink.take(signed(operator, item)));
            case Arithmetic arithmetic -> sink.take(compute(arithmetic, context));
            case Condition condition -> {
                Boolean holds = truth(condition, context);
                yield sink.take(
                        holds == null ? new Jsonb.JsonNull() : new Jsonb.JsonBoolean(holds));
            }
        };
    }

    private static SqlError noSuchVariable(String name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT, "could not find jsonpath variable \"%s\"", name);
    }

    private boolean demandsShape(Node from) {
        return path.strict() && !descends(from);
    }

    private static boolean descends(Node node) {
        return node instanceof Step(var from, var accessor)
                && (accessor instanceof Descendants || descends(from));
    }

    /// @param demanding whether an item of the wrong shape is an error
    private boolean access(
            Accessor accessor, Jsonb item, Context context, boolean demanding, Sink sink) {
        spend();
        return switch (accessor) {
            case JsonPath.Key(var name) ->
                    unwrapping(item, object -> member(object, name, demanding, sink));
            case Wildcard.MEMBERS ->
                    unwrapping(item, object -> allMembers(object, demanding, sink));
            case Wildcard.ELEMENTS ->
                    isArray(item)
                            ? all(elementsOf(item), sink)
                            : misfit(
                                    demanding,
                                    SqlState.SQL_JSON_ARRAY_NOT_FOUND,
                                    "jsonpath wildcard array accessor can only be applied to an array");
            case Elements(var spans) ->
                    isArray(item)
                            ? allSlices(item, spans, context, demanding, sink)
                            : misfit(
                                    demanding,
                                    SqlState.SQL_JSON_ARRAY_NOT_FOUND,
                                    "jsonpath array accessor can only be applied to an array");
            case Descendants levels -> descend(item, 0, levels, sink);
            case Filter(var condition) ->
                    unwrapping(item, each -> takeIfTrue(each, context, sink, condition));
            case JsonPath.Call(var method, _) when method == Method.TYPE ->
                    sink.take(new Jsonb.JsonString(Bytes.of(item.typeName())));
            case JsonPath.Call(var method, _) when method == Method.SIZE ->
                    isArray(item)
                            ? sink.take(number(Numeric.of(elementsOf(item).size())))
                            : misfit(
                                    demanding,
                                    SqlState.SQL_JSON_ARRAY_NOT_FOUND,
                                    "jsonpath item method .size() can only be applied to an array");
            case JsonPath.Call call -> unwrapping(item, each -> all(apply(call, each), sink));
        };
    }

    private List<Jsonb> apply(JsonPath.Call call, Jsonb item) {
        if (call.method() == Method.KEYVALUE) {
            return JsonPathMethods.pairs(item, objectsTakenApart++);
        }
        return call.method().readsTime()
                ? List.of(times.apply(call, item))
                : JsonPathMethods.apply(call, item);
    }

    private static boolean allMembers(Jsonb object, boolean demanding, Sink sink) {
        return object instanceof Jsonb.JsonObject(var fields)
                ? all(fields.values(), sink)
                : misfit(
                        demanding,
                        SqlState.SQL_JSON_OBJECT_NOT_FOUND,
                        "jsonpath wildcard member accessor can only be applied to an object");
    }

    private boolean takeIfTrue(Jsonb each, Context context, Sink sink, Condition condition) {
        return !Boolean.TRUE.equals(truth(condition, new Context(each, context.lastIndex())))
                || sink.take(each);
    }

    private static boolean member(Jsonb object, Bytes name, boolean demanding, Sink sink) {
        Jsonb found = object.field(name);
        return found != null
                ? sink.take(found)
                : misfit(
                        demanding,
                        SqlState.SQL_JSON_MEMBER_NOT_FOUND,
                        object instanceof Jsonb.JsonObject
                                ? "JSON object does not contain key \"%s\""
                                : "jsonpath member accessor can only be applied to an object",
                        name);
    }

    private boolean isArray(Jsonb item) {
        return !path.strict() || item instanceof Jsonb.JsonArray;
    }

    private static List<Jsonb> elementsOf(Jsonb item) {
        return item instanceof Jsonb.JsonArray(var elements) ? elements : List.of(item);
    }

    private boolean unwrapping(Jsonb item, Sink sink) {
        return path.strict() ? sink.take(item) : all(elementsOf(item), sink);
    }

    private static boolean all(Collection<Jsonb> items, Sink sink) {
        for (Jsonb item : items) {
            if (!sink.take(item)) {
                return false;
            }
        }
        return true;
    }

    private static boolean misfit(
            boolean demanding, SqlState state, String format, Object... arguments) {
        if (demanding) {
            throw SqlError.of(state, format, arguments);
        }
        return true;
    }

    private boolean allSlices(
            Jsonb array, List<Elements.Span> spans, Context context, boolean demanding, Sink sink) {
        return spans.stream()
                .allMatch(span -> all(slice(elementsOf(array), span, context, demanding), sink));
    }

    private List<Jsonb> slice(
            List<Jsonb> elements, Elements.Span span, Context outside, boolean demanding) {
        Context context = new Context(outside.current(), elements.size() - 1);
        long first = index(span.first(), context);
        long last = span.last() == null ? first : index(span.last(), context);
        misfit(
                demanding && (first < 0 || first > last || last >= elements.size()),
                SqlState.INVALID_SQL_JSON_SUBSCRIPT,
                "jsonpath array subscript is out of bounds");
        int start = Math.clamp(first, 0, elements.size());
        return elements.subList(start, Math.clamp(last + 1, start, elements.size()));
    }

    private long index(Node node, Context context) {
        double index =
                single(
                                items(node, context, false),
                                SqlState.INVALID_SQL_JSON_SUBSCRIPT,
                                "jsonpath array subscript")
                        .toDouble();
        misfit(
                index > Integer.MAX_VALUE || index < Integer.MIN_VALUE,
                SqlState.INVALID_SQL_JSON_SUBSCRIPT,
                "jsonpath array subscript is out of integer range");
        return (long) index;
    }

    private boolean descend(Jsonb item, int level, Descendants levels, Sink sink) {
        spend();
        Collection<Jsonb> children =
                item instanceof Jsonb.JsonObject(var fields)
                        ? fields.values()
                        : item instanceof Jsonb.JsonArray(var elements) ? elements : List.of();
        boolean wanted =
                levels.firstLevel() == JsonPath.LAST_LEVEL
                        ? level > 0 && JsonbOperators.isScalar(item)
                        : level >= levels.firstLevel();
        return (!wanted || sink.take(item))
                && (level >= levels.lastLevel()
                        || all(children, child -> descend(child, level + 1, levels, sink)));
    }

    private void spend() {
        if (++steps > MAX_STEPS) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "jsonpath takes too many steps")
                    .detail("At most %d are allowed for one document.", MAX_STEPS);
        }
    }

    private static Jsonb signed(String operator, Jsonb item) {
        if (item instanceof Jsonb.JsonNumber(var value)) {
            return number(operator.equals("-") ? value.negate() : value);
        }
        throw SqlError.of(
                SqlState.SQL_JSON_NUMBER_NOT_FOUND,
                "operand of unary jsonpath operator %s is not a numeric value",
                operator);
    }

    private Jsonb compute(Arithmetic node, Context context) {
        String operand = " operand of jsonpath operator " + node.operator();
        Numeric left =
                single(
                        items(node.left(), context, true),
                        SqlState.SINGLETON_SQL_JSON_ITEM_REQUIRED,
                        "left" + operand);
        Numeric right =
                single(
                        items(node.right(), context, true),
                        SqlState.SINGLETON_SQL_JSON_ITEM_REQUIRED,
                        "right" + operand);
        return number(
                switch (node.operator()) {
                    case "+" -> left.add(right);
                    case "-" -> left.subtract(right);
                    case "*" -> left.multiply(right);
                    case "/" -> NumericArithmetic.divide(left, right);
                    default -> NumericArithmetic.remainder(left, right);
                });
    }

    private static Numeric single(List<Jsonb> items, SqlState state, String role) {
        if (items.size() == 1 && items.getFirst() instanceof Jsonb.JsonNumber(var value)) {
            return value;
        }
        throw SqlError.of(state, "%s is not a single numeric value", role);
    }

    private static Jsonb number(Numeric value) {
        return new Jsonb.JsonNumber(value);
    }

    /// Null is unknown.
    private @Nullable Boolean truth(Condition condition, Context context) {
        try {
            return switch (condition) {
                case Junction junction -> junction(junction, context);
                case Not(var operand) -> {
                    Boolean holds = truth(operand, context);
                    yield holds == null ? null : Boolean.valueOf(!holds);
                }
                case IsUnknown(var operand) -> Boolean.valueOf(truth(operand, context) == null);
                case Exists(var inner) -> Boolean.valueOf(findsAny(inner, context));
                case Test(var operator, var left, var right) -> {
                    List<Jsonb> others = items(right, context, !operator.equals("starts with"));
                    yield any(
                            items(left, context, true),
                            one -> any(others, other -> test(operator, one, other)));
                }
                case LikeRegex like ->
                        any(items(like.text(), context, true), item -> matches(item, like));
            };
        } catch (SqlError error) {
            if (!isAboutData(error)) {
                throw error;
            }
            return null;
        }
    }

    private @Nullable Boolean matches(Jsonb item, LikeRegex like) {
        return item instanceof Jsonb.JsonString(var text)
                ? Boolean.valueOf(
                        patterns.computeIfAbsent(like, LikeRegex::compile)
                                .isFoundIn(text.toString()))
                : null;
    }

    private @Nullable Boolean junction(Junction junction, Context context) {
        Boolean decisive = !junction.and();
        Boolean left = truth(junction.left(), context);
        Boolean right = decisive.equals(left) ? left : truth(junction.right(), context);
        return (left == null && !decisive.equals(right)) ? null : right;
    }

    /// One true item settles a lax path, and one unknown item a strict one.
    private @Nullable Boolean any(List<Jsonb> items, Function<Jsonb, @Nullable Boolean> test) {
        boolean found = false;
        boolean unknown = false;
        for (int i = 0; i < items.size() && !(path.strict() ? unknown : found); i++) {
            spend();
            Boolean holds = test.apply(items.get(i));
            unknown |= holds == null;
            found |= Boolean.TRUE.equals(holds);
        }
        return (unknown && (path.strict() || !found)) ? null : Boolean.valueOf(found);
    }

    private @Nullable Boolean test(String operator, Jsonb left, Jsonb right) {
        if (operator.equals("starts with")) {
            return (left instanceof Jsonb.JsonString(var text)
                            && right instanceof Jsonb.JsonString(var prefix))
                    ? Boolean.valueOf(text.toString().startsWith(prefix.toString()))
                    : null;
        }
        if (left instanceof Jsonb.JsonNull != right instanceof Jsonb.JsonNull) {
            return operator.equals("!=");
        }
        Integer order = compare(left, right);
        if (order == null) {
            return null;
        }
        return operator.equals("!=")
                ? order != 0
                : operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">");
    }

    /// Null if the two have no order.
    private @Nullable Integer compare(Jsonb left, Jsonb right) {
        if (left instanceof Jsonb.JsonDateTime one && right instanceof Jsonb.JsonDateTime other) {
            return times.compare(one, other);
        }
        boolean comparable =
                left.typeName().equals(right.typeName()) && JsonbOperators.isScalar(left);
        return comparable ? Integer.valueOf(left.compareTo(right)) : null;
    }
}
