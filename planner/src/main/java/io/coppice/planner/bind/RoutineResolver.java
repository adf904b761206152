package io.coppice.planner.bind;

import io.coppice.catalog.model.Routine;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.bind.OverloadResolver.Candidate;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Resolves a call among the functions that users have made, with the built-in ones of that name as rivals.
///
/// @param ofCall whether it is that of a CALL, which has arguments for the OUT parameters too
record RoutineResolver(BindContext binding, boolean ofCall) {
    /// @param arguments one for each parameter that the call may give, in their order
    /// @param places for each argument as written, that of its parameter
    /// @param collation see [RoutineInstance]
    record Resolved(
            Routine routine,
            List<RexNode> arguments,
            List<Integer> places,
            SqlType result,
            @Nullable String collation) {
        RoutineCall call() {
            return new RoutineCall(routine, arguments, result, collation);
        }
    }

    /// @param routine null for a built-in function
    /// @param places for each argument given, that of its parameter
    /// @param rank the place of its schema in the search path
    /// @param packs whether the last arguments make up the array of a VARIADIC parameter
    private record Match(
            @Nullable Routine routine, List<Integer> places, int rank, boolean packs) {}

    /// Null if the call is left to the built-in functions. Its last arguments are passed by `names`.
    @Nullable Resolved resolve(Expression.Call call, List<RexNode> arguments, List<String> names) {
        List<Routine> routines = binding.names().routines(call.name());
        if (routines.isEmpty()) {
            return null;
        }
        List<Candidate<Match>> all = new ArrayList<>(builtIn(call, arguments.size(), names));
        for (Routine routine : routines) {
            candidate(routine, call, arguments.size(), names).ifPresent(all::add);
        }
        List<Candidate<Match>> visible =
                Lists.filter(all, each -> !Lists.any(all, other -> hides(other, each)));
        List<SqlType> given = Lists.map(Rex.types(arguments), PolymorphicTypes::plain);
        List<Candidate<Match>> best = best(visible, given, match -> match.routine() != null);
        if (best.isEmpty()) {
            best = binding.casts.reachable(visible, given);
        }
        if (best.stream().allMatch(each -> each.target().routine() == null)) {
            return null;
        }
        if (best.size() > 1) {
            throw unresolved(call, arguments, names, true);
        }
        Match match = best.getFirst().target();
        Routine routine = Objects.requireNonNull(match.routine());
        if (routine.procedure() != ofCall) {
            throw wrongKind(call, arguments, names);
        }
        binding.noteCall(call.name(), routine);
        return apply(routine, best.getFirst(), arguments);
    }

    SqlError wrongKind(Expression.Call call, List<RexNode> arguments, List<String> names) {
        return SqlError.of(
                        SqlState.WRONG_OBJECT_TYPE,
                        "%s is %s procedure",
                        CallResolver.shown(call.name(), arguments, names),
                        ofCall ? "not a" : "a")
                .hint(ofCall ? "To call a function, use SELECT." : "To call a procedure, use CALL.")
                .at(call.position());
    }

    SqlError unresolved(
            Expression.Call call, List<RexNode> arguments, List<String> names, boolean ambiguous) {
        return CallResolver.unresolved(
                ofCall ? "procedure" : "function", call.name(), arguments, names, ambiguous);
    }

    private List<Routine.Parameter> givenOf(Routine routine) {
        return ofCall && routine.procedure() ? routine.parameters() : routine.inputs();
    }

    private List<Candidate<Match>> builtIn(Expression.Call call, int count, List<String> names) {
        int rank = binding.names().rankOf("pg_catalog");
        List<Candidate<Match>> found = new ArrayList<>();
        for (var each : CallResolver.candidates(CallResolver.declared(call.name()), count, names)) {
            if (!call.variadic()) {
                found.add(
                        new Candidate<>(
                                new Match(
                                        null,
                                        each.target().places(),
                                        rank,
                                        each.target().function().variadic()),
                                each.parameters()));
            }
        }
        return found;
    }

    private Optional<Candidate<Match>> candidate(
            Routine routine, Expression.Call call, int count, List<String> names) {
        List<Routine.Parameter> inputs = givenOf(routine);
        int last = inputs.size() - 1;
        boolean packs = routine.isVariadic() && !call.variadic() && count > last;
        List<Integer> places =
                Lists.generate(count - names.size(), i -> packs ? Math.min(i, last) : i);
        for (String name : names) {
            int place = Lists.map(inputs, Routine.Parameter::name).indexOf(name);
            places.add(places.contains(place) ? -1 : place);
        }
        IntPredicate hasValue =
                place -> places.contains(place) || inputs.get(place).defaultValue() != null;
        boolean complete = IntStream.rangeClosed(0, last).allMatch(hasValue);
        if (!complete
                || (packs && !names.isEmpty())
                || Lists.any(places, place -> place < 0 || place > last)) {
            return Optional.empty();
        }
        List<SqlType> types = new ArrayList<>();
        for (int place : places) {
            SqlType type = inputs.get(place).type();
            types.add(packs && place == last ? type.elementType() : type);
        }
        int rank =
                binding.names().rankOf(binding.context.catalog().schema(routine.schema()).name());
        return Optional.of(new Candidate<>(new Match(routine, places, rank, packs), types));
    }

    /// Of two that take the same types, the earlier in the path counts, or else the one that is not variadic.
    private static boolean hides(Candidate<Match> one, Candidate<Match> other) {
        Match first = one.target();
        Match second = other.target();
        return oids(one.parameters()).equals(oids(other.parameters()))
                && (first.rank() == second.rank()
                        ? !first.packs() && second.packs()
                        : first.rank() < second.rank());
    }

    private static List<Integer> oids(List<SqlType> types) {
        return Lists.map(types, SqlType::oid);
    }

    static <T> List<Candidate<T>> best(
            List<Candidate<T>> candidates, List<SqlType> given, Predicate<T> isUsers) {
        List<Candidate<T>> exact =
                Lists.filter(candidates, each -> oids(each.parameters()).equals(oids(given)));
        if (!exact.isEmpty()) {
            return exact;
        }
        // The general rules are those of built-in functions, which are laxer about polymorphic
        // types.
        List<Candidate<Candidate<T>>> fitting = new ArrayList<>();
        for (Candidate<T> each : candidates) {
            if (!isUsers.test(each.target())) {
                fitting.add(new Candidate<>(each, each.parameters()));
            } else if (PolymorphicTypes.of(each.parameters(), given) != null) {
                fitting.add(
                        new Candidate<>(
                                each,
                                Lists.generate(
                                        given.size(),
                                        i -> loosened(each.parameters().get(i), given.get(i)))));
            }
        }
        return Lists.map(OverloadResolver.best(fitting, given, false), Candidate::target);
    }

    /// A row constructor suits any composite type, until its fields are converted.
    private static SqlType loosened(SqlType parameter, SqlType argument) {
        boolean row =
                argument instanceof CompositeType
                        && !argument.isUserDefined()
                        && CompositeType.fieldsOf(parameter) != null;
        return row || parameter.polymorphic() ? SqlType.of(TypeKind.ANY) : parameter;
    }

    private Resolved apply(Routine routine, Candidate<Match> chosen, List<RexNode> given) {
        List<Routine.Parameter> inputs = givenOf(routine);
        List<RexNode> values = new ArrayList<>(given);
        List<SqlType> declared = new ArrayList<>(chosen.parameters());
        List<Integer> places = new ArrayList<>(chosen.target().places());
        for (int place = 0; place < inputs.size(); place++) {
            if (!places.contains(place)) {
                values.add(defaultOf(inputs.get(place)));
                declared.add(inputs.get(place).type());
                places.add(place);
            }
        }
        PolymorphicTypes types = PolymorphicTypes.of(declared, Rex.types(values));
        if (types == null) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "the arguments of function %s do not agree with its defaults",
                    routine.name());
        }
        List<RexNode> converted =
                Lists.generate(
                        values.size(),
                        i -> passed(routine, values.get(i), types.resolve(declared.get(i))));
        List<RexNode> ordered =
                Lists.generate(inputs.size(), place -> converted.get(places.indexOf(place)));
        if (chosen.target().packs()) {
            List<RexNode> elements = converted.subList(inputs.size() - 1, converted.size());
            RexNode array = new CallResolver(binding).function("array_of", elements, 0);
            ordered.set(
                    inputs.size() - 1, Rex.relabel(array, types.resolve(inputs.getLast().type())));
        }
        return new Resolved(
                routine,
                ordered,
                chosen.target().places(),
                types.resolve(routine.resultShape()),
                binding.collations.ofInputs(given));
    }

    /// An extension's code is told the type of a row, as a built-in function is.
    private RexNode passed(Routine routine, RexNode value, SqlType type) {
        return routine.body() instanceof Routine.Native
                        && Functions.forgetsFields(Rex.type(value), type)
                ? value
                : binding.coercions.require(value, type, routine.name());
    }

    private RexNode defaultOf(Routine.Parameter parameter) {
        String exact =
                DefinitionPrinter.exact(binding.context.catalog())
                        .print(Objects.requireNonNull(parameter.defaultValue()), List.of());
        ExpressionBinder expressions =
                new ExpressionBinder(binding, Scope.EMPTY, Clause.of("DEFAULT expressions"));
        return binding.untraced(() -> expressions.bind(Parser.expression(exact)));
    }
}
