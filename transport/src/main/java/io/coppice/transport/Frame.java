package io.coppice.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.nio.ByteBuffer;

/// One message on a connection.
///
///     length:i32 format:u8 kind:u8 call:i64 nameLength:u8 name body
///
/// @param call chosen by the caller, and repeated in the answer
/// @param name of the request's type; empty in other frames
record Frame(byte kind, long call, String name, byte[] body) {
    static final byte REQUEST = 1;
    static final byte REPLY = 2;

    /// Its report goes by name, since a node of another release may have to read it.
    static final byte FAILURE = 3;

    static final byte PING = 4;

    /// Opens a connection, and is answered in kind. Its name is that of the sender's release.
    static final byte GREETING = 5;

    static final int MAX_BYTES = 1 << 30;
    private static final int HEADER_ALLOWANCE_BYTES = 512;

    private static final int MAX_FRAMES_PER_FLUSH = 64;
    private static final byte FORMAT = 1;

    static Frame greeting() {
        return new Frame(GREETING, 0, Release.NAME, new byte[0]);
    }

    /// The receiver would hang up on a longer one, and fail every call on the connection.
    Frame {
        if (body.length > MAX_BYTES - HEADER_ALLOWANCE_BYTES) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a message between nodes can have at most 1 GB");
        }
    }

    static Frame ping() {
        return new Frame(PING, 0, "", new byte[0]);
    }

    static void installFraming(ChannelPipeline pipeline) {
        // Frames that many threads write at about one time leave in one system call.
        pipeline.addFirst(new FlushConsolidationHandler(MAX_FRAMES_PER_FLUSH, true));
        pipeline.addLast(
                new LengthFieldBasedFrameDecoder(MAX_BYTES, 0, Integer.BYTES, 0, Integer.BYTES));
    }

    /// @param in what follows the length
    static Frame read(ByteBuffer in) {
        byte format = in.get();
        if (format != FORMAT) {
            throw new IllegalStateException(
                    "a peer speaks message format " + format + ", not " + FORMAT);
        }
        byte kind = in.get();
        long call = in.getLong();
        byte[] name = new byte[Byte.toUnsignedInt(in.get())];
        byte[] body = new byte[in.get(name).remaining()];
        in.get(body);
        return new Frame(kind, call, new String(name, UTF_8), body);
    }

    ByteBuf encode() {
        return Unpooled.wrappedBuffer(header(), body);
    }

    byte[] header() {
        byte[] nameBytes = name.getBytes(UTF_8);
        int headerBytes = 3 + Long.BYTES + nameBytes.length;
        return ByteBuffer.allocate(Integer.BYTES + headerBytes)
                .putInt(headerBytes + body.length)
                .put(FORMAT)
                .put(kind)
                .putLong(call)
                .put((byte) nameBytes.length)
                .put(nameBytes)
                .array();
    }
}
