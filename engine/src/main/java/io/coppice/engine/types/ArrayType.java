package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Arrays of any number of dimensions. See [SqlArray].
final class ArrayType extends SqlType {
    /// The modifier of `int2vector` and `oidvector`.
    static final int VECTOR = 0;

    private static final int INT2_VECTOR_OID = 22;
    private static final int OID_VECTOR_OID = 30;

    ArrayType(SqlType element, int modifier) {
        super(TypeKind.ARRAY, modifier, element);
    }

    @Override
    StoredType stored() {
        return new StoredType(kind(), modifier(), element(), null, null, null, null);
    }

    @Override
    public List<SqlType> parts() {
        return List.of(elementType());
    }

    @Override
    public SqlType mapParts(UnaryOperator<SqlType> change) {
        return new ArrayType(change.apply(elementType()), modifier());
    }

    @Override
    public SqlType withModifier(int newModifier) {
        return arrayOf(elementType().withModifier(newModifier));
    }

    @Override
    public int oid() {
        if (isVector()) {
            return elementType().kind() == TypeKind.INT2 ? INT2_VECTOR_OID : OID_VECTOR_OID;
        }
        return elementType().arrayOid();
    }

    @Override
    public int arrayOid() {
        return polymorphic() ? oid() : 0;
    }

    @Override
    public String internalName() {
        if (isVector()) {
            return elementType().internalName() + "vector";
        }
        return polymorphic() ? toString() : "_" + elementType().internalName();
    }

    @Override
    public boolean polymorphic() {
        return elementType().polymorphic();
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return isVector()
                ? readVector(text.toString(), context)
                : ArrayReader.read(elementType(), text.toString(), context);
    }

    private SqlArray readVector(String text, TextContext context) {
        List<Object> numbers =
                Stream.of(text.split("\\s+", -1))
                        .filter(word -> !word.isEmpty())
                        .map(word -> elementType().parse(word, context))
                        .toList();
        return SqlArray.of(elementType(), numbers).startingAt(0);
    }

    @Override
    public String toText(Object value, TextContext context) {
        SqlArray array = (SqlArray) value;
        return isVector()
                ? array.elements().stream().map(String::valueOf).collect(Collectors.joining(" "))
                : CompositeWriter.array(array, context);
    }

    @Override
    public byte[] encode(Object value) {
        SqlArray array = (SqlArray) value;
        var out = new ByteArrayOutputStream();
        BinaryFormat.writeInt(out, array.dimensions().size());
        BinaryFormat.writeInt(out, array.elements().stream().anyMatch(Objects::isNull) ? 1 : 0);
        BinaryFormat.writeInt(out, elementType().oid());
        for (SqlArray.Dimension dimension : array.dimensions()) {
            BinaryFormat.writeInt(out, dimension.length());
            BinaryFormat.writeInt(out, dimension.lowerBound());
        }
        array.elements().forEach(element -> BinaryFormat.writeField(out, elementType(), element));
        return out.toByteArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        int rank = in.getInt();
        int flags = in.getInt();
        int elementOid = in.getInt();
        if (rank < 0 || rank > SqlArray.MAX_DIMENSIONS || (flags & ~1) != 0) {
            throw BinaryFormat.malformed(this);
        }
        if (elementOid != elementType().oid() && TypeNames.byOid(elementOid).isPresent()) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "binary data has array element type %d instead of expected %d",
                    elementOid,
                    elementType().oid());
        }
        List<SqlArray.Dimension> dimensions = new ArrayList<>();
        long count = rank == 0 ? 0 : 1;
        for (int i = 0; i < rank; i++) {
            dimensions.add(new SqlArray.Dimension(in.getInt(), in.getInt()));
            count *= dimensions.getLast().length();
            if (count < 0 || count > in.remaining()) {
                throw BinaryFormat.malformed(this);
            }
        }
        List<@Nullable Object> elements = new ArrayList<>();
        while (elements.size() < count) {
            elements.add(BinaryFormat.readField(elementType(), in));
        }
        return new SqlArray(elementType(), elements, dimensions);
    }

    @Override
    public Object fit(Object value) {
        return contains(SqlType::hasModifier)
                ? ((SqlArray) value).map(elementType(), elementType()::fit)
                : value;
    }

    @Override
    public boolean isComparable() {
        return elementType().isComparable();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayType that
                && modifier() == that.modifier()
                && elementType().equals(that.elementType());
    }

    @Override
    public int hashCode() {
        return 31 * elementType().hashCode() + modifier();
    }

    @Override
    public String toString() {
        if (!polymorphic()) {
            return elementType() + "[]";
        }
        return elementType().kind() == TypeKind.ANYCOMPATIBLE ? "anycompatiblearray" : "anyarray";
    }
}
