package io.coppice.coordinator.settings;

import java.util.Locale;

/// A setting's declaration.
///
/// @param name as SHOW spells it
/// @param reported whether clients are told of each change
public record Setting(
        String name, SettingDomain domain, String initial, boolean reported, String description) {
    /// The description of each that only tunes PostgreSQL.
    public static final String WITHOUT_EFFECT = "Tunes PostgreSQL, and has no effect.";

    /// The name under which values are kept.
    public String key() {
        return name.toLowerCase(Locale.ROOT);
    }

    Setting alwaysReported() {
        return new Setting(name, domain, initial, true, description);
    }
}
