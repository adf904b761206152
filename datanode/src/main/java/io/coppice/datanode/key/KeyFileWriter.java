package io.coppice.datanode.key;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Rows;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/// Sorts keys and writes them as a [KeyFile].
public final class KeyFileWriter {
    private final BytesVector keys;
    private final int[] positions;
    private final int[] order;

    /// @param positions for each of the first `count` keys, the position of its row
    public KeyFileWriter(BytesVector keys, int[] positions, int count) {
        this.keys = keys;
        this.positions = positions;
        boolean sorted =
                IntStream.range(1, count)
                        .allMatch(i -> keys.bytes(i - 1).compareTo(keys.bytes(i)) <= 0);
        this.order =
                sorted
                        ? Rows.range(0, count)
                        : RowSorter.order(new Batch(count, keys), List.of(SortKey.ascending(0)));
    }

    /// The file is not synced: after a crash its checksum tells whether to build it again.
    public void write(Path path, DiskSpace space) throws IOException {
        try (OutputStream file = Files.newOutputStream(path)) {
            write(
                    new FilterOutputStream(file) {
                        @Override
                        public void write(byte[] bytes, int start, int length) throws IOException {
                            space.claim(length);
                            file.write(bytes, start, length);
                        }
                    });
        }
    }

    /// The same keys with no file.
    public KeyFile inMemory() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new KeyFile(MemorySegment.ofArray(bytes.toByteArray()));
    }

    private void write(OutputStream file) throws IOException {
        CRC32C checksum = new CRC32C();
        try (DataOutputStream out =
                new DataOutputStream(
                        new BufferedOutputStream(
                                new CheckedOutputStream(file, checksum), 1 << 16))) {
            boolean inRowOrder =
                    IntStream.range(0, order.length)
                            .allMatch(rank -> positions[order[rank]] == rank);
            int width = sharedWidth();
            int[] varying = varyingBytes(width);
            for (int field :
                    new int[] {
                        KeyFile.FORMAT, order.length, width, varying.length, inRowOrder ? 0 : 1
                    }) {
                out.writeInt(field);
            }
            writeInts(out, varying);
            writeInts(
                    out,
                    inRowOrder
                            ? new int[0]
                            : Arrays.stream(order).map(key -> positions[key]).toArray());
            if (width > 0) {
                writeFixed(out, width, varying);
            } else {
                writeVariable(out);
            }
            out.flush();
            out.writeInt((int) checksum.getValue());
        }
    }

    /// The length of every key, or zero if they differ.
    private int sharedWidth() {
        int width = order.length == 0 ? 0 : length(0);
        return IntStream.range(0, order.length).allMatch(key -> length(key) == width) ? width : 0;
    }

    private int[] varyingBytes(int width) {
        byte[] data = keys.data();
        int[] differences = new int[width];
        for (int key = 1; key < order.length; key++) {
            for (int at = 0; at < width; at++) {
                differences[at] |= data[keys.starts()[key] + at] ^ data[keys.starts()[0] + at];
            }
        }
        return IntStream.range(0, width).filter(at -> differences[at] != 0).toArray();
    }

    private void writeFixed(DataOutputStream out, int width, int[] varying) throws IOException {
        out.write(keys.data(), keys.starts()[0], width);
        byte[] packed = new byte[order.length * varying.length];
        int length = 0;
        for (int key : order) {
            for (int at : varying) {
                packed[length++] = keys.data()[keys.starts()[key] + at];
            }
        }
        out.write(packed);
    }

    private void writeVariable(DataOutputStream out) throws IOException {
        int[] offsets = new int[order.length + 1];
        for (int rank = 0; rank < order.length; rank++) {
            offsets[rank + 1] = offsets[rank] + length(order[rank]);
        }
        writeInts(out, offsets);
        for (int key : order) {
            out.write(keys.data(), keys.starts()[key], length(key));
        }
    }

    private int length(int key) {
        return keys.ends()[key] - keys.starts()[key];
    }

    private static void writeInts(DataOutputStream out, int[] values) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Integer.BYTES);
        bytes.asIntBuffer().put(values);
        out.write(bytes.array());
    }
}
