package io.coppice.cli.importer;

import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// One column of a text file: what its values show of its type and spelling, and then their reading.
final class TextColumn {
    static final Set<String> MISSING =
            Set.of("", "NULL", "null", "Null", "\\N", "NA", "N/A", "n/a", "#N/A", "None");
    private static final Pattern BLANKS = Pattern.compile("^\\h+|\\h+$");
    private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false|yes|no");
    private static final Pattern ZONED =
            Pattern.compile(".{11}.*(?:[+-]\\d\\d(?::?\\d\\d)?|Z|UTC|GMT)");
    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");
    private static final Pattern ZERO_FRACTION = Pattern.compile("\\.0*$");

    /// Codes such as `007` and `+4930123456` are text, since a number would lose their form.
    private static final Pattern CODE = Pattern.compile("0\\d+|\\+\\d{8,}");

    private enum Kind {
        TEXT,
        BOOLEAN,
        NUMBER,
        DATE,
        OTHER
    }

    final String name;
    final CandidateFormats<Numbers.Mark> numbers;
    final CandidateFormats<Dates.Order> dates;

    private final ImportOptions options;
    private final @Nullable String declared;

    /// What the column may still be, the likeliest first.
    private final Set<Kind> kinds;

    /// The marks under which some value is no `bigint`.
    private final Set<Numbers.Mark> fractions = EnumSet.noneOf(Numbers.Mark.class);

    private final boolean integers;
    private boolean hasValues;
    private boolean times;
    private boolean zones;

    /// @param declared its type in the table, or null if that is to be found
    TextColumn(String name, @Nullable String declared, ImportOptions options) {
        this.name = name;
        this.declared = declared;
        this.options = options;
        numbers =
                new CandidateFormats<>(
                        options.decimal == null
                                ? List.of(Numbers.Mark.values())
                                : List.of(options.decimal),
                        Numbers::read);
        dates =
                new CandidateFormats<>(
                        options.dates == null
                                ? List.of(Dates.Order.values())
                                : List.of(options.dates),
                        Dates::read);
        kinds =
                declared == null
                        ? EnumSet.of(Kind.BOOLEAN, Kind.NUMBER, Kind.DATE)
                        : EnumSet.of(kindOf(declared));
        integers = declared != null && List.of("smallint", "integer", "bigint").contains(declared);
    }

    void survey(long line, @Nullable String cell) {
        if (kinds.isEmpty() || kinds.contains(Kind.TEXT) || kinds.contains(Kind.OTHER)) {
            return;
        }
        String text = bare(cell);
        if (text != null) {
            hasValues = true;
            kinds.removeIf(kind -> !fits(kind, line, text) && declared == null);
        }
    }

    private boolean fits(Kind kind, long line, String text) {
        return switch (kind) {
            case BOOLEAN -> BOOLEAN.matcher(text).matches();
            case NUMBER -> {
                if (!WHOLE.matcher(text).matches()) {
                    numbers.add(line, text);
                    numbers.possible().stream()
                            .filter(mark -> !fractions.contains(mark) && !isWhole(text, mark))
                            .forEach(fractions::add);
                }
                yield !numbers.hasUnreadable() && !CODE.matcher(text).matches();
            }
            case DATE -> {
                String date = dates.add(line, text);
                times |= date != null && date.length() > Dates.DATE_LENGTH;
                zones |= date != null && ZONED.matcher(date).matches();
                yield !dates.hasUnreadable();
            }
            case TEXT, OTHER -> true;
        };
    }

    private static boolean isWhole(String text, Numbers.Mark mark) {
        return WHOLE.matcher(String.valueOf(Numbers.read(text, mark))).matches();
    }

    boolean holdsNumbers() {
        return kind() == Kind.NUMBER;
    }

    boolean holdsDates() {
        return kind() == Kind.DATE;
    }

    String type() {
        return declared != null
                ? declared
                : switch (kind()) {
                    case BOOLEAN -> "boolean";
                    case NUMBER -> fractions.containsAll(numbers.possible()) ? "numeric" : "bigint";
                    case DATE -> zones ? "timestamptz" : times ? "timestamp" : "date";
                    case TEXT, OTHER -> "text";
                };
    }

    @Nullable String read(@Nullable String cell) {
        Kind kind = kind();
        if (kind == Kind.TEXT) {
            return Objects.equals(cell, options.nullText) ? null : cell;
        }
        String text = bare(cell);
        if (text == null || (kind == Kind.NUMBER && Numbers.isDigits(text))) {
            return text;
        }
        return switch (kind) {
            case NUMBER ->
                    integers
                            ? ZERO_FRACTION.matcher(numbers.read(text)).replaceFirst("")
                            : numbers.read(text);
            case DATE -> dates.read(text);
            case TEXT, BOOLEAN, OTHER -> text;
        };
    }

    private Kind kind() {
        return kinds.isEmpty() || (declared == null && !hasValues)
                ? Kind.TEXT
                : kinds.iterator().next();
    }

    private @Nullable String bare(@Nullable String cell) {
        if (cell == null || cell.isEmpty()) {
            return null;
        }
        boolean plain =
                Character.isLetterOrDigit(cell.charAt(0))
                        && Character.isLetterOrDigit(cell.charAt(cell.length() - 1));
        String text = plain ? cell : BLANKS.matcher(cell).replaceAll("");
        boolean spellsMissing =
                kinds.contains(Kind.OTHER) ? text.isEmpty() : MISSING.contains(text);
        return spellsMissing || text.equals(options.nullText) ? null : text;
    }

    private static Kind kindOf(String type) {
        return switch (type) {
            case "text", "character varying", "character" -> Kind.TEXT;
            case "boolean" -> Kind.BOOLEAN;
            case "smallint", "integer", "bigint", "numeric", "real", "double precision" ->
                    Kind.NUMBER;
            case "date", "timestamp without time zone", "timestamp with time zone" -> Kind.DATE;
            default -> Kind.OTHER;
        };
    }
}
