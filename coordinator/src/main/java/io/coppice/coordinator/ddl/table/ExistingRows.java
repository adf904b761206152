package io.coppice.coordinator.ddl.table;

/// What a new constraint makes of the rows that are there.
enum ExistingRows {
    /// The table is new.
    NONE,
    CHECKED,
    /// NOT VALID.
    TRUSTED
}
