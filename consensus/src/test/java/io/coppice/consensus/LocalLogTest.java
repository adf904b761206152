package io.coppice.consensus;

import static io.coppice.consensus.JournalGroup.ALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LocalLogTest {
    /// Of an entry with one letter.
    private static final int ENTRY_BYTES = 25;

    @TempDir Path root;
    private Path folder;
    private Path file;
    private byte[] content;
    private byte[] markOfSecond;
    private int crashes;

    @BeforeEach
    void write() throws IOException {
        folder = root.resolve("local");
        try (LocalLog log = new LocalLog(folder)) {
            log.recover(0);
            append(log, "a", "b");
            markOfSecond = Files.readAllBytes(folder.resolve("applied"));
            append(log, "c");
        }
        file = Durable.list(folder).getFirst();
        content = Arrays.copyOf(Files.readAllBytes(file), 4 * ENTRY_BYTES);
    }

    @Test
    void aWriteThatIsCutOffAtAnyByteIsDroppedAndTheLogGoesOn() throws IOException {
        for (int written = 2 * ENTRY_BYTES; written < 3 * ENTRY_BYTES; written++) {
            for (int length : List.of(written, content.length)) {
                Files.write(file, Arrays.copyOf(Arrays.copyOf(content, written), length));
                Files.write(folder.resolve("applied"), markOfSecond);
                try (LocalLog log = new LocalLog(folder)) {
                    assertThat(replay(log, 0)).isEqualTo("ab");
                    append(log, "d");
                }
                assertThat(replay(new LocalLog(folder), 0)).isEqualTo("abd");
                Files.delete(Durable.list(folder).get(1));
            }
        }
    }

    @Test
    void damageToAnyAcknowledgedByteIsRefused() throws IOException {
        for (int at = 0; at < 3 * ENTRY_BYTES; at++) {
            byte[] damaged = content.clone();
            damaged[at] ^= 0x10;
            Files.write(file, damaged);
            assertThatThrownBy(() -> new LocalLog(folder).recover(0))
                    .hasMessageContaining("is damaged at entry " + (at / ENTRY_BYTES + 1));
        }
    }

    @Test
    void anEntryThatWasNotSyncedMayBeLostUntilALaterOneIs() throws IOException {
        try (LocalLog log = new LocalLog(folder)) {
            replay(log, 0);
            log.append(1, ByteString.copyFromUtf8("d"), Durability.WITH_NEXT);
            log.append(1, ByteString.copyFromUtf8("e"), Durability.WITH_NEXT);
            Path second = Durable.list(folder).get(1);
            try (FileChannel damage = FileChannel.open(second, StandardOpenOption.WRITE)) {
                damage.write(ByteBuffer.allocate(ENTRY_BYTES), 0);
            }
            assertThat(replay(new LocalLog(folder), 0)).isEqualTo("abc");

            append(log, "f");
            assertThatThrownBy(() -> new LocalLog(folder).recover(0))
                    .hasMessageContaining("is damaged at entry 4");
        }
    }

    @Test
    void soIsTheLossOfAFile() throws IOException {
        Files.delete(file);
        assertThatThrownBy(() -> new LocalLog(folder).recover(2))
                .hasMessageContaining("is damaged at entry 3");
    }

    @Test
    void replayStartsAfterTheCheckpoint() throws IOException {
        assertThat(replay(new LocalLog(folder), 2)).isEqualTo("c");
        assertThat(replay(new LocalLog(folder), 3)).isEmpty();
    }

    @Test
    void theTwoLogsAreReplayedInTheirOrderAcrossCheckpointsAndCrashes() throws IOException {
        JournalGroup group = new JournalGroup(root.resolve("first"));
        group.start(0, ALONE);
        group.leader().submit("a");

        group = crash(group, true);
        group.leader().submit("b");
        group = crash(group, false);
        group.leader().submit("c");
        group = crash(group, true);
        group.leader().submit("d");
        group.leader().snapshot();
        group.leader().submit("e");
        group = crash(group, true);
        assertThat(group.leader().submit("f")).isEqualTo("abcdef");

        group = crash(group, false);
        group.leader().snapshot();
        assertThat(group.logOf(0).resolve("local")).doesNotExist();
        group = crash(group, true);
        assertThat(group.leader().submit("g")).isEqualTo("abcdefg");
        group.close();
    }

    @Test
    void aCleanStopLeavesNothingToReplay() throws IOException {
        try (JournalGroup group = new JournalGroup(root.resolve("group"))) {
            group.logsLocally = true;
            group.start(0, ALONE);
            group.leader().snapshot();
            group.leader().submit("a");
            group.stop(0);
            assertThat(Durable.list(group.logOf(0).resolve("local"))).hasSize(1);

            group.start(0, ALONE);
            assertThat(group.leader().submit("b")).isEqualTo("ab");
        }
    }

    /// Starts a copy of the folder as it is while the group runs.
    private JournalGroup crash(JournalGroup running, boolean logsLocally) throws IOException {
        JournalGroup next = new JournalGroup(root.resolve("crash-" + ++crashes));
        Files.createDirectories(next.folderOf(0));
        JournalGroup.await(() -> copy(running.logOf(0), next.logOf(0)));
        running.close();
        next.logsLocally = logsLocally;
        next.start(0, ALONE);
        return next;
    }

    /// Returns false if a file went meanwhile, as an old snapshot does in the background.
    private static boolean copy(Path source, Path target) {
        try {
            Durable.deleteTree(target);
            for (Path path : Durable.deepestFirst(source).reversed()) {
                Files.copy(path, target.resolve(source.relativize(path)));
            }
            return true;
        } catch (IOException | UncheckedIOException _) {
            return false;
        }
    }

    private static void append(LocalLog log, String... letters) throws IOException {
        for (String letter : letters) {
            log.append(1, ByteString.copyFromUtf8(letter), Durability.IMMEDIATE);
        }
    }

    private static String replay(LocalLog log, long checkpointed) throws IOException {
        log.recover(checkpointed);
        StringBuilder text = new StringBuilder();
        for (LocalLog.Entry entry; (entry = log.takeRecoveredBefore(2)) != null; ) {
            text.append(entry.content().toStringUtf8());
        }
        return text.toString();
    }
}
