package io.coppice.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransportTest {
    record Echo(Batch rows) implements Request<Echoed> {}

    record Echoed(Batch rows) {}

    record Wait() implements Request<Done> {}

    record Divide(int divisor) implements Request<Integer> {}

    private Transport caller;
    private Transport server;

    private void start(Transport.Mode mode) throws IOException {
        caller = Transport.listen(Address.loopback(0), mode);
        server = Transport.listen(Address.loopback(0), mode);
        server.handle(Echo.class, request -> new Echoed(request.rows()));
        server.handle(
                Divide.class,
                request -> {
                    if (request.divisor() == 0) {
                        throw SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero")
                                .hint("Try one.");
                    }
                    return 12 / request.divisor();
                });
    }

    @AfterEach
    void stop() {
        caller.close();
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void batchesAndErrorsArriveWhole(Transport.Mode mode) throws IOException {
        start(mode);
        Batch rows =
                Batch.ofRows(
                        List.of(SqlType.INT8, SqlType.TEXT),
                        List.of(new Object[] {7L, null}, new Object[] {null, Bytes.of("é")}));

        assertThat(caller.call(server.address(), new Echo(rows)).rows().row(1))
                .containsExactly(null, Bytes.of("é"));
        assertThatThrownBy(() -> caller.call(server.address(), new Divide(0)))
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error ->
                                assertThat(error.report().fields())
                                        .containsEntry(SqlError.Field.HINT, "Try one."));
    }

    @Test
    void aSlowRequestHoldsUpNoOtherAndFailsWhenItsNodeGoes() throws IOException {
        start(Transport.Mode.TCP);
        CompletableFuture<Done> entered = new CompletableFuture<>();
        CompletableFuture<Done> released = new CompletableFuture<>();
        server.handle(
                Wait.class,
                _ -> {
                    entered.complete(Done.DONE);
                    return released.join();
                });
        CompletableFuture<Done> slow =
                CompletableFuture.supplyAsync(
                        () -> caller.call(server.address(), new Wait()),
                        Thread::startVirtualThread);
        entered.join();
        assertThat(caller.call(server.address(), new Divide(4))).isEqualTo(3);

        server.close();
        assertThatThrownBy(slow::join).hasMessageContaining("lost the connection");
        assertThatThrownBy(() -> caller.call(server.address(), new Divide(4)))
                .hasMessageContaining("could not connect");
        released.complete(Done.DONE);
    }

    @Test
    void startedCallsEndAsOthersDo() throws IOException {
        start(Transport.Mode.TCP);
        CompletableFuture<Done> released = new CompletableFuture<>();
        server.handle(Wait.class, _ -> released.join());
        assertThat(caller.start(server.address(), new Divide(6), null).join()).isEqualTo(2);

        CompletableFuture<Done> slow = caller.start(server.address(), new Wait(), null);
        assertThat(caller.start(server.address(), new Divide(4), null).join()).isEqualTo(3);
        assertThatThrownBy(caller.start(server.address(), new Divide(0), null)::join)
                .hasMessageContaining("division by zero");

        server.close();
        assertThatThrownBy(slow::join).hasMessageContaining("lost the connection");
        assertThatThrownBy(caller.start(server.address(), new Divide(4), null)::join)
                .hasMessageContaining("could not connect");
        released.complete(Done.DONE);
    }

    record WhichThread() implements Request<Boolean> {}

    private void awaitDedicated() {
        server.handle(WhichThread.class, _ -> Thread.currentThread().isVirtual());
        while (caller.call(server.address(), new WhichThread())) {
            Thread.onSpinWait();
        }
    }

    @Test
    @Timeout(30)
    void aDedicatedConnectionCarriesRepliesAndErrorsAndFailsWithItsNode() throws IOException {
        start(Transport.Mode.TCP);
        awaitDedicated();
        CompletableFuture<Done> released = new CompletableFuture<>();
        server.handle(
                Wait.class,
                _ -> {
                    server.close();
                    return released.join();
                });
        assertThatThrownBy(() -> caller.call(server.address(), new Divide(0)))
                .hasMessage("division by zero");
        assertThat(caller.call(server.address(), new WhichThread())).isFalse();

        assertThatThrownBy(() -> caller.call(server.address(), new Wait()))
                .hasMessageContaining("lost the connection");
        assertThat(caller.isConnected(server.address())).isFalse();
        released.complete(Done.DONE);
    }

    @Test
    @Timeout(30)
    void aWaiterIsLetGoWhenTheReplyIsLate() throws IOException {
        start(Transport.Mode.TCP);
        awaitDedicated();
        CompletableFuture<Done> released = new CompletableFuture<>();
        server.handle(Wait.class, _ -> released.join());
        List<Runnable> waits = new ArrayList<>();

        CompletableFuture<Done> slow = caller.start(server.address(), new Wait(), waits::add);
        assertThat(waits).hasSize(1).allSatisfy(Runnable::run);
        assertThat(slow).isNotDone();
        assertThat(caller.call(server.address(), new Divide(4))).isEqualTo(3);
        released.complete(Done.DONE);
        assertThat(slow.join()).isEqualTo(Done.DONE);
    }

    @Test
    void aRequestForThisJvmCannotComeOverTheNetwork() throws IOException {
        start(Transport.Mode.TCP);
        server.handleDirect(Wait.class, _ -> Done.DONE);
        assertThat(server.call(server.address(), new Wait())).isEqualTo(Done.DONE);
        assertThatThrownBy(() -> caller.call(server.address(), new Wait()))
                .hasMessageContaining("not ready for Wait");
    }

    @Test
    void aNodeOfAnotherReleaseIsRefusedByName() throws IOException {
        start(Transport.Mode.TCP);
        EmbeddedChannel channel = new EmbeddedChannel(new Responder(new Handlers()));
        for (Frame frame :
                List.of(
                        new Frame(Frame.GREETING, 0, "Coppice 9, format 9", new byte[0]),
                        new Frame(Frame.REQUEST, 1, "Divide", Serial.write(new Divide(1))))) {
            channel.writeInbound(frame.encode().skipBytes(Integer.BYTES));
        }

        assertThat(nextFrame(channel).name()).isEqualTo(Release.NAME);
        assertThat(Serial.read(nextFrame(channel).body(), SqlError.Report.class).toError())
                .hasMessage(
                        "a node of Coppice 9, format 9 cannot work with one of " + Release.NAME);
    }

    private static Frame nextFrame(EmbeddedChannel channel) {
        return Frame.read(channel.<ByteBuf>readOutbound().skipBytes(Integer.BYTES).nioBuffer());
    }
}
