package io.coppice.datanode.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.consensus.Durable;
import io.coppice.datanode.rows.NodeIndexes;
import io.coppice.datanode.rows.SegmentFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupFilesTest {
    private static final int PIECE = SegmentStager.PIECE_BYTES;
    private static final long TERM = 3;
    private static final long WHOLE = 1;
    private static final long GROWING = 2;

    @TempDir Path folder;

    @Test
    void aCheckpointCopiesOnlyTheFilesThatMayYetGrow() throws IOException {
        byte[] content = new byte[PIECE + 10];
        new Random(1).nextBytes(content);
        byte[] first = Arrays.copyOf(content, PIECE);
        byte[] last = Arrays.copyOfRange(content, PIECE, content.length);
        Path root = folder.resolve("group");
        Path checkpoint = Files.createDirectory(folder.resolve("checkpoint"));

        try (NodeFolder node =
                        NodeFolder.open(folder.resolve("node"), Topology.Role.DATANODE, true);
                NodeIndexes indexes = new NodeIndexes(folder.resolve("indexes"), node.disk())) {
            GroupFiles files = new GroupFiles(root, indexes);
            files.write(new GroupCommand.Piece(TERM, WHOLE, 0, first));
            files.write(new GroupCommand.Piece(TERM, WHOLE, PIECE, last));
            files.write(new GroupCommand.Piece(TERM, GROWING, 0, first));
            files.saveArriving(TERM, checkpoint);
            files.write(new GroupCommand.Piece(TERM, GROWING, PIECE, last));

            Path whole =
                    root.resolve("incoming/" + TERM).resolve(SegmentFolder.fileName(WHOLE, "seg"));
            assertThat(
                            Files.isSameFile(
                                    whole,
                                    checkpoint.resolve(SegmentFolder.fileName(WHOLE, "part"))))
                    .isTrue();
            assertThat(checkpoint.resolve(SegmentFolder.fileName(GROWING, "part"))).hasSize(PIECE);

            GroupFiles restarted = new GroupFiles(root, indexes);
            restarted.restore(TERM, Durable.list(checkpoint));
            restarted.write(new GroupCommand.Piece(TERM, GROWING, PIECE, last));
            assertThat(Arrays.mismatch(restarted.read(TERM, WHOLE), content)).isEqualTo(-1);
            assertThat(Arrays.mismatch(restarted.read(TERM, GROWING), content)).isEqualTo(-1);
        }
    }
}
