package io.coppice.regress.power;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Cuts this JVM's power when a seed arrives on its standard input.
///
/// Most cuts fall just before a sync, where there is most to lose.
public final class PowerSwitch {
    /// The exit code after a cut.
    public static final int CUT = 86;

    static final String FOLDER = "coppice.powerCut.folder";
    private static final String IGNORED = "coppice.powerCut.ignoredSyncs";
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private final VolatileDisk disk;
    private final @Nullable Pattern ignored;
    private @Nullable Random random;
    private boolean onlyFolders;
    private int syncsLeft;

    PowerSwitch(VolatileDisk disk) {
        this.disk = disk;
        ignored =
                Optional.ofNullable(System.getProperty(IGNORED)).map(Pattern::compile).orElse(null);
        Thread.ofPlatform().name("power-switch").daemon().start(this::awaitOrder);
    }

    /// The options of a JVM whose power can be cut.
    ///
    /// @param ignoredSyncs finds the paths whose syncs are to have no effect
    public static List<String> jvmOptions(Path folder, @Nullable String ignoredSyncs) {
        List<String> options = new ArrayList<>();
        options.add(
                "-Djava.nio.file.spi.DefaultFileSystemProvider=" + WatchedProvider.class.getName());
        options.add("-D" + FOLDER + "=" + folder.toAbsolutePath());
        if (ignoredSyncs != null) {
            options.add("-D" + IGNORED + "=" + ignoredSyncs);
        }
        return options;
    }

    /// Call before each sync, which counts only if this returns true.
    boolean admitsSync(Path path, boolean isFolder) {
        synchronized (disk) {
            if (random != null && (isFolder || !onlyFolders) && syncsLeft-- == 0) {
                cut(random);
            }
        }
        return ignored == null || !ignored.matcher(path.toString()).find();
    }

    private void awaitOrder() {
        try {
            String seed = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            if (seed != null) {
                Random choices = new Random(Long.parseLong(seed));
                synchronized (disk) {
                    random = choices;
                    onlyFolders = choices.nextBoolean();
                    syncsLeft = choices.nextInt(10);
                }
                Thread.sleep(LONGEST_WAIT);
                cut(choices);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("the power switch has failed", e);
        }
    }

    /// No other thread changes a file from here on, as each needs the monitor.
    private void cut(Random choices) {
        synchronized (disk) {
            try {
                disk.cutPower(choices);
                Runtime.getRuntime().halt(CUT);
            } catch (IOException | RuntimeException e) {
                System.err.println("The power cut has failed: " + e);
                Runtime.getRuntime().halt(1);
            }
        }
    }
}
