package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.NumberText;
import io.coppice.engine.types.Numeric;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// A template of `to_char` and `to_number` for numbers, such as `FM9,990.00`.
final class NumberTemplate {
    private static final Pattern TOKEN =
            Pattern.compile("(?is)\"[^\"]*+\"?|FM|MI|PL|SG|PR|TH|RN|EEEE|.");

    /// Codes in upper case, with D and G as the point and the comma; other text as it was written.
    private final List<String> tokens = new ArrayList<>();

    private final boolean bare;
    private final String whole;
    private final String fraction;

    NumberTemplate(Bytes template) {
        TOKEN.matcher(template.toString())
                .results()
                .forEach(token -> tokens.add(normalized(token.group())));
        bare = tokens.removeIf("FM"::equals);
        String[] sides =
                (tokens.stream()
                                        .filter(token -> token.matches("[90.]"))
                                        .collect(Collectors.joining())
                                + ".")
                        .split("\\.", -1);
        if (sides.length > 3) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "multiple decimal points");
        }
        whole = sides[0];
        fraction = sides[1];
    }

    int scale() {
        return fraction.length();
    }

    String write(Numeric number) {
        Numeric rounded = number.round(scale(), RoundingMode.HALF_UP);
        boolean negative = rounded.signum() < 0;
        String digits = digits(rounded);
        String sign = sign(negative);
        StringBuilder out = new StringBuilder();
        boolean started = false;
        int next = 0;
        for (String token : tokens) {
            switch (token) {
                case "9", "0", "." -> {
                    char digit = token.equals(".") ? '.' : digits.charAt(next++);
                    out.append(started || digit == ' ' ? "" : sign)
                            .append(digit == ' ' ? blank() : Character.toString(digit));
                    started |= digit != ' ';
                }
                case "," -> out.append(started ? "," : blank());
                case "S" -> out.append(!started ? "" : negative ? "-" : "+");
                case "SG" -> out.append(negative ? "-" : "+");
                case "MI" -> out.append(negative ? "-" : blank());
                case "PL" -> out.append(negative ? blank() : "+");
                case "PR" -> out.append(negative ? ">" : blank());
                case "L" -> out.append(' ');
                case "TH", "th" ->
                        out.append(
                                negative || scale() > 0 || !rounded.fitsLong()
                                        ? ""
                                        : TimeTemplate.ordinal(rounded.unscaledLong(), token));
                default -> out.append(token.replace("\"", ""));
            }
        }
        return out.toString();
    }

    /// Takes as many digits as the template has room for, and passes over whatever is no part of a number.
    Numeric read(String text) {
        String[] sides = (text.replaceAll("[^\\d.]", "") + ".").split("\\.", -1);
        String kept =
                sides[0].substring(0, Math.min(sides[0].length(), whole.length()))
                        + "."
                        + sides[1].substring(0, Math.min(sides[1].length(), scale()));
        return NumberText.parseNumeric(
                Bytes.of(
                        kept.equals(".")
                                ? " "
                                : (text.contains("-") || text.contains("<") ? "-" : "") + kept));
    }

    /// One character for each digit of the template: a blank where none is shown, or `#` if there is no room.
    private String digits(Numeric number) {
        if (number.isNaN()) {
            throw SqlError.unsupported("to_char of NaN");
        }
        String all =
                number.isFinite() ? number.toBigDecimal().abs().unscaledValue().toString() : "";
        int room = whole.length() + scale();
        if (all.isEmpty() || all.length() > room) {
            return "#".repeat(room);
        }
        char[] digits = ("0".repeat(room - all.length()) + all).toCharArray();
        int firstShown =
                whole.contains("0")
                        ? whole.indexOf('0')
                        : scale() == 0 ? whole.length() - 1 : whole.length();
        int end = room;
        while (bare
                && end > whole.length() + fraction.lastIndexOf('0') + 1
                && digits[end - 1] == '0') {
            digits[--end] = ' ';
        }
        // A zero with no decimals left to show keeps its last whole digit.
        for (int i = 0; i < Math.min(firstShown, end - 1) && digits[i] == '0'; i++) {
            digits[i] = ' ';
        }
        return new String(digits);
    }

    /// What goes right before the first digit.
    private String sign(boolean negative) {
        int signPlace = tokens.indexOf("S");
        if (signPlace >= 0) {
            return tokens.subList(0, signPlace).stream().anyMatch(token -> token.matches("[90]"))
                    ? ""
                    : negative ? "-" : "+";
        }
        return tokens.contains("MI") || tokens.contains("SG")
                ? ""
                : !negative ? blank() : tokens.contains("PR") ? "<" : "-";
    }

    private String blank() {
        return bare ? "" : " ";
    }

    private static String normalized(String token) {
        String upper = token.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "D" -> ".";
            case "G" -> ",";
            case "FM", "MI", "PL", "SG", "PR", "S", "L" -> upper;
            case "TH" -> token.equals("TH") ? token : "th";
            case "RN", "EEEE", "V" -> throw SqlError.unsupported("the template code \"%s\"", token);
            default -> token;
        };
    }
}
