package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A type that its kind and modifier describe in full.
abstract sealed class BuiltInType extends SqlType
        permits BooleanType,
                IntegerType,
                FloatType,
                NumericType,
                StringType,
                ByteaType,
                BitType,
                DateTimeType,
                IntervalType,
                UuidType,
                NetworkType,
                JsonType,
                TsVectorType,
                TsQueryType,
                RegconfigType,
                MoneyType,
                MacAddressType,
                RangeType,
                MultirangeType,
                RecordType,
                PolymorphicType {
    BuiltInType(TypeKind kind) {
        this(kind, -1);
    }

    BuiltInType(TypeKind kind, int modifier) {
        super(kind, modifier, null);
    }

    @Override
    final StoredType stored() {
        return new StoredType(kind(), modifier(), null, null, null, null, null);
    }

    @Override
    public final SqlType withModifier(int newModifier) {
        return newModifier == modifier() ? this : of(kind(), newModifier);
    }

    @Override
    public final int oid() {
        return kind().oid();
    }

    @Override
    public int arrayOid() {
        return kind().arrayOid();
    }

    @Override
    public String internalName() {
        return kind().name().toLowerCase(Locale.ROOT);
    }

    /// The one number that was written after the name.
    static int only(List<Integer> written) {
        if (written.size() > 1) {
            throw invalidModifier("invalid type modifier");
        }
        return written.getFirst();
    }

    static SqlError invalidModifier(String message) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof BuiltInType that
                && kind() == that.kind()
                && modifier() == that.modifier();
    }

    @Override
    public final int hashCode() {
        return 31 * kind().oid() + modifier();
    }

    @Override
    public String toString() {
        return kind().displayName();
    }
}
