package io.coppice.coordinator.session;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;

/// Which values travel in binary: no code means text, one code is for all, or there is one for each.
public record FormatCodes(List<Integer> codes) {
    public static final FormatCodes TEXT = new FormatCodes(List.of());

    public FormatCodes {
        for (int code : codes) {
            if (code > 1) {
                throw SqlError.of(
                        SqlState.INVALID_PARAMETER_VALUE, "unsupported format code: %d", code);
            }
        }
    }

    public boolean isBinary(int index) {
        return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index) == 1;
    }

    void checkCount(int count, String noun) {
        if (codes.size() > 1 && codes.size() != count) {
            throw SqlError.of(
                    SqlState.PROTOCOL_VIOLATION,
                    "bind message has %d formats but %d %s",
                    codes.size(),
                    count,
                    noun);
        }
    }
}
