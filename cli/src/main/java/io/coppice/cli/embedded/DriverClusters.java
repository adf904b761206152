package io.coppice.cli.embedded;

import io.coppice.jdbc.EmbeddedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/// The clusters behind `jdbc:coppice:embedded:` URLs, one for each folder.
public final class DriverClusters implements EmbeddedServer {
    private static final Map<Path, EmbeddedCluster> RUNNING = new HashMap<>();

    @Override
    public int portFor(Path folder) throws IOException {
        Path real = Files.createDirectories(folder).toRealPath();
        synchronized (RUNNING) {
            EmbeddedCluster cluster = RUNNING.get(real);
            if (cluster == null) {
                cluster = EmbeddedCluster.start(real);
                Shutdown.closeAtExit(cluster);
                RUNNING.put(real, cluster);
            }
            return cluster.port();
        }
    }
}
