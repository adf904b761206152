package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.AggregateDefinition;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Resolves aggregates. The engine has five of its own, and `avg` is a sum over a count.
record AggregateBinder(BindContext binding) {
    private static final String AVERAGE = "avg";

    /// The clauses of a call. WITHIN GROUP makes `order` supply the last arguments too.
    record Options(
            boolean distinct, @Nullable RexNode filter, List<Ordering> order, boolean withinGroup) {
        static final Options PLAIN = new Options(false, null, List.of(), false);
    }

    static boolean exists(String name) {
        return isBuiltIn(name) || !Functions.aggregatesByName(name).isEmpty();
    }

    private static boolean isBuiltIn(String name) {
        return name.equals(AVERAGE) || AggregateCall.BUILT_IN.contains(name);
    }

    RexNode call(QualifiedName name, List<RexNode> arguments, Options options) {
        if (!isBuiltIn(name.name())) {
            return declared(name, arguments, options);
        }
        if (options.withinGroup()) {
            throw notOrderedSet(name);
        }
        if (name.name().equals(AggregateCall.COUNT) && arguments.size() <= 1) {
            return make(
                    AggregateCall.COUNT,
                    Lists.map(arguments, binding.coercions::known),
                    options,
                    SqlType.INT8);
        }
        RexNode result =
                arguments.size() != 1
                        ? null
                        : switch (name.name()) {
                            case AggregateCall.SUM ->
                                    Rex.type(arguments.getFirst()).kind() == TypeKind.MONEY
                                            ? sumOfMoney(arguments.getFirst(), options)
                                            : sum(arguments.getFirst(), options);
                            case AVERAGE -> average(arguments.getFirst(), options);
                            default -> pick(name.name(), arguments.getFirst(), options);
                        };
        if (result == null) {
            throw CallResolver.unresolved(
                    name,
                    arguments,
                    arguments.size() == 1 && Coercions.isUnknown(arguments.getFirst()));
        }
        return result;
    }

    private @Nullable RexNode sum(RexNode argument, Options options) {
        SqlType total =
                switch (Rex.type(argument).kind()) {
                    case INT2, INT4 -> SqlType.INT8;
                    case INT8, NUMERIC -> SqlType.NUMERIC;
                    case FLOAT4, FLOAT8, INTERVAL -> Rex.type(argument).withoutModifier();
                    default -> null;
                };
        return total == null ? null : make(AggregateCall.SUM, List.of(argument), options, total);
    }

    private RexNode sumOfMoney(RexNode argument, Options options) {
        RexNode amount =
                requireNonNull(
                        binding.coercions.tryConvert(
                                argument, SqlType.NUMERIC, CastContext.ASSIGNMENT));
        RexNode total = make(AggregateCall.SUM, List.of(amount), options, SqlType.NUMERIC);
        return requireNonNull(
                binding.coercions.tryConvert(
                        total, SqlType.of(TypeKind.MONEY), CastContext.ASSIGNMENT));
    }

    private @Nullable RexNode average(RexNode argument, Options options) {
        RexNode value =
                Rex.type(argument).kind() == TypeKind.FLOAT4
                        ? Rex.relabel(argument, SqlType.FLOAT8)
                        : argument;
        RexNode sum = sum(value, options);
        if (sum == null) {
            return null;
        }
        RexNode exact =
                Rex.type(sum).equals(SqlType.INT8)
                        ? binding.coercions.adapt(sum, SqlType.NUMERIC)
                        : sum;
        return new CallResolver(binding)
                .operator(
                        "/",
                        List.of(
                                exact,
                                make(AggregateCall.COUNT, List.of(value), options, SqlType.INT8)),
                        0);
    }

    /// The aggregates that give one of their inputs.
    private @Nullable RexNode pick(String name, RexNode argument, Options options) {
        boolean ordered =
                switch (Rex.type(argument).kind()) {
                    case BOOL,
                            HSTORE,
                            REGDICTIONARY,
                            JSON,
                            JSONB,
                            JSONPATH,
                            TSVECTOR,
                            TSQUERY,
                            MACADDR,
                            MACADDR8,
                            REFCURSOR,
                            UUID,
                            VOID ->
                            false;
                    default -> TypeCategory.of(Rex.type(argument)) != TypeCategory.RANGE;
                };
        boolean widens =
                Rex.type(argument).kind() == TypeKind.CIDR && !name.equals(AggregateCall.ANY_VALUE);
        RexNode value =
                widens
                        ? binding.coercions.adapt(argument, SqlType.of(TypeKind.INET))
                        : binding.coercions.known(argument);
        SqlType type =
                Rex.type(value).kind() == TypeKind.VARCHAR && !name.equals(AggregateCall.ANY_VALUE)
                        ? SqlType.TEXT
                        : Rex.type(value).withoutModifier();
        return ordered || name.equals(AggregateCall.ANY_VALUE)
                ? make(name, List.of(value), options, type)
                : null;
    }

    private RexNode declared(QualifiedName name, List<RexNode> direct, Options options) {
        List<AggregateDefinition> named = Functions.aggregatesByName(name.name());
        if (named.stream()
                .noneMatch(aggregate -> aggregate.withinGroup() == options.withinGroup())) {
            throw options.withinGroup()
                    ? notOrderedSet(name)
                    : SqlError.of(
                                    SqlState.WRONG_OBJECT_TYPE,
                                    "WITHIN GROUP is required for ordered-set aggregate %s",
                                    name)
                            .at(name.position());
        }
        List<RexNode> arguments =
                options.withinGroup()
                        ? Lists.concat(direct, Lists.map(options.order(), Ordering::value))
                        : direct;
        List<OverloadResolver.Candidate<AggregateDefinition>> candidates =
                named.stream()
                        .filter(aggregate -> aggregate.argumentTypes().size() == arguments.size())
                        .map(AggregateBinder::candidateOf)
                        .toList();
        List<OverloadResolver.Candidate<AggregateDefinition>> best =
                OverloadResolver.best(candidates, Rex.types(arguments), false);
        if (best.size() != 1) {
            throw CallResolver.unresolved(name, arguments, !best.isEmpty());
        }
        AggregateDefinition chosen = best.getFirst().target();
        if (chosen.name().equals("array_agg")) {
            ContainerBinder.requireNoVector(arguments.getFirst());
        }
        SqlType element =
                requireNonNull(
                        OverloadResolver.element(chosen.argumentTypes(), Rex.types(arguments)));
        List<RexNode> converted =
                new CallResolver(binding).convert(chosen.argumentTypes(), arguments);
        if (Set.of(SqlType.JSON, SqlType.JSONB).contains(chosen.resultType())) {
            converted = Lists.map(converted, AggregateBinder::withObjectNames);
        }
        if (options.withinGroup()
                && chosen.argumentTypes().getLast().equals(SqlType.FLOAT8)
                && options.order().size() == 1) {
            // Floats lie in the order of the numbers that they came from, so one column serves.
            Ordering key = options.order().getFirst();
            List<Ordering> order =
                    List.of(new Ordering(converted.getLast(), key.descending(), key.nullsFirst()));
            return make(
                    chosen.signature(),
                    converted,
                    new Options(options.distinct(), options.filter(), order, true),
                    chosen.resultType());
        }
        // PostgreSQL finds distinct values by sorting, and users count on the order that leaves.
        boolean showsOrder =
                options.distinct() && options.order().isEmpty() && chosen.stateType() == null;
        return make(
                chosen.signature(),
                converted,
                showsOrder
                        ? new Options(
                                true, options.filter(), impliedOrder(arguments, converted), false)
                        : options,
                OverloadResolver.concrete(chosen.resultType(), element));
    }

    /// A percentile sees its fraction only with a row, but a single one that is out of range is an error without any.
    ///
    /// @param value what stands for `aggregate` in its query
    static RexNode checkingFraction(RexNode aggregate, RexNode value) {
        if (!(RexTrees.callKind(aggregate) instanceof CallKind.Aggregate(var call))
                || !call.signature().startsWith("percentile_")) {
            return value;
        }
        RexNode given =
                RexTrees.rewrite(
                        RexTrees.operand(aggregate, 0),
                        part -> GroupBinder.isDirect(part) ? RexTrees.operand(part, 0) : null);
        if (!Rex.type(given).equals(SqlType.FLOAT8)
                || RexTrees.isVolatile(given)
                || (RexTrees.constant(Simplifier.simplify(given))
                                instanceof Expr.Constant(_, Double known)
                        && known >= 0
                        && known <= 1)) {
            return value;
        }
        RexNode checked =
                Rex.invoke(
                        Functions.bySignature("null_percentile(float8,anyelement)"),
                        List.of(given, Rex.nullOf(Rex.type(value))),
                        Rex.type(value));
        return Rex.coalesce(List.of(value, checked), Rex.type(value));
    }

    private List<Ordering> impliedOrder(List<RexNode> written, List<RexNode> converted) {
        return Lists.generate(
                converted.size(),
                i -> {
                    RexNode value =
                            binding.collations.note(
                                    converted.get(i), binding.collations.of(written.get(i)));
                    return new Ordering(binding.collations.sortKey(value), false, false);
                });
    }

    /// An aggregate may run on a datanode, which does not know the names that `regclass` and its kin stand for.
    private static RexNode withObjectNames(RexNode value) {
        SqlType type = Rex.type(value);
        if (type.namesObject()) {
            return Rex.invoke(
                    Functions.bySignature("stable_text_cast(any)"), List.of(value), SqlType.TEXT);
        }
        return type.contains(SqlType::namesObject)
                ? Rex.invoke("to_json(anyelement)", value)
                : value;
    }

    private static OverloadResolver.Candidate<AggregateDefinition> candidateOf(
            AggregateDefinition aggregate) {
        return new OverloadResolver.Candidate<>(aggregate, aggregate.argumentTypes());
    }

    private static SqlError notOrderedSet(QualifiedName name) {
        return SqlError.of(
                        SqlState.WRONG_OBJECT_TYPE,
                        "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP",
                        name)
                .at(name.position());
    }

    private RexNode make(String signature, List<RexNode> arguments, Options options, SqlType type) {
        List<RexNode> operands =
                Lists.map(
                        arguments,
                        argument ->
                                options.distinct()
                                        ? binding.coercions.groupKey(argument)
                                        : argument);
        Integer filter =
                options.filter() == null
                        ? null
                        : Integer.valueOf(Lists.intern(operands, options.filter()));
        List<SortKey> order = Ordering.intern(options.order(), operands);
        return Rex.call(
                new CallKind.Aggregate(
                        new AggregateCall(
                                signature,
                                Lists.range(0, arguments.size()),
                                options.distinct(),
                                filter,
                                order,
                                type)),
                operands,
                type);
    }
}
