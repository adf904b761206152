package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TriggerCommand;
import io.coppice.sql.ast.TriggerCommand.Event;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// CREATE, ALTER, DROP and COMMENT ON TRIGGER.
record TriggerParser(Tokens in) {
    /// The statement that comes next, if it is one of these.
    @Nullable TriggerCommand command() {
        if (in.accept("create", "trigger")) {
            return create(false, false);
        }
        if (in.accept("create", "or", "replace", "trigger")) {
            return create(true, false);
        }
        if (in.accept("create", "constraint", "trigger")) {
            return create(false, true);
        }
        in.refuse("create", "or", "replace", "constraint", "trigger");
        if (in.accept("comment", "on", "trigger")) {
            String name = in.identifier();
            QualifiedName table = table();
            in.expect("is");
            return new TriggerCommand.Comment(name, table, in.accept("null") ? null : in.string());
        }
        if (in.accept("alter", "trigger")) {
            String name = in.identifier();
            QualifiedName table = table();
            in.refuse("depends", "on");
            in.expect("rename", "to");
            return new TriggerCommand.Rename(name, table, in.identifier());
        }
        if (in.accept("drop", "trigger")) {
            boolean ifExists = in.accept("if", "exists");
            TriggerCommand drop = new TriggerCommand.Drop(in.identifier(), table(), ifExists);
            var _ = new DropParser(in).cascade(); // Nothing depends on a trigger.
            return drop;
        }
        return null;
    }

    private QualifiedName table() {
        in.expect("on");
        return in.qualifiedName();
    }

    private TriggerCommand create(boolean orReplace, boolean isConstraint) {
        String name = in.identifier();
        if (isConstraint && !in.at("after")) {
            throw in.syntaxError();
        }
        TriggerCommand.Timing timing = in.expectWords(TriggerCommand.Timing.class);
        Set<Event> events = EnumSet.noneOf(Event.class);
        List<Name> columns = new ArrayList<>();
        do {

            Event event = in.expectWord(Event.class);
            if (!events.add(event)) {
                throw in.error("duplicate trigger events specified");
            }
            if (event == Event.UPDATE && in.accept("of")) {
                columns.addAll(in.list(in::name));
            }
        } while (in.accept("or"));
        QualifiedName table = table();
        QualifiedName referenced = isConstraint && in.accept("from") ? in.qualifiedName() : null;
        ConstraintSpec.Deferral deferral = isConstraint ? deferral() : null;
        Map<String, String> transitions =
                !isConstraint && in.accept("referencing") ? transitionTables() : Map.of();
        if (isConstraint && !in.at("for", "each", "row")) {
            throw in.syntaxError();
        }
        boolean forEachRow = forEachRow();
        Expression condition =
                in.accept("when") ? in.parenthesized(new ExpressionParser(in)::expression) : null;
        in.expect("execute");
        in.expect(in.at("procedure") ? "procedure" : "function");
        QualifiedName function = in.qualifiedName();
        List<String> arguments =
                in.accept("(", ")") ? List.of() : in.parenthesizedList(in::simpleValue);
        return new TriggerCommand.Create(
                name,
                table,
                orReplace,
                timing,
                List.copyOf(events),
                columns,
                forEachRow,
                condition,
                function,
                arguments,
                transitions.get("OLD"),
                transitions.get("NEW"),
                deferral,
                referenced);
    }

    private ConstraintSpec.Deferral deferral() {
        ConstraintParser.Attributes attributes = new ConstraintParser(in).attributes(true);
        if (attributes.notValid() || attributes.enforced()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "constraint triggers cannot be marked %s",
                    attributes.notValid() ? "NOT VALID" : "ENFORCED");
        }
        return attributes.deferralOrDefault();
    }

    /// Their names, under `OLD` and `NEW`.
    private Map<String, String> transitionTables() {
        Map<String, String> names = new HashMap<>();
        do {
            String kind = in.peek().upper();
            in.expect(in.at("old") ? "old" : "new");
            if (in.at("row")) {
                throw in.unsupported("ROW variable naming in the REFERENCING clause");
            }
            in.expect("table");
            in.accept("as");
            if (names.put(kind, in.identifier()) != null) {
                throw SqlError.of(
                        SqlState.INVALID_OBJECT_DEFINITION,
                        "%s TABLE cannot be specified multiple times",
                        kind);
            }
        } while (in.at("old") || in.at("new"));
        return names;
    }

    private boolean forEachRow() {
        if (!in.accept("for")) {
            return false;
        }
        in.accept("each");
        boolean row = in.at("row");
        in.expect(row ? "row" : "statement");
        return row;
    }
}
