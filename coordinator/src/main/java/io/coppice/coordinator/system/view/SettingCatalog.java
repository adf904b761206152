package io.coppice.coordinator.system.view;

import io.coppice.coordinator.settings.KnownSettings;
import io.coppice.coordinator.settings.Setting;
import io.coppice.coordinator.settings.SettingDomain;
import io.coppice.coordinator.system.SessionView;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// `pg_settings`. A quantity shows as a count of its unit.
final class SettingCatalog {
    private SettingCatalog() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of("pg_settings", 12_006, _ -> KnownSettings.all().stream())
                .column("name text", Setting::name)
                .lookup(
                        "setting text",
                        (view, setting) -> shown(setting, view.settings().get(setting.name())))
                .column(
                        "unit text",
                        setting ->
                                valuesOf(setting) instanceof SettingDomain.Quantity quantity
                                        ? quantity.baseUnit()
                                        : null)
                .nulls("category text")
                .column("short_desc text", Setting::description)
                .nulls("extra_desc text")
                .column("context text", SettingCatalog::contextOf)
                .column("vartype text", setting -> setting.domain().typeName())
                .lookup("source text", SettingCatalog::sourceOf)
                .column(
                        "min_val text",
                        setting -> range(setting).map(range -> Integer.toString(range.min())))
                .column(
                        "max_val text",
                        setting -> range(setting).map(range -> Integer.toString(range.max())))
                .column(
                        "enumvals text[]",
                        setting ->
                                setting.domain() instanceof SettingDomain.Choice choice
                                        ? choice.words()
                                        : null)
                .column("boot_val text", setting -> shown(setting, setting.initial()))
                .lookup(
                        "reset_val text",
                        (view, setting) -> shown(setting, view.settings().resetValue(setting)))
                .nulls("sourcefile text, sourceline int4")
                .constant("pending_restart bool", false);
    }

    private static SettingDomain valuesOf(Setting setting) {
        return setting.domain() instanceof SettingDomain.AtStart(var allowed)
                ? allowed
                : setting.domain();
    }

    private static String shown(Setting setting, String value) {
        return valuesOf(setting) instanceof SettingDomain.Quantity quantity
                ? Long.toString(quantity.amount(setting.name(), value))
                : value;
    }

    private static Optional<SettingDomain.Range> range(Setting setting) {
        return switch (valuesOf(setting)) {
            case SettingDomain.Range range -> Optional.of(range);
            case SettingDomain.Quantity _ ->
                    Optional.of(new SettingDomain.Range(0, Integer.MAX_VALUE));
            default -> Optional.empty();
        };
    }

    private static String contextOf(Setting setting) {
        return switch (setting.domain()) {
            case SettingDomain.Fixed _ -> "internal";
            case SettingDomain.AtStart _ -> "postmaster";
            default -> "user";
        };
    }

    /// Null for a value that the session started with, since it is not kept who gave that.
    private static @Nullable String sourceOf(SessionView view, Setting setting) {
        String value = view.settings().get(setting.name());
        if (!value.equals(view.settings().resetValue(setting))) {
            return "session";
        }
        return value.equals(setting.initial()) ? "default" : null;
    }
}
