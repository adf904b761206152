package io.coppice.cluster.client;

import io.coppice.cluster.client.CatalogMessages.Moment;
import io.coppice.engine.error.SqlError;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntFunction;

/// Lets callers share one request for timestamps.
///
/// A caller never joins a request that has been sent: its answer could predate a commit that was
/// acknowledged before the caller asked.
final class TimestampBatcher {
    private static final class Round {
        final CompletableFuture<Moment> answer = new CompletableFuture<>();
        final CompletableFuture<?> previous;
        int size;

        Round(CompletableFuture<?> previous) {
            this.previous = previous;
        }
    }

    private final IntFunction<Moment> oracle;
    private Round gathering = new Round(CompletableFuture.completedFuture(true));

    TimestampBatcher(IntFunction<Moment> oracle) {
        this.oracle = oracle;
    }

    Moment next() {
        Round round;
        int place;
        synchronized (this) {
            round = gathering;
            place = round.size++;
        }
        if (place == 0) {
            send(round);
        }
        try {
            Moment first = round.answer.join();
            return new Moment(
                    first.timestamp() + place,
                    first.catalogVersion(),
                    first.topologyVersion(),
                    first.settled(),
                    first.readable());
        } catch (CompletionException e) {
            throw SqlError.from(e).report().toError();
        }
    }

    private void send(Round round) {
        round.previous.handle((_, _) -> true).join();
        int size;
        synchronized (this) {
            size = round.size;
            gathering = new Round(round.answer);
        }
        try {
            round.answer.complete(oracle.apply(size));
        } catch (RuntimeException | Error e) {
            round.answer.completeExceptionally(e);
        }
    }
}
