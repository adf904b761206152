package io.coppice.consensus;

import static io.coppice.consensus.JournalGroup.ALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A log of the entries "a", "b" and "cccc" is found as a crash, or a bad disk, might leave it.
class LogRecoveryTest {
    private JournalGroup group;
    private Path file;
    private Path markFile;
    private byte[] log;

    /// Where each entry ends, and the applied mark as it was once that entry had been acknowledged.
    private final List<Integer> ends = new ArrayList<>();

    private final List<byte[]> marks = new ArrayList<>();

    @BeforeEach
    void write(@TempDir Path folder) throws IOException {
        group = new JournalGroup(folder.resolve("crashed"));
        try (JournalGroup running = new JournalGroup(folder.resolve("running"))) {
            running.start(0, ALONE);
            Path source = running.logOf(0);
            for (String entry : List.of("a", "b", "cccc")) {
                running.leader().submit(entry);
                file = LogTail.filesIn(source.resolve("current")).getLast().path();
                ends.add(lengthWithoutPadding(file));
                marks.add(Files.readAllBytes(source.resolve("applied")));
            }
            log = Arrays.copyOf(Files.readAllBytes(file), ends.getLast() + 100);
            Files.createDirectories(group.folderOf(0));
            for (Path path : Durable.deepestFirst(source).reversed()) {
                Files.copy(path, group.logOf(0).resolve(source.relativize(path)));
            }
            file = group.logOf(0).resolve(source.relativize(file));
            markFile = group.logOf(0).resolve("applied");
        }
    }

    /// Walks the entries' lengths, since a checksum may end in zeros too.
    private static int lengthWithoutPadding(Path file) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(Files.readAllBytes(file));
        in.skipRawBytes("RaftLog1".length());
        for (int length = in.readRawVarint32(); length > 0; length = in.readRawVarint32()) {
            in.skipRawBytes(length + Integer.BYTES);
        }
        return in.getTotalBytesRead() - 1;
    }

    @AfterEach
    void stop() throws IOException {
        group.close();
    }

    @Test
    void aWriteThatIsCutOffAtAnyByteIsDropped() throws IOException {
        // Format 1 has no mark.
        for (byte[] mark : List.of(marks.get(1), new byte[0])) {
            for (int written = ends.get(1); written < ends.get(2); written++) {
                byte[] shortened = Arrays.copyOf(log, written);
                byte[] padded = Arrays.copyOf(shortened, log.length);
                assertThat(lengthAfterRecovery(shortened, mark)).isEqualTo(ends.get(1));
                assertThat(lengthAfterRecovery(padded, mark))
                        .isEqualTo(ends.get(Arrays.equals(padded, log) ? 2 : 1));
            }
        }
    }

    @Test
    void theReplicaGoesOnFromWhatWasAcknowledged() throws IOException {
        Arrays.fill(log, ends.get(2) - 6, log.length, (byte) 0);
        store(log, marks.get(1));

        group.start(0, ALONE);
        assertThat(group.leader().submit("d")).isEqualTo("abd");
    }

    @Test
    void aLaterPageMayHaveReachedTheDiskWithoutAnEarlierOne() throws IOException {
        Arrays.fill(log, ends.get(0), ends.get(1), (byte) 0);
        assertThat(lengthAfterRecovery(log, marks.get(0))).isEqualTo(ends.get(0));
    }

    @Test
    void damageToAnyAcknowledgedByteIsRefused() {
        for (int at = 0; at < ends.get(2); at++) {
            byte[] damaged = log.clone();
            damaged[at] ^= 0x10;
            assertThatThrownBy(() -> lengthAfterRecovery(damaged, marks.get(2)))
                    .hasMessageContaining("is damaged at entry");
            assertThat(file).hasBinaryContent(damaged);
        }
    }

    @Test
    void soIsTheLossOfAnAcknowledgedEntry() throws IOException {
        store(Arrays.copyOf(log, ends.get(1)), marks.get(2));
        assertThatThrownBy(() -> group.start(0, ALONE))
                .hasMessageContainingAll("cannot be read", file + " is damaged at entry");
    }

    @Test
    void withoutAMarkDamageIsToldByTheWholeEntryAfterIt() {
        log[ends.get(1) - 1] ^= 1;
        assertThatThrownBy(() -> lengthAfterRecovery(log, new byte[0]))
                .hasMessageContaining("is damaged at entry");
    }

    private void store(byte[] content, byte[] mark) throws IOException {
        Files.write(file, content);
        Files.write(markFile, mark);
    }

    private int lengthAfterRecovery(byte[] content, byte[] mark) throws IOException {
        store(content, mark);
        try (LogFolder folder = new LogFolder(group.logOf(0))) {
            folder.recover();
        }
        return (int) Files.size(file);
    }
}
