package io.coppice.coordinator.copy;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TextFormat;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Option;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The checked options of one COPY.
///
/// @param rejectLimit how many rows with a malformed value may be skipped
public record CopyOptions(
        Format format,
        byte delimiter,
        Bytes nullText,
        Header header,
        byte quote,
        byte escape,
        ColumnChoice forceQuote,
        ColumnChoice forceNotNull,
        ColumnChoice forceNull,
        long rejectLimit,
        Charset encoding) {
    private static final Set<String> CSV_ONLY =
            Set.of("quote", "escape", "force_quote", "force_not_null", "force_null");
    private static final Set<String> NOT_BINARY = Set.of("delimiter", "null");
    private static final Set<String> INPUT_ONLY =
            Set.of("force_not_null", "force_null", "freeze", "on_error", "reject_limit");
    private static final Set<String> ANYWHERE = Set.of("format", "header", "encoding");

    public enum Format {
        TEXT,
        CSV,
        BINARY,
        ARROW
    }

    public enum Header {
        ABSENT,
        PRESENT,
        MATCH
    }

    /// The columns that an option lists, by name or as `*`.
    public record ColumnChoice(String option, List<String> names) {
        boolean[] among(List<String> columns) {
            for (String name : names) {
                if (!name.equals("*") && !columns.contains(name)) {
                    throw SqlError.of(
                            SqlState.INVALID_COLUMN_REFERENCE,
                            "%s column \"%s\" not referenced by COPY",
                            upper(option),
                            name);
                }
            }
            boolean[] chosen = new boolean[columns.size()];
            for (int i = 0; i < chosen.length; i++) {
                chosen[i] = names.contains("*") || names.contains(columns.get(i));
            }
            return chosen;
        }
    }

    public static CopyOptions of(List<Option> written, boolean input) {
        Map<String, Option> options = new LinkedHashMap<>();
        for (Option option : written) {
            if (options.put(option.name(), option) != null) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options")
                        .at(option.position());
            }
        }
        Format format = format(options.get("format"));
        options.values().forEach(option -> checkApplies(option, format, input));
        boolean csv = format == Format.CSV;
        byte quote = singleByte(options.get("quote"), (byte) '"');
        CopyOptions checked =
                new CopyOptions(
                        format,
                        singleByte(options.get("delimiter"), (byte) (csv ? ',' : '\t')),
                        Bytes.of(text(options.get("null"), csv ? "" : "\\N")),
                        header(options.get("header"), input),
                        quote,
                        singleByte(options.get("escape"), quote),
                        columns(options, "force_quote"),
                        columns(options, "force_not_null"),
                        columns(options, "force_null"),
                        rejectLimit(options.get("on_error"), options.get("reject_limit")),
                        encoding(text(options.get("encoding"), "UTF8")));
        checked.checkConsistent();
        return checked;
    }

    public boolean isBinary() {
        return format == Format.BINARY || format == Format.ARROW;
    }

    boolean isCsv() {
        return format == Format.CSV;
    }

    private static void checkApplies(Option option, Format format, boolean input) {
        String name = option.name();
        if (name.equals("default") || name.equals("log_verbosity")) {
            throw SqlError.unsupported("COPY option \"%s\"", name).at(option.position());
        }
        if (Stream.of(CSV_ONLY, NOT_BINARY, INPUT_ONLY, ANYWHERE)
                .noneMatch(known -> known.contains(name))) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "option \"%s\" not recognized", name)
                    .at(option.position());
        }
        if (format == Format.ARROW && (input || !name.equals("format"))) {
            throw SqlError.unsupported(
                            input
                                    ? "COPY FROM in the arrow format"
                                    : "COPY " + upper(name) + " in the arrow format")
                    .at(option.position());
        }
        if (format == Format.BINARY && NOT_BINARY.contains(name)) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "cannot specify %s in BINARY mode", upper(name));
        }
        if (format != Format.CSV && CSV_ONLY.contains(name)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "COPY %s requires CSV mode", upper(name));
        }
        if (input ? name.equals("force_quote") : INPUT_ONLY.contains(name)) {
            throw SqlError.of(
                    input ? SqlState.FEATURE_NOT_SUPPORTED : SqlState.INVALID_PARAMETER_VALUE,
                    "COPY %s cannot be used with COPY %s",
                    upper(name),
                    input ? "FROM" : "TO");
        }
    }

    private void checkConsistent() {
        String nullString = nullText.toString();
        if (isBinary() && header != Header.ABSENT) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "cannot specify HEADER in BINARY mode");
        }
        if (isBinary() && rejectLimit > 0) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "only ON_ERROR STOP is allowed in BINARY mode");
        }
        require(
                delimiter != '\n' && delimiter != '\r',
                "COPY delimiter cannot be newline or carriage return");
        require(
                !nullString.contains("\n") && !nullString.contains("\r"),
                "COPY null representation cannot use newline or carriage return");
        require(
                isCsv() || !Character.toString(delimiter).matches("[\\\\.a-z0-9]"),
                "COPY delimiter cannot be \"" + (char) delimiter + "\"");
        require(!isCsv() || delimiter != quote, "COPY delimiter and quote must be different");
        require(
                nullString.indexOf(delimiter) < 0,
                "COPY delimiter character must not appear in the NULL specification");
        require(
                !isCsv() || nullString.indexOf(quote) < 0,
                "CSV quote character must not appear in the NULL specification");
    }

    private static Format format(@Nullable Option option) {
        String name = text(option, "text");
        return switch (name) {
            case "text" -> Format.TEXT;
            case "csv" -> Format.CSV;
            case "binary" -> Format.BINARY;
            case "arrow" -> Format.ARROW;
            default ->
                    throw SqlError.of(
                                    SqlState.INVALID_PARAMETER_VALUE,
                                    "COPY format \"%s\" not recognized",
                                    name)
                            .at(requireNonNull(option).position());
        };
    }

    private static Header header(@Nullable Option option, boolean input) {
        String value = option == null ? "off" : Objects.requireNonNullElse(option.value(), "on");
        if (value.equalsIgnoreCase("match")) {
            if (!input) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "cannot use \"%s\" with HEADER in COPY TO",
                        value);
            }
            return Header.MATCH;
        }
        return TextFormat.parseBoolean(value)
                .map(present -> present ? Header.PRESENT : Header.ABSENT)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.SYNTAX_ERROR,
                                        "header requires a Boolean value or \"match\""));
    }

    private static long rejectLimit(@Nullable Option onError, @Nullable Option limit) {
        String action = text(onError, "stop");
        boolean ignore = action.equalsIgnoreCase("ignore");
        require(
                ignore || action.equalsIgnoreCase("stop"),
                "COPY ON_ERROR \"" + action + "\" not recognized");
        if (limit == null) {
            return ignore ? Long.MAX_VALUE : 0;
        }
        require(ignore, "COPY REJECT_LIMIT requires ON_ERROR to be set to IGNORE");
        long rows = TextFormat.parseLong(TypeKind.INT8, Bytes.of(text(limit, "")), TextContext.UTC);
        require(rows > 0, "REJECT_LIMIT (" + rows + ") must be greater than zero");
        return rows;
    }

    /// Only encodings in which every ASCII byte is an ASCII character, so that lines split before decoding.
    private static Charset encoding(String name) {
        return switch (upper(name).replaceAll("[^A-Z0-9]", "")) {
            case "UTF8", "UNICODE" -> StandardCharsets.UTF_8;
            case "LATIN1", "ISO88591" -> StandardCharsets.ISO_8859_1;
            case "LATIN9", "ISO885915" -> Charset.forName("ISO-8859-15");
            case "WIN1252", "WINDOWS1252" -> Charset.forName("windows-1252");
            default ->
                    throw SqlError.unsupported("COPY encoding \"%s\"", name)
                            .hint("Use UTF8, LATIN1, LATIN9 or WIN1252.");
        };
    }

    private static byte singleByte(@Nullable Option option, byte fallback) {
        if (option == null) {
            return fallback;
        }
        Bytes value = Bytes.of(text(option, ""));
        if (value.length() != 1) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "COPY %s must be a single one-byte character",
                    option.name());
        }
        return value.array()[0];
    }

    private static ColumnChoice columns(Map<String, Option> options, String name) {
        Option option = options.get(name);
        return new ColumnChoice(name, option == null ? List.of() : option.values());
    }

    private static String text(@Nullable Option option, String fallback) {
        if (option != null && option.values().isEmpty()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "%s requires a parameter", option.name());
        }
        return option == null ? fallback : option.values().getFirst();
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
        }
    }

    private static String upper(String text) {
        return text.toUpperCase(Locale.ROOT);
    }
}
