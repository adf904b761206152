package io.coppice.coordinator.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Cuts a connection's bytes into messages on the event loop, and queues them for its thread. Reading
/// from the socket pauses while the queue is long.
final class Inbox extends ByteToMessageDecoder {
    static final int MAX_MESSAGE_BYTES = 256 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    private static final int MAX_LOGIN_BYTES = 10_000;
    private static final int FIRST_PIECE_BYTES = 1 << 20;
    private static final int PAUSE_BYTES = 2 << 20;
    private static final int OVERHEAD_BYTES = 64;

    private final Channel channel;
    private final BlockingQueue<Message> queue = new LinkedBlockingQueue<>();
    private final CompletableFuture<Boolean> vanished = new CompletableFuture<>();
    private volatile int maxBytes = MAX_LOGIN_BYTES;
    private @Nullable Arriving arriving;
    private int queuedBytes;
    private boolean started;
    private boolean ended;

    Inbox(Channel channel) {
        this.channel = channel;
    }

    /// A message of which only a part has come. It takes memory as its bytes do, whatever it announces.
    private static final class Arriving {
        final char type;
        final int length;
        byte[] body;
        int filled;

        Arriving(char type, int length) {
            this.type = type;
            this.length = length;
            body = new byte[Math.min(length, FIRST_PIECE_BYTES)];
        }

        boolean completeFrom(ByteBuf in) {
            int count = Math.min(in.readableBytes(), length - filled);
            if (filled + count > body.length) {
                body = Arrays.copyOf(body, Math.min(length, 2 * (filled + count)));
            }
            in.readBytes(body, filled, count);
            filled += count;
            return filled == length;
        }
    }

    /// Allows messages of full size, once the client has logged in.
    void trust() {
        maxBytes = MAX_MESSAGE_BYTES;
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
        if (ended) {
            in.skipBytes(in.readableBytes());
        } else if (arriving == null && in.readableBytes() >= (started ? 1 : 0) + Integer.BYTES) {
            readHeader(in);
        }
        if (arriving != null && arriving.completeFrom(in)) {
            ended = arriving.type == 'X';
            add(new Message(arriving.type, arriving.body));
            arriving = null;
        }
    }

    private void readHeader(ByteBuf in) {
        char type = started ? (char) in.readUnsignedByte() : Message.STARTUP;
        int length = in.readInt() - Integer.BYTES;
        if (length < (started ? 0 : Integer.BYTES) || length > maxBytes) {
            ended = true;
            add(new Message(Message.OVERSIZED, new byte[0]));
        } else {
            arriving = new Arriving(type, length);
        }
        started = true;
    }

    /// The superclass asks for more bytes whenever it has passed no message down the pipeline, which
    /// would undo the pause.
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        discardSomeReadBytes();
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
        if (!(cause instanceof IOException || cause.getCause() instanceof IOException)) {
            LOG.error("Dropped the connection of {}", channel.remoteAddress(), cause);
        }
        context.close();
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
