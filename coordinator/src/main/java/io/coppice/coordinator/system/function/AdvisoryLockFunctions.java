package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.txn.TransactionSession;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.TypeKind;
import java.util.stream.Stream;

/// Locks on numbers that the application chooses: one `bigint`, or two `integer`s. They hold across coordinators.
public final class AdvisoryLockFunctions {
    private AdvisoryLockFunctions() {}

    @SqlFunction(
            value = "pg_advisory_lock(variadic int8) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes lock(CallSite site, Object[] key) {
        return await(site, key, /* shared= */ false, /* forSession= */ true);
    }

    @SqlFunction(
            value = "pg_try_advisory_lock(variadic int8) bool",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static boolean tryLock(CallSite site, Object[] key) {
        return attempt(site, key, /* shared= */ false, /* forSession= */ true);
    }

    @SqlFunction(
            value = "pg_advisory_lock_shared(variadic int8) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes lockShared(CallSite site, Object[] key) {
        return await(site, key, /* shared= */ true, /* forSession= */ true);
    }

    @SqlFunction(
            value = "pg_try_advisory_lock_shared(variadic int8) bool",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static boolean tryLockShared(CallSite site, Object[] key) {
        return attempt(site, key, /* shared= */ true, /* forSession= */ true);
    }

    @SqlFunction(
            value = "pg_advisory_xact_lock(variadic int8) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes lockForTransaction(CallSite site, Object[] key) {
        return await(site, key, /* shared= */ false, /* forSession= */ false);
    }

    @SqlFunction(
            value = "pg_try_advisory_xact_lock(variadic int8) bool",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static boolean tryLockForTransaction(CallSite site, Object[] key) {
        return attempt(site, key, /* shared= */ false, /* forSession= */ false);
    }

    @SqlFunction(
            value = "pg_advisory_xact_lock_shared(variadic int8) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes lockSharedForTransaction(CallSite site, Object[] key) {
        return await(site, key, /* shared= */ true, /* forSession= */ false);
    }

    @SqlFunction(
            value = "pg_try_advisory_xact_lock_shared(variadic int8) bool",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static boolean tryLockSharedForTransaction(CallSite site, Object[] key) {
        return attempt(site, key, /* shared= */ true, /* forSession= */ false);
    }

    @SqlFunction(
            value = "pg_advisory_unlock(variadic int8) bool",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static boolean unlock(CallSite site, Object[] key) {
        return release(site, key, false);
    }

    @SqlFunction(
            value = "pg_advisory_unlock_shared(variadic int8) bool",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static boolean unlockShared(CallSite site, Object[] key) {
        return release(site, key, true);
    }

    @SqlFunction(
            value = "pg_advisory_unlock_all() void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes unlockAll(CallSite site) {
        SessionView.of(site).transactions().advisoryUnlockAll();
        return Bytes.EMPTY;
    }

    private static Bytes await(CallSite site, Object[] key, boolean shared, boolean forSession) {
        SessionView.of(site).scope().advisoryLock(key(key), shared, forSession, true);
        return Bytes.EMPTY;
    }

    private static boolean attempt(
            CallSite site, Object[] key, boolean shared, boolean forSession) {
        return SessionView.of(site).scope().advisoryLock(key(key), shared, forSession, false);
    }

    private static boolean release(CallSite site, Object[] key, boolean shared) {
        SessionView view = SessionView.of(site);
        boolean held = view.transactions().advisoryUnlock(key(key), shared);
        if (!held) {
            view.warn(
                    SqlError.of(
                            SqlState.WARNING,
                            "you don't own a lock of type %s",
                            shared ? "ShareLock" : "ExclusiveLock"));
        }
        return held;
    }

    private static TransactionSession.AdvisoryKey key(Object[] parts) {
        if (parts.length == 1) {
            return new TransactionSession.AdvisoryKey((Long) parts[0], false);
        }
        if (parts.length > 2
                || !Stream.of(parts)
                        .allMatch(part -> NumberText.fits(TypeKind.INT4, (Long) part))) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "an advisory lock's key is one bigint or two integers");
        }
        return new TransactionSession.AdvisoryKey(
                (Long) parts[0] << Integer.SIZE
                        | Integer.toUnsignedLong(((Long) parts[1]).intValue()),
                true);
    }
}
