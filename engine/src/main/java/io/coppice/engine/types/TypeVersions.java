package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Carries values from one version of a type to the next, after a user's type in it has been altered.
public final class TypeVersions {
    private TypeVersions() {}

    /// Whether stored values of `from`, and index keys made of them, serve for `to` as they are.
    public static boolean shareValues(SqlType from, SqlType to) {
        if (from.base() instanceof EnumeratedType old) {
            EnumType now = requireNonNull(to.enumType());
            EnumType before = old.enumType();
            Predicate<String> keepsValue =
                    label ->
                            now.labels().contains(label)
                                    && now.valueOf(label).equals(before.valueOf(label));
            return before.labels().stream().allMatch(keepsValue);
        }
        if (from instanceof CompositeType old
                && to instanceof CompositeType now
                && !(idsOf(old).equals(idsOf(now)) && old.names().equals(now.names()))) {
            return false;
        }
        return IntStream.range(0, from.parts().size())
                .allMatch(i -> shareValues(from.parts().get(i), to.parts().get(i)));
    }

    private static List<Integer> idsOf(CompositeType type) {
        return type.attributes().stream().map(CompositeType.Attribute::id).toList();
    }

    /// Attributes are matched by id, and a new one is null. A label that is gone has been renamed, and has kept its rank.
    public static @Nullable Object convert(SqlType from, SqlType to, @Nullable Object value) {
        if (value == null || from.equals(to)) {
            return value;
        }
        if (from.oid() != to.oid()) {
            return to.parse(from.toText(value, TextContext.UTC), TextContext.UTC);
        }
        return switch (value) {
            case SqlArray array ->
                    array.map(
                            to.elementType(),
                            element -> convert(from.elementType(), to.elementType(), element));
            case SqlRow row ->
                    convertRow((CompositeType) from.base(), (CompositeType) to.base(), row);
            case EnumValue label -> {
                EnumType now = requireNonNull(to.enumType());
                boolean kept = now.labels().contains(label.label());
                yield now.valueOf(
                        kept ? label.label() : now.labels().get(now.ranks().indexOf(label.rank())));
            }
            default -> to.fit(value);
        };
    }

    private static SqlRow convertRow(CompositeType from, CompositeType to, SqlRow row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (CompositeType.Attribute attribute : to.attributes()) {
            int place = from.positionOf(attribute.id());
            values.add(
                    place < 0
                            ? null
                            : convert(
                                    from.parts().get(place),
                                    attribute.type(),
                                    row.values().get(place)));
        }
        return to.row(values);
    }
}
