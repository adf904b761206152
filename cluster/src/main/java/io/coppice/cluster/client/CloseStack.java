package io.coppice.cluster.client;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The parts of a node, which are closed in the reverse of the order in which they were started.
public final class CloseStack implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CloseStack.class);

    private final Deque<AutoCloseable> started = new ConcurrentLinkedDeque<>();

    public <T extends AutoCloseable> T add(T part) {
        started.push(part);
        return part;
    }

    /// One part's failure does not keep the others from closing.
    @Override
    public void close() {
        for (AutoCloseable part = started.poll(); part != null; part = started.poll()) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("A part of this node did not stop cleanly", e);
            }
        }
    }
}
