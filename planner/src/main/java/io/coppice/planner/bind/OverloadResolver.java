package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Chooses among functions of one name by PostgreSQL's rules.
final class OverloadResolver {
    /// `parameters` has one type for each argument given.
    record Candidate<T>(T target, List<SqlType> parameters) {}

    private OverloadResolver() {}

    /// The candidates that fit best: none if none fits, several if the call is ambiguous.
    static <T> List<Candidate<T>> best(
            List<Candidate<T>> candidates, List<SqlType> given, boolean operator) {
        List<SqlType> arguments = Lists.map(given, SqlType::withoutModifier);
        List<SqlType> known =
                arguments.stream()
                        .filter(type -> type.kind() != TypeKind.UNKNOWN)
                        .distinct()
                        .toList();
        List<SqlType> alike =
                known.size() == 1
                        ? Collections.nCopies(arguments.size(), known.getFirst())
                        : arguments;
        List<Candidate<T>> left =
                Lists.filter(
                        candidates,
                        candidate -> candidate.parameters().equals(operator ? alike : arguments));
        if (left.size() == 1) {
            return left;
        }
        left = Lists.filter(candidates, candidate -> accepts(candidate.parameters(), arguments));
        left = keepMost(left, arguments, SqlType::equals);
        left = keepMost(left, arguments, OverloadResolver::isExactOrPreferred);
        left = guessUnknowns(left, arguments);
        List<Candidate<T>> fitting =
                Lists.filter(left, candidate -> accepts(candidate.parameters(), alike));
        return fitting.size() == 1 ? fitting : left;
    }

    private static boolean isExactOrPreferred(SqlType parameter, SqlType argument) {
        return parameter.equals(argument)
                || (TypeCategory.isPreferred(parameter)
                        && TypeCategory.of(parameter) == TypeCategory.of(argument));
    }

    static <T> List<Candidate<T>> keepMost(
            List<Candidate<T>> candidates,
            List<SqlType> arguments,
            BiPredicate<SqlType, SqlType> matches) {
        ToLongFunction<Candidate<T>> score = candidate -> matchCount(candidate, arguments, matches);
        long most = candidates.stream().mapToLong(score).max().orElse(0);
        return Lists.filter(candidates, candidate -> score.applyAsLong(candidate) == most);
    }

    private static <T> long matchCount(
            Candidate<T> candidate,
            List<SqlType> arguments,
            BiPredicate<SqlType, SqlType> matches) {
        return IntStream.range(0, arguments.size())
                .filter(i -> matches.test(candidate.parameters().get(i), arguments.get(i)))
                .count();
    }

    /// Takes each literal of unknown type for a string if any candidate does, else for what they all take.
    private static <T> List<Candidate<T>> guessUnknowns(
            List<Candidate<T>> candidates, List<SqlType> arguments) {
        List<Candidate<T>> left = candidates;
        for (int i = 0; i < arguments.size() && candidates.size() > 1; i++) {
            if (arguments.get(i).kind() != TypeKind.UNKNOWN) {
                continue;
            }
            int place = i;
            List<SqlType> wanted =
                    Lists.map(candidates, candidate -> candidate.parameters().get(place));
            Set<TypeCategory> categories = Set.copyOf(Lists.map(wanted, TypeCategory::of));
            if (categories.size() > 1 && !categories.contains(TypeCategory.STRING)) {
                return candidates;
            }
            Predicate<SqlType> isString = type -> TypeCategory.of(type) == TypeCategory.STRING;
            List<SqlType> suitable =
                    categories.size() == 1 ? wanted : Lists.filter(wanted, isString);
            List<SqlType> preferred = Lists.filter(suitable, TypeCategory::isPreferred);
            List<SqlType> allowed = preferred.isEmpty() ? suitable : preferred;
            left =
                    Lists.filter(
                            left, candidate -> allowed.contains(candidate.parameters().get(place)));
        }
        return left.isEmpty() ? candidates : left;
    }

    private static boolean accepts(List<SqlType> parameters, List<SqlType> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            if (!parameters.get(i).polymorphic()
                    && !Coercions.isImplicit(arguments.get(i), parameters.get(i))) {
                return false;
            }
        }
        return element(parameters, arguments) != null;
    }

    /// The type that `anyelement` stands for: unknown if nothing tells, null if the arguments disagree.
    static @Nullable SqlType element(List<SqlType> parameters, List<SqlType> arguments) {
        SqlType element = SqlType.UNKNOWN;
        for (int i = 0; i < arguments.size(); i++) {
            SqlType parameter = parameters.get(i);
            SqlType argument = arguments.get(i);
            if (!parameter.polymorphic()
                    || parameter.kind() == TypeKind.ANY
                    || argument.kind() == TypeKind.UNKNOWN) {
                continue;
            }
            boolean array = argument.kind() == TypeKind.ARRAY;
            boolean suits =
                    switch (parameter.kind()) {
                        case ARRAY -> array;
                        case ANYNONARRAY -> !array;
                        case ENUM -> argument.kind() == TypeKind.ENUM;
                        default -> true;
                    };
            SqlType offered =
                    parameter.kind() == TypeKind.ARRAY && array ? argument.elementType() : argument;
            // A domain stays one where it is the only type offered.
            boolean keepsDomain =
                    element.kind() == TypeKind.UNKNOWN && offered instanceof DomainType;
            SqlType met = !suits ? null : keepsDomain ? offered : Coercions.meet(element, offered);
            if (met == null || !Coercions.isImplicit(offered, met)) {
                return null;
            }
            element = met;
        }
        return element.kind() == TypeKind.ARRAY
                        && !(element instanceof DomainType)
                        && parameters.stream()
                                .anyMatch(
                                        type -> type.polymorphic() && type.kind() == TypeKind.ARRAY)
                ? null
                : element;
    }

    /// A declared type, given what `anyelement` stands for.
    static SqlType concrete(SqlType declared, SqlType element) {
        if (!declared.polymorphic()) {
            return declared;
        }
        SqlType known = element.kind() == TypeKind.UNKNOWN ? SqlType.TEXT : element;
        return declared.kind() == TypeKind.ARRAY
                        && (known.kind() != TypeKind.ARRAY || known instanceof DomainType)
                ? SqlType.arrayOf(known)
                : known;
    }
}
