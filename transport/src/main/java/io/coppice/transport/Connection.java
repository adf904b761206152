package io.coppice.transport;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// The calling end of a connection, shared by any number of calls at once.
///
/// A call has no deadline, as it may rightly wait for a lock. Instead a silent peer is pinged, and
/// given up when even its event loop does not answer.
@SuppressWarnings(
        "FutureReturnValueIgnored") // A failed write closes the channel, which fails every call.
final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
    private static final int PING_AFTER_SECONDS = 1;
    private static final int MAX_UNANSWERED_PINGS = 8;

    private final Address peer;
    private final Channel channel;
    private final AtomicLong calls = new AtomicLong();
    private final Map<Long, CompletableFuture<Frame>> pending = new ConcurrentHashMap<>();
    private int unansweredPings;

    Connection(Address peer, Channel channel) {
        this.peer = peer;
        this.channel = channel;
    }

    void install() {
        channel.pipeline().addLast(new IdleStateHandler(PING_AFTER_SECONDS, 0, 0));
        Frame.installSplitter(channel.pipeline());
        channel.pipeline().addLast(this);
    }

    boolean isOpen() {
        return channel.isActive();
    }

    Frame exchange(String name, byte[] body) {
        long call = calls.incrementAndGet();
        CompletableFuture<Frame> answer = new CompletableFuture<>();
        pending.put(call, answer);
        try {
            channel.writeAndFlush(new Frame(Frame.REQUEST, call, name, body).encode());
            if (!isOpen()) {
                failPending();
            }
            return answer.join();
        } catch (CompletionException _) {
            throw SqlError.of(SqlState.CONNECTION_FAILURE, "lost the connection to node %s", peer);
        } finally {
            pending.remove(call);
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        unansweredPings = 0;
        Frame frame = Frame.read(bytes);
        CompletableFuture<Frame> answer = pending.get(frame.call());
        if (answer != null) {
            answer.complete(frame);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent && !pending.isEmpty()) {
            if (++unansweredPings > MAX_UNANSWERED_PINGS) {
                channel.close();
            } else {
                channel.writeAndFlush(Frame.ping().encode());
            }
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        failPending();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        channel.close();
    }

    private void failPending() {
        pending.values()
                .forEach(
                        answer ->
                                answer.completeExceptionally(new IOException("connection closed")));
    }
}
