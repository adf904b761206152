package io.coppice.planner.algebra;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/// One of the engine's types, as Calcite sees it.
final class ValueType extends RelDataTypeImpl {
    private static final Map<SqlType, ValueType> PLAIN =
            TypeNames.builtIn().stream()
                    .collect(Collectors.toUnmodifiableMap(type -> type, ValueType::new));

    private final SqlType type;

    private ValueType(SqlType type) {
        this.type = type;
        computeDigest();
    }

    static ValueType of(SqlType type) {
        ValueType plain = PLAIN.get(type);
        return plain != null ? plain : new ValueType(type);
    }

    /// The only types that Calcite makes by itself are booleans.
    static SqlType unwrap(RelDataType type) {
        return type instanceof ValueType value ? value.type : SqlType.BOOL;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        return type.kind() == TypeKind.BOOL ? SqlTypeName.BOOLEAN : SqlTypeName.ANY;
    }

    @Override
    public boolean isNullable() {
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValueType that && type.equals(that.type);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(type.oid()).append(':').append(type.scalar().modifier());
    }
}
