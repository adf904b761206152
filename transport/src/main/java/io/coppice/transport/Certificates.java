package io.coppice.transport;

import java.nio.file.Path;

/// The PEM files with which a node proves that it belongs to a cluster, and checks that others do.
public record Certificates(Path authority, Path certificate, Path key) {
    /// The files of a folder, under the names that `coppice certificates` gives them.
    public static Certificates in(Path folder) {
        return new Certificates(
                folder.resolve("ca.crt"), folder.resolve("node.crt"), folder.resolve("node.key"));
    }
}
