package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Index;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's B-tree operator classes. Each orders values as an index here does anyway, so they are only checked and kept.
public final class OperatorClasses {
    private static final Set<TypeKind> STRINGS = EnumSet.of(TypeKind.TEXT, TypeKind.VARCHAR);
    private static final Set<String> FOR_STRINGS =
            Set.of(
                    "text_ops",
                    "varchar_ops",
                    "bpchar_ops",
                    "text_pattern_ops",
                    "varchar_pattern_ops",
                    "bpchar_pattern_ops");

    /// @param isDefault whether a key of its type has it unasked
    public record OperatorClass(String name, TypeKind type, boolean isDefault) {}

    private OperatorClasses() {}

    /// One for each type that has an order of its own, and the others for strings.
    public static List<OperatorClass> all() {
        List<OperatorClass> all = new ArrayList<>();
        for (TypeKind kind : TypeKind.values()) {
            SqlType type = SqlType.of(kind);
            boolean ordered =
                    kind == TypeKind.ENUM
                            || kind == TypeKind.RECORD
                            || (!DeclaredTypes.isPseudo(type) && type.isComparable());
            TypeKind compared = kind == TypeKind.VARCHAR ? TypeKind.TEXT : kind;
            String stem = kind.name().toLowerCase(Locale.ROOT);
            boolean isDefault = defaultFor(kind).equals(stem + "_ops");
            if (ordered && (isDefault || FOR_STRINGS.contains(stem + "_ops"))) {
                all.add(new OperatorClass(stem + "_ops", compared, isDefault));
            }
            if (FOR_STRINGS.contains(stem + "_pattern_ops")) {
                all.add(new OperatorClass(stem + "_pattern_ops", compared, false));
            }
        }
        return all;
    }

    public static String nameOf(Index.Key key) {
        return Objects.requireNonNullElse(key.operatorClass(), defaultFor(key.type().kind()));
    }

    /// The name, or null if it is that of the type's default class.
    static @Nullable String checked(@Nullable String name, SqlType type) {
        if (name == null || name.equals(defaultFor(type.kind()))) {
            return null;
        }
        if (!FOR_STRINGS.contains(name)
                && Arrays.stream(TypeKind.values())
                        .noneMatch(kind -> name.equals(defaultFor(kind)))) {
            throw SqlError.unsupported("operator class \"%s\"", name);
        }
        boolean ofPadded = name.startsWith("bpchar");
        if (ofPadded && STRINGS.contains(type.kind())) {
            throw SqlError.unsupported(
                    "operator class \"%s\" for type %s", name, type.displayName());
        }
        if (!FOR_STRINGS.contains(name)
                || !(ofPadded ? type.kind() == TypeKind.BPCHAR : STRINGS.contains(type.kind()))) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "operator class \"%s\" does not accept data type %s",
                    name,
                    type.withoutModifier().displayName());
        }
        return name;
    }

    private static String defaultFor(TypeKind kind) {
        TypeKind ordered =
                switch (kind) {
                    case VARCHAR -> TypeKind.TEXT;
                    case CIDR -> TypeKind.INET;
                    default -> kind;
                };
        return ordered.name().toLowerCase(Locale.ROOT) + "_ops";
    }
}
