package io.coppice.transport;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The calling end of a connection, shared by any number of calls at once.
///
/// A call has no deadline, as it may rightly wait for a lock. Instead a silent peer is pinged, and
/// given up when even its event loop does not answer. No request is sent before the greeting is
/// answered, so a peer that is paused, cut off or a stranger counts as never reached.
@SuppressWarnings(
        "FutureReturnValueIgnored") // A failed write closes the channel, which fails every call.
final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
    private static final int PING_AFTER_SECONDS = 1;
    private static final int MAX_UNANSWERED_PINGS = 3;
    private static final Duration PATIENCE_WITH_SUSPECT = Duration.ofMillis(100);
    private static final String SILENT = "It does not answer.";

    private final Address peer;
    private final boolean suspect;
    private final CompletableFuture<Channel> greeted = new CompletableFuture<>();
    private final AtomicLong calls = new AtomicLong();
    private final Map<Long, CompletableFuture<Frame>> pending = new ConcurrentHashMap<>();
    private volatile @Nullable String closedBecause;
    private volatile String peerRelease = Release.NAME;
    private int unansweredPings;

    /// @param previous if it ended in silence, callers do not wait long for this one
    Connection(Address peer, @Nullable Connection previous) {
        this.peer = peer;
        suspect = previous != null && SILENT.equals(previous.closedBecause);
    }

    void install(ChannelPipeline pipeline) {
        pipeline.addFirst(new IdleStateHandler(PING_AFTER_SECONDS, 0, 0));
        Frame.installFraming(pipeline);
        pipeline.addLast(this);
    }

    boolean isClosed() {
        return closedBecause != null;
    }

    /// Whether [#send] will not wait.
    boolean isGreeted() {
        return greeted.isDone();
    }

    /// The answer is completed on the event loop.
    CompletableFuture<Frame> send(String name, byte[] body) {
        Channel channel = awaitGreeting();
        if (!peerRelease.equals(Release.NAME)) {
            throw Release.mismatch(Release.NAME, peerRelease);
        }
        Frame request = new Frame(Frame.REQUEST, calls.incrementAndGet(), name, body);
        CompletableFuture<Frame> answer = new CompletableFuture<>();
        pending.put(request.call(), answer);
        if (isClosed()) {
            throw unreachable();
        }
        channel.writeAndFlush(request.encode());
        return answer;
    }

    private Channel awaitGreeting() {
        try {
            return suspect && !greeted.isDone()
                    ? greeted.copy()
                            .orTimeout(PATIENCE_WITH_SUSPECT.toMillis(), TimeUnit.MILLISECONDS)
                            .join()
                    : greeted.join();
        } catch (CompletionException _) {
            throw unreachable();
        }
    }

    private SqlError unreachable() {
        return SqlError.of(SqlState.NODE_UNREACHABLE, "could not connect to node %s", peer)
                .detail("%s", Objects.requireNonNullElse(closedBecause, SILENT));
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.writeAndFlush(Frame.greeting().encode());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        unansweredPings = 0;
        Frame frame = Frame.read(bytes);
        if (!greeted.isDone() && frame.kind() != Frame.PING) {
            // The first release takes a greeting for a request, and refuses it.
            peerRelease = frame.kind() == Frame.GREETING ? frame.name() : Release.FIRST;
            greeted.complete(context.channel());
        }
        CompletableFuture<Frame> answer = pending.remove(frame.call());
        if (answer != null) {
            answer.complete(frame);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent && !(pending.isEmpty() && greeted.isDone())) {
            if (++unansweredPings > MAX_UNANSWERED_PINGS) {
                fail(SILENT);
                context.close();
            } else {
                context.writeAndFlush(Frame.ping().encode());
            }
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(
                greeted.isDone()
                        ? "It closed the connection."
                        : "It hung up at once, as it does on a node without the cluster's certificate.");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
        context.close();
    }

    void fail(Throwable cause) {
        fail(
                cause instanceof ConnectTimeoutException
                        ? SILENT
                        : String.valueOf(cause.getMessage()));
    }

    private void fail(String reason) {
        if (closedBecause == null) {
            closedBecause = reason;
        }
        greeted.completeExceptionally(new IOException(reason));
        pending.values().forEach(answer -> answer.completeExceptionally(lost()));
    }

    private SqlError lost() {
        return SqlError.of(SqlState.CONNECTION_FAILURE, "lost the connection to node %s", peer);
    }
}
