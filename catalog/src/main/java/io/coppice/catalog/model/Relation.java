package io.coppice.catalog.model;

/// The objects that share one set of names in a schema, as the rows of `pg_class` do.
public interface Relation {
    long oid();

    String name();

    /// The word for it in messages: table, view, index, projection or sequence.
    String noun();
}
