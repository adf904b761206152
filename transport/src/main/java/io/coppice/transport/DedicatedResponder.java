package io.coppice.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Takes the connections that ask to be dedicated away from the event loop, and answers each on a thread of its own.
final class DedicatedResponder {
    private static final Logger LOG = LoggerFactory.getLogger(DedicatedResponder.class);

    /// Strangers can hold no more threads than this.
    private static final int MAX_GREETINGS_AT_ONCE = 16;

    private final Handlers handlers;
    private final @Nullable MutualTls tls;
    private final Set<Socket> callers = ConcurrentHashMap.newKeySet();
    private final Semaphore greetings = new Semaphore(MAX_GREETINGS_AT_ONCE);
    private volatile boolean closed;

    DedicatedResponder(Handlers handlers, @Nullable MutualTls tls) {
        this.handlers = handlers;
        this.tls = tls;
    }

    /// A node's port.
    final class Listener extends NioServerSocketChannel {
        @Override
        protected int doReadMessages(List<Object> accepted) throws IOException {
            SocketChannel socket = javaChannel().accept();
            if (socket == null) {
                return 0;
            }
            NioSocketChannel channel = new NioSocketChannel(this, socket);
            channel.pipeline().addFirst(new FirstByte(socket));
            accepted.add(channel);
            return 1;
        }
    }

    private final class FirstByte extends ChannelInboundHandlerAdapter {
        private final SocketChannel socket;

        FirstByte(SocketChannel socket) {
            this.socket = socket;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            if (bytes.getByte(bytes.readerIndex()) != DedicatedConnection.OPENING) {
                context.pipeline().remove(this);
                context.fireChannelRead(message);
                return;
            }
            bytes.release();
            Channel channel = context.channel();
            channel.config().setAutoRead(false);
            channel.pipeline().forEach(handler -> channel.pipeline().remove(handler.getValue()));
            var _ = channel.deregister().addListener(_ -> admit(socket));
        }
    }

    private void admit(SocketChannel channel) {
        callers.add(channel.socket());
        if (!closed && greetings.tryAcquire()) {
            Thread.ofPlatform().daemon().name("dedicated").start(() -> serve(channel));
        } else {
            dismiss(channel.socket());
        }
    }

    private void serve(SocketChannel channel) {
        try {
            DedicatedConnection connection = greet(channel);
            while (true) {
                connection.send(handlers.answer(connection.receive()));
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("A caller has gone", e);
        } finally {
            dismiss(channel.socket());
        }
    }

    private DedicatedConnection greet(SocketChannel channel) throws IOException {
        try {
            channel.configureBlocking(true);
            return DedicatedConnection.answer(channel.socket(), tls);
        } finally {
            greetings.release();
        }
    }

    private void dismiss(Socket caller) {
        callers.remove(caller);
        DedicatedConnection.close(caller);
    }

    void close() {
        closed = true;
        callers.forEach(this::dismiss);
    }
}
