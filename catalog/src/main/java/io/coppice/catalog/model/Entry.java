package io.coppice.catalog.model;

/// A thing that the catalog stores, and that a transaction replaces as a whole.
public sealed interface Entry
        permits Database,
                Schema,
                Table,
                View,
                Sequence,
                Routine,
                Operator,
                Cast,
                Extension,
                BaseType,
                UserType,
                Domain,
                CompositeRelation,
                Comments,
                Role,
                Access,
                ServingGroups {
    /// The first oid of an object that a user made, as in PostgreSQL.
    long FIRST_USER_OID = 16384;

    long oid();
}
