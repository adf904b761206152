package io.coppice.transport;

import io.coppice.engine.serial.Serial;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;

/// The answering end of a connection. Each request gets a virtual thread, so none waits for another.
@SuppressWarnings("FutureReturnValueIgnored") // The caller notices a broken connection.
final class Responder extends SimpleChannelInboundHandler<ByteBuf> {
    private final Handlers handlers;
    private String callerRelease = Release.FIRST;

    Responder(Handlers handlers) {
        this.handlers = handlers;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        Frame frame = Frame.read(bytes.nioBuffer());
        if (frame.kind() == Frame.PING) {
            context.writeAndFlush(frame.encode());
        } else if (frame.kind() == Frame.GREETING) {
            callerRelease = frame.name();
            context.writeAndFlush(Frame.greeting().encode());
        } else if (!callerRelease.equals(Release.NAME)) {
            byte[] refusal = Serial.write(Release.mismatch(callerRelease, Release.NAME).report());
            context.writeAndFlush(new Frame(Frame.FAILURE, frame.call(), "", refusal).encode());
        } else {
            Thread.startVirtualThread(() -> context.writeAndFlush(handlers.answer(frame).encode()));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
