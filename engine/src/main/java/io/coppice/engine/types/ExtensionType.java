package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;

/// A type that an extension brings. Its kind knows its values, and each database gives it oids of its own.
public abstract sealed class ExtensionType extends SqlType permits CitextType, HstoreType {
    private final TypeIdentity identity;

    ExtensionType(TypeKind kind, TypeIdentity identity) {
        super(kind, -1, null);
        this.identity = identity;
    }

    public static ExtensionType of(TypeKind kind, TypeIdentity identity) {
        return kind == TypeKind.CITEXT ? new CitextType(identity) : new HstoreType(identity);
    }

    /// The type as a function's declaration names it, which is in no database.
    static ExtensionType declared(TypeKind kind) {
        return of(kind, new TypeIdentity(0, 0, kind.displayName()));
    }

    public TypeIdentity identity() {
        return identity;
    }

    @Override
    final StoredType stored() {
        return new StoredType(kind(), -1, null, null, identity, null, null);
    }

    @Override
    public final int oid() {
        return identity.oid();
    }

    @Override
    public final int arrayOid() {
        return identity.arrayOid();
    }

    @Override
    public final String internalName() {
        return identity.name();
    }

    @Override
    public final boolean isUserDefined() {
        return true;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof ExtensionType that && identity.equals(that.identity);
    }

    @Override
    public final int hashCode() {
        return identity.oid();
    }

    @Override
    public final String toString() {
        return identity.name();
    }
}
