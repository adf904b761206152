package io.coppice.regress.power;

import static io.coppice.regress.power.WatchedPath.unwrap;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;

/// The default file system of a JVM that [PowerSwitch#jvmOptions] started. It does not see what
/// `java.io` writes, so that always survives.
public final class WatchedProvider extends FileSystemProvider {
    private final FileSystemProvider real;
    private final WatchedFileSystem system;
    private final VolatileDisk disk;
    private final PowerSwitch power;

    public WatchedProvider(FileSystemProvider real) throws IOException {
        this.real = real;
        FileSystem machine = real.getFileSystem(URI.create("file:///"));
        system = new WatchedFileSystem(this, machine);
        disk =
                new VolatileDisk(
                        machine.getPath(requireNonNull(System.getProperty(PowerSwitch.FOLDER))));
        power = new PowerSwitch(disk);
    }

    @Override
    public FileChannel newFileChannel(
            Path watched, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        Path path = unwrap(watched);
        if (!disk.covers(path) || options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
            return real.newFileChannel(path, options, attributes);
        }
        synchronized (disk) {
            if (options.contains(StandardOpenOption.TRUNCATE_EXISTING) && Files.exists(path)) {
                disk.file(path).beforeChange(0, Files.size(path));
            }
            FileChannel channel = real.newFileChannel(path, options, attributes);
            return new WatchedChannel(
                    channel, path, options.contains(StandardOpenOption.APPEND), disk, power);
        }
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        synchronized (disk) {
            real.createDirectory(unwrap(folder), attributes);
        }
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        synchronized (disk) {
            real.createLink(unwrap(link), unwrap(existing));
        }
    }

    @Override
    public void delete(Path path) throws IOException {
        synchronized (disk) {
            disk.delete(unwrap(path));
        }
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        synchronized (disk) {
            real.copy(unwrap(source), unwrap(target), options);
            if (disk.covers(unwrap(target))
                    && disk.inode(unwrap(target)) instanceof VolatileFile file) {
                file.markNew();
            }
        }
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        synchronized (disk) {
            real.move(unwrap(source), unwrap(target), options);
        }
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(
            Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
        DirectoryStream<Path> names =
                real.newDirectoryStream(unwrap(folder), path -> filter.accept(system.wrap(path)));
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return StreamSupport.stream(names.spliterator(), false)
                        .map(system::wrap)
                        .iterator();
            }

            @Override
            public void close() throws IOException {
                names.close();
            }
        };
    }

    @Override
    public String getScheme() {
        return real.getScheme();
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) throws IOException {
        return real.newFileSystem(uri, environment);
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        return system;
    }

    @Override
    public Path getPath(URI uri) {
        return system.wrap(real.getPath(uri));
    }

    @Override
    public boolean isSameFile(Path one, Path other) throws IOException {
        return real.isSameFile(unwrap(one), unwrap(other));
    }

    @Override
    public boolean isHidden(Path path) throws IOException {
        return real.isHidden(unwrap(path));
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return real.getFileStore(unwrap(path));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        real.checkAccess(unwrap(path), modes);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        return real.getFileAttributeView(unwrap(path), type, options);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(
            Path path, Class<A> type, LinkOption... options) throws IOException {
        return real.readAttributes(unwrap(path), type, options);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options)
            throws IOException {
        return real.readAttributes(unwrap(path), attributes, options);
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options)
            throws IOException {
        real.setAttribute(unwrap(path), attribute, value, options);
    }
}
