package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Rewrites one of PostgreSQL's regular expressions in the syntax that RE2/J and the JDK share.
final class RegexSource {
    private static final int MAX_REPETITIONS = 255;

    /// A counted repetition is compiled as that many copies, so nested ones multiply.
    private static final int MAX_ATOMS = 100_000;

    private static final int MAX_SIMPLE_ATOMS = 500;
    private static final int MAX_SIMPLE_CHOICES = 8;

    private static final Pattern EMBEDDED_FLAGS = Pattern.compile("\\(\\?([a-z]+)\\)");
    private static final Pattern BOUND = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?}");
    private static final Pattern CLASS = Pattern.compile("\\[:(\\w+):]");
    private static final Pattern CODE_POINT =
            Pattern.compile("u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|x(\\p{XDigit}+)");
    private static final Pattern GROUP_KIND = Pattern.compile("\\?(?:(:)|<?[=!])");
    private static final Map<String, String> CLASSES =
            Map.ofEntries(
                    Map.entry("alpha", "a-zA-Z"),
                    Map.entry("digit", "0-9"),
                    Map.entry("alnum", "a-zA-Z0-9"),
                    Map.entry("word", "a-zA-Z0-9_"),
                    Map.entry("upper", "A-Z"),
                    Map.entry("lower", "a-z"),
                    Map.entry("xdigit", "0-9a-fA-F"),
                    Map.entry("blank", " \\t"),
                    Map.entry("space", " \\t-\\r"),
                    Map.entry("punct", "!-/:-@\\[-`{-~"),
                    Map.entry("graph", "!-~"),
                    Map.entry("print", " -~"),
                    Map.entry("cntrl", "\\x00-\\x1F\\x7F"),
                    Map.entry("ascii", "\\x00-\\x7F"));

    private final String source;
    private final StringBuilder out = new StringBuilder();

    /// The atoms so far of each open group, innermost first.
    private final Deque<Long> enclosing = new ArrayDeque<>();

    private int next;
    private long atoms;
    private long lastAtoms;
    private boolean ignoresCase;
    private boolean dotTakesNewline = true;
    private boolean anchorsAtLines;
    private boolean expanded;
    private boolean quoted;
    private boolean backtracks;
    private boolean reluctant;
    private boolean afterGroup;
    private boolean repeatsGroup;
    private int quantifiers;

    /// The alternatives and optional groups.
    private int choices;

    RegexSource(String source, String flags) {
        this.source = source;
        flags.chars().forEach(this::setFlag);
        Matcher embedded = quoted ? null : accept(EMBEDDED_FLAGS);
        if (embedded != null) {
            embedded.group(1).chars().forEach(this::setFlag);
        }
        while (next < source.length()) {
            readPart(source.charAt(next++));
        }
    }

    String translated() {
        return (ignoresCase ? "(?i)" : "")
                + (dotTakesNewline ? "(?s)" : "")
                + (anchorsAtLines ? "(?m)" : "")
                + out;
    }

    boolean backtracks() {
        return backtracks;
    }

    /// POSIX takes the longest match, unless the expression asks for short ones.
    boolean prefersLongest() {
        return !reluctant;
    }

    /// Whether the JDK reads it as RE2/J does, and cannot backtrack far without reading the text.
    boolean isSimple() {
        return !anchorsAtLines
                && !repeatsGroup
                && choices <= MAX_SIMPLE_CHOICES
                && atoms <= MAX_SIMPLE_ATOMS;
    }

    /// Whether the first match that backtracking finds is the one that is wanted.
    boolean firstMatchIsBest() {
        return reluctant || (choices == 0 && quantifiers <= 1);
    }

    static SqlError invalid(String reason) {
        return SqlError.of(
                SqlState.INVALID_REGULAR_EXPRESSION, "invalid regular expression: %s", reason);
    }

    private void setFlag(int flag) {
        switch (flag) {
            case 'g' -> {}
            case 'i', 'c' -> ignoresCase = flag == 'i';
            case 'x', 't' -> expanded = flag == 'x';
            case 'q' -> quoted = true;
            case 'n', 'm', 's', 'p', 'w' -> {
                dotTakesNewline = flag == 's' || flag == 'w';
                anchorsAtLines = flag != 's' && flag != 'p';
            }
            case 'b', 'e' -> throw SqlError.unsupported("regular expression option \"%c\"", flag);
            default ->
                    throw Errors.invalidArgument("invalid regular expression option: \"%c\"", flag);
        }
    }

    private void readPart(char letter) {
        if (quoted) {
            atom(literal(letter));
        } else if (expanded && letter == '#') {
            next = source.indexOf('\n', next) < 0 ? source.length() : source.indexOf('\n', next);
        } else if (!expanded || !Character.isWhitespace(letter)) {
            switch (letter) {
                case '(' -> open();
                case ')' -> close();
                case '[' -> atom(bracket());
                case '\\' -> atom(escape());
                case '{' -> bound();
                case '*', '+', '?' -> quantifier(Character.toString(letter));
                case '$' -> atom(anchorsAtLines ? "$" : "\\z");
                default -> atom(Character.toString(letter));
            }
        }
    }

    private void atom(String text) {
        out.append(text);
        afterGroup = false;
        choices += text.equals("|") ? 1 : 0;
        grow(1, 1);
    }

    private void grow(long added, long last) {
        atoms += added;
        lastAtoms = last;
        if (atoms > MAX_ATOMS) {
            throw invalid("regular expression is too complex")
                    .detail(
                            "With its repetitions written out, at most %d characters and classes are allowed.",
                            MAX_ATOMS);
        }
    }

    private void open() {
        Matcher kind = accept(GROUP_KIND);
        if (kind == null && source.startsWith("?", next)) {
            throw invalid("quantifier operand invalid");
        }
        backtracks |= kind != null && kind.group(1) == null;
        out.append('(').append(kind == null ? "" : kind.group());
        enclosing.push(atoms);
        grow(1, 0);
    }

    private void close() {
        if (enclosing.isEmpty()) {
            throw invalid("parentheses () not balanced");
        }
        out.append(')');
        afterGroup = true;
        grow(0, atoms - enclosing.pop());
    }

    private void bound() {
        next--;
        Matcher bound = accept(BOUND);
        if (bound == null) {
            atom(literal(source.charAt(next++)));
            return;
        }
        long most =
                Math.max(
                        Long.parseLong(bound.group(1)),
                        Long.parseLong("0" + Objects.requireNonNullElse(bound.group(2), "")));
        if (most > MAX_REPETITIONS) {
            throw invalid("invalid repetition count(s)");
        }
        grow(lastAtoms * Math.max(0, most - 1), lastAtoms * most);
        quantifier(bound.group());
    }

    private void quantifier(String text) {
        quantifiers++;
        choices += afterGroup ? 1 : 0;
        repeatsGroup |= afterGroup && !text.equals("?");
        out.append(text);
        if (source.startsWith("?", next)) {
            out.append(source.charAt(next++));
            reluctant = true;
        }
        if (next < source.length() && "*+?".indexOf(source.charAt(next)) >= 0) {
            throw invalid("quantifier operand invalid");
        }
    }

    private String bracket() {
        if (source.startsWith("[:<:]]", next) || source.startsWith("[:>:]]", next)) {
            next += "[:<:]]".length();
            return wordEdge(source.charAt(next - 4) == '<');
        }
        boolean negated = source.startsWith("^", next);
        next += negated ? 1 : 0;
        StringBuilder members = new StringBuilder();
        while (!source.startsWith("]", next) || members.isEmpty()) {
            if (next == source.length()) {
                throw invalid("brackets [] not balanced");
            }
            members.append(member());
        }
        next++;
        return (!negated ? "[" : dotTakesNewline ? "[^" : "[^\\n") + members + "]";
    }

    private String member() {
        Matcher named = accept(CLASS);
        if (named != null) {
            return Optional.ofNullable(CLASSES.get(named.group(1)))
                    .orElseThrow(() -> invalid("invalid character class"));
        }
        char letter = source.charAt(next++);
        boolean joinsRange = letter == '-' && "[^".indexOf(source.charAt(next - 2)) < 0;
        return letter == '\\' ? escape() : joinsRange ? "-" : literal(letter);
    }

    private String escape() {
        Matcher code = accept(CODE_POINT);
        if (code != null) {
            return "\\x{" + code.group().substring(1) + "}";
        }
        if (next == source.length()) {
            throw invalid("invalid escape \\ sequence");
        }
        char letter = source.charAt(next++);
        backtracks |= letter >= '1' && letter <= '9';
        return switch (letter) {
            case 'y' -> "\\b";
            case 'Y' -> "\\B";
            case 'm', 'M' -> wordEdge(letter == 'm');
            case 'Z' -> "\\z";
            case 'b' -> "\\x08";
            case 'B' -> "\\\\";
            case 'e' -> "\\x1B";
            case 'v' -> "\\x0B";
            case 'a', 'f', 'n', 'r', 't', 'A', 'd', 'D', 's', 'S', 'w', 'W' -> "\\" + letter;
            default -> {
                if (letter < 0x80 && Character.isLetter(letter)) {
                    throw invalid("invalid escape \\ sequence");
                }
                yield Character.isDigit(letter) ? "\\" + letter : literal(letter);
            }
        };
    }

    private String wordEdge(boolean start) {
        backtracks = true;
        return start ? "(?<!\\w)(?=\\w)" : "(?<=\\w)(?!\\w)";
    }

    private static String literal(char letter) {
        return (letter < 0x80 && !Character.isLetterOrDigit(letter) ? "\\" : "") + letter;
    }

    private @Nullable Matcher accept(Pattern pattern) {
        Matcher matcher = pattern.matcher(source).region(next, source.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        next = matcher.end();
        return matcher;
    }
}
