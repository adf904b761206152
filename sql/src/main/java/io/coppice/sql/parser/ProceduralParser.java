package io.coppice.sql.parser;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.Conditions;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Branch;
import io.coppice.sql.ast.Procedural.Declaration;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Step;
import io.coppice.sql.ast.Procedural.Target;
import io.coppice.sql.ast.Procedural.Variable;
import io.coppice.sql.parser.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The blocks, branches and loops of PL/pgSQL.
final class ProceduralParser {
    private static final Set<String> ENDS_STEPS =
            Set.of("end", "else", "elsif", "elseif", "when", "exception");

    /// No identifier can be mistaken for it, unless it is quoted.
    private static final String CASE_SUBJECT = "CASE value";

    private final Tokens in;
    private final ProceduralScope scope;
    private final EmbeddedSqlParser sql;
    private final SimpleStepParser simple;
    private int line = 1;
    private int countedUpTo;

    ProceduralParser(Tokens in, ProceduralHeader header) {
        this.in = in;
        scope = new ProceduralScope(header);
        sql = new EmbeddedSqlParser(in, scope);
        simple = new SimpleStepParser(in, scope, sql, header);
    }

    Procedural.Program program() {
        Procedural.Conflict conflict = Procedural.Conflict.ERROR;
        Boolean printsStrictParams = null;
        while (in.accept("#")) {
            if (in.accept("print_strict_params")) {
                printsStrictParams = onOrOff();
            } else if (!in.accept("option", "dump")) {
                in.expect("variable_conflict");
                conflict = in.expectWord(Procedural.Conflict.class);
            }
        }
        Step body = block(label());
        in.accept(";");
        return new Procedural.Program(
                scope.slots(),
                body,
                conflict,
                scope.assignedFields(),
                printsStrictParams,
                scope.outline());
    }

    private boolean onOrOff() {
        boolean on = in.at("on");
        in.expect(on ? "on" : "off");
        return on;
    }

    /// That of the next token.
    private int line() {
        int upTo = in.peek().start();
        line += (int) in.source(countedUpTo, upTo).chars().filter(c -> c == '\n').count();
        countedUpTo = upTo;
        return line;
    }

    private String label() {
        if (!in.accept("<<")) {
            return "";
        }
        String label = in.label();
        in.expect(">>");
        return label;
    }

    private void endLabel(String label) {
        if (in.atStatementEnd()) {
            return;
        }
        String end = in.label();
        if (!end.equals(label)) {
            throw in.error(
                    label.isEmpty()
                            ? "end label \"" + end + "\" specified for unlabeled block"
                            : "end label \""
                                    + end
                                    + "\" differs from block's label \""
                                    + label
                                    + "\"");
        }
    }

    private Step block(String label) {
        return scope.inside(label, false, () -> blockInScope(label));
    }

    private Step blockInScope(String label) {
        List<Declaration> declarations = new ArrayList<>();
        for (boolean declares = in.at("declare"); declares && !in.at("begin"); ) {
            if (!in.accept("declare")) {
                Declaration next = new DeclarationParser(in, scope, sql).declaration(line());
                in.expect(";");
                if (next != null) {
                    declarations.add(next);
                }
            }
        }
        int start = line();
        in.expect("begin");
        List<Step> body = steps();
        List<Variable> error = new ArrayList<>();
        List<Procedural.Handler> handlers = new ArrayList<>();
        if (in.accept("exception")) {
            for (String name : List.of("sqlstate", "sqlerrm")) {
                error.add(scope.name(name, scope.newVariable(name, true, false)));
            }
            do {
                handlers.add(handler());
            } while (in.at("when"));
        }
        in.expect("end");
        endLabel(label);
        return new Step(
                start,
                "statement block",
                new Procedural.Block(label, declarations, body, handlers, error));
    }

    private Procedural.Handler handler() {
        in.expect("when");
        List<String> conditions = new ArrayList<>();
        boolean others = false;
        do {
            if (in.accept("others")) {
                others = true;
            } else if (in.accept("sqlstate")) {
                conditions.add(simple.sqlState());
            } else {
                conditions.addAll(Conditions.codesOf(in.label()));
            }
        } while (in.accept("or"));
        in.expect("then");
        return new Procedural.Handler(conditions, others, steps());
    }

    private List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        while (!in.peek().isOneOf(ENDS_STEPS)) {
            if (!in.accept("null", ";")) {
                steps.add(in.nested(this::step));
                in.expect(";");
            }
        }
        return steps;
    }

    private Step step() {
        String label = label();
        int start = line();
        if (in.at("declare") || in.at("begin")) {
            return block(label);
        }
        if (in.at("loop") || in.at("while")) {
            String title = in.peek().upper();
            Sql condition = in.accept("while") ? sql.expression("loop") : null;
            return new Step(start, title, new Procedural.Loop(label, condition, loopBody(label)));
        }
        if (in.accept("for")) {
            return forLoop(start, label);
        }
        if (in.accept("foreach")) {
            return new Step(start, "FOREACH over array", forEach(label));
        }
        if (!label.isEmpty()) {
            throw in.syntaxError();
        }
        if (in.accept("if")) {
            return new Step(start, "IF", ifStep());
        }
        return in.accept("case") ? new Step(start, "CASE", caseStep()) : simple.step(start);
    }

    private Procedural ifStep() {
        List<Branch> branches = new ArrayList<>();
        do {
            branches.add(branch(sql.expression("then")));
        } while (in.acceptAny("elsif", "elseif"));
        List<Step> otherwise = in.accept("else") ? steps() : List.of();
        in.expect("end", "if");
        return new Procedural.If(branches, otherwise);
    }

    private Branch branch(Sql condition) {
        in.expect("then");
        return new Branch(condition, steps());
    }

    private Procedural caseStep() {
        Sql value = in.at("when") ? null : sql.expression("when");
        return scope.inside("", false, () -> caseBranches(value));
    }

    private Procedural caseBranches(@Nullable Sql value) {
        Procedural.Assign subject =
                value == null
                        ? null
                        : new Procedural.Assign(
                                new Target(scope.declare(CASE_SUBJECT), null), value);
        List<Branch> branches = new ArrayList<>();
        while (in.accept("when") || branches.isEmpty()) {
            String text = sql.expressionText("then");
            String condition = value == null ? text : "\"" + CASE_SUBJECT + "\" IN (" + text + ")";
            branches.add(branch(sql.parse("SELECT " + condition)));
        }
        List<Step> otherwise = in.accept("else") ? steps() : null;
        in.expect("end", "case");
        return new Procedural.Case(subject, branches, otherwise);
    }

    private List<Step> loopBody(String label) {
        return inLoop(label, () -> stepsOfLoop(label));
    }

    private <T> T inLoop(String label, Supplier<T> production) {
        return scope.inside(label, true, production);
    }

    private List<Step> stepsOfLoop(String label) {
        in.expect("loop");
        List<Step> body = steps();
        in.expect("end", "loop");
        endLabel(label);
        return body;
    }

    private Step forLoop(int start, String label) {
        if (in.peek(1).is("in") && isOverRange()) {
            return new Step(start, "FOR with integer loop variable", forRange(label));
        }
        Variable cursor =
                in.peek(1).is("in") && in.peek(2).isLabel()
                        ? scope.find(null, in.peek(2).text())
                        : null;
        if (cursor != null && scope.definitionOf(cursor) != null) {
            return new Step(start, "FOR over cursor", forCursor(label));
        }
        List<Target> targets = sql.targets();
        in.expect("in");
        boolean dynamic = in.accept("execute");
        Procedural.Source source =
                dynamic ? sql.dynamic("loop") : new Procedural.Written(sql.statement("loop"));
        return new Step(
                start,
                dynamic ? "FOR over EXECUTE statement" : "FOR over SELECT rows",
                new Procedural.ForRows(label, targets, source, null, loopBody(label)));
    }

    private boolean isOverRange() {
        int ahead = 2;
        while (!in.peek(ahead).is("..")
                && !in.peek(ahead).is("loop")
                && in.peek(ahead).kind() != Kind.END) {
            ahead++;
        }
        return in.peek(ahead).is("..");
    }

    private Procedural forRange(String label) {
        String name = in.label();
        in.expect("in");
        boolean reverse = in.accept("reverse");
        Sql from = sql.expression("..");
        in.expect("..");
        Sql to = sql.expression("by", "loop");
        Sql step = in.accept("by") ? sql.expression("loop") : null;
        return inLoop(
                label,
                () ->
                        new Procedural.ForRange(
                                label,
                                scope.declare(name),
                                from,
                                to,
                                step,
                                reverse,
                                stepsOfLoop(label)));
    }

    private Procedural forCursor(String label) {
        String name = in.label();
        in.expect("in");
        Variable cursor = sql.variable();
        Procedural.CursorDefinition definition = requireNonNull(scope.definitionOf(cursor));
        Procedural.Source source = sql.opening(cursor, definition);
        return inLoop(
                label,
                () -> {
                    List<Target> record = List.of(new Target(scope.declare(name), null));
                    return new Procedural.ForRows(
                            label, record, source, cursor, stepsOfLoop(label));
                });
    }

    private Procedural forEach(String label) {
        List<Target> targets = sql.targets();
        int slice = in.accept("slice") ? Math.clamp(in.signedInteger(), -1, Short.MAX_VALUE) : 0;
        in.expect("in", "array");
        return new Procedural.ForEach(
                label, targets, slice, sql.expression("loop"), loopBody(label));
    }
}
