package io.coppice.catalog.model;

/// An edge of the [DependencyGraph].
public record Dependency(ObjectAddress dependent, ObjectAddress referenced, Kind kind) {
    public enum Kind {
        /// Dropping the referenced object takes CASCADE.
        NORMAL,
        /// The dependent goes with the referenced object, and may also be dropped alone.
        AUTOMATIC,
        /// The dependent is a part of the referenced object, and can be dropped only with it.
        INTERNAL,
        /// The dependent is a partition's share of the referenced object, and goes only with it or with the partition.
        PARTITION
    }
}
