package io.coppice.sql.parser;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Into;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Target;
import io.coppice.sql.ast.Procedural.Variable;
import io.coppice.sql.ast.Procedural.Visible;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.parser.Token.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Cuts the SQL out of PL/pgSQL, and reads the variables that take its results.
///
/// A piece ends at the first word that the statement around it waits for, as in PostgreSQL, and is then parsed on its own.
record EmbeddedSqlParser(Tokens in, ProceduralScope scope) {
    /// Reads up to one of the `ends`, and leaves that.
    Sql expression(String... ends) {
        return parse("SELECT " + expressionText(ends));
    }

    String expressionText(String... ends) {
        String text = textBefore(ends);
        if (text.isEmpty()) {
            throw in.error("missing expression at or near \"" + in.spelling(in.peek()) + "\"");
        }
        return text;
    }

    Sql statement(String... ends) {
        String text = textBefore(ends);
        if (text.isEmpty()) {
            throw in.error("missing SQL statement at or near \"" + in.spelling(in.peek()) + "\"");
        }
        return parse(text);
    }

    /// Expressions with commas between them.
    List<Sql> expressions(String... ends) {
        String[] orComma = Stream.concat(Stream.of(ends), Stream.of(",")).toArray(String[]::new);
        return in.list(() -> expression(orComma));
    }

    String textBefore(String... ends) {
        int start = in.peek().start();
        int end = start;
        for (int depth = 0; depth > 0 || Stream.of(ends).noneMatch(in::at); ) {
            if (in.atStatementEnd() || (depth == 0 && (in.at(")") || in.at("]")))) {
                throw in.syntaxError();
            }
            depth += in.at("(") || in.at("[") ? 1 : in.at(")") || in.at("]") ? -1 : 0;
            end = in.take().end();
        }
        return in.source(start, end);
    }

    Sql parse(String written) {
        String text = withResultQuoted(written);
        Statement statement;
        try {
            statement = Parser.parse(text).getFirst().node();
        } catch (SqlError error) {
            throw error.withoutPosition();
        }

        List<Visible> named = namedIn(text);
        if (statement instanceof Utility.Call) {
            // Which arguments are outputs is known only when it runs.
            named.forEach(each -> scope.noteAssigned(each.variable(), null));
        }
        return new Sql(text, statement, named, List.of());
    }

    /// SQL has no `$0`, so that becomes the name of its variable.
    private String withResultQuoted(String text) {
        if (scope.parameter(0) == null) {
            return text;
        }
        StringBuilder quoted = new StringBuilder(text);
        for (Token token : Lexer.tokenize(text).reversed()) {
            if (token.kind() == Kind.PARAMETER && numberOf(token) == 0) {
                quoted.replace(token.start(), token.end(), '"' + ProceduralScope.RESULT + '"');
            }
        }
        return quoted.toString();
    }

    private List<Visible> namedIn(String text) {
        Set<String> names = new LinkedHashSet<>();
        long highest = 0;
        for (Token token : Lexer.tokenize(text)) {
            if (token.isLabel()) {
                names.add(token.text());
            } else if (token.kind() == Kind.PARAMETER) {
                highest = Math.max(highest, numberOf(token));
            }
        }
        return scope.visible(names, highest);
    }

    private static long numberOf(Token parameter) {
        return parameter.text().length() > 9 ? Long.MAX_VALUE : Long.parseLong(parameter.text());
    }

    /// A whole statement of SQL, which may have an INTO anywhere.
    Procedural.Run run() {
        if (startsRoutine()) {
            return new Procedural.Run(new Procedural.Written(parse(routineText())), null);
        }
        StringBuilder text = new StringBuilder();
        Into into = null;
        while (true) {
            text.append(textBefore("into", ";"));
            String word = in.spelling(in.peek());
            if (!in.accept("into")) {
                return new Procedural.Run(new Procedural.Written(parse(text.toString())), into);
            }
            if (endsWithVerb(text.toString())) {
                text.append(' ').append(word).append(' ');
            } else if (into != null) {
                throw in.error("INTO specified more than once");
            } else {
                into = into();
                text.append(' ');
            }
        }
    }

    private boolean startsRoutine() {
        Token kind = in.peek(in.at("create", "or", "replace") ? 3 : 1);
        return in.at("create") && kind.isOneOf(Set.of("function", "procedure"));
    }

    /// The semicolons of BEGIN ATOMIC do not end it.
    private String routineText() {
        int start = in.peek().start();
        int end = start;
        for (int depth = 0; depth > 0 || !in.at(";"); ) {
            if (in.at(Kind.END)) {
                throw in.syntaxError();
            }
            boolean opens = in.at("begin", "atomic") || (depth > 0 && in.at("case"));
            depth += opens ? 1 : depth > 0 && in.at("end") ? -1 : 0;
            end = in.take().end();
        }
        return in.source(start, end);
    }

    private static boolean endsWithVerb(String text) {
        List<Token> tokens = Lexer.tokenize(text);
        return tokens.size() > 1
                && tokens.get(tokens.size() - 2).isOneOf(Set.of("insert", "merge"));
    }

    Into into() {
        return new Into(in.accept("strict"), targets());
    }

    /// One variable that may hold a row, or several that do not.
    List<Target> targets() {
        List<Target> targets = in.list(this::target);
        if (targets.size() > 1) {
            targets.forEach(this::noteScalar);
        }
        return targets;
    }

    Target scalarTarget() {
        Target target = target();
        noteScalar(target);
        return target;
    }

    private void noteScalar(Target target) {
        if (target.field() == null) {
            scope.outline().scalars().add(target.variable());
        }
    }

    private Target target() {
        Variable variable = variable();
        String field = in.accept(".") ? in.label() : null;
        if (in.at("[")) {
            throw in.syntaxError();
        }
        scope.noteAssigned(assignable(variable), field);
        return new Target(variable, field);
    }

    private Variable assignable(Variable variable) {
        if (variable.constant()) {
            throw SqlError.of(
                    SqlState.ERROR_IN_ASSIGNMENT,
                    "variable \"%s\" is declared CONSTANT",
                    variable.name());
        }

        return variable;
    }

    Variable variable() {
        Variable variable = findVariable();
        if (variable == null) {
            throw in.peek().isLabel() || in.at(Kind.PARAMETER)
                    ? in.error("\"" + in.spelling(in.peek()) + "\" is not a known variable")
                    : in.syntaxError();
        }
        return variable;
    }

    /// Takes a variable's name, with its block's label if it has one; or nothing.
    @Nullable Variable findVariable() {
        Token first = in.peek();
        Variable labelled =
                first.isLabel() && in.peek(1).is(".") && in.peek(2).isLabel()
                        ? scope.find(first.text(), in.peek(2).text())
                        : null;
        if (labelled != null) {
            in.take();
            in.take();
            in.take();
            return labelled;
        }
        Variable plain =
                first.kind() == Kind.PARAMETER
                        ? scope.parameter(numberOf(first))
                        : first.isLabel() ? scope.find(null, first.text()) : null;
        if (plain != null) {
            in.take();
        }
        return plain;
    }

    /// Takes `=` or `:=`, which the lexer reads as the arrow of a named argument.
    boolean acceptAssignment() {
        return in.accept("=") || (in.spelling(in.peek()).equals(":=") && in.accept("=>"));
    }

    Procedural.Assign assignment() {
        Variable variable = assignable(variable());
        int start = in.peek().start();
        List<ColumnTarget.Step> path = new DmlParser(in).path();
        String pathText = in.source(start, in.peek().start());
        if (!acceptAssignment()) {
            throw in.syntaxError();
        }
        scope.noteAssigned(
                variable,
                !path.isEmpty() && path.getFirst() instanceof ColumnTarget.Attribute(var first)
                        ? first.text()
                        : null);
        Sql value = expression(";");
        if (path.isEmpty()) {
            return new Procedural.Assign(new Target(variable, null), value);
        }
        if (path.size() == 1 && path.getFirst() instanceof ColumnTarget.Attribute(var field)) {
            return new Procedural.Assign(new Target(variable, field.text()), value);
        }
        Query query = Parser.query("SELECT " + operandOf(value));
        String text = pathText + " := " + value.text();
        List<Visible> named = Lists.append(namedIn(text), new Visible("", "", variable));
        return new Procedural.Assign(new Target(variable, null), new Sql(text, query, named, path));
    }

    /// The text of an expression that may have clauses, as one that has none.
    private static String operandOf(Sql value) {
        boolean plain =
                value.statement() instanceof Query query
                        && query.body() instanceof Query.Select select
                        && query.equals(Query.of(select))
                        && select.items().size() == 1
                        && select.from().isEmpty()
                        && select.where() == null;
        return plain ? value.text().substring("SELECT ".length()) : "(" + value.text() + ")";
    }

    /// What follows EXECUTE, where no INTO can.
    Procedural.Dynamic dynamic(String end) {
        Sql text = expression("using", end);
        return new Procedural.Dynamic(text, in.accept("using") ? expressions(end) : List.of());
    }

    /// The arguments of a cursor, by place or by name.
    Procedural.Bound opening(Variable cursor, Procedural.CursorDefinition definition) {
        List<String> names = Lists.map(definition.parameters(), each -> each.variable().name());
        if (names.isEmpty() == in.at("(")) {
            String problem = names.isEmpty() ? "has no arguments" : "has arguments";
            throw in.error("cursor \"" + cursor.name() + "\" " + problem);
        }
        Sql[] arguments = new Sql[names.size()];
        for (int i = 0; i < arguments.length; i++) {
            if (!in.accept(i == 0 ? "(" : ",")) {
                throw in.error("not enough arguments for cursor \"" + cursor.name() + "\"");
            }
            int place = in.peek(1).is("=>") ? names.indexOf(in.label()) : i;
            in.accept("=>");
            if (place < 0 || arguments[place] != null) {
                throw in.error("wrong name for an argument of cursor \"" + cursor.name() + "\"");
            }
            arguments[place] = expression(",", ")");
        }
        if (arguments.length > 0 && !in.accept(")")) {
            throw in.error("too many arguments for cursor \"" + cursor.name() + "\"");
        }
        return new Procedural.Bound(definition, List.of(arguments));
    }
}
