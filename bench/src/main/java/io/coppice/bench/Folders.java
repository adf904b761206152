package io.coppice.bench;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/// Measures data folders.
final class Folders {
    private Folders() {}

    /// Counts a file with several names once, and passes over files that go meanwhile.
    static long bytesIn(Path folder) throws IOException {
        Map<Object, Long> sizes = new HashMap<>();
        Files.walkFileTree(
                folder,
                new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                        sizes.put(
                                Objects.requireNonNullElse(attributes.fileKey(), file),
                                attributes.size());
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException gone) {
                        return FileVisitResult.CONTINUE;
                    }
                });
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }
}
