package io.coppice.coordinator.txn;

/// One hold of a table or advisory lock.
///
/// @param ticket unique within its session
record Grant(int coordinator, long session, long ticket, Key key, TableLock mode) {
    enum Space {
        /// A table, view, sequence or database, by oid.
        OBJECT,
        /// The hash of a name that is being taken.
        NAME,
        ADVISORY,
        ADVISORY_PAIR
    }

    record Key(Space space, long container, long value) {
        static Key of(long oid) {
            return new Key(Space.OBJECT, 0, oid);
        }
    }

    /// The modes of plain reads and writes never conflict with each other, so they are held only on
    /// their own coordinator. Any stronger one is held on every coordinator.
    boolean isLocal() {
        return mode.compareTo(TableLock.ROW_EXCLUSIVE) <= 0;
    }

    boolean conflictsWith(Grant other) {
        return session != other.session && mode.conflictsWith(other.mode);
    }
}
