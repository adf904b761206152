package io.coppice.engine.types;

import io.coppice.engine.stored.Stored;

/// What `pg_type` knows a user's type by.
///
/// @param entry the oid of the catalog's entry that defines it, which for a row type is its relation
@Stored(fields = "oid arrayOid name entry")
public record TypeIdentity(int oid, int arrayOid, String name, long entry) {
    public TypeIdentity(int oid, int arrayOid, String name) {
        this(oid, arrayOid, name, oid);
    }
}
