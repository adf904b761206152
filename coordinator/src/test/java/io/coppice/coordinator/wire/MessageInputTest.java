package io.coppice.coordinator.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cluster.client.PeriodicTask;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MessageInputTest {
    private final ClientSocket socket = new ClientSocket();
    private final MessageInput input = new MessageInput(socket, null);
    private final CompletableFuture<Boolean> vanished = new CompletableFuture<>();
    private Socket client;
    private DataOutputStream out;
    private PeriodicTask timer;

    @BeforeEach
    void logIn() throws IOException {
        try (ServerSocket meeting = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            socket.connect(meeting.getLocalSocketAddress());
            client = meeting.accept();
        }
        out = new DataOutputStream(client.getOutputStream());
        out.writeInt(8);
        out.writeInt(3 << 16);
        assertThat(input.take(0).type()).isEqualTo(Message.STARTUP);
        input.trust();
        input.onVanish(() -> vanished.complete(true));
        timer = PeriodicTask.onOwnThread(Duration.ofMillis(5), "watch", input::watch);
    }

    @AfterEach
    void close() throws IOException {
        timer.close();
        client.close();
        socket.close();
    }

    @Test
    void aClientThatVanishesIsNoticedWhileItsSessionWorks() throws Exception {
        send('Q', 1);
        client.close();
        assertThat(vanished).succeedsWithin(Duration.ofSeconds(30));
        assertThat(input.take(0).type()).isEqualTo('Q');
        assertThat(input.take(0).type()).isEqualTo(Message.GONE);
    }

    @Test
    void aClientThatSaysGoodbyeHasNotVanished() throws Exception {
        send('X', 0);
        client.close();
        assertThat(input.take(0).type()).isEqualTo('X');
        assertThat(input.take(0).type()).isEqualTo(Message.GONE);
        assertThat(vanished).isNotDone();
    }

    @Test
    void aBusySessionReadsOnlySoFarAheadAndLosesNothing() throws Exception {
        int count = 1000;
        FutureTask<Boolean> flood =
                new FutureTask<>(
                        () -> {
                            for (int i = 0; i < count; i++) {
                                send('d', 100_000 + i);
                            }
                            return true;
                        });
        Thread.startVirtualThread(flood);
        assertThatThrownBy(() -> flood.get(1000, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        for (int i = 0; i < count; i++) {
            assertThat(input.take(0).body()).hasSize(100_000 + i);
        }
    }

    @Test
    void theConnectionCanStillBeToldThatItsWaitTimedOut() throws Exception {
        assertThat(input.take(1)).isNull();
        socket.getOutputStream().write('E');
        assertThat(client.getInputStream().read()).isEqualTo('E');
        assertThat(vanished).isNotDone();
    }

    private void send(char type, int length) throws IOException {
        out.writeByte(type);
        out.writeInt(length + Integer.BYTES);
        out.write(new byte[length]);
    }
}
