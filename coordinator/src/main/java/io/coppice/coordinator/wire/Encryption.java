package io.coppice.coordinator.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Answers the requests for encryption that may come before a client's first message, then leaves the
/// pipeline.
final class Encryption extends ByteToMessageDecoder {
    private static final int REQUEST_BYTES = 8;
    private static final int TLS_REQUEST = 80877103;
    private static final int GSS_REQUEST = 80877104;

    private final @Nullable ServerCertificate certificate;
    private final Set<Integer> unasked = new HashSet<>(Set.of(TLS_REQUEST, GSS_REQUEST));

    Encryption(@Nullable ServerCertificate certificate) {
        this.certificate = certificate;
    }

    static boolean protects(Channel channel) {
        return channel.pipeline().get(SslHandler.class) != null;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A failed write ends the connection.
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        if (in.readableBytes() < REQUEST_BYTES) {
            return;
        }
        ChannelPipeline pipeline = context.pipeline();
        int code = in.getInt(in.readerIndex() + Integer.BYTES);
        if (in.getInt(in.readerIndex()) != REQUEST_BYTES || !unasked.remove(code)) {
            pipeline.remove(this);
        } else if (in.skipBytes(REQUEST_BYTES).isReadable()) {
            // Plain bytes must not pass for the start of the encrypted stream.
            in.skipBytes(in.readableBytes());
            context.close();
        } else if (code == TLS_REQUEST && certificate != null) {
            context.writeAndFlush(context.alloc().buffer(1).writeByte('S'));
            pipeline.replace(this, "tls", certificate.context().newHandler(context.alloc()));
        } else {
            context.writeAndFlush(context.alloc().buffer(1).writeByte('N'));
        }
    }
}
