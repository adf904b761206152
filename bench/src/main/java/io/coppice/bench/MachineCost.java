package io.coppice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/// What has been spent so far: on the loopback interface by anyone, and on processors by the servers that
/// this process has started. It needs Linux.
record MachineCost(long packets, long bytes, Duration processor) {
    static MachineCost now() throws IOException {
        String loopback =
                Files.readAllLines(Path.of("/proc/net/dev")).stream()
                        .map(String::strip)
                        .filter(line -> line.startsWith("lo:"))
                        .findFirst()
                        .orElseThrow();
        String[] received = loopback.substring("lo:".length()).strip().split(" +", -1);
        Duration processor =
                ProcessHandle.current()
                        .children()
                        .flatMap(server -> server.info().totalCpuDuration().stream())
                        .reduce(Duration.ZERO, Duration::plus);
        return new MachineCost(Long.parseLong(received[1]), Long.parseLong(received[0]), processor);
    }

    /// Cells of a table: what each transaction has cost since an earlier time.
    String perTransaction(MachineCost before, double transactions) {
        return String.format(
                Locale.ROOT,
                "%.1f | %.0f | %.2f",
                (packets - before.packets) / transactions,
                (bytes - before.bytes) / transactions,
                processor.minus(before.processor).toNanos() / 1e6 / transactions);
    }
}
