package io.coppice.coordinator.backup;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.stored.Stored;
import io.coppice.transport.Release;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// The stream of a backup.
///
///     archive = "COPPICE BACKUP\n" format:i32 record*
///     record  = length:i32 plainLength:i32 checksum:i32 zstd(CBOR of a Part)
///
/// Each CRC-32C runs on from the one before, so a record that is missing, doubled or out of place
/// is noticed too. The parts are a [Header], any number of [Rows] and an [End].
public final class Archive {
    private static final byte[] SIGNATURE = "COPPICE BACKUP\n".getBytes(StandardCharsets.US_ASCII);
    private static final int COMPRESSION_LEVEL = 1;

    public sealed interface Part {}

    /// @param definitions a [Definitions], which a client need not understand
    /// @param expectedRows about how many rows follow
    @Stored(tag = "Header", fields = "definitions tables expectedRows")
    public record Header(byte[] definitions, int tables, long expectedRows) implements Part {}

    /// @param values all the table's columns, as `BatchCodec` packs them
    @Stored(tag = "Rows", fields = "table count values")
    public record Rows(long table, int count, byte[] values) implements Part {}

    @Stored(tag = "End", fields = "rows")
    public record End(long rows) implements Part {}

    /// @param sequences by oid
    /// @param nextOid above every oid and other such number in the entries
    @Stored(fields = "entries sequences nextOid")
    record Definitions(List<Entry> entries, Map<Long, SequencePosition> sequences, long nextOid) {}

    private Archive() {}

    /// Writes the signature at once.
    static final class Writer {
        private final Consumer<byte[]> output;
        private final CRC32C checksum = new CRC32C();

        Writer(Consumer<byte[]> output) {
            this.output = output;
            output.accept(
                    ByteBuffer.allocate(SIGNATURE.length + Integer.BYTES)
                            .put(SIGNATURE)
                            .putInt(Release.FORMAT)
                            .array());
        }

        void write(Part part) {
            byte[] plain = Serial.write(part);
            byte[] packed = Zstd.compress(plain, COMPRESSION_LEVEL);
            output.accept(
                    ByteBuffer.allocate(3 * Integer.BYTES + packed.length)
                            .putInt(packed.length)
                            .putInt(plain.length)
                            .putInt(extend(checksum, plain.length, packed))
                            .put(packed)
                            .array());
        }
    }

    /// Checks all that it reads. Its errors say what is wrong with the stream.
    public static final class Reader {
        private final DataInputStream in;
        private final CRC32C checksum = new CRC32C();
        private final Header header;
        private long offset = (long) SIGNATURE.length + Integer.BYTES;
        private long rows;

        public Reader(InputStream stream) throws IOException {
            in = new DataInputStream(stream);
            if (!Arrays.equals(in.readNBytes(SIGNATURE.length), SIGNATURE)) {
                throw SqlError.of(SqlState.DATA_CORRUPTED, "this is not a Coppice backup");
            }
            int format = ByteBuffer.wrap(take(Integer.BYTES)).getInt();
            if (!Release.reads(format)) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "the backup %s",
                        Release.unreadable(format));
            }
            if (!(read() instanceof Header first)) {
                throw damaged();
            }
            header = first;
        }

        public Header header() {
            return header;
        }

        /// Null at the end, once the whole stream has proved sound.
        public @Nullable Rows next() throws IOException {
            Part part = read();
            if (part instanceof Rows more) {
                rows += more.count();
                return more;
            }
            if (!part.equals(new End(rows)) || in.read() >= 0) {
                throw damaged();
            }
            return null;
        }

        /// How many have been read.
        public long rows() {
            return rows;
        }

        private Part read() throws IOException {
            ByteBuffer frame = ByteBuffer.wrap(take(3 * Integer.BYTES));
            int length = frame.getInt();
            int plainLength = frame.getInt();
            if (length < 0 || plainLength < 0 || length > Zstd.compressBound(plainLength)) {
                throw damaged();
            }
            byte[] packed = take(length);
            if (extend(checksum, plainLength, packed) != frame.getInt()) {
                throw damaged();
            }
            try {
                Part part = Serial.read(Zstd.decompress(packed, plainLength), Part.class);
                offset += frame.capacity() + length;
                return part;
            } catch (ZstdException | UncheckedIOException _) {
                throw damaged();
            }
        }

        private byte[] take(int count) throws IOException {
            byte[] bytes = in.readNBytes(count);
            if (bytes.length < count) {
                throw SqlError.of(
                        SqlState.DATA_CORRUPTED, "the backup is cut short after byte %d", offset);
            }
            return bytes;
        }

        private SqlError damaged() {
            return SqlError.of(
                    SqlState.DATA_CORRUPTED, "the backup is damaged after byte %d", offset);
        }
    }

    private static int extend(CRC32C checksum, int plainLength, byte[] packed) {
        checksum.update(ByteBuffer.allocate(Integer.BYTES).putInt(plainLength).array());
        checksum.update(packed);
        return (int) checksum.getValue();
    }
}
