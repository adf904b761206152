package io.coppice.cli.console;

import java.io.PrintWriter;

/// Shows on a terminal how far a command has come, and leaves nothing behind.
public final class ProgressBar implements AutoCloseable {
    private final PrintWriter screen = Messages.standardError();
    private final boolean visible = Prompt.isTerminal();

    /// @param share from 0 to 1; more counts as 1
    public void show(double share) {
        double bounded = Math.min(1, share);
        draw(PlanAdvice.bar(bounded) + " " + (int) (100 * bounded) + "%");
    }

    @Override
    public void close() {
        draw("\033[K");
    }

    private void draw(String line) {
        if (visible) {
            screen.append('\r').append(line).flush();
        }
    }
}
