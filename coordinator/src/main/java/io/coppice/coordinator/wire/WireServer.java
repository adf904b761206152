package io.coppice.coordinator.wire;

import io.coppice.coordinator.session.Sessions;
import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.transport.Address;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/// The socket that clients connect to. It is bound first, so that a port in use is found at once, and
/// answers "starting up" until [#serve].
public final class WireServer implements AutoCloseable {
    /// Parsing and planning recurse once or more for each level of a nested expression.
    private static final long STACK_BYTES = 16 << 20;

    /// For those who are logging in, cancelling or being told that the server is full.
    private static final int SPARE_SOCKETS = 200;

    private final EventLoopGroup loops =
            new MultiThreadIoEventLoopGroup(
                    Math.max(1, Runtime.getRuntime().availableProcessors() / 4),
                    new DefaultThreadFactory("wire", true),
                    NioIoHandler.newFactory());
    private final ThreadFactory threads =
            Thread.ofPlatform().name("session-", 1).daemon().stackSize(STACK_BYTES).factory();
    private final CompletableFuture<Sessions> sessions = new CompletableFuture<>();
    private final ClientAccess access;
    private final ServerSettings settings;
    private final Semaphore sockets;
    private final Channel listener;

    public WireServer(ClientAccess access, ServerSettings settings) throws IOException {
        this.access = access;
        this.settings = settings;
        sockets = new Semaphore(settings.maxConnections() + SPARE_SOCKETS);
        Address address = access.address();
        ChannelFuture bound =
                new ServerBootstrap()
                        .group(loops)
                        .channel(NioServerSocketChannel.class)
                        .option(ChannelOption.SO_REUSEADDR, true)
                        .childOption(ChannelOption.SO_KEEPALIVE, true)
                        .childOption(
                                ChannelOption.WRITE_BUFFER_WATER_MARK,
                                new WriteBufferWaterMark(128 << 10, 256 << 10))
                        .childHandler(
                                new ChannelInitializer<Channel>() {
                                    @Override
                                    protected void initChannel(Channel channel) {
                                        accept(channel);
                                    }
                                })
                        .bind(address.host(), address.port())
                        .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new IOException(
                    "cannot listen on " + address + ": " + bound.cause().getMessage(),
                    bound.cause());
        }
        listener = bound.channel();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a connection to close.
    private void accept(Channel channel) {
        if (!sockets.tryAcquire()) {
            channel.close();
            return;
        }
        channel.closeFuture().addListener(_ -> sockets.release());
        Inbox inbox = new Inbox(channel);
        channel.pipeline().addLast(new Encryption(access.tls()), inbox);
        threads.newThread(
                        new ClientConnection(
                                channel, inbox, access, settings.loginTime(), sessions))
                .start();
    }

    /// Where clients connect, given a name for this machine in case it listens on all its addresses.
    public Address address(String ownHost) {
        InetSocketAddress bound = (InetSocketAddress) listener.localAddress();
        return new Address(
                bound.getAddress().isAnyLocalAddress() ? ownHost : access.address().host(),
                bound.getPort());
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    public void serve(Sessions ready) {
        sessions.complete(ready);
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
