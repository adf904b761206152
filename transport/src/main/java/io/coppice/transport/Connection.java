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
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The calling end of a connection, shared by any number of calls at once.
///
/// A call has no deadline, as it may rightly wait for a lock. Instead a silent peer is pinged, and
/// given up when even its event loop does not answer. No request is sent before the greeting is
/// answered, so a peer that is paused, cut off or a stranger counts as never reached.
///
/// A platform thread calls through a [DedicatedConnection] if one is free. Those share this one's pings and its end.
@SuppressWarnings(
        "FutureReturnValueIgnored") // A failed write closes the channel, which fails every call.
final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
    private static final int PING_AFTER_SECONDS = 1;
    private static final int MAX_UNANSWERED_PINGS = 3;
    private static final Duration PATIENCE_WITH_SUSPECT = Duration.ofMillis(100);
    private static final String SILENT = "It does not answer.";
    private static final int BRIEF_MILLIS = 4;

    private final Address peer;
    private final boolean suspect;
    private final DedicatedPool dedicated;
    private final CompletableFuture<Channel> greeted = new CompletableFuture<>();
    private final AtomicLong calls = new AtomicLong();
    private final Map<Long, CompletableFuture<Frame>> pending = new ConcurrentHashMap<>();
    private volatile @Nullable String closedBecause;
    private volatile String peerRelease = Release.NAME;
    private int unansweredPings;

    /// @param previous if it ended in silence, callers do not wait long for this one
    Connection(Address peer, @Nullable MutualTls tls, @Nullable Connection previous) {
        dedicated = new DedicatedPool(peer, tls);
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

    Frame call(String name, byte[] body) {
        Frame request = request(name, body);
        DedicatedConnection own = trySendDedicated(request);
        return own != null ? receive(own) : send(request).join();
    }

    /// @param waiter if there is one, it may be given a wait for the answer, which takes a few milliseconds at most.
    ///     Any other answer is completed on the event loop, or on a thread of its own
    CompletableFuture<Frame> start(String name, byte[] body, @Nullable Executor waiter) {
        Frame request = request(name, body);
        DedicatedConnection own = waiter == null ? null : trySendDedicated(request);
        if (waiter == null || own == null) {
            return send(request);
        }
        CompletableFuture<Frame> answer = new CompletableFuture<>();
        waiter.execute(
                () ->
                        answer.completeAsync(
                                () -> receive(own),
                                isAnswered(own) ? Runnable::run : Thread::startVirtualThread));
        return answer;
    }

    private Frame request(String name, byte[] body) {
        awaitGreeting();
        if (!peerRelease.equals(Release.NAME)) {
            throw Release.mismatch(Release.NAME, peerRelease);
        }
        return new Frame(Frame.REQUEST, calls.incrementAndGet(), name, body);
    }

    private @Nullable DedicatedConnection trySendDedicated(Frame request) {
        DedicatedConnection own = Thread.currentThread().isVirtual() ? null : dedicated.take();
        try {
            if (own != null) {
                own.send(request);
            }
            return own;
        } catch (IOException e) {
            throw lose(e);
        }
    }

    private static boolean isAnswered(DedicatedConnection own) {
        try {
            return own.awaitFrame(BRIEF_MILLIS);
        } catch (IOException _) {
            return false; // The read fails again, and is reported then.
        }
    }

    private Frame receive(DedicatedConnection own) {
        try {
            Frame answer = own.receive();
            dedicated.giveBack(own);
            return answer;
        } catch (IOException | RuntimeException | Error e) {
            throw lose(e);
        }
    }

    private SqlError lose(Throwable cause) {
        fail(cause);
        greeted.join().close();
        return lost();
    }

    private CompletableFuture<Frame> send(Frame request) {
        CompletableFuture<Frame> answer = new CompletableFuture<>();
        pending.put(request.call(), answer);
        if (isClosed()) {
            throw unreachable();
        }
        greeted.join().writeAndFlush(request.encode());
        return answer;
    }

    private void awaitGreeting() {
        try {
            var _ =
                    suspect && !greeted.isDone()
                            ? greeted.copy()
                                    .orTimeout(
                                            PATIENCE_WITH_SUSPECT.toMillis(), TimeUnit.MILLISECONDS)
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
        long interval = DedicatedPool.SWEEP_INTERVAL.toMillis();
        Future<?> sweeps =
                context.executor()
                        .scheduleWithFixedDelay(
                                dedicated::sweep, interval, interval, TimeUnit.MILLISECONDS);
        context.channel().closeFuture().addListener(_ -> sweeps.cancel(false));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        unansweredPings = 0;
        Frame frame = Frame.read(bytes.nioBuffer());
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
        if (event instanceof IdleStateEvent
                && (!pending.isEmpty() || !greeted.isDone() || dedicated.isBusy())) {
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
        dedicated.close();
        pending.values().forEach(answer -> answer.completeExceptionally(lost()));
    }

    private SqlError lost() {
        return SqlError.of(SqlState.CONNECTION_FAILURE, "lost the connection to node %s", peer);
    }
}
