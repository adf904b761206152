package io.coppice.engine.spill;

/// What a writer of files asks before each write. Any thread may call it.
@FunctionalInterface
public interface DiskSpace {
    /// Takes room for bytes that are about to be written. Deleting the file gives it back.
    ///
    /// @throws SqlError 53100 if there is none
    void claim(long bytes);
}
