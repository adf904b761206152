package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.stored.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Any [SqlType] as it is written to messages and files.
///
/// @param identity that of a domain, a composite type or an extension's type
/// @param base that of a domain
@Stored(fields = "kind modifier element enumType identity base attributes")
public record StoredType(
        TypeKind kind,
        int modifier,
        @Nullable SqlType element,
        @Nullable EnumType enumType,
        @Nullable TypeIdentity identity,
        @Nullable SqlType base,
        @Nullable List<CompositeType.Attribute> attributes) {
    public static StoredType of(SqlType type) {
        return type.stored();
    }

    public SqlType type() {
        if (base != null) {
            return new DomainType(requireNonNull(identity), base);
        }
        if (attributes != null) {
            return new CompositeType(requireNonNull(identity), attributes);
        }
        if (identity != null) {
            return ExtensionType.of(kind, identity);
        }
        if (element != null) {
            return modifier == ArrayType.VECTOR ? vectorOf(element) : SqlType.arrayOf(element);
        }
        return enumType != null ? SqlType.of(enumType) : SqlType.of(kind, modifier);
    }

    private static SqlType vectorOf(SqlType element) {
        return element.kind() == TypeKind.INT2 ? SqlType.INT2_VECTOR : SqlType.OID_VECTOR;
    }
}
