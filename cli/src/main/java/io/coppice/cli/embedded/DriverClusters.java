package io.coppice.cli.embedded;

import io.coppice.consensus.Durable;
import io.coppice.jdbc.EmbeddedServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/// The clusters behind `jdbc:coppice:embedded:` URLs, one for each folder.
public final class DriverClusters implements EmbeddedServer {
    private static final Map<Path, EmbeddedCluster> RUNNING = new HashMap<>();

    @Override
    public int portFor(Path folder) throws IOException {
        Path real = Durable.createDirectories(folder).toRealPath();
        synchronized (RUNNING) {
            EmbeddedCluster cluster = RUNNING.get(real);
            if (cluster != null && cluster.termination().isDone()) {
                RUNNING.remove(real);
                cluster.close(); // A new start brings it back, or says why it cannot.
                cluster = null;
            }
            if (cluster == null) {
                cluster = startAsDaemon(real);
                Shutdown.closeAtExit(cluster);
                RUNNING.put(real, cluster);
            }
            return cluster.port();
        }
    }

    /// A thread is a daemon if its maker is, and none of the cluster's may keep the application from ending.
    private static EmbeddedCluster startAsDaemon(Path folder) throws IOException {
        FutureTask<EmbeddedCluster> start = new FutureTask<>(() -> EmbeddedCluster.start(folder));
        Thread.ofPlatform().name("embedded-start").daemon().start(start);
        try {
            return start.get();
        } catch (ExecutionException e) {
            throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while the cluster was starting", e);
        }
    }
}
