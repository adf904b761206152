package io.coppice.coordinator.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Cuts a connection's bytes into messages on the event loop, and queues them for its thread. Reading
/// from the socket pauses while the queue is long.
final class Inbox extends ByteToMessageDecoder {
    static final int MAX_MESSAGE_BYTES = 256 << 20;
    static final int SSL_REQUEST = 80877103;
    static final int GSS_REQUEST = 80877104;

    private static final int MAX_STARTUP_BYTES = 10_000;
    private static final int PAUSE_BYTES = 2 << 20;
    private static final int OVERHEAD_BYTES = 64;

    private final Channel channel;
    private final BlockingQueue<Message> queue = new LinkedBlockingQueue<>();
    private final CompletableFuture<Boolean> vanished = new CompletableFuture<>();
    private int queuedBytes;
    private boolean started;
    private boolean ended;

    Inbox(Channel channel) {
        this.channel = channel;
    }

    /// The next message, or null if none came in time.
    ///
    /// @param timeoutMillis zero to wait for ever
    @Nullable Message take(long timeoutMillis) {
        try {
            Message message =
                    timeoutMillis == 0
                            ? queue.take()
                            : queue.poll(timeoutMillis, TimeUnit.MILLISECONDS);
            if (message != null) {
                count(-message.body().length - OVERHEAD_BYTES);
            }
            return message;
        } catch (InterruptedException e) {
            throw new IllegalStateException("sessions are cancelled by flag, never interrupted", e);
        }
    }

    /// Runs `action` if the client goes without saying so.
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the action.
    void onVanish(Runnable action) {
        vanished.thenRun(action);
    }

    /// Makes the reader see the end of the connection after the messages that are queued.
    void end() {
        add(new Message(Message.GONE, new byte[0]));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        int typeBytes = started ? 1 : 0;
        if (ended) {
            in.skipBytes(in.readableBytes());
        }
        if (in.readableBytes() < typeBytes + Integer.BYTES) {
            return;
        }
        int length = in.getInt(in.readerIndex() + typeBytes) - Integer.BYTES;
        if (length < (started ? 0 : Integer.BYTES)
                || length > (started ? MAX_MESSAGE_BYTES : MAX_STARTUP_BYTES)) {
            ended = true;
            add(new Message(Message.OVERSIZED, new byte[0]));
        } else if (in.readableBytes() >= typeBytes + Integer.BYTES + length) {
            char type = started ? (char) in.readUnsignedByte() : Message.STARTUP;
            byte[] body = new byte[length];
            in.skipBytes(Integer.BYTES).readBytes(body);
            started = started || !asksForEncryption(body);
            ended = type == 'X';
            add(new Message(type, body));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        if (!ended) {
            vanished.complete(true);
        }
        end();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The closing is reported by channelInactive.
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }

    private static boolean asksForEncryption(byte[] startup) {
        int code = ByteBuffer.wrap(startup).getInt();
        return code == SSL_REQUEST || code == GSS_REQUEST;
    }

    private void add(Message message) {
        count(message.body().length + OVERHEAD_BYTES);
        queue.add(message);
    }

    private synchronized void count(int bytes) {
        queuedBytes += bytes;
        if (queuedBytes > PAUSE_BYTES || queuedBytes < PAUSE_BYTES / 2) {
            channel.config().setAutoRead(queuedBytes < PAUSE_BYTES);
        }
    }
}
