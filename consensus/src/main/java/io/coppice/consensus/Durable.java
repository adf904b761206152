package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/// Forces files and folders to disk.
public final class Durable {
    private Durable() {}

    /// Forces a file's content, or a folder's list of names.
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    public static void syncTree(Path root) throws IOException {
        for (Path path : deepestFirst(root)) {
            sync(path);
        }
    }

    /// Makes a folder and any that are missing above it, so that its name survives a power cut.
    public static Path createDirectories(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null) {
            if (!Files.exists(parent)) {
                createDirectories(parent);
            }
            Files.createDirectories(folder);
            if (Files.isWritable(parent) && Files.isReadable(parent)) { // Else it is not our doing.
                sync(parent);
            }
        }
        return folder;
    }

    /// Replaces a file so that a crash leaves the old content or the new.
    public static void write(Path file, byte[] content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".draft");
        Files.write(draft, content);
        sync(draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(requireNonNull(file.toAbsolutePath().getParent()));
    }

    /// Deletes a folder so that a crash leaves all of it or, under its name, nothing.
    static void deleteAtomically(Path folder, Path aside) throws IOException {
        deleteTree(aside);
        if (Files.exists(folder)) {
            Files.move(folder, aside, StandardCopyOption.ATOMIC_MOVE);
            sync(requireNonNull(folder.getParent()));
            deleteTree(aside);
        }
    }

    public static void deleteTree(Path root) throws IOException {
        for (Path path : deepestFirst(root)) {
            Files.deleteIfExists(path);
        }
    }

    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.sorted().toList();
        }
    }

    static List<Path> deepestFirst(Path root) throws IOException {
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }
}
