package io.coppice.coordinator.settings;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/// The values that an operator gives when a coordinator starts. They are its sessions' defaults.
public record ServerSettings(Map<String, String> values) {
    public static final ServerSettings DEFAULTS = new ServerSettings(Map.of());

    /// @throws SqlError for an unknown name or a bad value
    public static ServerSettings of(Map<String, String> given) {
        Map<String, String> checked = new HashMap<>();
        given.forEach(
                (name, value) -> {
                    Setting setting = Settings.named(name);
                    SettingDomain domain =
                            setting.domain() instanceof SettingDomain.AtStart(SettingDomain allowed)
                                    ? allowed
                                    : setting.domain();
                    checked.put(setting.key(), domain.normalize(setting.name(), value));
                });
        return new ServerSettings(Map.copyOf(checked));
    }

    public int maxConnections() {
        return Integer.parseInt(get("max_connections"));
    }

    public Duration loginTime() {
        long millis = millis("authentication_timeout");
        return millis == 0 ? Duration.ofDays(1) : Duration.ofMillis(millis);
    }

    /// Zero if no statement is logged.
    public long slowStatementMillis() {
        return millis("coppice.log_slower_than");
    }

    private long millis(String key) {
        return SettingDomain.Quantity.MILLISECONDS.amount(key, get(key));
    }

    private String get(String key) {
        return values.getOrDefault(key, Settings.named(key).initial());
    }
}
