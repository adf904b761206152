package io.coppice.coordinator.procedural;

import io.coppice.catalog.print.Naming;
import java.util.ArrayList;
import java.util.List;

/// The calls of functions that a session has under way, for `PG_CONTEXT`. A query's tasks make them from several threads.
public final class CallStack {
    public interface Frame {
        /// What it is doing now, as lines of a context, the innermost first.
        List<String> lines(Naming naming);
    }

    private final List<Frame> frames = new ArrayList<>();

    public synchronized void push(Frame frame) {
        frames.add(frame);
    }

    public synchronized void pop(Frame frame) {
        frames.remove(frames.lastIndexOf(frame));
    }

    /// The lines of the calls that have led to one, the innermost first.
    synchronized List<String> around(Frame frame, Naming naming) {
        return frames.subList(0, frames.lastIndexOf(frame)).reversed().stream()
                .flatMap(each -> each.lines(naming).stream())
                .toList();
    }
}
