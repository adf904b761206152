package io.coppice.sql.parser;

import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.*;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The standard's functions that have a syntax of their own.
record KeywordFormParser(Tokens in) {
    static final Set<String> NORMAL_FORMS = Set.of("nfc", "nfd", "nfkc", "nfkd");

    /// The form that starts at the next word, or null if that word starts none.
    @Nullable Expression form() {
        Expression value = valueKeyword();
        if (value != null || !in.peek(1).is("(")) {
            return value;
        }
        int position = in.position();
        return switch (in.peek().text()) {
            case "exists" -> {
                in.take();
                yield new Exists(new QueryParser(in).parenthesizedQuery(), position);
            }
            case "coalesce", "nullif", "greatest", "least" ->
                    new Choice(
                            in.expectWords(Choice.Kind.class),
                            in.parenthesized(expressions()::list),
                            position);
            case "cast" -> inside(() -> cast(position));
            case "row" -> inside(() -> rowConstructor(position));
            case "grouping" -> inside(() -> new Grouping(expressions().list(), position));
            case "extract" -> inside(() -> extract(position));
            case "position" -> inside(() -> position(position));
            case "substring" -> inside(() -> substring(position));
            case "overlay" -> inside(() -> overlay(position));
            case "normalize" -> inside(() -> normalize(position));
            case "trim" -> inside(() -> trim(position));
            case "xmlelement", "xmlparse", "xmlforest" -> throw in.unsupported(in.peek().upper());
            default -> new JsonFormParser(in).form();
        };
    }

    private Expression rowConstructor(int position) {
        return new RowConstructor(in.at(")") ? List.of() : expressions().list(), position);
    }

    private @Nullable Expression valueKeyword() {
        return switch (in.peek().text()) {
            case "current_date" -> clock("date");
            case "current_timestamp" -> clock("timestamptz");
            case "localtimestamp" -> clock("timestamp");
            case "localtime" -> clock("time");
            case "current_time" -> clock("timetz");
            case "current_user", "current_role", "user" -> niladic("current_user");
            case "session_user" -> niladic("session_user");
            case "current_catalog" -> niladic("current_database");
            case "current_schema" -> in.peek(1).is("(") ? null : niladic("current_schema");
            default -> null;
        };
    }

    private Expression niladic(String function) {
        Token word = in.take();
        return new Keyword(
                word.text(),
                Call.of(function, List.of(), word.position()),
                Spelling.of(word.upper(), List.of()),
                word.position());
    }

    private Expression clock(String type) {
        Token word = in.take();
        int position = word.position();
        List<Integer> precision =
                in.at("(")
                        ? List.of(Math.clamp(in.parenthesized(in::signedInteger), 0, 6))
                        : List.of();
        TypeName target = new TypeName(QualifiedName.of(type, position), precision, false);
        return new Keyword(
                word.text(),
                new Cast(Call.of("now", List.of(), position), target, position),
                Spelling.of(
                        word.upper()
                                + (precision.isEmpty() ? "" : "(" + precision.getFirst() + ")"),
                        List.of()),
                position);
    }

    private Expression inside(Supplier<Expression> content) {
        in.take();
        return in.parenthesized(content);
    }

    private Expression cast(int position) {
        Expression operand = expressions().expression();
        in.expect("as");
        return new Cast(operand, new TypeParser(in).type(), position);
    }

    private Expression extract(int position) {
        int fieldPosition = in.position();
        String field = in.at(Token.Kind.STRING) ? in.string() : in.label();
        in.expect("from");
        Expression source = expressions().expression();
        Expression name = Literal.string(field, fieldPosition);
        List<Expression> arguments = List.of(name, source);
        return field.matches("[a-zA-Z_]+")
                ? Spelling.call(
                        "extract",
                        arguments,
                        position,
                        "EXTRACT(" + field + " FROM ?)",
                        List.of(source))
                : Call.of("extract", arguments, position);
    }

    private Expression normalize(int position) {
        Expression text = expressions().expression();
        if (!in.at(",") || !in.peek(1).isOneOf(NORMAL_FORMS)) {
            return Call.of("normalize", in.at(",") ? withRest(text) : List.of(text), position);
        }
        in.expect(",");
        String form = in.take().upper();
        return Spelling.call(
                "normalize",
                List.of(text, Literal.string(form, position)),
                position,
                "NORMALIZE(?, " + form + ")",
                List.of(text));
    }

    private Expression position(int position) {
        Expression needle = expressions().restricted();
        in.expect("in");
        List<Expression> arguments = List.of(expressions().restricted(), needle);
        return Spelling.call(
                "position", arguments, position, "POSITION((?) IN (?))", arguments.reversed());
    }

    private Expression substring(int position) {
        Expression text = expressions().expression();
        if (in.at(",")) {
            return Call.of("substring", withRest(text), position);
        }
        if (in.accept("similar")) {
            Expression pattern = expressions().expression();
            in.expect("escape");
            return spelled(
                    "substring",
                    position,
                    "SUBSTRING(? SIMILAR ? ESCAPE ?)",
                    text,
                    pattern,
                    expressions().expression());
        }
        Expression length = expressions().after("for");
        Expression start = expressions().after("from");
        length = length == null ? expressions().after("for") : length;
        if (start == null && length == null) {
            throw in.syntaxError();
        }
        start = start == null ? new Literal(Literal.Kind.INTEGER, "1", text.position()) : start;
        return length == null
                ? spelled("substring", position, "SUBSTRING(? FROM ?)", text, start)
                : spelled("substring", position, "SUBSTRING(? FROM ? FOR ?)", text, start, length);
    }

    private Expression overlay(int position) {
        Expression text = expressions().expression();
        if (!in.accept("placing")) {
            return Call.of("overlay", withRest(text), position);
        }
        Expression replacement = expressions().expression();
        in.expect("from");
        Expression start = expressions().expression();
        return in.accept("for")
                ? spelled(
                        "overlay",
                        position,
                        "OVERLAY(? PLACING ? FROM ? FOR ?)",
                        text,
                        replacement,
                        start,
                        expressions().expression())
                : spelled(
                        "overlay",
                        position,
                        "OVERLAY(? PLACING ? FROM ?)",
                        text,
                        replacement,
                        start);
    }

    private Expression trim(int position) {
        String side =
                in.at("leading") || in.at("trailing") || in.at("both") ? in.take().upper() : "BOTH";
        String function =
                switch (side) {
                    case "LEADING" -> "ltrim";
                    case "TRAILING" -> "rtrim";
                    default -> "btrim";
                };
        in.accept("from");
        Expression first = expressions().expression();
        List<Expression> arguments =
                in.accept("from") ? List.of(expressions().expression(), first) : withRest(first);
        String template = "TRIM(" + side + (arguments.size() == 1 ? " FROM ?)" : " ? FROM ?)");
        return Spelling.call(function, arguments, position, template, arguments.reversed());
    }

    private static Expression spelled(
            String function, int position, String template, Expression... operands) {
        return Spelling.call(function, List.of(operands), position, template, List.of(operands));
    }

    private List<Expression> withRest(Expression first) {
        return in.accept(",")
                ? Stream.concat(Stream.of(first), expressions().list().stream()).toList()
                : List.of(first);
    }

    private ExpressionParser expressions() {
        return new ExpressionParser(in);
    }
}
