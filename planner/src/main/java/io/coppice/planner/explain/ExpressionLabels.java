package io.coppice.planner.explain;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.TextContext;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Puts a plan's expressions back into SQL, naming each column after where it came from.
final class ExpressionLabels {
    /// @param relation null for a computed column
    record Name(@Nullable String relation, String text) {}

    private final Map<Integer, Fragment> fragments;
    private final List<Expr.Constant> parameters;
    private final TextContext textContext;
    private final Catalog catalog;
    private final boolean qualifies;
    private final IdentityHashMap<PlanNode, List<Name>> known = new IdentityHashMap<>();

    /// @param qualifies whether columns above a scan carry their table's name
    ExpressionLabels(
            Map<Integer, Fragment> fragments,
            List<Expr.Constant> parameters,
            TextContext textContext,
            Catalog catalog,
            boolean qualifies) {
        this.catalog = catalog;
        this.fragments = fragments;
        this.parameters = parameters;
        this.textContext = textContext;
        this.qualifies = qualifies;
    }

    List<Name> namesOf(PlanNode node) {
        List<Name> names = known.get(node);
        if (names == null) {
            names = derive(node);
            known.put(node, names);
        }
        return names;
    }

    /// The columns of a scan as its own conditions name them.
    static List<Name> bareColumns(PlanNode.Scan scan) {
        return scan.columns().stream()
                .map(column -> new Name(null, Keywords.quoteIfNeeded(column.name())))
                .toList();
    }

    /// The probe side's columns, the build side's, and the mark.
    List<Name> bothSides(PlanNode.Join join) {
        return concat(
                concat(namesOf(join.probe()), namesOf(join.build()).stream()),
                Stream.of(new Name(null, "matched")));
    }

    /// Those of the lookup join that a scan is the inner side of; none if there is no such join.
    List<Name> outerKeysOf(PlanNode.Scan scan) {
        if (scan.index() == null || !scan.index().readsOuterKeys()) {
            return List.of();
        }
        for (Fragment fragment : fragments.values()) {
            for (PlanNode.Join join : Lists.only(fragment.nodes(), PlanNode.Join.class)) {
                if (join.looksUp()
                        && Lists.any(join.build().preorder(), node -> isSame(node, scan))) {
                    return Lists.map(join.outerKeys(), key -> name(key, join.probe()));
                }
            }
        }
        throw new IllegalStateException("no join supplies the keys of " + scan);
    }

    @SuppressWarnings("ReferenceEquality") // Equal nodes in two places are two nodes.
    private static boolean isSame(PlanNode one, PlanNode other) {
        return one == other;
    }

    String text(Name name) {
        return qualifies && name.relation() != null
                ? Keywords.quoteIfNeeded(name.relation()) + "." + name.text()
                : name.text();
    }

    String text(SortKey key, List<Name> columns) {
        return text(columns.get(key.column()))
                + (key.descending() ? " DESC" : "")
                + (key.nullsFirst() == key.descending()
                        ? ""
                        : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    /// Empty for a condition that always holds.
    String condition(Expr condition, List<Name> columns) {
        return condition.conjuncts().isEmpty() ? "" : text(condition, columns);
    }

    String text(Expr expression, List<Name> columns) {
        List<String> parts =
                expression.children().stream().map(part -> text(part, columns)).toList();
        return switch (expression) {
            case Expr.Column(int index, _) -> text(columns.get(index));
            case Expr.Constant constant -> literal(constant);
            case Expr.Parameter(int index, _) ->
                    index < parameters.size() ? literal(parameters.get(index)) : "$" + (index + 1);
            case Expr.Call call -> call(call, parts);
            case Expr.Relabel _ -> parts.getFirst();
            case Expr.Compare compare -> infix(compare.operator().symbol(), parts);
            case Expr.IsDistinct _ -> infix("IS DISTINCT FROM", parts);
            case Expr.IsNull _ -> "(" + parts.getFirst() + " IS NULL)";
            case Expr.Not(Expr.IsNull(var input)) -> "(" + text(input, columns) + " IS NOT NULL)";
            case Expr.Not _ -> "(NOT " + parts.getFirst() + ")";
            case Expr.In _ ->
                    "(" + parts.getFirst() + " IN " + list(parts.subList(1, parts.size())) + ")";
            case Expr.And _ -> infix("AND", parts);
            case Expr.Or _ -> infix("OR", parts);
            case Expr.Case _ -> choice(parts);
            case Expr.Coalesce _ -> "COALESCE" + list(parts);
            case Expr.Code code -> ((Routine) catalog.find(code.routine()).orElseThrow()).name();
            case Expr.Raise(var error, _) -> "error(" + quoted(error.message()) + ")";
        };
    }

    private List<Name> derive(PlanNode node) {
        return switch (node) {
            case PlanNode.Scan scan -> {
                List<Name> columns = bareColumns(scan);
                yield scan.outputs().stream()
                        .map(output -> new Name(scan.alias(), columns.get(output).text()))
                        .toList();
            }
            case PlanNode.Rollup(var input, var keys, var aggregates, _) ->
                    concat(
                            Lists.map(keys, key -> name(key, input)),
                            aggregates.stream().map(each -> name(each, input)));
            case PlanNode.Receive receive ->
                    namesOf(requireNonNull(fragments.get(receive.fragmentId())).root());
            case PlanNode.Project(var input, var expressions) ->
                    expressions.stream().map(expression -> name(expression, input)).toList();
            case PlanNode.Join join -> join.outputs().stream().map(bothSides(join)::get).toList();
            case PlanNode.Aggregate(var input, var keys, var calls, var stage) ->
                    concat(
                            keys.stream().map(namesOf(input)::get).toList(),
                            calls.stream().map(call -> resultName(call, input, stage)));
            case PlanNode.Window window ->
                    concat(
                            namesOf(window.input()),
                            window.calls().stream().map(call -> name(call, window.input())));
            case PlanNode.Unnest unnest -> numbered(namesOf(unnest.input()), unnest);
            case PlanNode.Filter _,
                    PlanNode.Check _,
                    PlanNode.Sort _,
                    PlanNode.Limit _,
                    PlanNode.Shuffle _,
                    PlanNode.SkipLocked _,
                    PlanNode.LockInTurn _,
                    PlanNode.Materialize _,
                    PlanNode.Recursion _ ->
                    namesOf(node.inputs().getFirst());
            case PlanNode.Append append ->
                    append.inputs().isEmpty()
                            ? numbered(List.of(), node)
                            : namesOf(append.inputs().getFirst());
            case PlanNode.ValueRows _,
                    PlanNode.SessionRows _,
                    PlanNode.WorkTable _,
                    PlanNode.Write _ ->
                    numbered(List.of(), node);
        };
    }

    private Name resultName(AggregateCall call, PlanNode input, PlanNode.Aggregate.Stage stage) {
        return stage == PlanNode.Aggregate.Stage.FINAL
                ? namesOf(input).get(call.arguments().getFirst())
                : name(call, input);
    }

    private Name name(Expr expression, PlanNode input) {
        return expression instanceof Expr.Column(int index, _)
                ? namesOf(input).get(index)
                : new Name(null, text(expression, namesOf(input)));
    }

    private Name name(AggregateCall call, PlanNode input) {
        String arguments =
                call.arguments().stream()
                        .map(column -> text(namesOf(input).get(column)))
                        .collect(Collectors.joining(", "));
        return new Name(
                null,
                "%s(%s%s)"
                        .formatted(
                                call.signature().replaceFirst("\\(.*", ""),
                                call.distinct() ? "DISTINCT " : "",
                                arguments.isEmpty() ? "*" : arguments));
    }

    private Name name(PartialAggregate aggregate, PlanNode input) {
        List<String> arguments =
                Lists.map(aggregate.arguments(), argument -> text(argument, namesOf(input)));
        return new Name(
                null,
                aggregate.signature().replaceFirst("\\(.*", "")
                        + (arguments.isEmpty() ? "(*)" : list(arguments)));
    }

    private Name name(WindowCall call, PlanNode input) {
        String function =
                switch (call) {
                    case WindowCall.Builtin builtin ->
                            builtin.kind().name().toLowerCase(Locale.ROOT) + "()";
                    case WindowCall.OverFrame over -> name(over.aggregate(), input).text();
                };
        return new Name(null, function + " OVER (?)");
    }

    private static List<Name> numbered(List<Name> first, PlanNode node) {
        return concat(
                first,
                IntStream.range(first.size(), node.types().size())
                        .mapToObj(column -> new Name(null, "column" + (column + 1))));
    }

    private String literal(Expr.Constant constant) {
        if (constant.value() == null) {
            return "NULL";
        }
        if (constant.value() instanceof Boolean truth) {
            return truth.toString();
        }
        String text = constant.type().toText(constant.value(), textContext);
        boolean isNumber =
                switch (constant.type().kind()) {
                    case INT2, INT4, INT8, NUMERIC -> true;
                    default -> false;
                };
        return isNumber ? text : quoted(text) + "::" + constant.type().toString();
    }

    private String call(Expr.Call call, List<String> arguments) {
        if (RoutineCalls.isOne(call.signature())
                && call.arguments().getFirst() instanceof Expr.Constant(_, Long oid)
                && catalog.find(oid).orElse(null) instanceof Routine routine) {
            int end = 1 + routine.argumentsAmong(arguments.size() - 1);
            return routine.name() + list(arguments.subList(1, end));
        }
        if (CodeCalls.isOne(call.signature())) {
            return arguments.getFirst() + list(arguments.subList(1, arguments.size()));
        }
        String name = Functions.bySignature(call.signature()).name();
        if (name.equals("cast") || name.endsWith("_cast")) {
            return "(" + arguments.getFirst() + ")::" + call.type().toString();
        }
        if (Character.isJavaIdentifierStart(name.charAt(0))) {
            return name + list(arguments);
        }
        return arguments.size() == 1
                ? "(" + name + " " + arguments.getFirst() + ")"
                : infix(name, arguments);
    }

    private static String choice(List<String> parts) {
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i + 1 < parts.size(); i += 2) {
            text.append(" WHEN ").append(parts.get(i)).append(" THEN ").append(parts.get(i + 1));
        }
        return text + " ELSE " + parts.getLast() + " END";
    }

    static String infix(String operator, List<String> operands) {
        return "(" + String.join(" " + operator + " ", operands) + ")";
    }

    private static String list(List<String> items) {
        return "(" + String.join(", ", items) + ")";
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static List<Name> concat(List<Name> first, Stream<Name> more) {
        return Stream.concat(first.stream(), more).toList();
    }
}
