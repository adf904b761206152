package io.coppice.regress.power;

import io.coppice.consensus.Durable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/// Remembers which part of a folder tree is synced, and takes the rest away on demand.
///
/// It promises what POSIX does and no more. Syncing a file keeps its content, but not its name.
/// Syncing a folder keeps its names, but not their content, nor its own name. After a cut each folder
/// has either its synced names or its latest, whatever became of any other.
///
/// Callers hold its monitor across each change.
final class VolatileDisk {
    sealed interface Inode permits Folder, VolatileFile {}

    static final class Folder implements Inode {
        private Map<String, Inode> synced = Map.of();
        private Map<String, Inode> latest = Map.of();
    }

    private final Path root;

    /// Has a hard link to every file, so that a deleted one can come back.
    private final Path pins;

    private final Map<Object, Inode> inodes = new HashMap<>();
    private int pinned;

    /// All that the folder holds now counts as synced.
    VolatileDisk(Path root) throws IOException {
        this.root = Files.createDirectories(root);
        pins = root.resolveSibling(root.getFileName() + ".pins");
        Durable.deleteTree(pins);
        Files.createDirectory(pins);
        for (Path folder : folders()) {
            sync(folder);
        }
    }

    boolean covers(Path path) {
        return path.toAbsolutePath().startsWith(root);
    }

    VolatileFile file(Path path) throws IOException {
        return (VolatileFile) inode(path);
    }

    Inode inode(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        Inode inode = inodes.get(attributes.fileKey());
        if (inode == null) {
            inode = attributes.isDirectory() ? new Folder() : new VolatileFile(pin(path));
            inodes.put(attributes.fileKey(), inode);
        }
        return inode;
    }

    private Path pin(Path path) throws IOException {
        return Files.createLink(pins.resolve(Integer.toString(++pinned)), path);
    }

    void sync(Path path) throws IOException {
        switch (inode(path)) {
            case Folder folder -> folder.synced = namesIn(path);
            case VolatileFile file -> file.sync();
        }
    }

    /// A new folder may get the key of a deleted one.
    void delete(Path path) throws IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        Files.delete(path);
        if (attributes.isDirectory()) {
            inodes.remove(attributes.fileKey());
        }
    }

    /// Leaves the tree as a power cut might. One cut in three spares nothing that is not synced.
    /// The old tree stays whole under another name, as threads are still reading it.
    void cutPower(RandomGenerator random) throws IOException {
        double survival = random.nextInt(3) == 0 ? 0 : random.nextDouble();
        for (Path path : folders()) {
            ((Folder) inode(path)).latest = namesIn(path);
        }
        for (Inode inode : inodes.values()) {
            if (inode instanceof VolatileFile file) {
                file.loseUnsynced(random, survival);
            }
        }
        Path rebuilt = pins.resolve("rebuilt");
        rebuild(inode(root), rebuilt, () -> random.nextDouble() < survival);
        Files.move(root, pins.resolve("replaced"));
        Files.move(rebuilt, root);
    }

    private static void rebuild(Inode inode, Path path, BooleanSupplier survives)
            throws IOException {
        switch (inode) {
            case VolatileFile file -> Files.createLink(path, file.pin());
            case Folder folder -> {
                Files.createDirectory(path);
                for (var name :
                        (survives.getAsBoolean() ? folder.latest : folder.synced).entrySet()) {
                    rebuild(name.getValue(), path.resolve(name.getKey()), survives);
                }
            }
        }
    }

    private List<Path> folders() throws IOException {
        List<Path> found = new ArrayList<>(List.of(root));
        for (int next = 0; next < found.size(); next++) {
            Durable.list(found.get(next)).stream().filter(Files::isDirectory).forEach(found::add);
        }
        return found;
    }

    private Map<String, Inode> namesIn(Path folder) throws IOException {
        Map<String, Inode> names = new TreeMap<>();
        for (Path path : Durable.list(folder)) {
            try {
                names.put(path.getFileName().toString(), inode(path));
            } catch (NoSuchFileException _) {
                // RocksDB deletes its files without the monitor.
            }
        }
        return names;
    }
}
