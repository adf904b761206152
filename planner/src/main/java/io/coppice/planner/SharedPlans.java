package io.coppice.planner;

import com.github.benmanes.caffeine.cache.Cache;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.LiftedLiterals;
import io.coppice.planner.bind.LiftedLiterals.Reading;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.estimate.ParameterValues;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// Gives one plan to statements that differ only in literals, or in the lengths of IN lists.
///
///     UPDATE t SET n = n + 1 WHERE id = 7     =>     UPDATE t SET n = n + 1 WHERE id = $1
///
/// Statements are planned as written until one fits the [LiteralPattern] of those before it. That one is planned both
/// ways, and the plan with parameters is kept only if it is the same as the other.
final class SharedPlans {
    private static final int RECENT_SHAPES = 128;
    private static final int MAX_RECENT_CHARACTERS = 4096;

    /// What binding has found for a pattern. There are no `parameters` if it cannot have a plan.
    private record Signature(List<Reading> parameters, IndexedConstants indexed) {
        static final Signature NONE = new Signature(List.of(), IndexedConstants.NONE);
    }

    private record Shaped(Plannable statement, @Nullable StatementShape shape) {}

    /// A driver has a statement described and then runs it, and its shape need be written only once.
    private final AtomicReferenceArray<@Nullable Shaped> recent =
            new AtomicReferenceArray<>(RECENT_SHAPES);

    private final PlanCache plans;
    private final Cache<String, LiteralPattern> patterns =
            PlanCache.bounded((_, pattern) -> pattern.characters());
    private final Cache<PlanCache.Key, Signature> signatures =
            PlanCache.bounded((key, _) -> key.text().length());

    SharedPlans(PlanCache plans) {
        this.plans = plans;
    }

    /// Null if the statement must be planned as written, as it must to report a bad literal at its place.
    ///
    /// @param written the key of its own text
    @Nullable PlannedStatement plan(
            Plannable statement, PlanCache.Key written, PlanningContext context) {
        try {
            StatementShape shape = shapeOf(statement, written.text());
            LiteralPattern pattern = shape == null ? null : observe(shape);
            return shape == null || pattern == null
                    ? null
                    : plan(
                            new Instance(statement, shape, pattern, context),
                            written.withText(pattern.key));
        } catch (SqlError _) {
            return null;
        }
    }

    @SuppressWarnings("ReferenceEquality") // A shape refers to the literals of its own tree.
    private @Nullable StatementShape shapeOf(Plannable statement, String text) {
        int slot = Math.floorMod(text.hashCode(), RECENT_SHAPES);
        Shaped known = recent.get(slot);
        if (known != null && known.statement() == statement) {
            return known.shape();
        }
        StatementShape shape = StatementShape.of(statement);
        if (text.length() <= MAX_RECENT_CHARACTERS) {
            recent.set(slot, new Shaped(statement, shape));
        }
        return shape;
    }

    /// Null unless the statement fits a pattern that is known already.
    private @Nullable LiteralPattern observe(StatementShape shape) {
        LiteralPattern known = patterns.getIfPresent(shape.text());
        if (known != null && known.isSharedBy(shape)) {
            return known;
        }
        patterns.put(
                shape.text(), known == null ? LiteralPattern.of(shape) : known.widenedFor(shape));
        return null;
    }

    private @Nullable PlannedStatement plan(Instance instance, PlanCache.Key ofPattern) {
        Signature signature = signatures.getIfPresent(ofPattern);
        if (signature == null) {
            signature = instance.signature();
            signatures.put(ofPattern, signature);
        }
        if (signature.parameters().isEmpty()) {
            return null;
        }
        List<Expr.Constant> literals = Lists.map(signature.parameters(), instance::valueOf);
        String matches = signature.indexed().among(literals);
        PlanCache.Key key =
                matches.isEmpty() ? ofPattern : ofPattern.withText(ofPattern.text() + matches);
        Bindings values = new Bindings(instance.context().environment(), List.copyOf(literals));
        PlanCache.Entry entry = plans.find(key, _ -> values, instance.context());
        if (entry == null) {
            return planBothWays(instance, key, literals, values);
        }
        return entry.statement() == null ? null : entry.statement().withLiterals(literals);
    }

    private PlannedStatement planBothWays(
            Instance instance, PlanCache.Key key, List<Expr.Constant> literals, Bindings values) {
        long epoch = plans.epoch();
        PlannedStatement written = instance.planAsWritten();
        List<SqlType> types = Lists.map(literals, Expr.Constant::type);
        Compilation compiled;
        try {
            compiled = instance.compile(values);
        } catch (SqlError _) {
            plans.put(key, types, List.of(), new PlanCache.Entry(null, Map.of(), epoch));
            return written;
        }
        PlannedStatement shared = compiled.planned();
        boolean serves = PlanComparison.isAsGood(shared, values, written);
        PlanCache.Entry entry =
                new PlanCache.Entry(
                        serves ? shared : null, compiled.estimator().consulted(), epoch);
        plans.put(key, types, compiled.estimator().values().facts(), entry);
        return serves ? shared.withLiterals(literals) : written;
    }

    /// A statement that fits a pattern.
    private record Instance(
            Plannable statement,
            StatementShape shape,
            LiteralPattern pattern,
            PlanningContext context) {
        Signature signature() {
            LiftedLiterals lifted = pattern.lift(shape);
            Binder.Bound bound;
            try {
                bound = Binder.bindLifted(statement, lifted, context);
            } catch (SqlError _) {
                return Signature.NONE;
            }
            // The name of a relation takes a privilege on its schema, so it is more than a value.
            boolean namesRelation = Lists.any(lifted.parameters(), Instance::isRelation);
            return bound.reusable() && lifted.areAllBound() && !namesRelation
                    ? new Signature(
                            lifted.parameters(),
                            IndexedConstants.of(bound.description(), context.catalog()))
                    : Signature.NONE;
        }

        private static boolean isRelation(Reading reading) {
            return reading.type().contains(part -> part.kind() == TypeKind.REGCLASS);
        }

        Expr.Constant valueOf(Reading reading) {
            Expression.Literal literal = shape.literal(reading.slot());
            if (literal.kind() != Expression.Literal.Kind.STRING) {
                return Binder.number(literal);
            }
            return reading.type().kind() == TypeKind.UNKNOWN
                    ? new Expr.Constant(SqlType.TEXT, null)
                    : Binder.string(literal.text(), reading.type(), context.environment());
        }

        PlannedStatement planAsWritten() {
            Bindings none = new Bindings(context.environment(), List.of());
            return Compilation.of(
                            inlining -> Binder.bind(statement, List.of(), context, inlining),
                            _ -> none,
                            context)
                    .planned();
        }

        Compilation compile(Bindings values) {
            Binder.Bound bound = Binder.bindLifted(statement, pattern.lift(shape), context);
            return Compilation.of(
                    bound, values.parameters().size(), ParameterValues.ofLiterals(values), context);
        }
    }
}
