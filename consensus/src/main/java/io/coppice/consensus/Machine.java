package io.coppice.consensus;

import java.io.IOException;
import java.nio.file.Path;

/// The state that a group replicates. One thread calls [#apply], [#checkpoint] and [#restore].
///
/// @param <C> the commands in the log
public interface Machine<C> extends AutoCloseable {
    /// Where an entry stands in the log. Commands may share one; no checkpoint comes between them.
    record Position(long term, long index) {}

    /// Never empty.
    byte[] encode(C command);

    C decode(byte[] entry);

    /// The index of the last entry whose effects the state holds, or -1. Replay starts after it.
    long appliedIndex();

    /// Applies a committed command, the same way on every replica. The result goes to the submitter.
    /// A command that is refused returns its refusal: an exception stops this replica.
    Object apply(Position position, C command);

    /// Makes the state durable as of `index` and leaves a self-contained copy in the empty `folder`.
    void checkpoint(long index, Path folder) throws IOException;

    /// Says that the last checkpoint has replaced the log before it, so that what only replay needed can go.
    default void checkpointIsDurable() throws IOException {}

    /// Replaces the state with the copy that [#checkpoint] made, here or on another replica.
    void restore(Path folder) throws IOException;

    /// Tells a former leader to forget what only a leader knows. Called from any thread.
    void leadershipLost();

    @Override
    void close();
}
