package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Catalog;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Converts expressions between types, and finds the type that several have in common.
final class Coercions {
    private static final Pattern CLOCK_WORD =
            Pattern.compile("now|today|tomorrow|yesterday", Pattern.CASE_INSENSITIVE);

    private final BindContext binding;
    private boolean builtInOnly;

    Coercions(BindContext binding) {
        this.binding = binding;
    }

    static boolean isUnknown(RexNode node) {
        return Rex.type(node).kind() == TypeKind.UNKNOWN;
    }

    static boolean isImplicit(SqlType from, SqlType to) {
        return from.kind() == TypeKind.UNKNOWN
                || from.withoutModifier().equals(to.withoutModifier())
                || Functions.forgetsFields(from, to)
                || (from instanceof CompositeType
                        && !from.isUserDefined()
                        && to.base() instanceof CompositeType)
                || Functions.cast(from, to)
                        .filter(cast -> cast.context() == CastContext.IMPLICIT)
                        .isPresent();
    }

    /// Null if the context allows no such conversion.
    @Nullable RexNode tryConvert(RexNode node, SqlType target, CastContext context) {
        RexNode converted = convert(node, target, context);
        BindTrace trace = binding.trace();
        if (converted != null && trace != null && !Rex.type(node).equals(target)) {
            Expr.Constant literal = isUnknown(node) ? literalOf(converted) : null;
            trace.converted(node, new BindTrace.Conversion(target, literal));
        }
        return converted;
    }

    /// Below the calls that apply a modifier and check a domain lies the literal as it was read.
    private static Expr.@Nullable Constant literalOf(RexNode converted) {
        List<RexNode> applied = RexTrees.operands(converted);
        return applied.isEmpty() ? RexTrees.constant(converted) : literalOf(applied.getFirst());
    }

    private @Nullable RexNode convert(RexNode node, SqlType target, CastContext context) {
        SqlType from = Rex.type(node);
        if (from.equals(target)) {
            return node;
        }
        if (isOlderVersion(from, target)) {
            return Rex.invoke(Functions.bySignature("version_cast(any)"), List.of(node), target);
        }
        if (target instanceof DomainType) {
            return toDomain(node, target, context);
        }
        if (isUnknown(node) && RexTrees.callKind(node) instanceof CallKind.Leaf(var leaf)) {
            // An interval's fields decide how its text is read.
            boolean isLiteral = leaf instanceof Expr.Constant || binding.lifted != null;
            SqlType plain =
                    target.isVector() || (target.kind() == TypeKind.INTERVAL && isLiteral)
                            ? target
                            : target.withoutModifier();
            if (leaf instanceof Expr.Parameter parameter) {

                return tryConvert(binding.inferParameter(parameter, plain), target, context);
            }
            if (leaf instanceof Expr.Constant(_, var text)) {
                Object value =
                        text == null ? null : read(plain, (Bytes) text, binding.positionOf(node));
                return tryConvert(
                        binding.domains.checked(Rex.constant(plain, value), plain),
                        target,
                        context);
            }
        }
        if (Functions.isRelabeling(from, target)) {
            return Rex.relabel(node, target);
        }
        if (from instanceof CompositeType row
                && !row.isUserDefined()
                && target instanceof CompositeType wanted) {
            return convertFields(node, row, wanted, context);
        }
        Cast own =
                from.oid() == target.oid() || builtInOnly ? null : binding.casts.find(from, target);
        if (own != null) {
            BindTrace trace = binding.trace();
            if (trace != null) {
                trace.castByUser.add(node);
            }
            return binding.casts.apply(own, node, target, context);
        }
        if (!builtInOnly) {
            binding.casts.requireNoneOfElements(from, target);
        }
        Optional<FunctionDefinition> cast =
                context == CastContext.EXPLICIT
                        ? Functions.explicitCast(from, target)
                        : Functions.cast(from, target)
                                .filter(found -> found.context().compareTo(context) <= 0)
                                .map(Functions.Cast::function);
        return cast.map(
                        function ->
                                binding.domains.checked(
                                        Rex.invoke(function, List.of(node), target), target))
                .orElse(null);
    }

    /// The rows of a table are of such a type while they are rewritten for ALTER TYPE.
    private static boolean isOlderVersion(SqlType from, SqlType to) {
        return from.oid() == to.oid() && from.userType() != null;
    }

    private @Nullable RexNode toDomain(RexNode node, SqlType domain, CastContext context) {
        if (isUnknown(node)
                && binding.lifted == null
                && RexTrees.callKind(node) instanceof CallKind.Leaf(Expr.Parameter parameter)) {
            return tryConvert(binding.inferParameter(parameter, domain), domain, context);
        }
        RexNode value = convert(node, domain.base(), context);
        return value == null ? null : binding.domains.checked(value, domain);
    }

    private RexNode convertFields(
            RexNode row, CompositeType from, CompositeType to, CastContext context) {
        List<RexNode> written = binding.writtenFields(row);
        RexNode value = RowValues.isConstructor(row) ? row : Rex.once(row);
        List<RexNode> fields = written != null ? written : RowValues.fields(value, from);
        if (fields.size() != to.parts().size()) {
            throw cannotCast(from, to, binding.positionOf(row))
                    .detail(
                            "Input has too %s columns.",
                            fields.size() < to.parts().size() ? "few" : "many");
        }
        List<RexNode> converted = new ArrayList<>();
        for (RexNode field : fields) {
            SqlType type = to.parts().get(converted.size());
            RexNode result = tryConvert(field, type, context);
            if (result == null) {
                throw cannotCast(from, to, binding.positionOf(row))
                        .detail(
                                "Cannot cast type %s to %s in column %d.",
                                Rex.type(field).displayName(),
                                type.displayName(),
                                converted.size() + 1);
            }
            converted.add(result);
        }
        RexNode result = RowValues.of(to, converted);
        return RowValues.isConstructor(row) ? result : Rex.nullUnless(Rex.isNotNull(value), result);
    }

    private static SqlError cannotCast(SqlType from, SqlType to, int position) {
        return SqlError.of(
                        SqlState.CANNOT_COERCE,
                        "cannot cast type %s to %s",
                        from.displayName(),
                        to.displayName())
                .at(position);
    }

    private @Nullable Object read(SqlType type, Bytes text, int position) {
        if (readsClock(type, text)) {
            binding.noteClockRead();
        }
        try {
            Object value = read(type, text, binding.context.environment());
            if (type.kind() == TypeKind.REGCLASS
                    && value instanceof Long oid
                    && !Long.toString(oid).equals(text.toString())) {
                Catalog catalog = binding.context.catalog();
                catalog.findRelation(oid).map(catalog::schemaOf).ifPresent(binding::noteLookup);
            }
            return value;
        } catch (SqlError error) {
            throw error.at(position);
        }
    }

    static boolean readsClock(SqlType type, Bytes text) {
        return TypeCategory.ofScalar(type) == TypeCategory.TIME
                && CLOCK_WORD.matcher(text.toString()).find();
    }

    static @Nullable Object read(SqlType type, Bytes text, Environment environment) {
        return Functions.cast(SqlType.UNKNOWN, type)
                .orElseThrow()
                .function()
                .invoke(new CallSite(List.of(SqlType.UNKNOWN), type, environment), text);
    }

    RexNode cast(RexNode node, SqlType target, int position) {
        RexNode converted = tryConvert(node, target, CastContext.EXPLICIT);
        if (converted == null) {
            throw cannotCast(Rex.type(node), target, position);
        }
        return converted;
    }

    /// As [#cast], without the casts that users have made.
    RexNode builtInCast(RexNode node, SqlType target, int position) {
        builtInOnly = true;
        try {
            return cast(node, target, position);
        } finally {
            builtInOnly = false;
        }
    }

    /// Converts to a type that resolution has chosen, keeping a modifier that does no harm.
    RexNode adapt(RexNode node, SqlType target) {
        SqlType type = Rex.type(node);
        return type.withoutModifier().equals(target) || Functions.forgetsFields(type, target)
                ? node
                : cast(node, target, binding.positionOf(node));
    }

    /// A literal or parameter that nothing has given a type is text.
    RexNode known(RexNode node) {
        return isUnknown(node) ? adapt(node, SqlType.TEXT) : node;
    }

    /// As [#known], where any type would do. A definition then shows the literal without one.
    RexNode forAnyType(RexNode node) {
        return isUnknown(node)
                ? requireNonNull(convert(node, SqlType.TEXT, CastContext.IMPLICIT))
                : node;
    }

    RexNode assign(RexNode node, String column, SqlType type) {
        return assign(node, "column", column, type);
    }

    RexNode assign(RexNode node, String noun, String name, SqlType type) {
        RexNode converted = tryConvert(node, type, CastContext.ASSIGNMENT);
        if (converted == null) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "%s \"%s\" is of type %s but expression is of type %s",
                            noun,
                            name,
                            type.displayName(),
                            Rex.type(node).displayName())
                    .hint("You will need to rewrite or cast the expression.")
                    .at(binding.positionOf(node));
        }
        return converted;
    }

    /// Converts the argument of a construct such as WHERE or LIMIT.
    RexNode require(RexNode node, SqlType type, String construct) {
        RexNode converted = tryConvert(node, type, CastContext.ASSIGNMENT);
        if (converted == null) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "argument of %s must be type %s, not type %s",
                            construct,
                            type.displayName(),
                            Rex.type(node).displayName())
                    .at(binding.positionOf(node));
        }
        return converted;
    }

    /// The type that `first` and a later `second` meet in, or null if they are of different families.
    static @Nullable SqlType meet(SqlType first, SqlType second) {
        if (first.equals(second)) {
            return first;
        }
        if (first.kind() == TypeKind.UNKNOWN || second.kind() == TypeKind.UNKNOWN) {
            SqlType known = first.kind() == TypeKind.UNKNOWN ? second : first;
            return known.kind() == TypeKind.RECORD ? known.base() : known.withoutModifier();
        }
        if (TypeCategory.of(first) != TypeCategory.of(second)) {
            return null;
        }
        if (first.scalar().kind() == TypeKind.RECORD
                && second.scalar().kind() == TypeKind.RECORD
                && !first.withoutModifier().equals(second.withoutModifier())) {
            return first.element() == null ? SqlType.RECORD : SqlType.arrayOf(SqlType.RECORD);
        }
        boolean widens =
                !TypeCategory.isPreferred(first)
                        && isImplicit(first, second)
                        && !isImplicit(second, first);
        return (widens ? second : first).withoutModifier();
    }

    SqlType commonType(List<RexNode> nodes, String construct) {
        SqlType common = Rex.type(nodes.getFirst());
        for (RexNode node : nodes) {
            SqlType met = meet(common, Rex.type(node));
            if (met == null || losesRowType(met, common) || losesRowType(met, Rex.type(node))) {
                throw SqlError.of(
                                SqlState.DATATYPE_MISMATCH,
                                "%s types %s and %s cannot be matched",
                                construct,
                                common.displayName(),
                                Rex.type(node).displayName())
                        .at(binding.positionOf(node));
            }
            common = met;
        }
        return common.kind() == TypeKind.UNKNOWN ? SqlType.TEXT : common;
    }

    /// Rows of different types can be compared, but one expression cannot give both.
    private static boolean losesRowType(SqlType common, SqlType type) {
        return common.scalar().equals(SqlType.RECORD) && type.userType() != null;
    }

    RexNode toCommon(RexNode node, SqlType common, String construct) {
        RexNode converted = tryConvert(node, common, CastContext.IMPLICIT);
        if (converted == null) {
            throw SqlError.of(
                            SqlState.CANNOT_COERCE,
                            "%s could not convert type %s to %s",
                            construct,
                            Rex.type(node).displayName(),
                            common.displayName())
                    .at(binding.positionOf(node));
        }
        return converted;
    }

    /// All of `nodes`, converted to their common type.
    List<RexNode> unify(List<RexNode> nodes, String construct) {
        SqlType common = commonType(nodes, construct);
        return Lists.map(nodes, node -> toCommon(node, common, construct));
    }

    RexNode sortKey(RexNode node) {
        return comparable(node, "an ordering");
    }

    RexNode groupKey(RexNode node) {
        return comparable(node, "an equality");
    }

    private RexNode comparable(RexNode node, String operator) {
        if (!Rex.type(node).isComparable()) {
            throw SqlError.of(
                            SqlState.UNDEFINED_FUNCTION,
                            "could not identify %s operator for type %s",
                            operator,
                            Rex.type(node).displayName())
                    .at(binding.positionOf(node));
        }
        return known(node);
    }
}
