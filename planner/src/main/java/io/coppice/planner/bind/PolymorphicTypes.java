package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.RangeFamily;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the polymorphic types of a user's function stand for in one call.
///
/// @param element that of the `anyelement` family, whose arguments must agree exactly
/// @param compatible that of the `anycompatible` family, whose arguments are converted to it
/// @param knowsRange whether an argument has told the range of the latter
public record PolymorphicTypes(SqlType element, SqlType compatible, boolean knowsRange) {
    /// Null if the arguments do not fit. A type that nothing tells stays unknown.
    static @Nullable PolymorphicTypes of(List<SqlType> parameters, List<SqlType> arguments) {
        List<SqlType> exact = new ArrayList<>();
        List<SqlType> loose = new ArrayList<>();
        List<SqlType> bounds = new ArrayList<>();
        for (int i = 0; i < parameters.size(); i++) {
            SqlType parameter = parameters.get(i);
            SqlType argument = plain(arguments.get(i));
            if (parameter.polymorphic() && argument.kind() != TypeKind.UNKNOWN) {
                SqlType offered =
                        RangeFamily.isPlaceholder(parameter)
                                ? subtype(parameter, argument)
                                : parameter.element() == null ? argument : argument.element();
                if (offered == null) {
                    return null;
                }
                (isCompatible(parameter) ? loose : exact).add(offered);
                if (isCompatible(parameter) && RangeFamily.isPlaceholder(parameter)) {
                    bounds.add(offered);
                }
            }
        }
        SqlType element = exact.isEmpty() ? SqlType.UNKNOWN : exact.getFirst();
        SqlType compatible = common(loose);
        // A range is never converted, so the others must come to the type of its bounds.
        if (compatible == null
                || Lists.any(exact, type -> type.oid() != element.oid())
                || Lists.any(bounds, type -> type.oid() != compatible.oid())) {
            return null;
        }
        PolymorphicTypes found = new PolymorphicTypes(element, compatible, !bounds.isEmpty());
        return parameters.stream().allMatch(found::suits) ? found : null;
    }

    private static @Nullable SqlType subtype(SqlType placeholder, SqlType argument) {
        return Stream.of(RangeFamily.values())
                .filter(family -> family.standingFor(placeholder) == argument.kind())
                .map(family -> SqlType.of(family.subtype()))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable SqlType common(List<SqlType> types) {
        SqlType common = types.isEmpty() ? SqlType.TEXT : types.getFirst();
        for (SqlType type : types) {
            common = Coercions.meet(common, type);
            if (common == null) {
                return null;
            }
        }
        SqlType target = common;
        return types.stream().allMatch(type -> Coercions.isImplicit(type, target)) ? target : null;
    }

    private boolean suits(SqlType parameter) {
        return !parameter.polymorphic()
                || switch (parameter.kind()) {
                    case ANYNONARRAY -> element.element() == null;
                    case ANYCOMPATIBLENONARRAY -> compatible.element() == null;
                    case ENUM ->
                            element.kind() == TypeKind.ENUM && !(element instanceof DomainType);
                    default -> true;
                };
    }

    /// Whether a polymorphic type is of the `anycompatible` family.
    public static boolean isCompatible(SqlType type) {
        return switch (type.scalar().kind()) {
            case ANYCOMPATIBLE,
                    ANYCOMPATIBLENONARRAY,
                    ANYCOMPATIBLERANGE,
                    ANYCOMPATIBLEMULTIRANGE ->
                    true;
            default -> false;
        };
    }

    /// Parameters and results have no modifiers, but may be of a domain.
    public static SqlType plain(SqlType type) {
        return type.hasModifier()
                        && !(type instanceof DomainType)
                        && !(type.scalar() instanceof DomainType)
                ? type.withoutModifier()
                : type;
    }

    SqlType resolve(SqlType declared) {
        if (!declared.polymorphic()) {
            return declared.contains(SqlType::polymorphic)
                    ? declared.mapParts(this::resolve)
                    : declared;
        }
        SqlType actual = isCompatible(declared) ? compatible : element;
        if (actual.kind() == TypeKind.UNKNOWN) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "could not determine polymorphic type because input has type unknown");
        }
        if (RangeFamily.isPlaceholder(declared)) {
            return Stream.of(RangeFamily.values())
                    .filter(
                            family ->
                                    family.subtype() == actual.kind()
                                            && (knowsRange || !isCompatible(declared)))
                    .map(family -> SqlType.of(family.standingFor(declared)))
                    .findFirst()
                    .orElseThrow(
                            () ->
                                    SqlError.of(
                                            SqlState.DATATYPE_MISMATCH,
                                            "could not determine polymorphic type %s because input has type unknown",
                                            declared));
        }
        if (declared.element() != null && actual.arrayOid() == 0) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT,
                    "could not find array type for data type %s",
                    actual.displayName());
        }
        return declared.element() == null ? actual : SqlType.arrayOf(actual);
    }
}
