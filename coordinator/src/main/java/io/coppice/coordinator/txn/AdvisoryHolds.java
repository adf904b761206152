package io.coppice.coordinator.txn;

import java.util.ArrayList;
import java.util.List;

/// The advisory locks that a statement has taken for its session. An attempt finds those of the earlier
/// ones here, so that starting again takes none twice.
final class AdvisoryHolds {
    private final List<LockGrant> ofThisAttempt = new ArrayList<>(0);
    private final List<LockGrant> ofEarlierAttempts = new ArrayList<>(0);

    synchronized void add(LockGrant grant) {
        ofThisAttempt.add(grant);
    }

    /// Takes over a lock like `wanted` that an earlier attempt has left, if there is one.
    synchronized boolean reuse(LockGrant wanted, ClientSession session) {
        for (LockGrant held : ofEarlierAttempts) {
            if (held.key().equals(wanted.key())
                    && held.mode() == wanted.mode()
                    && session.holds(held)) {
                ofEarlierAttempts.remove(held);
                ofThisAttempt.add(held);
                return true;
            }
        }
        return false;
    }

    synchronized void startAgain() {
        ofEarlierAttempts.addAll(ofThisAttempt);
        ofThisAttempt.clear();
    }
}
