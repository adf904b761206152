package io.coppice.sql.parser;

import io.coppice.engine.error.Conditions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Step;
import io.coppice.sql.ast.Procedural.Target;
import io.coppice.sql.ast.Procedural.Variable;
import io.coppice.sql.ast.TransactionControl;
import io.coppice.sql.ast.Utility.Fetch.Direction;
import io.coppice.sql.parser.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The statements of PL/pgSQL that hold no others.
record SimpleStepParser(
        Tokens in, ProceduralScope scope, EmbeddedSqlParser sql, ProceduralHeader header) {

    Step step(int line) {
        Token next = in.peek(1);
        if (next.is("=") || next.is("=>") || next.is("[") || next.is(".")) {
            return new Step(line, "assignment", sql.assignment());
        }
        String word = in.at(Kind.WORD) ? in.peek().upper() : "";
        return switch (word) {
            case "RETURN" -> returnStep(line);
            case "GET" -> diagnostics(line);
            case "EXIT",
                    "CONTINUE",
                    "RAISE",
                    "ASSERT",
                    "PERFORM",
                    "EXECUTE",
                    "OPEN",
                    "FETCH",
                    "MOVE",
                    "CLOSE",
                    "COMMIT",
                    "ROLLBACK" -> {
                in.take();
                yield new Step(line, word, after(word));
            }
            case "CALL", "DO" -> new Step(line, word, sql.run());
            case "" -> throw in.syntaxError();
            default -> new Step(line, "SQL statement", sql.run());
        };
    }

    private Procedural after(String word) {
        return switch (word) {
            case "EXIT", "CONTINUE" -> jump(word);
            case "RAISE" -> in.at(";") ? new Procedural.RaiseAgain() : raise();
            case "ASSERT" ->
                    new Procedural.Assert(
                            sql.expression(",", ";"), in.accept(",") ? sql.expression(";") : null);
            case "PERFORM" -> new Procedural.Perform(sql.parse("SELECT " + sql.textBefore(";")));
            case "EXECUTE" -> execute();
            case "OPEN" -> open();
            case "FETCH", "MOVE" -> fetch(word.equals("FETCH"));
            case "CLOSE" -> new Procedural.Close(sql.variable());
            default -> endTransaction(word.equals("COMMIT"));
        };
    }

    private Procedural endTransaction(boolean commits) {
        boolean chain = new StatementParser(in).chain();
        return new Procedural.EndTransaction(
                commits
                        ? new TransactionControl.Commit(chain)
                        : new TransactionControl.Rollback(chain));
    }

    private Procedural jump(String word) {
        boolean exits = word.equals("EXIT");
        String label = in.at("when") || in.at(";") ? "" : in.label();
        Boolean loop = scope.isLoop(label);
        if (loop == null && !label.isEmpty()) {
            throw in.error(
                    "there is no label \"%s\" attached to any block or loop enclosing this statement"
                            .formatted(label));
        }
        if (loop == null) {
            throw in.error(
                    word
                            + " cannot be used outside a loop"
                            + (exits ? ", unless it has a label" : ""));
        }
        if (!loop && !exits) {
            throw in.error("block label \"" + label + "\" cannot be used in CONTINUE");
        }
        return new Procedural.Jump(exits, label, in.accept("when") ? sql.expression(";") : null);
    }

    private Step returnStep(int line) {
        in.expect("return");
        boolean ofSet =
                (in.at("next") || in.at("query")) && scope.find(null, in.peek().text()) == null;
        if (!ofSet) {
            return new Step(line, "RETURN", new Procedural.Return(returned()));
        }
        String title = "RETURN " + in.take().upper();
        if (!header.returnsSet()) {
            throw mismatch("cannot use %s in a non-SETOF function", title);
        }
        if (title.equals("RETURN QUERY")) {
            Procedural.Source source =
                    in.accept("execute")
                            ? sql.dynamic(";")
                            : new Procedural.Written(sql.statement(";"));
            return new Step(line, title, new Procedural.ReturnQuery(source));
        }
        if (header.hasOutputs() && !in.at(";")) {
            throw mismatch("%s cannot have a parameter in function with OUT parameters", title);
        }
        return new Step(
                line,
                title,
                new Procedural.ReturnNext(header.hasOutputs() ? null : sql.expression(";")));
    }

    private @Nullable Sql returned() {
        if (!header.returnsSet() && !header.returnsVoid() && !header.hasOutputs()) {
            if (!in.at("null", ";")) {
                scope.noteReturned(
                        in.peek().isLabel() && in.peek(1).is(";")
                                ? scope.find(null, in.peek().text())
                                : null);
            }
            return sql.expression(";");
        }
        if (in.at(";")) {
            return null;
        }
        if (header.procedure()) {
            throw in.error("RETURN cannot have a parameter in a procedure");
        }
        throw mismatch(
                "RETURN cannot have a parameter in function %s",
                header.returnsSet()
                        ? "returning set"
                        : header.returnsVoid() ? "returning void" : "with OUT parameters");
    }

    private static SqlError mismatch(String format, String argument) {
        return SqlError.of(SqlState.DATATYPE_MISMATCH, format, argument);
    }

    private Procedural raise() {
        Procedural.Level level =
                Objects.requireNonNullElse(
                        in.acceptWord(Procedural.Level.class), Procedural.Level.EXCEPTION);
        String condition = null;
        List<String> message = List.of();
        List<Sql> arguments = List.of();
        if (in.at(Kind.STRING)) {
            message = piecesOf(in.string());
            arguments = in.accept(",") ? sql.expressions("using", ";") : List.of();
            if (arguments.size() != message.size() - 1) {
                String amount = arguments.size() < message.size() ? "few" : "many";
                throw in.error("too " + amount + " parameters specified for RAISE");
            }
        } else if (in.accept("sqlstate")) {
            condition = sqlState();
        } else if (!in.at("using")) {
            condition = in.label();
            var _ = Conditions.codesOf(condition);
        }
        List<Procedural.Using> options =
                in.accept("using") ? in.list(this::raiseOption) : List.of();
        return new Procedural.Raise(level, condition, message, arguments, options);
    }

    /// What stands between the placeholders, where `%%` is a percent sign.
    private static List<String> piecesOf(String format) {
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        int next = 0;
        while (next < format.length()) {
            boolean doubled = format.startsWith("%%", next);
            if (format.charAt(next) == '%' && !doubled) {
                pieces.add(piece.toString());
                piece.setLength(0);
            } else {
                piece.append(format.charAt(next));
            }
            next += doubled ? 2 : 1;
        }
        pieces.add(piece.toString());
        return pieces;
    }

    private Procedural.Using raiseOption() {
        Procedural.RaiseOption option = in.expectWord(Procedural.RaiseOption.class);
        expectAssignment();
        return new Procedural.Using(option, sql.expression(",", ";"));
    }

    private void expectAssignment() {
        if (!sql.acceptAssignment()) {
            throw in.syntaxError();
        }
    }

    String sqlState() {
        if (in.at(Kind.STRING) && !Conditions.isCode(in.peek().text())) {
            throw in.error("invalid SQLSTATE code at or near \"" + in.spelling(in.peek()) + "\"");
        }
        return in.string();
    }

    private Procedural execute() {
        Sql text = sql.expression("into", "using", ";");
        Procedural.Into into = in.accept("into") ? sql.into() : null;
        List<Sql> arguments = in.accept("using") ? sql.expressions("into", ";") : List.of();
        if (into == null && in.accept("into")) {
            into = sql.into();
        }
        return new Procedural.Run(new Procedural.Dynamic(text, arguments), into);
    }

    private Step diagnostics(int line) {
        in.expect("get");
        boolean stacked = !in.accept("current") && in.accept("stacked");
        in.expect("diagnostics");
        return new Step(
                line,
                stacked ? "GET STACKED DIAGNOSTICS" : "GET DIAGNOSTICS",
                new Procedural.GetDiagnostics(stacked, in.list(() -> diagnostic(stacked))));
    }

    private Procedural.Diagnostic diagnostic(boolean stacked) {
        Target target = sql.scalarTarget();
        expectAssignment();
        Procedural.Item item = in.expectWord(Procedural.Item.class);
        if (item.isStacked() != stacked && item != Procedural.Item.PG_CONTEXT) {
            throw in.error(
                    "diagnostics item %s is not allowed in GET %s DIAGNOSTICS"
                            .formatted(item, stacked ? "STACKED" : "CURRENT"));
        }
        return new Procedural.Diagnostic(target, item);
    }

    private Procedural open() {
        Variable cursor = sql.variable();
        Procedural.CursorDefinition definition = scope.definitionOf(cursor);
        if (definition != null) {
            return new Procedural.Open(
                    cursor, sql.opening(cursor, definition), definition.scrolls());
        }
        boolean scrolls = !in.accept("no", "scroll");
        in.accept("scroll");
        in.expect("for");
        Procedural.Source source =
                in.accept("execute")
                        ? sql.dynamic(";")
                        : new Procedural.Written(sql.statement(";"));
        return new Procedural.Open(cursor, source, scrolls);
    }

    private Procedural fetch(boolean takesRow) {
        Direction direction = in.acceptWord(Direction.class);
        long count = 1;
        boolean counted = direction != null;
        if (direction == null) {
            boolean last = in.at("last");
            direction =
                    in.acceptAny("first", "last")
                            ? Direction.ABSOLUTE
                            : in.accept("prior") ? Direction.BACKWARD : Direction.FORWARD;
            count = last ? -1 : 1;
            counted = direction == Direction.FORWARD && !in.accept("next");
        }
        boolean all = counted && in.accept("all");
        boolean atCursor =
                in.at("from") || in.at("in") || in.peek(1).is("into") || in.peek(1).is(";");
        Sql computed = counted && !all && !atCursor ? sql.expression("from", "in") : null;
        boolean many = all || (computed != null && direction.compareTo(Direction.ABSOLUTE) < 0);
        if (many && takesRow) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "FETCH statement cannot return multiple rows");
        }
        in.acceptAny("from", "in");
        Variable cursor = sql.variable();
        if (takesRow) {
            in.expect("into");
        }
        List<Target> targets = takesRow ? sql.targets() : List.of();
        return new Procedural.Fetch(
                cursor, direction, all ? Long.MAX_VALUE : count, computed, targets);
    }
}
