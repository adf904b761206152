package io.coppice.regress.power;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Tells a [VolatileDisk] of the writes and syncs of one open file or folder.
final class WatchedChannel extends FileChannel {
    private final FileChannel real;
    private final Path path;
    private final VolatileDisk disk;
    private final PowerSwitch power;
    private final VolatileDisk.Inode inode;
    private final boolean appends;

    WatchedChannel(
            FileChannel real, Path path, boolean appends, VolatileDisk disk, PowerSwitch power)
            throws IOException {
        this.real = real;
        this.path = path;
        this.appends = appends;
        this.disk = disk;
        this.power = power;
        inode = disk.inode(path);
    }

    private void beforeWrite(long length) throws IOException {
        long start = appends ? real.size() : real.position();
        beforeChange(start, start + length);
    }

    private void beforeChange(long start, long end) throws IOException {
        ((VolatileFile) inode).beforeChange(start, end);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        synchronized (disk) {
            beforeWrite(source.remaining());
            return real.write(source);
        }
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        synchronized (disk) {
            beforeWrite(
                    Arrays.stream(sources, offset, offset + length)
                            .mapToLong(ByteBuffer::remaining)
                            .sum());
            return real.write(sources, offset, length);
        }
    }

    @Override
    public int write(ByteBuffer source, long position) throws IOException {
        synchronized (disk) {
            beforeChange(position, position + source.remaining());
            return real.write(source, position);
        }
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        synchronized (disk) {
            if (size < real.size()) {
                beforeChange(size, real.size());
            }
            real.truncate(size);
            return this;
        }
    }

    @Override
    public void force(boolean metaData) throws IOException {
        real.force(metaData);
        if (power.admitsSync(path, inode instanceof VolatileDisk.Folder)) {
            synchronized (disk) {
                if (inode instanceof VolatileFile file) {
                    file.sync();
                } else {
                    disk.sync(path);
                }
            }
        }
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) {
        throw unwatched();
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        return real.map(readOnly(mode), position, size);
    }

    @Override
    public MemorySegment map(MapMode mode, long position, long size, Arena arena)
            throws IOException {
        return real.map(readOnly(mode), position, size, arena);
    }

    private static MapMode readOnly(MapMode mode) {
        if (mode.equals(MapMode.READ_WRITE)) {
            throw unwatched();
        }
        return mode;
    }

    private static UnsupportedOperationException unwatched() {
        return new UnsupportedOperationException("a power cut could not undo this way of writing");
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return real.read(target);
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        return real.read(targets, offset, length);
    }

    @Override
    public int read(ByteBuffer target, long position) throws IOException {
        return real.read(target, position);
    }

    @Override
    public long position() throws IOException {
        return real.position();
    }

    @Override
    public FileChannel position(long position) throws IOException {
        real.position(position);
        return this;
    }

    @Override
    public long size() throws IOException {
        return real.size();
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target)
            throws IOException {
        return real.transferTo(position, count, target);
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
        return real.lock(position, size, shared);
    }

    @Override
    public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return real.tryLock(position, size, shared);
    }

    @Override
    protected void implCloseChannel() throws IOException {
        real.close();
    }
}
