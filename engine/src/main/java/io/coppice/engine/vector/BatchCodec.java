package io.coppice.engine.vector;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonbText;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/// Writes a batch's values as bytes, for messages, logs and spill files. The reader gives the types.
///
///     batch  = format:u8 rows:i32 column*
///     column = flags:u8 [null bitmap] (scale:i16 longs | longs-of-lengths bytes)
///     longs  = base:i64 width:u8 distance*
public final class BatchCodec {
    private static final byte FORMAT = 1;
    private static final int HAS_NULLS = 1;
    private static final int HOLDS_LONGS = 2;
    private static final int COLUMN_HEADER_BYTES = 12;

    private BatchCodec() {}

    public static byte[] encode(Batch batch) {
        int rows = batch.size();
        Vector[] columns = batch.columns().clone();
        long[][] numbers = new long[columns.length][];
        PackedLongs[] packings = new PackedLongs[columns.length];
        long size = 1 + Integer.BYTES;
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] instanceof ObjectVector objects) {
                columns[i] = toBinary(objects, rows);
            }
            if (columns[i] instanceof LongVector longs) {
                numbers[i] = longs.values();
                packings[i] = PackedLongs.of(numbers[i], longs.nulls(), rows);
            } else {
                numbers[i] = lengths((StringVector) columns[i], rows);
                packings[i] = PackedLongs.of(numbers[i], null, rows);
                for (long length : numbers[i]) {
                    size += length;
                }
            }
            size +=
                    COLUMN_HEADER_BYTES
                            + (long) packings[i].widthBytes() * rows
                            + (columns[i].nulls() == null ? 0 : (rows + 7) / 8);
        }
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(size)).order(ByteOrder.LITTLE_ENDIAN);
        out.put(FORMAT).putInt(rows);
        for (int i = 0; i < columns.length; i++) {
            write(columns[i], numbers[i], packings[i], rows, out);
        }
        return out.array();
    }

    public static Batch decode(List<SqlType> types, byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        byte format = in.get();
        if (format != FORMAT) {
            throw SqlError.of(
                    SqlState.DATA_CORRUPTED,
                    "rows are in format %d, and this release reads format %d",
                    format,
                    FORMAT);
        }
        int rows = in.getInt();
        Vector[] columns = new Vector[types.size()];
        Arrays.setAll(columns, column -> read(types.get(column), rows, in));
        return new Batch(rows, columns);
    }

    /// Objects in their binary form, as byte strings.
    public static BytesVector toBinary(Vector objects, int rows) {
        BytesBuilder encoded = new BytesBuilder(SqlType.BYTEA);
        for (int row = 0; row < rows; row++) {
            if (objects.isNull(row)) {
                encoded.appendNull();
            } else {
                byte[] binary =
                        objects instanceof ObjectVector held
                                ? held.binary(row)
                                : objects.type().encode(objects.value(row));
                encoded.appendBytes(binary, 0, binary.length);
            }
        }
        return (BytesVector) encoded.build();
    }

    /// The reverse of [#toBinary].
    public static Vector fromBinary(SqlType type, StringVector encoded, int rows) {
        VectorBuilder objects = VectorBuilder.of(type);
        boolean isJsonb = type.kind() == TypeKind.JSONB;
        for (int row = 0; row < rows; row++) {
            byte[] binary = encoded.isNull(row) ? null : encoded.bytes(row).toArray();
            objects.append(
                    binary == null ? null : isJsonb ? new JsonbText(binary) : type.decode(binary));
        }
        return objects.build();
    }

    /// One bit a row, the first row in the lowest bit.
    public static void writeBitmap(boolean[] flags, int rows, ByteBuffer out) {
        byte[] bitmap = new byte[(rows + 7) / 8];
        for (int row = 0; row < rows; row++) {
            bitmap[row >>> 3] |= (byte) (flags[row] ? 1 << (row & 7) : 0);
        }
        out.put(bitmap);
    }

    private static long[] lengths(StringVector strings, int rows) {
        long[] lengths = new long[rows];
        for (int row = 0; row < rows; row++) {
            lengths[row] = strings.isNull(row) ? 0 : strings.bytes(row).length();
        }
        return lengths;
    }

    private static void write(
            Vector column, long[] numbers, PackedLongs packing, int rows, ByteBuffer out) {
        boolean[] nulls = column.nulls();
        out.put(
                (byte)
                        ((nulls == null ? 0 : HAS_NULLS)
                                | (column instanceof LongVector ? HOLDS_LONGS : 0)));
        if (nulls != null) {
            writeBitmap(nulls, rows, out);
        }
        out.putShort((short) (column instanceof LongVector longs ? longs.scale() : 0));
        out.putLong(packing.base()).put((byte) packing.widthBytes());
        packing.write(numbers, rows, out);
        if (column instanceof StringVector strings) {
            for (int row = 0; row < rows; row++) {
                Bytes value = strings.bytes(row);
                out.put(value.array(), value.start(), (int) numbers[row]);
            }
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    private static Vector read(SqlType type, int rows, ByteBuffer in) {
        int flags = in.get();
        boolean[] nulls = (flags & HAS_NULLS) == 0 ? null : readBitmap(rows, in);
        int scale = in.getShort();
        long[] numbers = new PackedLongs(in.getLong(), in.get()).read(in, rows);
        if ((flags & HOLDS_LONGS) != 0) {
            return new LongVector(type, numbers, nulls, scale);
        }
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        int position = in.position();
        for (int row = 0; row < rows; row++) {
            starts[row] = position;
            position += (int) numbers[row];
            ends[row] = position;
        }
        in.position(position);
        BytesVector strings = new BytesVector(type, in.array(), starts, ends, nulls);
        return type.representation() == Representation.BYTES
                ? strings
                : fromBinary(type, strings, rows);
    }

    private static boolean[] readBitmap(int rows, ByteBuffer in) {
        byte[] bitmap = new byte[(rows + 7) / 8];
        in.get(bitmap);
        boolean[] flags = new boolean[rows];
        for (int row = 0; row < rows; row++) {
            flags[row] = (bitmap[row >>> 3] >> (row & 7) & 1) != 0;
        }
        return flags;
    }
}
