package io.coppice.consensus;

import static io.coppice.consensus.JournalGroup.ALONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LocalLogTest {
    /// Of an entry with one letter.
    private static final int ENTRY_BYTES = 33;

    @TempDir Path root;
    private Path folder;
    private Path file;
    private byte[] content;
    private int firstLetter;
    private byte[] markOfSecond;
    private int crashes;

    @BeforeEach
    void write() throws IOException {
        folder = root.resolve("shared");
        try (SharedLog shared = new SharedLog(folder)) {
            LocalLog log = open("x", shared);
            append(log, "a", "b");
            markOfSecond = Files.readAllBytes(folder.resolve("applied"));
            append(log, "c");
        }
        file = Durable.list(folder).getFirst();
        byte[] all = Files.readAllBytes(file);
        firstLetter = ENTRY_BYTES - 1 + ByteBuffer.wrap(all).getInt();
        content = Arrays.copyOf(all, firstLetter + 4 * ENTRY_BYTES);
    }

    @Test
    void aWriteThatIsCutOffAtAnyByteIsDroppedAndTheLogGoesOn() throws IOException {
        for (int written = firstLetter + 2 * ENTRY_BYTES;
                written < firstLetter + 3 * ENTRY_BYTES;
                written++) {
            for (int length : List.of(written, content.length)) {
                Files.write(file, Arrays.copyOf(Arrays.copyOf(content, written), length));
                Files.write(folder.resolve("applied"), markOfSecond);
                try (SharedLog shared = new SharedLog(folder)) {
                    LocalLog log = new LocalLog(root.resolve("x"), shared);
                    assertThat(replay(log, 0)).isEqualTo("ab");
                    append(log, "d");
                }
                assertThat(replay("x", 0)).isEqualTo("abd");
                Files.delete(Durable.list(folder).get(1));
                Files.delete(Durable.list(root.resolve("x")).get(1));
            }
        }
    }

    @Test
    void damageToAnyAcknowledgedByteIsRefused() throws IOException {
        for (int at = 0; at < firstLetter + 3 * ENTRY_BYTES; at++) {
            byte[] damaged = content.clone();
            damaged[at] ^= 0x10;
            Files.write(file, damaged);
            String cause =
                    "is damaged at entry "
                            + (at < firstLetter ? 1 : (at - firstLetter) / ENTRY_BYTES + 2);
            assertThatThrownBy(() -> new SharedLog(folder)).hasMessageContaining(cause);
            assertThatThrownBy(() -> replay("x", 0)).hasMessageContaining(cause);
        }
    }

    @Test
    void soIsTheLossOfAFileOrOfTheFolder() throws IOException {
        Files.delete(file);
        assertThatThrownBy(() -> replay("x", 2)).hasMessageContaining("is damaged at entry 1");
        Durable.deleteTree(folder);
        assertThatThrownBy(() -> replay("x", 2)).hasMessageContaining("which is missing");
        try (SharedLog other = new SharedLog(folder)) {
            append(open("y", other), "p");
        }
        assertThatThrownBy(() -> replay("x", 2)).hasMessageContaining("is damaged at entry 1");
    }

    @Test
    void anEntryThatWasNotSyncedIsDurableWithTheNextOfAnyGroup() throws IOException {
        try (SharedLog shared = new SharedLog(folder)) {
            LocalLog first = open("x", shared);
            LocalLog second = open("y", shared);
            append(second, "p");
            first.commit(1, ByteString.copyFromUtf8("d"), Durability.WITH_NEXT, () -> {});
            assertThat(replay("x", 0)).isEqualTo("abc");
            append(second, "q");
            assertThat(replay("x", 0)).isEqualTo("abcd");
            assertThat(replay("y", 0)).isEqualTo("pq");
        }
    }

    @Test
    void eachGroupAppliesConcurrentCommitsInTheOrderOfItsReplay() throws IOException {
        Map<String, StringBuilder> applied =
                Map.of("y", new StringBuilder(), "z", new StringBuilder());
        try (SharedLog shared = new SharedLog(folder);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            for (String group : applied.keySet()) {
                LocalLog log = open(group, shared);
                for (String letter : List.of("p", "q", "r", "s")) {
                    Durability durability =
                            letter.equals("p") ? Durability.WITH_NEXT : Durability.IMMEDIATE;
                    var _ =
                            threads.submit(
                                    () -> {
                                        for (int i = 0; i < 100; i++) {
                                            log.commit(
                                                    1,
                                                    ByteString.copyFromUtf8(letter),
                                                    durability,
                                                    () -> applied.get(group).append(letter));
                                        }
                                        shared.flush();
                                        return null;
                                    });
                }
            }
        }
        for (String group : applied.keySet()) {
            assertThat(replay(group, 0)).hasSize(400).isEqualTo(applied.get(group).toString());
        }
    }

    @Test
    void aFileIsKeptUntilEveryGroupHasACheckpointPastItEvenOneThatIsNotOpen() throws IOException {
        try (SharedLog shared = new SharedLog(folder)) {
            LocalLog other = open("y", shared);
            append(other, "p");
            other.purge();
            assertThat(replay("x", 0)).isEqualTo("abc");
            open("x", shared).purge();
            assertThat(file).doesNotExist();
        }
        assertThat(folder).doesNotExist();
    }

    @Test
    void aGroupWhoseFolderIsAwayKeepsItsEntriesUnlessItWasErased() throws IOException {
        Files.move(root.resolve("x"), root.resolve("away"));
        try (SharedLog shared = new SharedLog(folder)) {
            LocalLog other = open("y", shared);
            append(other, "p");
            other.purge();
        }
        Files.move(root.resolve("away"), root.resolve("x"));
        assertThat(replay("x", 0)).isEqualTo("abc");

        try (SharedLog shared = new SharedLog(folder)) {
            shared.erase(root.resolve("x"));
        }
        assertThat(replay("x", 0)).isEqualTo("abc");
        Durable.deleteTree(root.resolve("x"));
        new SharedLog(folder).close();
        assertThat(folder).doesNotExist();
    }

    @Test
    void aWriteThatFailedIsMadeAgainInANewFile() throws IOException {
        try (SharedLog shared = new SharedLog(folder)) {
            LocalLog log = open("x", shared);
            append(log, "d");
            Thread.currentThread().interrupt(); // This closes the file under the write.
            assertThatThrownBy(() -> append(log, "e")).isInstanceOf(IOException.class);
            assertThat(Thread.interrupted()).isTrue();

            LocalLog reopened = new LocalLog(root.resolve("x"), shared);
            assertThat(replay(reopened, 0)).isEqualTo("abcde");
            append(reopened, "f");
        }
        assertThat(replay("x", 0)).isEqualTo("abcdef");
    }

    @Test
    void replayStartsAfterTheCheckpoint() throws IOException {
        assertThat(replay("x", 2)).isEqualTo("c");
        assertThat(replay("x", 3)).isEmpty();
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
        assertThat(group.logOf(0).resolve("local")).isEmptyDirectory();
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
            assertThat(group.logOf(0).resolve("local")).isEmptyDirectory();
            assertThat(group.folderOf(0).resolve("shared")).doesNotExist();

            group.start(0, ALONE);
            assertThat(group.leader().submit("b")).isEqualTo("ab");
        }
    }

    /// Starts a copy of the folder as it is while the group runs.
    private JournalGroup crash(JournalGroup running, boolean logsLocally) throws IOException {
        JournalGroup next = new JournalGroup(root.resolve("crash-" + ++crashes));
        Files.createDirectories(next.folderOf(0));
        JournalGroup.await(() -> copy(running.folderOf(0), next.folderOf(0)));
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
            log.commit(1, ByteString.copyFromUtf8(letter), Durability.IMMEDIATE, () -> {});
        }
    }

    private static String replay(LocalLog log, long checkpointed) throws IOException {
        log.recover(checkpointed);
        StringBuilder text = new StringBuilder();
        for (SharedLogFiles.Entry entry; (entry = log.takeRecoveredBefore(2)) != null; ) {
            text.append(entry.content().toStringUtf8());
        }
        return text.toString();
    }

    private LocalLog open(String group, SharedLog shared) throws IOException {
        LocalLog log = new LocalLog(root.resolve(group), shared);
        replay(log, 0);
        return log;
    }

    private String replay(String group, long checkpointed) throws IOException {
        return replay(new LocalLog(root.resolve(group), null), checkpointed);
    }
}
