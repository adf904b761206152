package io.coppice.coordinator.wire;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The messages of one connection. Its own thread reads the socket, so that a statement costs no
/// hand-off. While that thread is long at work a lookout reads ahead, to notice a client that vanishes.
final class MessageInput {
    private static final int MAX_BYTES_AHEAD = 2 << 20;
    private static final int OVERHEAD_BYTES = 64;
    private static final long BUSY_MILLIS_BEFORE_LOOKOUT = 200;

    private final ClientSocket socket;
    private final MessageReader reader;
    private final CompletableFuture<Boolean> vanished = new CompletableFuture<>();
    private final ArrayDeque<Message> ahead = new ArrayDeque<>();
    private int bytesAhead;

    /// Whether a thread is in [MessageReader#read].
    private boolean reading;

    /// Notifying nobody is not free: it is a call into the JVM for every message.
    private boolean ownerWaits;

    private boolean ended;
    private boolean timedOut;

    /// Whether the connection's thread is in [#take], or else at work.
    private boolean taking = true;

    private long timeoutMillis;

    /// When the timer first saw that thread as it is now, which spares each message a look at the clock.
    private @Nullable Long sinceNanos;

    MessageInput(ClientSocket socket, @Nullable ServerCertificate certificate) {
        this.socket = socket;
        reader = new MessageReader(socket, certificate);
    }

    /// Runs `action` if the client goes without saying so.
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the action.
    void onVanish(Runnable action) {
        vanished.thenRun(action);
    }

    /// Allows messages of full size, once the client has logged in.
    void trust() {
        reader.trust();
    }

    /// The next message, or null if none came in time. After the last, it is [Message#GONE].
    ///
    /// @param timeoutMillis zero to wait for ever
    @Nullable Message take(long timeoutMillis) {
        if (claimForOwner(timeoutMillis)) {
            readOne();
        }
        return takeQueued();
    }

    /// Makes the reader see the end of the connection after the messages that have been read.
    void end() {
        synchronized (this) {
            ended = true;
            notifyAll();
        }
        socket.stopReading();
    }

    /// Ends a wait that has timed out, or posts a lookout. The server's timer calls this.
    synchronized void watch() {
        if (sinceNanos == null) {
            sinceNanos = System.nanoTime();
        } else if (taking && !ended && timeoutMillis > 0 && hasLasted(timeoutMillis)) {
            timedOut = true;
            end();
        } else if (claimForLookout()) {
            Thread.ofPlatform().name("lookout").daemon().start(this::lookOut);
        }
    }

    private void lookOut() {
        do {
            readOne();
        } while (claimForLookout());
    }

    private synchronized boolean claimForLookout() {
        boolean due =
                !reading
                        && !taking
                        && !ended
                        && bytesAhead < MAX_BYTES_AHEAD
                        && hasLasted(BUSY_MILLIS_BEFORE_LOOKOUT);
        reading |= due;
        return due;
    }

    private boolean hasLasted(long millis) {
        return sinceNanos != null
                && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sinceNanos) >= millis;
    }

    /// Returns false if there is no need to read, perhaps because a lookout has.
    private synchronized boolean claimForOwner(long timeoutMillis) {
        this.timeoutMillis = timeoutMillis;
        taking = true;
        sinceNanos = null;
        try {
            while (reading && ahead.isEmpty() && !ended) {
                ownerWaits = true;
                wait();
                ownerWaits = false;
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("sessions are cancelled by flag, never interrupted", e);
        }
        boolean due = ahead.isEmpty() && !ended;
        reading |= due;
        return due;
    }

    private synchronized @Nullable Message takeQueued() {
        taking = false;
        sinceNanos = null;
        if (timedOut) {
            return null;
        }
        Message message = ahead.poll();
        if (message == null) {
            return Message.empty(Message.GONE);
        }
        bytesAhead -= message.body().length + OVERHEAD_BYTES;
        return message;
    }

    private void readOne() {
        Message message = Message.empty(Message.GONE);
        try {
            message = reader.read();
        } finally {
            if (queue(message)) {
                vanished.complete(true);
            }
        }
    }

    /// Returns whether the message shows that the client has vanished.
    private synchronized boolean queue(Message message) {
        boolean unannounced = !ended && message.type() == Message.GONE;
        ended |= message.isLast();
        reading = false;
        ahead.add(message);
        bytesAhead += message.body().length + OVERHEAD_BYTES;
        if (ownerWaits) {
            notifyAll();
        }
        return unannounced;
    }
}
