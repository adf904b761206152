package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;

/// The errors of reading one text as a date, time or interval.
record TimeErrors(String text, String typeName) {
    void require(boolean wellFormed) {
        if (!wellFormed) {
            throw invalid();
        }
    }

    /// @param digits nothing else
    int integer(String digits) {
        try {
            return Integer.parseInt(digits);
        } catch (NumberFormatException _) {
            throw fieldOutOfRange();
        }
    }

    SqlError invalid() {
        return SqlError.of(
                SqlState.INVALID_DATETIME_FORMAT,
                "invalid input syntax for type %s: \"%s\"",
                typeName,
                text);
    }

    SqlError fieldOutOfRange() {
        return SqlError.of(
                SqlState.DATETIME_FIELD_OVERFLOW,
                "date/time field value out of range: \"%s\"",
                text);
    }

    SqlError outOfRange(String kind) {
        return SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "%s out of range: \"%s\"", kind, text);
    }

    SqlError offsetOutOfRange() {
        return SqlError.of(
                SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE,
                "time zone displacement out of range: \"%s\"",
                text);
    }
}
