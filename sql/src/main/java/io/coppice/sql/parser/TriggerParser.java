package io.coppice.sql.parser;

import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TriggerCommand;
import io.coppice.sql.ast.TriggerCommand.Event;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// CREATE, ALTER and DROP TRIGGER.
record TriggerParser(Tokens in) {
    /// The statement that comes next, if it is one of these.
    @Nullable TriggerCommand command() {
        if (in.accept("create", "trigger")) {
            return create(false);
        }
        if (in.accept("create", "or", "replace", "trigger")) {
            return create(true);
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

    private TriggerCommand create(boolean orReplace) {
        String name = in.identifier();
        in.refuse("instead", "of");
        boolean before = in.at("before");
        in.expect(before ? "before" : "after");
        Set<Event> events = EnumSet.noneOf(Event.class);
        List<Name> columns = new ArrayList<>();
        do {
            if (in.at("truncate")) {
                throw in.unsupported("a trigger on TRUNCATE");
            }
            Event event = in.expectWord(Event.class);
            if (!events.add(event)) {
                throw in.error("duplicate trigger events specified");
            }
            if (event == Event.UPDATE && in.accept("of")) {
                columns.addAll(in.list(in::name));
            }
        } while (in.accept("or"));
        QualifiedName table = table();
        if (in.at("referencing")) {
            throw in.unsupported("a trigger with transition tables");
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
                before,
                List.copyOf(events),
                columns,
                forEachRow,
                condition,
                function,
                arguments);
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
