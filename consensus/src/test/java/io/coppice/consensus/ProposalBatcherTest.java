package io.coppice.consensus;

import static io.coppice.consensus.JournalGroup.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class ProposalBatcherTest {
    private record Entry(List<Proposal> proposals, CompletableFuture<Object> outcome) {}

    private final BlockingQueue<Entry> log = new LinkedBlockingQueue<>();
    private final ProposalBatcher batcher = new ProposalBatcher(this::append);

    private CompletableFuture<?> append(List<Proposal> proposals) {
        Entry entry = new Entry(proposals, new CompletableFuture<>());
        log.add(entry);
        return entry.outcome();
    }

    private static Proposal proposalOf(byte... encoded) {
        return new Proposal("command", encoded, new CompletableFuture<>());
    }

    private Proposal add(int bytes) {
        Proposal proposal = proposalOf(new byte[bytes]);
        batcher.add(proposal);
        return proposal;
    }

    /// Adds the first of a batch that must wait.
    private Proposal open(int bytes) {
        Proposal proposal = proposalOf(new byte[bytes]);
        Thread sender = Thread.startVirtualThread(() -> batcher.add(proposal));
        await(() -> sender.getState() == Thread.State.WAITING);
        return proposal;
    }

    @Test
    void proposalsGatherOnlyWhileAnEntryIsInFlight() throws InterruptedException {
        Proposal first = add(1);
        Entry inFlight = log.remove();
        List<Proposal> next = List.of(open(1), add(1), add(1));
        assertThat(log).isEmpty();

        inFlight.outcome().complete(true);

        assertThat(inFlight.proposals()).containsExactly(first);
        assertThat(log.take().proposals()).isEqualTo(next);
    }

    @Test
    void anAnsweredEntryHoldsNothingBackThoughTheLogNeverReplies() throws InterruptedException {
        Proposal first = add(1);
        Proposal next = open(1);

        first.result().complete(true);

        assertThat(log.take().proposals()).containsExactly(first);
        await(() -> !log.isEmpty());
        assertThat(log.take().proposals()).containsExactly(next);
    }

    @Test
    void fullEntriesDoNotWaitAndOvertakeNothing() throws InterruptedException {
        Proposal first = add(1);
        Proposal small = open(1);
        Proposal large = add(ProposalBatcher.FULL_BYTES);
        Proposal larger = add(ProposalBatcher.FULL_BYTES + 1);

        for (Proposal expected : List.of(first, small, large, larger)) {
            assertThat(log.take().proposals()).containsExactly(expected);
        }
    }

    @Test
    void anEntryThatFailsTakesOnlyItsOwnProposalsWithIt() throws InterruptedException {
        Proposal first = add(1);
        List<Proposal> next = List.of(open(1), add(1));

        log.remove().outcome().completeExceptionally(new IOException("deposed"));
        Entry second = log.take();
        assertThat(first.result()).isCompletedExceptionally();
        assertThat(next).noneMatch(proposal -> proposal.result().isDone());

        second.outcome().completeExceptionally(new IOException("deposed"));
        await(() -> next.stream().allMatch(each -> each.result().isCompletedExceptionally()));
    }

    @Test
    void anEntryGivesBackItsCommandsWhateverTheyBeginWith() {
        Proposal plain = proposalOf((byte) 1, (byte) 2);
        Proposal marked = proposalOf((byte) 0xFF);

        assertThat(EntryFormat.pack(List.of(plain)).toByteArray()).isEqualTo(plain.encoded());
        assertThat(roundTrip(marked)).containsExactly(marked.encoded());
        assertThat(roundTrip(plain, Proposal.empty(), marked))
                .containsExactly(plain.encoded(), marked.encoded());
        assertThat(roundTrip(Proposal.empty(), Proposal.empty())).isEmpty();
    }

    private static List<byte[]> roundTrip(Proposal... proposals) {
        return EntryFormat.unpack(EntryFormat.pack(List.of(proposals)));
    }
}
