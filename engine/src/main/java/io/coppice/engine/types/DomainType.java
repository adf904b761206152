package io.coppice.engine.types;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Another type under a name of its own. Its constraints are in the catalog: a value is checked when it is converted to
/// the domain, and never when it is read.
public final class DomainType extends SqlType {
    private final TypeIdentity identity;
    private final SqlType parent;

    public DomainType(TypeIdentity identity, SqlType parent) {
        super(parent.kind(), parent.modifier(), parent.element());
        this.identity = identity;
        this.parent = parent;
    }

    public TypeIdentity identity() {
        return identity;
    }

    /// The type that it was declared over, which may be a domain too.
    public SqlType parent() {
        return parent;
    }

    @Override
    StoredType stored() {
        return new StoredType(kind(), -1, null, null, identity, parent, null);
    }

    @Override
    public @Nullable EnumType enumType() {
        return parent.enumType();
    }

    @Override
    public SqlType base() {
        return parent.base();
    }

    @Override
    public List<SqlType> parts() {
        return List.of(parent);
    }

    @Override
    public SqlType mapParts(UnaryOperator<SqlType> change) {
        return new DomainType(identity, change.apply(parent));
    }

    @Override
    public SqlType withoutModifier() {
        return parent.withoutModifier();
    }

    @Override
    public int oid() {
        return identity.oid();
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
        return true;
    }

    @Override
    public String displayName() {
        return identity.name();
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return parent.read(text, context);
    }

    @Override
    public String toText(Object value, TextContext context) {
        return parent.toText(value, context);
    }

    @Override
    public Bytes format(Object value, TextContext context) {
        return parent.format(value, context);
    }

    @Override
    public byte[] encode(Object value) {
        return parent.encode(value);
    }

    @Override
    Object receive(ByteBuffer in) {
        return parent.receive(in);
    }

    @Override
    public Object fit(Object value) {
        return parent.fit(value);
    }

    @Override
    public boolean isComparable() {
        return parent.isComparable();
    }

    @Override
    public int compare(Object left, Object right) {
        return parent.compare(left, right);
    }

    @Override
    public long hash(Object value) {
        return parent.hash(value);
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        parent.writeKey(value, key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DomainType that
                && identity.equals(that.identity)
                && parent.equals(that.parent);
    }

    @Override
    public int hashCode() {
        return identity.oid();
    }

    @Override
    public String toString() {
        return identity.name();
    }
}
