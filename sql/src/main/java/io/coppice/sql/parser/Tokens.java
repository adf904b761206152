package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Piece;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.parser.Token.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A cursor over the tokens of one text, with the small productions that the whole grammar shares.
final class Tokens {
    private static final int MAX_DEPTH = 300;
    private static final Set<String> STARTS_QUERY = Set.of("select", "with", "values", "table");
    private static final Set<String> CONTINUES_QUERY =
            Set.of("union", "intersect", "except", "order", "limit", "offset", "fetch", "for");

    private final String sql;
    private final List<Token> tokens;
    private int next;
    private int depth;
    private boolean inSubscript;
    private @Nullable Spelling spelling;
    private int spelledUpTo;

    Tokens(String sql) {
        this.sql = sql;
        this.tokens = Lexer.tokenize(sql);
    }

    Token peek() {
        return tokens.get(next);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    Token take() {
        if (peek().kind() == Kind.END) {
            throw syntaxError();
        }
        return tokens.get(next++);
    }

    int position() {
        return peek().position();
    }

    boolean at(Kind kind) {
        return peek().kind() == kind;
    }

    boolean atStatementEnd() {
        return at(Kind.END) || at(";");
    }

    /// Whether these tokens come next, in this order.
    boolean at(String... spellings) {
        for (int i = 0; i < spellings.length; i++) {
            if (!peek(i).is(spellings[i])) {
                return false;
            }
        }
        return true;
    }

    boolean accept(String... spellings) {
        boolean found = at(spellings);
        next += found ? spellings.length : 0;
        return found;
    }

    /// Takes one of several alternatives, if any is next.
    boolean acceptAny(String... alternatives) {
        for (String spelling : alternatives) {
            if (accept(spelling)) {
                return true;
            }
        }
        return false;
    }

    void expect(String... spellings) {
        for (String spelling : spellings) {
            if (!accept(spelling)) {
                throw syntaxError();
            }
        }
    }

    Token expect(Kind kind) {
        if (!at(kind)) {
            throw syntaxError();
        }
        return take();
    }

    /// Takes the words that spell the name of one of the constants: `SET_NULL` is `set null`.
    <E extends Enum<E>> @Nullable E acceptWords(Class<E> choices) {
        for (E choice : choices.getEnumConstants()) {
            if (accept(choice.name().toLowerCase(Locale.ROOT).split("_", -1))) {
                return choice;
            }
        }
        return null;
    }

    <E extends Enum<E>> E expectWords(Class<E> choices) {
        E choice = acceptWords(choices);
        if (choice == null) {
            throw syntaxError();
        }
        return choice;
    }

    /// Takes the one word that is the name of one of the constants.
    <E extends Enum<E>> @Nullable E acceptWord(Class<E> choices) {
        for (E choice : choices.getEnumConstants()) {
            if (accept(choice.name().toLowerCase(Locale.ROOT))) {
                return choice;
            }
        }
        return null;
    }

    <E extends Enum<E>> E expectWord(Class<E> choices) {
        E choice = acceptWord(choices);
        if (choice == null) {
            throw syntaxError();
        }
        return choice;
    }

    /// Refuses a clause of PostgreSQL's by name, if it comes next.
    void refuse(String... spellings) {
        if (at(spellings)) {
            throw unsupported(String.join(" ", spellings).toUpperCase(Locale.ROOT));
        }
    }

    SqlError unsupported(String feature) {
        return SqlError.unsupported("%s", feature).at(position());
    }

    SqlError syntaxError() {
        return at(Kind.END)
                ? error("syntax error at end of input")
                : error("syntax error at or near \"" + spelling(peek()) + "\"");
    }

    SqlError error(String message) {
        return SqlError.of(SqlState.SYNTAX_ERROR, "%s", message).at(position());
    }

    /// The token exactly as it was written.
    String spelling(Token token) {
        return sql.substring(token.start(), token.end());
    }

    /// The text between two offsets.
    String source(int start, int end) {
        return sql.substring(start, end);
    }

    Name name() {
        if (!peek().isName()) {
            throw syntaxError();
        }
        Token token = take();
        return new Name(token.text(), token.position());
    }

    String identifier() {
        return name().text();
    }

    /// An identifier in a place where even reserved words are allowed.
    String label() {
        if (!peek().isLabel()) {
            throw syntaxError();
        }
        return take().text();
    }

    List<String> dottedName() {
        List<String> parts = new ArrayList<>(List.of(identifier()));
        while (accept(".")) {
            parts.add(label());
        }
        return parts;
    }

    QualifiedName qualifiedName() {
        int position = position();
        return qualify(dottedName(), position);
    }

    QualifiedName unqualifiedName() {
        Name name = name();
        return QualifiedName.of(name.text(), name.position());
    }

    /// All collations are in `pg_catalog`.
    String collation() {
        QualifiedName name = qualifiedName();
        if (name.schema() != null && !name.schema().equals("pg_catalog")) {
            throw SqlError.of(
                            SqlState.UNDEFINED_OBJECT,
                            "collation \"%s\" for encoding \"UTF8\" does not exist",
                            name)
                    .at(name.position());
        }
        return name.name();
    }

    static QualifiedName qualify(List<String> parts, int position) {
        int count = parts.size();
        if (count > 3) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "improper qualified name (too many dotted names): %s",
                            String.join(".", parts))
                    .at(position);
        }
        return new QualifiedName(
                count == 3 ? parts.getFirst() : null,
                count > 1 ? parts.get(count - 2) : null,
                parts.getLast(),
                position);
    }

    /// A parenthesized list of names, or none.
    List<Name> optionalNames() {
        return at("(") ? parenthesizedList(this::name) : List.of();
    }

    String string() {
        return expect(Kind.STRING).text();
    }

    long signedInteger() {
        boolean negative = !accept("+") && accept("-");
        Token digits = expect(Kind.INTEGER);
        try {
            return Long.parseLong((negative ? "-" : "") + digits.text());
        } catch (NumberFormatException _) {
            throw SqlError.of(
                            SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                            "value \"%s\" is out of range for type bigint",
                            digits.text())
                    .at(digits.position());
        }
    }

    /// A word, string or signed number, as settings and options take them.
    String simpleValue() {
        if (peek().isLabel() || at(Kind.STRING)) {
            return take().text();
        }
        String sign = !accept("+") && accept("-") ? "-" : "";
        return sign + expect(at(Kind.DECIMAL) ? Kind.DECIMAL : Kind.INTEGER).text();
    }

    /// `(name [=] [value], ...)`
    List<Option> options() {
        return parenthesizedList(this::option);
    }

    Option option() {
        int position = position();
        String name = label();
        while (accept(".")) {
            name = name + "." + label();
        }
        if (!accept("=") && (at(",") || at(")") || atStatementEnd())) {
            return new Option(name, List.of(), position);
        }
        return new Option(name, optionValues(), position);
    }

    List<String> optionValues() {
        return at("(")
                ? parenthesizedList(this::simpleValue)
                : List.of(accept("*") ? "*" : simpleValue());
    }

    <T> List<T> list(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (accept(","));
        return Collections.unmodifiableList(elements);
    }

    /// A list whose elements become columns.
    <T> List<T> targetList(Supplier<T> element) {
        List<T> elements = list(element);
        if (elements.size() > Query.MAX_COLUMNS) {
            throw Query.tooManyColumns().at(position());
        }
        return elements;
    }

    <T> List<T> parenthesizedList(Supplier<T> element) {
        return parenthesized(() -> list(element));
    }

    <T> T parenthesized(Supplier<T> content) {
        return enclosed("(", ")", false, content);
    }

    <T> T enclosed(String open, String close, boolean subscript, Supplier<T> content) {
        expect(open);
        boolean outer = inSubscript;
        inSubscript = subscript;
        T result = content.get();
        inSubscript = outer;
        expect(close);
        return result;
    }

    /// Reads an expression that a colon ends.
    <T> T beforeColon(Supplier<T> production) {
        boolean outer = inSubscript;
        inSubscript = true;
        T result = production.get();
        inSubscript = outer;
        return result;
    }

    /// Whether a colon here separates the bounds of a slice.
    boolean inSubscript() {
        return inSubscript;
    }

    <T> Sourced<T> sourced(Supplier<T> production) {
        int start = peek().start();
        T node = production.get();
        return new Sourced<>(node, sql.substring(start, tokens.get(next - 1).end()));
    }

    /// Reads a form, and notes how it is spelled.
    <T> T spelled(Spelling into, Supplier<T> production) {
        Spelling outer = spelling;
        int outerUpTo = spelledUpTo;
        spelling = into;
        spelledUpTo = next;
        T result = production.get();
        spellTokens(into);
        spelling = outer;
        spelledUpTo = outerUpTo;
        return result;
    }

    /// Reads what stands as one piece in a form that is being spelled.
    <T> T piece(Supplier<T> production, Function<T, Piece> piece) {
        Spelling form = spelling;
        if (form == null) {
            return production.get();
        }
        spellTokens(form);
        spelling = null;
        T result = production.get();
        spelling = form;
        form.add(piece.apply(result));
        spelledUpTo = next;
        return result;
    }

    private void spellTokens(Spelling form) {
        tokens.subList(spelledUpTo, next).forEach(token -> form.add(token, spelling(token)));
    }

    /// Runs a production that may recurse, bounding how deep all of them go.
    <T> T nested(Supplier<T> production) {
        if (++depth > MAX_DEPTH) {
            throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "statement is nested too deeply")
                    .detail("At most %d levels are allowed.", MAX_DEPTH)
                    .at(position());
        }
        T result = production.get();
        depth--;
        return result;
    }

    /// Tries a production that reports no match with null, and then takes nothing.
    <T> @Nullable T attempt(Supplier<@Nullable T> production) {
        int mark = next;
        T result = production.get();
        next = result == null ? mark : next;
        return result;
    }

    /// Reads a clause that lies ahead, and removes its tokens from those still to be read.
    <T> T extract(int ahead, Supplier<T> production) {
        int mark = next;
        next += ahead;
        T result = production.get();
        tokens.subList(mark + ahead, next).clear();
        next = mark;
        return result;
    }

    boolean atQuery() {
        return startsQuery(0) || atParenthesizedQuery();
    }

    /// Tells `((SELECT 1) UNION SELECT 2)` from `((SELECT 1) + 2)` without parsing either.
    boolean atParenthesizedQuery() {
        int opened = 0;
        while (peek(opened).is("(")) {
            opened++;
        }
        if (opened == 0 || !startsQuery(opened)) {
            return false;
        }
        int level = opened;
        for (int ahead = opened; opened > 1 && peek(ahead).kind() != Kind.END; ahead++) {
            level += peek(ahead).is("(") ? 1 : peek(ahead).is(")") ? -1 : 0;
            if (level < opened) {
                opened = level;
                if (!peek(ahead + 1).is(")") && !peek(ahead + 1).isOneOf(CONTINUES_QUERY)) {
                    return false;
                }
            }
        }
        return true;
    }

    /// The number of tokens from the opening parenthesis at `ahead` to just past its partner.
    int skipParentheses(int ahead) {
        int level = 0;
        int index = ahead;
        do {
            level += peek(index).is("(") ? 1 : peek(index).is(")") ? -1 : 0;
        } while (peek(index++).kind() != Kind.END && level > 0);
        return index;
    }

    private boolean startsQuery(int ahead) {
        return peek(ahead).isOneOf(STARTS_QUERY)
                && (!peek(ahead).is("values") || peek(ahead + 1).is("("));
    }
}
