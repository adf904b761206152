package io.coppice.coordinator.system;

import io.coppice.coordinator.txn.HeldLock;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Inet;
import io.coppice.engine.types.TypeKind;
import io.coppice.transport.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What one session is doing. Times are `timestamptz` values.
///
/// @param id the `pid` that clients see
/// @param owner the number under which it holds locks
/// @param statement without any password
public record Activity(
        int id,
        long owner,
        long databaseOid,
        String database,
        String user,
        String application,
        Address client,
        boolean encrypted,
        long sessionStart,
        @Nullable Long transactionStart,
        long statementStart,
        long stateChange,
        String state,
        String statement,
        List<HeldLock> locks) {
    public static Bytes hostOf(Address address) {
        return Inet.parse(TypeKind.INET, address.host()).pack();
    }
}
