package io.coppice.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotStoreTest {
    private static final TermIndex OLD = TermIndex.valueOf(1, 5);
    private static final TermIndex NEW = TermIndex.valueOf(2, 9);

    @TempDir Path root;

    /// The steps of an installation, in order. Those after the first are Ratis's.
    enum Step {
        ARRIVED,
        KEPT,
        OLD_MOVED_ASIDE,
        NEW_MOVED_IN,
        NEW_LOST_ITS_CONTENT
    }

    @ParameterizedTest
    @EnumSource
    void anInstallationThatIsCutOffLeavesOneWholeSnapshot(Step last) throws IOException {
        SnapshotStore store = storeWithOld();
        Path transfer = root.resolve("tmp/snapshot-x");
        Files.writeString(Files.createDirectories(transfer.resolve("2_9")).resolve("index"), "9");
        if (last.compareTo(Step.KEPT) >= 0) {
            store.keepArrived("x");
        }
        if (last.compareTo(Step.OLD_MOVED_ASIDE) >= 0) {
            Files.move(root.resolve("sm"), root.resolve("sm.tmp1"));
        }
        if (last.compareTo(Step.NEW_MOVED_IN) >= 0) {
            Files.move(transfer, root.resolve("sm"));
        }
        if (last == Step.NEW_LOST_ITS_CONTENT) {
            Files.delete(root.resolve("sm/2_9/index"));
        }

        SnapshotStore recovered = new SnapshotStore(root);
        recovered.recover();
        TermIndex expected = last == Step.ARRIVED ? OLD : NEW;
        assertThat(recovered.index()).isEqualTo(expected.getIndex());
        assertThat(recovered.folderOf(expected).resolve("index"))
                .hasContent("" + expected.getIndex());
        assertThat(Durable.list(root)).containsExactly(root.resolve("sm"));
    }

    @Test
    void damagedVotersAreNotTakenForNone() throws IOException {
        SnapshotStore store = storeWithOld();
        assertThat(store.voters().getIndex()).isEqualTo(3);

        Files.write(root.resolve("sm/1_5.voters"), new byte[2]);
        assertThatThrownBy(store::voters).hasMessageContaining("is damaged");
    }

    private SnapshotStore storeWithOld() throws IOException {
        SnapshotStore store = new SnapshotStore(root);
        store.recover();
        store.take(
                OLD, new Journal(), LogEntryProto.newBuilder().setTerm(1).setIndex(3).build(), 0);
        return store;
    }
}
