package io.coppice.engine.spill;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/// Where a node keeps rows that do not fit in memory.
public record SpillFolder(Path path, DiskSpace space) {
    /// A file that has no name once it is open, and so goes even after a crash.
    public FileChannel newFile() throws IOException {
        return FileChannel.open(
                Files.createDirectories(path).resolve(UUID.randomUUID() + ".spill"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
