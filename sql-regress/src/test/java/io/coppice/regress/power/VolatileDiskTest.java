package io.coppice.regress.power;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A file is replaced by a draft and a rename, with each of the two syncs or without it.
class VolatileDiskTest {
    @TempDir Path folder;

    @Test
    void withBothSyncsTheNewContentSurvivesEveryCut() throws IOException {
        assertThat(outcomes(true, true)).containsExactly("new");
    }

    @Test
    void withoutTheFoldersSyncTheRenameMayBeUndone() throws IOException {
        assertThat(outcomes(true, false)).containsExactlyInAnyOrder("old", "new");
    }

    @Test
    void withoutTheFilesSyncItsContentMayBeLost() throws IOException {
        assertThat(outcomes(false, true)).contains("", "new").doesNotContain("old");
    }

    private Set<String> outcomes(boolean syncsFile, boolean syncsFolder) throws IOException {
        Set<String> outcomes = new HashSet<>();
        Random random = new Random(1);
        for (int cut = 0; cut < 30; cut++) {
            Path root = Files.createDirectory(folder.resolve("disk" + cut));
            Path file = Files.writeString(root.resolve("file"), "old");
            VolatileDisk disk = new VolatileDisk(root);

            Path draft = Files.writeString(root.resolve("draft"), "new");
            disk.file(draft).markNew();
            if (syncsFile) {
                disk.sync(draft);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            if (syncsFolder) {
                disk.sync(root);
            }
            disk.cutPower(random);
            outcomes.add(Files.readString(file, UTF_8));
        }
        return outcomes;
    }
}
