package io.coppice.transport;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.serial.MessageCodecs;
import io.coppice.engine.serial.Serial;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One node's way to call others and to be called.
///
/// A call blocks until its handler returns, however long that takes, so a handler slows its caller
/// simply by waiting: that is the back-pressure of batch streams. Requests do not wait for each
/// other and have no order. A direct call shares its objects, so a handler copies a batch it keeps.
public final class Transport implements AutoCloseable {
    private static final int CONNECT_TIMEOUT_MILLIS = 3000;
    private static final AtomicInteger IN_PROCESS = new AtomicInteger();
    private static final Map<Address, Transport> IN_THIS_JVM = new ConcurrentHashMap<>();

    /// How nodes of the same JVM are reached.
    public enum Mode {
        /// On the caller's thread, with no serialization.
        DIRECT,
        /// As if they were far away. A node still calls itself directly.
        TCP
    }

    private final Mode mode;
    private final Address address;
    private final @Nullable Certificates certificates;
    private final @Nullable MutualTls tls;
    private final Handlers handlers = new Handlers();
    private final DedicatedResponder dedicated;
    private final Map<Address, Connection> connections = new ConcurrentHashMap<>();
    private final EventLoopGroup loops =
            new MultiThreadIoEventLoopGroup(
                    Math.max(1, Runtime.getRuntime().availableProcessors() / 4),
                    new DefaultThreadFactory("transport", true),
                    NioIoHandler.newFactory());
    private volatile boolean closed;

    private Transport(
            Address wanted, Mode mode, @Nullable Certificates certificates, @Nullable MutualTls tls)
            throws IOException {
        this.mode = mode;
        this.certificates = certificates;
        this.tls = tls;
        dedicated = new DedicatedResponder(handlers, tls);
        address =
                mode == Mode.DIRECT && wanted.port() == 0
                        ? Address.inProcess(IN_PROCESS.incrementAndGet())
                        : bind(wanted);
    }

    private Address bind(Address wanted) throws IOException {
        ChannelFuture bound =
                new ServerBootstrap()
                        .group(loops)
                        .channelFactory(
                                (ChannelFactory<ServerChannel>) () -> dedicated.new Listener())
                        .option(ChannelOption.SO_REUSEADDR, true)
                        .childHandler(initializer(this::prepareToAnswer))
                        .bind(wanted.host(), wanted.port())
                        .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
            throw new IOException(
                    "cannot listen on " + wanted + ": " + bound.cause().getMessage(),
                    bound.cause());
        }
        return new Address(
                wanted.host(), ((InetSocketAddress) bound.channel().localAddress()).getPort());
    }

    private void prepareToAnswer(Channel channel) {
        if (tls != null) {
            channel.pipeline().addLast(tls.answering().newHandler(channel.alloc()));
        }
        Frame.installFraming(channel.pipeline());
        channel.pipeline().addLast(new Responder(handlers));
    }

    /// @param address with port zero for any free port or, in [Mode#DIRECT], for none at all
    public static Transport listen(Address address, Mode mode) throws IOException {
        return listen(address, mode, null);
    }

    /// @param certificates null to trust anyone who can reach the address
    public static Transport listen(Address address, Mode mode, @Nullable Certificates certificates)
            throws IOException {
        Transport transport =
                new Transport(
                        address,
                        mode,
                        certificates,
                        certificates == null ? null : MutualTls.of(certificates));
        IN_THIS_JVM.put(transport.address, transport);
        return transport;
    }

    public Address address() {
        return address;
    }

    public @Nullable Certificates certificates() {
        return certificates;
    }

    /// Answers requests of a type from now on. The handler may block, and runs on many threads at once.
    public <R, Q extends Request<R>> void handle(Class<Q> type, Function<Q, R> handler) {
        handlers.add(type, handler);
    }

    /// [#handle] for requests that only a node in this JVM may send.
    public <R, Q extends Request<R>> void handleDirect(Class<Q> type, Function<Q, R> handler) {
        handlers.addDirect(type, handler);
    }

    /// Whether a call to `node` runs on the caller's thread.
    public boolean isDirect(Address node) {
        return direct(node) != null;
    }

    /// Whether a request to `node` would go at once, over a connection that has been answered.
    public boolean isConnected(Address node) {
        return openConnection(node) != null;
    }

    private @Nullable Connection openConnection(Address node) {
        Connection known = connections.get(node);
        return closed || known == null || !known.isGreeted() || known.isClosed() ? null : known;
    }

    /// Sends a request and waits for its reply.
    ///
    /// @throws SqlError whatever the handler threw; `NODE_UNREACHABLE` if the request was not
    ///     delivered; `CONNECTION_FAILURE` if it may have been
    public <R> R call(Address node, Request<R> request) {
        if (closed) {
            throw SqlError.of(SqlState.ADMIN_SHUTDOWN, "this node is shutting down");
        }
        Transport direct = direct(node);
        if (direct != null) {
            return direct.handlers.answer(request);
        }
        if (node.isInProcess()) {
            throw SqlError.of(SqlState.NODE_UNREACHABLE, "node %s is not running", node);
        }
        try {
            return replyIn(
                    connectionTo(node)
                            .call(
                                    nameOf(request),
                                    MessageCodecs.write(request, request.getClass())),
                    node,
                    request);
        } catch (CompletionException e) {
            throw SqlError.from(e);
        }
    }

    /// [#call] without a thread that waits, for a request whose reply is small. What depends on the
    /// reply may run on an event loop, and so must not block.
    ///
    /// @param waiter for a caller that expects the reply at once, and has nothing else to do. It may be given a
    ///     wait of a few milliseconds at most, which it must run soon
    public <R> CompletableFuture<R> start(
            Address node, Request<R> request, @Nullable Executor waiter) {
        Connection connection = openConnection(node);
        if (connection == null) {
            return CompletableFuture.supplyAsync(
                    () -> call(node, request), Thread::startVirtualThread);
        }
        try {
            return connection
                    .start(
                            nameOf(request),
                            MessageCodecs.write(request, request.getClass()),
                            waiter)
                    .thenApply(answer -> replyIn(answer, node, request));
        } catch (SqlError e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static String nameOf(Request<?> request) {
        return request.getClass().getSimpleName();
    }

    private static <R> R replyIn(Frame answer, Address node, Request<R> request) {
        if (answer.kind() == Frame.FAILURE) {
            SqlError error = Serial.read(answer.body(), SqlError.Report.class).toError();
            // To its callers, a node that stops is a node that was lost.
            throw error.state() == SqlState.ADMIN_SHUTDOWN
                    ? SqlError.of(SqlState.CONNECTION_FAILURE, "node %s is shutting down", node)
                    : error;
        }
        return MessageCodecs.read(answer.body(), Handlers.replyType(request));
    }

    private @Nullable Transport direct(Address node) {
        return mode == Mode.DIRECT || node.equals(address) ? IN_THIS_JVM.get(node) : null;
    }

    private Connection connectionTo(Address node) {
        Connection known = connections.get(node);
        return known != null && !known.isClosed()
                ? known
                : connections.compute(
                        node, (_, old) -> old != null && !old.isClosed() ? old : dial(node, old));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The connection hears of the outcome.
    private Connection dial(Address node, @Nullable Connection previous) {
        Connection connection = new Connection(node, tls, previous);
        ChannelFuture connected =
                new Bootstrap()
                        .group(loops)
                        .channel(NioSocketChannel.class)
                        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                        .handler(initializer(channel -> prepareToCall(channel, node, connection)))
                        .connect(node.host(), node.port());
        connected.addListener(
                outcome -> {
                    if (!outcome.isSuccess()) {
                        connection.fail(outcome.cause());
                    }
                });
        return connection;
    }

    private void prepareToCall(Channel channel, Address node, Connection connection) {
        if (tls != null) {
            channel.pipeline()
                    .addLast(tls.calling().newHandler(channel.alloc(), node.host(), node.port()));
        }
        connection.install(channel.pipeline());
    }

    private static ChannelInitializer<Channel> initializer(Consumer<Channel> setUp) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                setUp.accept(channel);
            }
        };
    }

    @Override
    public void close() {
        closed = true;
        IN_THIS_JVM.remove(address, this);
        dedicated.close();
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        connections
                .values()
                .forEach(
                        connection ->
                                connection.fail(new IOException("This node is shutting down.")));
    }
}
