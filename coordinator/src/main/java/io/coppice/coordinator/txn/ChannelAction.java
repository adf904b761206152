package io.coppice.coordinator.txn;

import org.jspecify.annotations.Nullable;

/// A use of a notification channel, which takes effect when its transaction commits.
public sealed interface ChannelAction {
    record Listen(String channel) implements ChannelAction {}

    /// A null channel is all of them.
    record Unlisten(@Nullable String channel) implements ChannelAction {}

    record Notify(Notification notification) implements ChannelAction {}
}
