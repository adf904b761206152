package io.coppice.consensus;

/// What a command's submitter needs of a group that has one copy. A replicated entry is always synced.
public enum Durability {
    /// It survives a power cut from before it is applied.
    IMMEDIATE,

    /// It survives one once any later command does, of a group that shares its log.
    WITH_NEXT
}
