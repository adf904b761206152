package io.coppice.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ParallelTest {
    @Test
    void aJobThatAnotherStartsIsAwaitedToo() {
        CompletableFuture<Void> reader = new CompletableFuture<>();
        CompletableFuture<Void> sender = new CompletableFuture<>();
        List<CompletableFuture<Void>> jobs = new ArrayList<>(List.of(reader));
        CompletableFuture<Void> all = Parallel.allOf(jobs);

        jobs.add(sender);
        reader.complete(null);
        assertThat(all).isNotDone();
        sender.complete(null);
        assertThat(all).isCompleted();
    }
}
