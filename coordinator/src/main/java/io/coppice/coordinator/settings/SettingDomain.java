package io.coppice.coordinator.settings;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.DateStyle;
import io.coppice.engine.types.DateTimeWriter;
import io.coppice.engine.types.TextFormat;
import io.coppice.engine.types.TextSearchConfig;
import io.coppice.engine.types.TimeZones;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The values that a setting takes.
public sealed interface SettingDomain {
    /// Checks a value, and returns it as SHOW prints it.
    String normalize(String setting, String value);

    /// As [#normalize(String, String)], where a value may change only a part of the current one.
    default String normalize(String setting, String value, String current) {
        return normalize(setting, value);
    }

    /// The word for it in `pg_settings`.
    default String typeName() {
        return switch (this) {
            case Flag _ -> "bool";
            case Range _, Quantity _ -> "integer";
            case Real _, Fraction _ -> "real";
            case Choice _ -> "enum";
            case AtStart(SettingDomain allowed) -> allowed.typeName();
            case Fixed _, Text _, Names _, Subset _, Zone _, Dates _, SearchConfig _ -> "string";
        };
    }

    record Flag() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            return TextFormat.parseBoolean(value)
                    .map(on -> on ? "on" : "off")
                    .orElseThrow(() -> notBoolean(setting));
        }

        private static SqlError notBoolean(String setting) {
            return SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "parameter \"%s\" requires a Boolean value",
                    setting);
        }
    }

    record Range(int min, int max) implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            if (!value.strip().matches("[+-]?\\d{1,18}")) {
                throw invalid(setting, value);
            }
            return Long.toString(within(setting, Long.parseLong(value.strip()), min, max));
        }
    }

    record SearchConfig() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            try {
                return "pg_catalog." + TextSearchConfig.named(value).sqlName();
            } catch (SqlError _) {
                throw invalid(setting, value);
            }
        }
    }

    record Real() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            if (!value.strip()
                    .matches("[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][+-]?\\d\\d?)?")) {
                throw invalid(setting, value);
            }
            return new BigDecimal(value.strip()).stripTrailingZeros().toPlainString();
        }
    }

    /// From zero to one.
    record Fraction() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            String number = new Real().normalize(setting, value);
            if (number.startsWith("-") || Double.parseDouble(number) > 1) {
                throw SqlError.of(
                        SqlState.INVALID_PARAMETER_VALUE,
                        "%s is outside the valid range for parameter \"%s\" (0 .. 1)",
                        number,
                        setting);
            }
            return number;
        }
    }

    /// A count of the base unit, which may be written in other units.
    ///
    /// @param units with their sizes in the base unit, largest first
    record Quantity(String baseUnit, List<Map.Entry<String, Double>> units)
            implements SettingDomain {
        static final Quantity MILLISECONDS =
                new Quantity(
                        "ms",
                        List.of(
                                Map.entry("d", 86_400_000.0),
                                Map.entry("h", 3_600_000.0),
                                Map.entry("min", 60_000.0),
                                Map.entry("s", 1000.0),
                                Map.entry("ms", 1.0),
                                Map.entry("us", 0.001)));

        /// @param kilobytes in the base unit
        static Quantity memory(int kilobytes) {
            List<String> names = List.of("B", "kB", "MB", "GB", "TB");
            Function<String, Map.Entry<String, Double>> unit =
                    name -> Map.entry(name, Math.pow(1024, names.indexOf(name) - 1) / kilobytes);
            return new Quantity(
                    kilobytes == 1 ? "kB" : kilobytes + "kB", Lists.map(names.reversed(), unit));
        }

        private static final Pattern FORM =
                Pattern.compile("\\s*([+-]?(?:\\d+\\.?\\d*|\\.\\d+))\\s*([a-zA-Z]*)\\s*");

        @Override
        public String normalize(String setting, String value) {
            long amount = amount(setting, value);
            Map.Entry<String, Double> unit =
                    units.stream()
                            .filter(each -> amount % each.getValue() == 0)
                            .findFirst()
                            .orElseThrow();
            return amount == 0 ? "0" : Math.round(amount / unit.getValue()) + unit.getKey();
        }

        public long amount(String setting, String value) {
            Matcher parts = FORM.matcher(value);
            if (!parts.matches()) {
                throw invalid(setting, value);
            }
            double size =
                    parts.group(2).isEmpty()
                            ? 1
                            : units.stream()
                                    .filter(unit -> unit.getKey().equals(parts.group(2)))
                                    .findFirst()
                                    .orElseThrow(() -> unknownUnit(setting, value))
                                    .getValue();
            return within(
                    setting,
                    (long) Math.rint(Double.parseDouble(parts.group(1)) * size),
                    0,
                    Integer.MAX_VALUE);
        }

        private SqlError unknownUnit(String setting, String value) {
            String names =
                    units.reversed().stream()
                            .map(Map.Entry::getKey)
                            .collect(Collectors.joining(", "));
            return invalid(setting, value).hint("Valid units for this parameter are %s.", names);
        }
    }

    /// One of some words, in any case and with any punctuation.
    ///
    /// @param refused those that PostgreSQL takes and Coppice does not; `*` is all others
    record Choice(List<String> words, List<String> refused) implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            String wanted =
                    TextFormat.parseBoolean(value).map(on -> on ? "on" : "off").orElse(value);
            return words.stream()
                    .filter(word -> word.equals(value) || letters(word).equals(letters(wanted)))
                    .findFirst()
                    .orElseThrow(() -> unavailable(setting, value, wanted));
        }

        private SqlError unavailable(String setting, String value, String wanted) {
            return (refused.contains("*") || refused.contains(wanted.toLowerCase(Locale.ROOT))
                            ? SqlError.unsupported("setting \"%s\" to \"%s\"", setting, value)
                            : invalid(setting, value))
                    .hint("Available values: %s.", String.join(", ", words));
        }

        private static String letters(String word) {
            return word.toLowerCase(Locale.ROOT).replaceAll("[-_']", "");
        }
    }

    /// A fact about the server.
    record Fixed() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            throw SqlError.of(
                    SqlState.CANT_CHANGE_RUNTIME_PARAM,
                    "parameter \"%s\" cannot be changed",
                    setting);
        }
    }

    /// A value that only the operator chooses.
    record AtStart(SettingDomain allowed) implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            throw SqlError.of(
                            SqlState.CANT_CHANGE_RUNTIME_PARAM,
                            "parameter \"%s\" cannot be changed without restarting the server",
                            setting)
                    .hint("Start the coordinator with --set %s=VALUE.", setting);
        }
    }

    record Text() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            return value;
        }
    }

    /// Identifiers separated by commas.
    record Names() implements SettingDomain {
        private static final Pattern ITEM =
                Pattern.compile(
                        "\\G\\s*(?:\"((?:[^\"]|\"\")*+)\"|([^\\s,\"]++))\\s*(?:,(?!\\s*$)|$)");

        @Override
        public String normalize(String setting, String value) {
            split(setting, value);
            return value;
        }

        static List<String> split(String setting, String value) {
            List<String> names = new ArrayList<>();
            int end = 0;
            for (Matcher item = ITEM.matcher(value); item.find(); end = item.end()) {
                names.add(
                        item.group(1) != null
                                ? item.group(1).replace("\"\"", "\"")
                                : item.group(2).toLowerCase(Locale.ROOT));
            }
            if (!value.substring(end).isBlank()) {
                throw invalid(setting, value).detail("List syntax is invalid.");
            }
            return names;
        }
    }

    /// Some of these words with commas between them, or `all`, or `none`.
    record Subset(List<String> words) implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            if (!value.matches("(?i)all|none")) {
                for (String word : Names.split(setting, value)) {
                    if (!words.contains(word)) {
                        throw invalid(setting, value)
                                .detail("Unrecognized key word: \"%s\".", word);
                    }
                }
            }
            return value;
        }
    }

    /// A zone's name, or a number of hours east of Greenwich.
    record Zone() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            String name = value;
            if (value.matches("[+-]?\\d{1,2}(\\.\\d+)?")) {
                int seconds = (int) (Double.parseDouble(value) * 3600);
                name =
                        "<"
                                + DateTimeWriter.offset(seconds, false)
                                + ">"
                                + DateTimeWriter.offset(-seconds, false);
            }
            if (TimeZones.findOfSession(name).isEmpty()) {
                throw invalid(setting, value);
            }
            return TimeZones.region(name).orElse(name.toUpperCase(Locale.ROOT));
        }
    }

    /// A form, an order of fields, or both. What is left out stays as it is.
    record Dates() implements SettingDomain {
        @Override
        public String normalize(String setting, String value) {
            return normalize(setting, value, DateStyle.INITIAL.toString());
        }

        @Override
        public String normalize(String setting, String value, String current) {
            Set<DateStyle.Form> forms = EnumSet.noneOf(DateStyle.Form.class);
            Set<DateStyle.Order> orders = EnumSet.noneOf(DateStyle.Order.class);
            DateStyle rest = DateStyle.parse(current);
            for (String word : Names.split(setting, value)) {
                String upper = word.toUpperCase(Locale.ROOT);
                switch (upper) {
                    case "ISO", "SQL", "POSTGRES", "GERMAN" ->
                            forms.add(DateStyle.Form.valueOf(upper));
                    case "YMD" -> orders.add(DateStyle.Order.YMD);
                    case "DMY", "EURO", "EUROPEAN" -> orders.add(DateStyle.Order.DMY);
                    case "MDY", "US", "NONEURO", "NONEUROPEAN" -> orders.add(DateStyle.Order.MDY);
                    case "DEFAULT" -> rest = DateStyle.INITIAL;
                    default ->
                            throw invalid(setting, value)
                                    .detail("Unrecognized key word: \"%s\".", word);
                }
            }
            if (forms.size() > 1 || orders.size() > 1) {
                throw invalid(setting, value).detail("Conflicting \"DateStyle\" specifications.");
            }
            DateStyle.Order implied =
                    forms.contains(DateStyle.Form.GERMAN) ? DateStyle.Order.DMY : rest.order();
            return new DateStyle(
                            forms.stream().findAny().orElse(rest.form()),
                            orders.stream().findAny().orElse(implied))
                    .toString();
        }
    }

    private static long within(String setting, long number, int min, int max) {
        if (number < min || number > max) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "%d is outside the valid range for parameter \"%s\" (%d .. %d)",
                    number,
                    setting,
                    min,
                    max);
        }
        return number;
    }

    private static SqlError invalid(String setting, String value) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE,
                "invalid value for parameter \"%s\": \"%s\"",
                setting,
                value);
    }
}
