package io.coppice.consensus;

import org.jspecify.annotations.Nullable;

/// This replica cannot act as the leader now.
public final class NotLeader extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean outcomeUnknown;

    private NotLeader(String message, @Nullable Throwable cause, boolean outcomeUnknown) {
        super(message, cause);
        this.outcomeUnknown = outcomeUnknown;
    }

    static NotLeader refused(int group) {
        return new NotLeader("this node does not lead group " + group, null, false);
    }

    static NotLeader afterSubmitting(int group, @Nullable Throwable cause) {
        return new NotLeader("group " + group + " did not confirm an entry", cause, true);
    }

    /// Whether the command had been submitted, and so may yet be applied.
    public boolean outcomeUnknown() {
        return outcomeUnknown;
    }
}
