package io.coppice.cluster.client;

import io.coppice.catalog.model.Topology;
import io.coppice.consensus.Durable;
import io.coppice.consensus.SharedLog;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.stored.Stored;
import io.coppice.transport.Address;
import io.coppice.transport.Release;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A node's data folder, locked against other processes, and the identity that is kept in it.
public final class NodeFolder implements AutoCloseable {
    private static final int STICKY_BIT = 1 << 9;

    @Stored(fields = "format")
    private record Stamp(int format) {}

    /// @param format of everything in the folder. A release refuses one that is later than its own
    /// @param id zero until it has one
    /// @param separate whether it has ever run as a process of its own
    /// @param founded the groups that it has started with an empty log, which it must never do again
    @Stored(fields = "format role node cluster id separate founded")
    private record Identity(
            int format,
            Topology.Role role,
            UUID node,
            @Nullable UUID cluster,
            int id,
            boolean separate,
            List<Integer> founded) {}

    private final Path path;
    private final FileChannel lock;
    private final boolean embedded;
    private final DiskReserve disk;
    private final @Nullable SharedLog sharedLog;
    private volatile Identity identity;

    private NodeFolder(Path path, FileChannel lock, boolean embedded, Identity identity)
            throws IOException {
        this.path = path;
        this.lock = lock;
        this.embedded = embedded;
        this.identity = identity;
        disk = new DiskReserve(path);
        sharedLog =
                embedded && identity.role() == Topology.Role.COORDINATOR
                        ? new SharedLog(path.resolve("shared-log"))
                        : null;
    }

    /// @param embedded see `Topology.Node`
    /// @throws IOException with a message for the operator, if the folder is in use or is not this node's
    public static NodeFolder open(Path path, Topology.Role role, boolean embedded)
            throws IOException {
        makePrivate(path);
        FileChannel lock =
                FileChannel.open(
                        path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (!acquire(lock)) {
                throw unusable(path, "is in use by another server");
            }
            return new NodeFolder(path, lock, embedded, identityIn(path, role, embedded));
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /// Creates a folder if it is missing, and shuts out all but its owner.
    public static void makePrivate(Path path) throws IOException {
        Durable.createDirectories(path);
        if (FileSystems.getDefault().supportedFileAttributeViews().contains("unix")) {
            if (((Integer) Files.getAttribute(path, "unix:mode") & STICKY_BIT) != 0) {
                throw unusable(path, "is shared by all users; name a folder inside it");
            }
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
    }

    private static boolean acquire(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    private static Identity identityIn(Path path, Topology.Role role, boolean embedded)
            throws IOException {
        Path file = path.resolve("identity");
        if (!Files.exists(file)) {
            if (Files.exists(path.resolve("coordinator").resolve("identity"))) {
                throw unusable(
                        path, "was made by \"coppice start\"; name one of the folders in it");
            }
            Durable.write(
                    file,
                    Serial.write(
                            new Identity(
                                    Release.FORMAT,
                                    role,
                                    UUID.randomUUID(),
                                    null,
                                    0,
                                    false,
                                    List.of())));
        }
        Identity identity;
        try {
            int format = Serial.read(Files.readAllBytes(file), Stamp.class).format();
            if (!Release.reads(format)) {
                throw unusable(path, Release.unreadable(format));
            }
            identity = Serial.read(Files.readAllBytes(file), Identity.class);
        } catch (UncheckedIOException _) {
            throw unusable(path, "has a damaged identity file");
        }
        if (identity.role() != role) {
            throw unusable(path, "belongs to a " + identity.role().name().toLowerCase(Locale.ROOT));
        }
        if (embedded && identity.separate()) {
            throw unusable(
                    path,
                    "is part of a cluster of separate processes; run it with \"coppice "
                            + role.name().toLowerCase(Locale.ROOT)
                            + "\"");
        }
        return identity;
    }

    private static IOException unusable(Path path, String reason) {
        return new IOException("data folder " + path + " " + reason);
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    public SpillFolder spill() {
        return new SpillFolder(path.resolve("spill"), disk);
    }

    /// The log for all nodes of an embedded cluster, if this is its coordinator's folder.
    public @Nullable SharedLog sharedLog() {
        return sharedLog;
    }

    public DiskReserve disk() {
        return disk;
    }

    public boolean isEmbedded() {
        return embedded;
    }

    /// The node's id, or zero while it has none.
    public int id() {
        return identity.id();
    }

    public UUID identity() {
        return identity.node();
    }

    /// Whether a cluster's catalog has accepted it.
    public boolean isRegistered() {
        return identity.cluster() != null;
    }

    CatalogMessages.Enrol enrolment(Address address, List<Address> founders, boolean unguarded) {
        return new CatalogMessages.Enrol(
                identity.cluster(),
                new TopologyChange.Register(
                        identity.node(),
                        identity.role(),
                        address,
                        embedded,
                        founders,
                        false,
                        unguarded));
    }

    /// A founder knows its id before there is a catalog.
    public synchronized void takeId(int id) throws IOException {
        save(
                new Identity(
                        identity.format(),
                        identity.role(),
                        identity.node(),
                        identity.cluster(),
                        id,
                        identity.separate(),
                        identity.founded()));
    }

    synchronized void belongTo(UUID cluster, int id) throws IOException {
        if (identity.id() != 0 && identity.id() != id) {
            throw unusable(
                    path,
                    "is that of node "
                            + identity.id()
                            + ", which the cluster takes for node "
                            + id);
        }
        save(
                new Identity(
                        identity.format(),
                        identity.role(),
                        identity.node(),
                        cluster,
                        id,
                        !embedded,
                        identity.founded()));
    }

    /// False while an earlier release may still open the folder.
    public boolean isUpgraded() {
        return identity.format() == Release.FORMAT;
    }

    /// Shuts out earlier releases. Call it once the cluster's catalog has been upgraded.
    public synchronized void noteUpgraded() {
        try {
            save(
                    new Identity(
                            Release.FORMAT,
                            identity.role(),
                            identity.node(),
                            identity.cluster(),
                            identity.id(),
                            identity.separate(),
                            identity.founded()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean hasFounded(int group) {
        return identity.founded().contains(group);
    }

    public synchronized void noteFounded(int group) throws IOException {
        save(
                new Identity(
                        identity.format(),
                        identity.role(),
                        identity.node(),
                        identity.cluster(),
                        identity.id(),
                        identity.separate(),
                        Stream.concat(identity.founded().stream(), Stream.of(group))
                                .distinct()
                                .toList()));
    }

    private void save(Identity next) throws IOException {
        if (!next.equals(identity)) {
            Durable.write(path.resolve("identity"), Serial.write(next));
            identity = next;
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (sharedLog != null) {
                sharedLog.close();
            }
        }
    }
}
