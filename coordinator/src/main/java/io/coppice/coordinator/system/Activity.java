package io.coppice.coordinator.system;

import io.coppice.catalog.model.Database;
import org.jspecify.annotations.Nullable;

/// What one session is doing. Times are `timestamptz` values.
public record Activity(
        int id,
        Database database,
        String application,
        long sessionStart,
        @Nullable Long transactionStart,
        long statementStart,
        String state,
        String statement) {}
