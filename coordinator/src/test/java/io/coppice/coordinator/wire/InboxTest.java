package io.coppice.coordinator.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.Test;

class InboxTest {
    private int reads;

    @Test
    void asksForNoMoreBytesWhileItsQueueIsLong() {
        EmbeddedChannel channel = new EmbeddedChannel();
        Inbox inbox = new Inbox(channel);
        inbox.trust();
        channel.pipeline()
                .addLast(
                        new ChannelOutboundHandlerAdapter() {
                            @Override
                            public void read(ChannelHandlerContext context) {
                                reads++;
                            }
                        },
                        inbox);
        int length = 3 << 20;

        channel.writeInbound(Unpooled.buffer().writeInt(length).writeZero(length - Integer.BYTES));
        assertThat(reads).isZero();

        assertThat(inbox.take(0).body()).hasSize(length - Integer.BYTES);
        assertThat(reads).isOne();
    }
}
