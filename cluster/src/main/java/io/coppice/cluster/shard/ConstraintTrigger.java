package io.coppice.cluster.shard;

/// The work that a constraint has to do when the rows of one table change. Neither table has partitions.
///
/// @param table the table whose rows change
/// @param owner the table that has the constraint
public record ConstraintTrigger(Kind kind, long table, long owner, long constraint) {
    public enum Kind {
        /// Checks a deferrable key or an exclusion constraint.
        UNIQUE,
        /// Carries out ON DELETE and ON UPDATE. It writes under the next statement number.
        PARENT,
        /// Checks that new rows have their parents.
        CHILD
    }
}
