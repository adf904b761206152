package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;

/// One hold of a table or advisory lock.
///
/// @param ticket unique within its session
/// @param lease its coordinator's when it was asked for, or zero if it does not end with that
record LockGrant(int coordinator, long lease, long session, long ticket, Key key, TableLock mode) {
    enum Space {
        /// A table, view, sequence or database, by oid.
        OBJECT,
        /// The hash of a name that is being taken.
        NAME,
        /// Where the tables of a colocation lie, or with `ServingGroups.OID` all tables. DDL shares it.
        PLACEMENT,
        /// Shared by all who write to tables that move together, so that one lock can stop them.
        WRITERS,
        ADVISORY,
        ADVISORY_PAIR
    }

    record Key(Space space, long container, long value) {
        static Key of(long oid) {
            return new Key(Space.OBJECT, 0, oid);
        }

        static Key placement(long colocation) {
            return new Key(Space.PLACEMENT, 0, colocation);
        }

        static Key writersOf(Table table) {
            return new Key(
                    Space.WRITERS,
                    0,
                    table.distribution() instanceof Distribution.Hashed hashed
                            ? hashed.colocation()
                            : ServingGroups.OID);
        }
    }

    /// The modes of plain reads and writes never conflict with each other, so they are held only on
    /// their own coordinator. Any stronger one is held on every coordinator.
    boolean isLocal() {
        return mode.compareTo(TableLock.ROW_EXCLUSIVE) <= 0;
    }

    boolean conflictsWith(LockGrant other) {
        return session != other.session && mode.conflictsWith(other.mode);
    }
}
