package io.coppice.coordinator.settings;

import java.util.Locale;

/// A setting's declaration.
///
/// @param name as SHOW spells it
/// @param reported whether clients are told of each change
public record Setting(
        String name, SettingDomain domain, String initial, boolean reported, String description) {
    /// The name under which values are kept.
    public String key() {
        return name.toLowerCase(Locale.ROOT);
    }

    Setting alwaysReported() {
        return new Setting(name, domain, initial, true, description);
    }
}
