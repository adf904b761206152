package io.coppice.engine.types;

import io.coppice.engine.stored.Stored;

/// What `pg_type` knows a user's type by.
@Stored(fields = "oid arrayOid name")
public record TypeIdentity(int oid, int arrayOid, String name) {
    public TypeIdentity withName(String other) {
        return new TypeIdentity(oid, arrayOid, other);
    }
}
