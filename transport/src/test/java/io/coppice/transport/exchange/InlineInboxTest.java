package io.coppice.transport.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class InlineInboxTest {
    private final List<Integer> sizesRead = new ArrayList<>();
    private final List<Integer> sendersRun = new ArrayList<>();
    private InlineInbox inbox;
    private int threadsStarted;

    /// Sender `n` gives `n` rows, and the first takes long.
    private void open(int senders) {
        Executor threads =
                task -> {
                    threadsStarted++;
                    task.run();
                };
        inbox =
                new InlineInbox(
                        Lists.generate(senders, place -> () -> send(place + 1)),
                        threads,
                        new Cancellation());
    }

    private void send(int number) {
        sendersRun.add(number);
        long until = System.nanoTime() + (number == 1 ? 2 * Parallel.SHORT_NANOS : 0);
        while (System.nanoTime() - until < 0) {
            Thread.onSpinWait();
        }
        inbox.offer(new Batch(number));
        if (!inbox.isInline()) {
            inbox.senderEnded();
        }
    }

    @Test
    void afterALongSenderTheRestGetThreadsAndNoRowIsLost() {
        open(4);

        assertThat(inbox.read(batch -> sizesRead.add(batch.size()))).isTrue();
        assertThat(sizesRead).containsExactly(1, 2, 3, 4);
        assertThat(threadsStarted).isEqualTo(3);
    }

    @Test
    void everySenderRunsOnceThoughTheReaderHasEnough() {
        open(3);

        assertThat(inbox.read(batch -> !sizesRead.add(batch.size()))).isFalse();
        inbox.decline();
        assertThat(sizesRead).containsExactly(1);
        assertThat(sendersRun).containsExactly(1, 2, 3);
    }
}
