package io.coppice.planner.bind;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Applies the casts that users have made. An implicit one counts only where nothing fits without it, so a new cast
/// leaves every stored definition its meaning.
record UserCasts(BindContext binding) {
    /// Domains count as their base types.
    @Nullable Cast find(SqlType from, SqlType to) {
        Catalog catalog = binding.context.catalog();
        return catalog.hasCasts()
                ? catalog.findCast(binding.context.database(), from.base().oid(), to.base().oid())
                        .orElse(null)
                : null;
    }

    boolean isImplicit(SqlType from, SqlType to) {
        Cast cast = find(from, to);
        return cast != null && cast.context() == CastContext.IMPLICIT;
    }

    /// Null if the context does not allow the cast.
    @Nullable RexNode apply(Cast cast, RexNode value, SqlType target, CastContext context) {
        if (cast.context().compareTo(context) > 0) {
            return null;
        }
        SqlType plain = target.withoutModifier();
        RexNode converted;
        if (cast.routine() == null) {
            BindTrace trace = binding.trace();
            if (trace != null) {
                trace.implied.add(ObjectAddress.of(cast.oid()));
            }
            converted =
                    binding.domains.checked(
                            Rex.invoke(
                                    Functions.textCast(Rex.type(value), plain),
                                    List.of(value),
                                    plain),
                            plain);
        } else {
            Routine function =
                    (Routine) binding.context.catalog().find(cast.routine()).orElseThrow();
            RexNode argument = Rex.relabel(value, function.inputTypes().getFirst());
            converted =
                    Rex.relabel(
                            binding.callFor(
                                    cast,
                                    new RoutineCall(
                                            function,
                                            List.of(argument),
                                            function.resultShape(),
                                            binding.collations.ofInputs(List.of(value)))),
                            plain);
        }
        return binding.untraced(() -> binding.coercions.tryConvert(converted, target, context));
    }

    /// An array is converted by the built-in casts, which know no user's.
    void requireNoneOfElements(SqlType from, SqlType to) {
        Cast cast =
                from.element() != null && to.element() != null
                        ? find(from.elementType(), to.elementType())
                        : null;
        if (cast != null && cast.routine() != null) {
            throw SqlError.unsupported("applying a user's cast to the elements of an array");
        }
    }

    /// The candidates that implicit casts lead to, as far as they take the most arguments as they are.
    <T> List<OverloadResolver.Candidate<T>> reachable(
            List<OverloadResolver.Candidate<T>> candidates, List<SqlType> given) {
        if (!binding.context.catalog().hasCasts()) {
            return List.of();
        }
        List<OverloadResolver.Candidate<T>> fitting =
                Lists.filter(candidates, each -> isReachable(each, given));
        return OverloadResolver.keepMost(
                fitting, Lists.map(given, SqlType::withoutModifier), SqlType::equals);
    }

    private <T> boolean isReachable(OverloadResolver.Candidate<T> candidate, List<SqlType> given) {
        List<SqlType> wanted = candidate.parameters();
        List<SqlType> converted =
                Lists.generate(
                        given.size(),
                        i ->
                                isImplicit(given.get(i), wanted.get(i))
                                        ? wanted.get(i)
                                        : given.get(i));
        return !converted.equals(given)
                && !OverloadResolver.best(List.of(candidate), converted, false).isEmpty();
    }

    /// The type in which an implicit cast lets two values be compared, if there is just one. As in PostgreSQL, it is never
    /// one whose operators are polymorphic.
    @Nullable SqlType comparedAs(SqlType left, SqlType right) {
        SqlType first = left.kind() == TypeKind.VARCHAR ? SqlType.TEXT : left;
        SqlType second = right.kind() == TypeKind.VARCHAR ? SqlType.TEXT : right;
        boolean toFirst = hasOwnOperators(first) && isImplicit(right, first);
        boolean toSecond = hasOwnOperators(second) && isImplicit(left, second);
        return toFirst == toSecond ? null : toFirst ? first : second;
    }

    private static boolean hasOwnOperators(SqlType type) {
        return type.userType() == null && type.element() == null;
    }

    /// The operand of `||` or its kin, which PostgreSQL casts to text.
    RexNode spelled(RexNode value) {
        Cast cast = find(Rex.type(value), SqlType.TEXT);
        return cast == null || cast.routine() == null
                ? value
                : binding.coercions.cast(value, SqlType.TEXT, binding.positionOf(value));
    }

    /// The operand, if a definition has marked it as one that the built-in cast converts.
    static @Nullable Expression throughText(Expression operand) {
        return operand instanceof Expression.Call call
                        && call.name().toString().equals(Cast.THROUGH_TEXT)
                        && call.arguments().size() == 1
                ? call.arguments().getFirst()
                : null;
    }
}
