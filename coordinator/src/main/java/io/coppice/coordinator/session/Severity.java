package io.coppice.coordinator.session;

import io.coppice.coordinator.settings.Settings;
import java.util.Locale;

/// How much a message to the client matters, least first.
public enum Severity {
    DEBUG,
    LOG,
    INFO,
    NOTICE,
    WARNING,
    ERROR,
    FATAL;

    boolean isShownUnder(Settings settings) {
        String least = settings.get("client_min_messages");
        return this == INFO
                || compareTo(
                                least.startsWith("debug")
                                        ? DEBUG
                                        : valueOf(least.toUpperCase(Locale.ROOT)))
                        >= 0;
    }
}
