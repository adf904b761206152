package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/// Resolves calls of declared functions and operators on bound arguments.
record CallResolver(BindContext binding) {
    private static final Set<String> SYSTEM_SCHEMAS =
            Set.of("pg_catalog", "information_schema", "coppice");

    /// The functions that make values of their argument's type, which may have domains in it.
    private static final Pattern POPULATES = Pattern.compile("jsonb?_populate_record(set)?");

    private static final Set<String> IMAGE_COMPARISONS =
            Set.of("*=", "*<>", "*<", "*<=", "*>", "*>=");

    /// These cast their argument to text, where others only write it.
    private static final Set<String> SPELL_VALUES =
            Set.of(
                    "||(text,anynonarray)",
                    "||(anynonarray,text)",
                    "quote_literal(anyelement)",
                    "quote_nullable(anyelement)");

    private static final String ADD_CASTS = " You might need to add explicit type casts.";

    /// A function, and for each argument given the place of its parameter.
    record Match(FunctionDefinition function, List<Integer> places) {}

    RexNode function(String name, List<RexNode> arguments, int position) {
        return function(QualifiedName.of(name, position), arguments, List.of());
    }

    /// Resolves a call whose last arguments are passed by `names`.
    RexNode function(QualifiedName name, List<RexNode> arguments, List<String> names) {
        List<OverloadResolver.Candidate<Match>> all =
                candidates(declared(name), arguments.size(), names);
        List<OverloadResolver.Candidate<Match>> best =
                OverloadResolver.best(all, Rex.types(arguments), false);
        if (best.isEmpty()) {
            best = binding.casts.reachable(all, Rex.types(arguments));
        }
        if (best.size() == 1) {
            RexNode call = apply(best.getFirst(), arguments);
            return POPULATES.matcher(name.name()).matches()
                    ? binding.domains.checked(call, Rex.type(call))
                    : call;
        }
        Optional<SqlType> type =
                best.isEmpty()
                                && arguments.size() == 1
                                && Rex.type(arguments.getFirst()).kind() != TypeKind.RECORD
                        ? binding.names()
                                .findType(name)
                                .filter(found -> !(found instanceof CompositeType))
                        : Optional.empty();
        RexNode cast =
                type.isEmpty()
                        ? null
                        : binding.coercions.tryConvert(
                                arguments.getFirst(), type.get(), CastContext.EXPLICIT);
        if (cast != null) {
            BindTrace trace = binding.trace();
            if (trace != null) {
                trace.casts.put(name, type.orElseThrow());
            }
            return cast;
        }
        CompositeType row =
                arguments.size() == 1
                        ? CompositeType.fieldsOf(Rex.type(arguments.getFirst()))
                        : null;
        if (best.isEmpty() && row != null && row.names().contains(name.toString())) {
            throw SqlError.unsupported("selecting a field as if it were a function")
                    .hint("Write (value).%s instead.", name)
                    .at(name.position());
        }
        throw unresolved(name, arguments, names, !best.isEmpty());
    }

    /// Resolves a call whose last argument is an array of those that remain.
    RexNode spreading(QualifiedName name, List<RexNode> arguments) {
        RexNode array =
                Coercions.isUnknown(arguments.getLast())
                        ? binding.coercions.adapt(
                                arguments.getLast(), SqlType.arrayOf(SqlType.TEXT))
                        : arguments.getLast();
        if (Rex.type(array).element() == null) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "VARIADIC argument must be an array")
                    .at(name.position());
        }
        RexNode sample =
                function(
                        name,
                        Lists.append(
                                arguments.subList(0, arguments.size() - 1),
                                Rex.column(0, Rex.type(array).elementType())),
                        List.of());
        FunctionDefinition function = RexTrees.function(sample);
        if (function == null
                || !function.variadic()
                || function.coordinatorOnly()
                || function.parameters().size() != arguments.size()) {
            throw unresolved(name, arguments, false);
        }
        List<RexNode> operands =
                Lists.concat(List.of(Rex.text(function.signature())), RexTrees.operands(sample));
        operands.add(
                binding.coercions.adapt(array, SqlType.arrayOf(Rex.type(operands.removeLast()))));
        return Rex.invoke(
                Functions.bySignature("call_spread(text,any...)"), operands, Rex.type(sample));
    }

    /// Functions of the system schemas are declared with or without the schema in their name.
    static List<FunctionDefinition> declared(QualifiedName name) {
        List<FunctionDefinition> exact = Functions.byName(name.toString());
        return Lists.filter(
                exact.isEmpty() && name.schema() != null && SYSTEM_SCHEMAS.contains(name.schema())
                        ? Functions.byName(name.name())
                        : exact,
                function -> !function.internal());
    }

    static SqlError unresolved(QualifiedName name, List<RexNode> arguments, boolean ambiguous) {
        return unresolved(name, arguments, List.of(), ambiguous);
    }

    static SqlError unresolved(
            QualifiedName name, List<RexNode> arguments, List<String> names, boolean ambiguous) {
        return unresolved("function", name, arguments, names, ambiguous);
    }

    static SqlError unresolved(
            String noun,
            QualifiedName name,
            List<RexNode> arguments,
            List<String> names,
            boolean ambiguous) {
        if (!ambiguous && NameResolver.isMissingType(name)) {
            return SqlError.unsupported("type %s", name).at(name.position());
        }
        String format = noun + (ambiguous ? " %s is not unique" : " %s does not exist");
        return unresolved(noun, ambiguous, format, shown(name, arguments, names))
                .at(name.position());
    }

    static String shown(QualifiedName name, List<RexNode> arguments, List<String> names) {
        int unnamed = arguments.size() - names.size();
        List<String> shown =
                Lists.generate(
                        arguments.size(),
                        i ->
                                (i < unnamed ? "" : names.get(i - unnamed) + " => ")
                                        + Rex.type(arguments.get(i)).displayName());
        return name + "(" + String.join(", ", shown) + ")";
    }

    private static SqlError unresolved(String noun, boolean ambiguous, String format, String use) {
        return ambiguous
                ? SqlError.of(SqlState.AMBIGUOUS_FUNCTION, format, use)
                        .hint("Could not choose a best candidate %s." + ADD_CASTS, noun)
                : SqlError.of(SqlState.UNDEFINED_FUNCTION, format, use)
                        .hint("No %s matches the given name and argument types." + ADD_CASTS, noun);
    }

    static SqlError unresolvedOperator(String name, List<RexNode> operands, boolean ambiguous) {
        String use =
                (operands.size() == 2 ? Rex.type(operands.getFirst()).displayName() + " " : "")
                        + name
                        + " "
                        + Rex.type(operands.getLast()).displayName();
        return unresolved(
                "operator",
                ambiguous,
                ambiguous ? "operator is not unique: %s" : "operator does not exist: %s",
                use);
    }

    /// A prefix operator has one operand.
    RexNode operator(String name, List<RexNode> operands, int position) {
        Comparison comparison = operands.size() == 2 ? Comparisons.named(name) : null;
        if (comparison != null) {
            return new Comparisons(binding)
                    .builtIn(comparison, operands.get(0), operands.get(1), position);
        }
        List<OverloadResolver.Candidate<Match>> best =
                binding.operators.computeIfAbsent(
                        Map.entry(name, Rex.types(operands)),
                        use -> bestOperators(name, use.getValue()));
        if (best.isEmpty()) {
            best =
                    binding.casts.reachable(
                            candidates(Functions.byName(name), operands.size(), List.of()),
                            Rex.types(operands));
        }
        if (best.isEmpty()
                && Rex.type(operands.getFirst()).kind() == TypeKind.RECORD
                && IMAGE_COMPARISONS.contains(name)) {
            throw SqlError.unsupported("comparing rows by their binary images").at(position);
        }
        if (best.size() != 1) {
            throw unresolvedOperator(name, operands, !best.isEmpty()).at(position);
        }
        return binding.collations.apply(apply(best.getFirst(), operands), operands);
    }

    static List<OverloadResolver.Candidate<Match>> bestOperators(
            String name, List<SqlType> operands) {
        return OverloadResolver.best(
                candidates(Functions.byName(name), operands.size(), List.of()), operands, true);
    }

    static List<OverloadResolver.Candidate<Match>> candidates(
            List<FunctionDefinition> functions, int count, List<String> names) {
        List<OverloadResolver.Candidate<Match>> found = new ArrayList<>();
        for (FunctionDefinition function : functions) {
            List<FunctionDefinition.Parameter> parameters = function.parameters();
            List<Integer> places =
                    Lists.generate(
                            count - names.size(),
                            i -> function.variadic() ? Math.min(i, parameters.size() - 1) : i);
            for (String name : names) {
                int place = Lists.map(parameters, FunctionDefinition.Parameter::name).indexOf(name);
                places.add(places.contains(place) ? -1 : place);
            }
            IntPredicate hasValue =
                    place -> places.contains(place) || parameters.get(place).defaultText() != null;
            if (places.stream().allMatch(place -> place >= 0 && place < parameters.size())
                    && IntStream.range(0, parameters.size()).allMatch(hasValue)) {
                found.add(
                        new OverloadResolver.Candidate<>(
                                new Match(function, places),
                                Lists.map(places, place -> parameters.get(place).type())));
            }
        }
        return found;
    }

    private RexNode apply(OverloadResolver.Candidate<Match> chosen, List<RexNode> arguments) {
        FunctionDefinition function = chosen.target().function();
        if (function.name().equals("pg_typeof")
                && Coercions.isUnknown(arguments.getFirst())
                && RexTrees.constant(arguments.getFirst()) != null) {
            // It is the one function that sees a literal before that is taken for text.
            return Rex.constant(function.resultType(), (long) SqlType.UNKNOWN.oid());
        }
        if (binding.context.catalog().hasCasts() && SPELL_VALUES.contains(function.signature())) {
            List<RexNode> spelled = Lists.map(arguments, binding.casts::spelled);
            if (!spelled.equals(arguments)) {
                return function.name().equals("||")
                        ? operator("||", spelled, 0)
                        : function(function.name(), spelled, 0);
            }
        }
        SqlType element =
                requireNonNull(OverloadResolver.element(chosen.parameters(), Rex.types(arguments)));
        List<RexNode> converted = convert(chosen.parameters(), arguments);
        List<RexNode> ordered =
                function.variadic() ? converted : inParameterOrder(chosen.target(), converted);
        List<FunctionDefinition.Parameter> columns = function.resultColumns();
        return Rex.invoke(
                function,
                ordered,
                columns.size() <= 1
                        ? OverloadResolver.concrete(function.resultType(), element)
                        : CompositeType.anonymous(
                                Lists.map(columns, FunctionDefinition.Parameter::name),
                                concreteTypes(element, columns)));
    }

    /// Defaults stand in for the arguments that were left out.
    private List<RexNode> inParameterOrder(Match match, List<RexNode> arguments) {
        List<FunctionDefinition.Parameter> parameters = match.function().parameters();
        return Lists.generate(
                parameters.size(),
                place -> {
                    int given = match.places().indexOf(place);
                    return given >= 0 ? arguments.get(given) : defaultOf(parameters.get(place));
                });
    }

    private static List<SqlType> concreteTypes(
            SqlType element, List<FunctionDefinition.Parameter> columns) {
        return Lists.map(columns, column -> OverloadResolver.concrete(column.type(), element));
    }

    private RexNode defaultOf(FunctionDefinition.Parameter parameter) {
        String text = requireNonNull(parameter.defaultText());
        return binding.coercions.adapt(
                Rex.constant(SqlType.UNKNOWN, text.equals("null") ? null : Bytes.of(text)),
                parameter.type());
    }

    /// The arguments, converted to the parameters that they have been found to fit.
    List<RexNode> convert(List<SqlType> parameters, List<RexNode> arguments) {
        SqlType element =
                requireNonNull(OverloadResolver.element(parameters, Rex.types(arguments)));
        return Lists.generate(
                arguments.size(),
                i ->
                        parameters.get(i).kind() == TypeKind.ANY
                                ? binding.coercions.forAnyType(arguments.get(i))
                                : binding.coercions.adapt(
                                        arguments.get(i),
                                        OverloadResolver.concrete(parameters.get(i), element)));
    }
}
