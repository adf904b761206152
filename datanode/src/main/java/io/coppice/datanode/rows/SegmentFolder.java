package io.coppice.datanode.rows;

import io.coppice.consensus.Durable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongPredicate;

/// A folder of segments and the files derived from them.
///
/// A segment is named by a random number, so the leader that loads one and every replica that merges
/// some can choose names without agreeing. `NAME.seg` has the rows, and `NAME.OID.key` and
/// `NAME.OID.proj` belong to the index or projection of that oid.
public record SegmentFolder(Path path) {
    public static long newName() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    public Path file(long name, String suffix) {
        return path.resolve(HexFormat.of().toHexDigits(name) + "." + suffix);
    }

    public Path segment(long name) {
        return file(name, "seg");
    }

    /// The segment that a file of this folder belongs to.
    public static long nameOf(Path file) {
        return HexFormat.fromHexDigitsToLong(file.getFileName().toString(), 0, 16);
    }

    /// A segment's own file and those derived from it.
    public List<Path> filesOf(long name) throws IOException {
        String prefix = HexFormat.of().toHexDigits(name);
        return Durable.list(path).stream()
                .filter(file -> file.getFileName().toString().startsWith(prefix))
                .toList();
    }

    public void delete(long name) {
        deleteIf(found -> found == name);
    }

    public void deleteIf(LongPredicate unwanted) {
        try {
            for (Path file : Files.exists(path) ? Durable.list(path) : List.<Path>of()) {
                if (unwanted.test(nameOf(file))) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
