package io.coppice.engine.types;

import java.util.Locale;
import java.util.Optional;

/// Reads the text forms that are also wanted without a [SqlType] or without boxing.
public final class TextFormat {

    private TextFormat() {}

    /// Reads a type whose representation is [Representation#INTEGER], without boxing or the modifier.
    public static long parseLong(TypeKind kind, Bytes text, TextContext context) {
        return switch (kind) {
            case DATE -> DateTimeReader.date(text, context);
            case TIME -> DateTimeReader.time(text, context);
            case TIMETZ ->
                    new DateTimeFields(text.toString(), kind.displayName(), context)
                            .zonedTime()
                            .pack();
            case TIMESTAMP -> DateTimeReader.timestamp(text, context);
            case TIMESTAMPTZ -> DateTimeReader.instant(text, context);
            default -> NumberText.parseInteger(kind, text.array(), text.start(), text.end());
        };
    }

    /// Accepts any unambiguous prefix of `true`, `false`, `yes`, `no`, `on` and `off`, and 1 or 0.
    public static Optional<Boolean> parseBoolean(String text) {
        return switch (text.trim().toLowerCase(Locale.ROOT)) {
            case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> Optional.of(true);
            case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" ->
                    Optional.of(false);
            default -> Optional.empty();
        };
    }
}
