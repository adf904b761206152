package io.coppice.engine.types;

import java.time.ZoneId;
import java.time.ZoneOffset;

/// What reading a date or time depends on: the session's zone, and the instant that `now` means.
public record TimeContext(ZoneId zone, long now) {
    public static final TimeContext UTC = new TimeContext(ZoneOffset.UTC, 0);
}
