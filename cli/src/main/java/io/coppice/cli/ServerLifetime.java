package io.coppice.cli;

import io.coppice.cluster.client.CloseStack;
import io.coppice.engine.error.SqlError;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/// The life of a server that has the JVM to itself. SIGTERM and SIGINT stop it, with exit code 0.
final class ServerLifetime implements AutoCloseable {
    private final CloseStack parts = new CloseStack();
    private final Thread onSignal = new Thread(this::stopOnSignal, "shutdown");

    ServerLifetime() {
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    /// Has a part closed at the end, before those that were added earlier.
    <T extends AutoCloseable> T add(T part) {
        return parts.add(part);
    }

    /// Says that the server is ready, and returns its exit code once it has been removed from its cluster.
    ///
    /// @throws SqlError with the reason, if it cannot go on
    int serve(String whereabouts, CompletableFuture<?> termination) {
        System.out.println("ready " + whereabouts);
        try {
            termination.join();
        } catch (CompletionException e) {
            throw SqlError.from(e);
        }
        System.out.println(
                "This node has been removed from the cluster. Its data folder can be deleted.");
        return 0;
    }

    /// Left to itself, the JVM would exit with 128 plus the signal's number.
    private void stopOnSignal() {
        parts.close();
        Runtime.getRuntime().halt(0);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException _) {
            return; // A signal came first, and its thread closes the parts.
        }
        parts.close();
    }
}
