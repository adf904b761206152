package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.stored.Stored;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A row of named fields: a type that CREATE TYPE made, a table's row type, or a `record` whose fields are known.
/// Its values are [SqlRow]s.
public final class CompositeType extends SqlType {
    private static final TypeIdentity ANONYMOUS =
            new TypeIdentity(TypeKind.RECORD.oid(), TypeKind.RECORD.arrayOid(), "record");

    /// @param id permanent, counted from one; it is PostgreSQL's `attnum`
    @Stored(fields = "id name type")
    public record Attribute(int id, String name, SqlType type) {}

    private final TypeIdentity identity;
    private final List<Attribute> attributes;
    private final List<String> names;
    private final List<SqlType> types;

    public CompositeType(TypeIdentity identity, List<Attribute> attributes) {
        super(TypeKind.RECORD, -1, null);
        this.identity = identity;
        this.attributes = List.copyOf(attributes);
        this.names = attributes.stream().map(Attribute::name).toList();
        this.types = attributes.stream().map(Attribute::type).toList();
    }

    /// The `record` that has these fields.
    public static CompositeType anonymous(List<String> names, List<SqlType> types) {
        return new CompositeType(
                ANONYMOUS,
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Attribute(i + 1, names.get(i), types.get(i)))
                        .toList());
    }

    /// The fields of a type, if it has known ones.
    public static @Nullable CompositeType fieldsOf(SqlType type) {
        return type.base() instanceof CompositeType composite ? composite : null;
    }

    public TypeIdentity identity() {
        return identity;
    }

    public List<Attribute> attributes() {
        return attributes;
    }

    public List<String> names() {
        return names;
    }

    /// The value that has these fields, one for each attribute.
    public SqlRow row(List<@Nullable Object> values) {
        return new SqlRow(names, types, values);
    }

    @Override
    StoredType stored() {
        return new StoredType(kind(), -1, null, null, identity, null, attributes);
    }

    @Override
    public List<SqlType> parts() {
        return types;
    }

    @Override
    public SqlType mapParts(UnaryOperator<SqlType> change) {
        return new CompositeType(
                identity,
                attributes.stream()
                        .map(old -> new Attribute(old.id(), old.name(), change.apply(old.type())))
                        .toList());
    }

    /// The fields of a `record` are its modifier, as in PostgreSQL.
    @Override
    public SqlType withModifier(int newModifier) {
        return isUserDefined() ? this : RECORD;
    }

    @Override
    public int oid() {
        return identity.oid();
    }

    @Override
    public long entry() {
        return identity.entry();
    }

    @Override
    public int arrayOid() {
        return identity.arrayOid();
    }

    @Override
    public String internalName() {
        return identity.name();
    }

    @Override
    public boolean isUserDefined() {
        return !identity.equals(ANONYMOUS);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        if (!isUserDefined()) {
            return RECORD.read(text, context);
        }
        List<@Nullable String> fields = RowReader.read(text.toString(), types.size());
        List<@Nullable Object> values = new ArrayList<>();
        for (String field : fields) {
            values.add(field == null ? null : types.get(values.size()).parse(field, context));
        }
        return row(values);
    }

    @Override
    public String toText(Object value, TextContext context) {
        return CompositeWriter.row((SqlRow) value, context);
    }

    @Override
    public byte[] encode(Object value) {
        return BinaryFormat.encodeRow(types, ((SqlRow) value).values());
    }

    @Override
    Object receive(ByteBuffer in) {
        int count = in.getInt();
        if (count != types.size()) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "wrong number of columns: %d, expected %d",
                    count,
                    types.size());
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (SqlType type : types) {
            int oid = in.getInt();
            if (oid != type.oid()
                    && TypeNames.byOid(oid).isPresent()
                    && TypeNames.byOid(type.oid()).isPresent()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "binary data has type %d instead of expected %d in record column %d",
                        oid,
                        type.oid(),
                        values.size() + 1);
            }
            values.add(BinaryFormat.readField(type, in));
        }
        return row(values);
    }

    @Override
    public Object fit(Object value) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Object field : ((SqlRow) value).values()) {
            values.add(field == null ? null : types.get(values.size()).fit(field));
        }
        return row(values);
    }

    @Override
    public boolean isComparable() {
        return types.stream().allMatch(SqlType::isComparable);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CompositeType that
                && identity.equals(that.identity)
                && attributes.equals(that.attributes);
    }

    @Override
    public int hashCode() {
        return identity.oid();
    }

    @Override
    public String toString() {
        return identity.name();
    }

    /// The place of the attribute that has this id, or -1.
    public int positionOf(int id) {
        return attributes.stream().map(Attribute::id).toList().indexOf(id);
    }
}
