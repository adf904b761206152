package io.coppice.catalog.client;

import io.coppice.catalog.model.Topology;
import io.coppice.consensus.Durable;
import io.coppice.engine.serial.Serial;
import io.coppice.transport.Address;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A node's data folder, locked against other processes, and the identity that is kept in it.
public final class NodeFolder implements AutoCloseable {
    /// Covers everything in the folder that does not state a format of its own.
    private static final int FORMAT = 1;

    private record Identity(int format, Topology.Role role, UUID node, @Nullable UUID cluster) {}

    private final Path path;
    private final FileChannel lock;
    private Identity identity;

    private NodeFolder(Path path, FileChannel lock, Identity identity) {
        this.path = path;
        this.lock = lock;
        this.identity = identity;
    }

    /// @throws IOException with a message for the operator, if the folder is in use or is not this node's
    public static NodeFolder open(Path path, Topology.Role role) throws IOException {
        Files.createDirectories(path);
        FileChannel lock =
                FileChannel.open(
                        path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (!acquire(lock)) {
                throw new IOException("data folder " + path + " is in use by another server");
            }
            return new NodeFolder(path, lock, identityIn(path, role));
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static boolean acquire(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    private static Identity identityIn(Path path, Topology.Role role) throws IOException {
        Path file = path.resolve("identity");
        if (!Files.exists(file)) {
            Durable.write(file, Serial.write(new Identity(FORMAT, role, UUID.randomUUID(), null)));
        }
        Identity identity = Serial.read(Files.readAllBytes(file), Identity.class);
        if (identity.format() != FORMAT) {
            throw new IOException(
                    "data folder "
                            + path
                            + " is in format "
                            + identity.format()
                            + ", and this release reads format "
                            + FORMAT);
        }
        if (identity.role() != role) {
            throw new IOException(
                    "data folder "
                            + path
                            + " belongs to a "
                            + identity.role().name().toLowerCase(Locale.ROOT));
        }
        return identity;
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    CatalogMessages.Register registration(Address address) {
        return new CatalogMessages.Register(
                identity.node(), identity.cluster(), identity.role(), address);
    }

    void belongTo(UUID cluster) throws IOException {
        if (identity.cluster() == null) {
            identity = new Identity(FORMAT, identity.role(), identity.node(), cluster);
            Durable.write(path.resolve("identity"), Serial.write(identity));
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
