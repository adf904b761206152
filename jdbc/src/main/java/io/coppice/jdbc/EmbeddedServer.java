package io.coppice.jdbc;

import java.io.IOException;
import java.nio.file.Path;

/// A way to run a cluster inside the application, found through `ServiceLoader` when the server is on the class path.
public interface EmbeddedServer {
    /// The loopback port of the cluster in a folder. The first call starts it, and it runs until the JVM ends.
    int portFor(Path folder) throws IOException;
}
