package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The text search configurations, which `regconfig` names. There are no others, so every node knows them.
/// Their oids are stored.
public enum TextSearchConfig {
    SIMPLE(3748),
    ARABIC(13271),
    ARMENIAN(13273),
    BASQUE(13275),
    CATALAN(13277),
    DANISH(13279),
    DUTCH(13281),
    ENGLISH(13283),
    ESTONIAN(13285),
    FINNISH(13287),
    FRENCH(13289),
    GERMAN(13291),
    GREEK(13293),
    HINDI(13295),
    HUNGARIAN(13297),
    INDONESIAN(13299),
    IRISH(13301),
    ITALIAN(13303),
    LITHUANIAN(13305),
    NEPALI(13307),
    NORWEGIAN(13309),
    PORTUGUESE(13311),
    ROMANIAN(13313),
    RUSSIAN(13315),
    SERBIAN(13317),
    SPANISH(13319),
    SWEDISH(13321),
    TAMIL(13323),
    TURKISH(13325),
    YIDDISH(13327);

    private static final TextSearchConfig[] ALL = values();
    private static final String IDENTIFIER = "\\s*+(\"[^\"]*+\"|[^\\s.\"]++)\\s*+";
    private static final Pattern NAME = Pattern.compile("(?:" + IDENTIFIER + "\\.)?" + IDENTIFIER);

    private final int oid;

    TextSearchConfig(int oid) {
        this.oid = oid;
    }

    public int oid() {
        return oid;
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<TextSearchConfig> find(long oid) {
        for (TextSearchConfig config : ALL) {
            if (config.oid == oid) {
                return Optional.of(config);
            }
        }
        return Optional.empty();
    }

    public static TextSearchConfig withOid(long oid) {
        return find(oid).orElseThrow(() -> undefined(Long.toString(oid)));
    }

    /// @param text a name as SQL writes it, perhaps with its schema
    public static TextSearchConfig named(String text) {
        Matcher parts = NAME.matcher(text);
        if (!parts.matches()) {
            throw SqlError.of(SqlState.INVALID_NAME, "invalid name syntax");
        }
        String name = identifier(parts.group(2));
        String schema = parts.group(1) == null ? null : identifier(parts.group(1));
        return Arrays.stream(ALL)
                .filter(config -> config.sqlName().equals(name))
                .filter(_ -> schema == null || schema.equals("pg_catalog"))
                .findFirst()
                .orElseThrow(() -> undefined(schema == null ? name : schema + "." + name));
    }

    private static String identifier(String written) {
        return written.startsWith("\"")
                ? written.substring(1, written.length() - 1)
                : written.toLowerCase(Locale.ROOT);
    }

    private static SqlError undefined(String name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT, "text search configuration \"%s\" does not exist", name);
    }
}
