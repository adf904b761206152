package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.PolicyCommand;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// CREATE, ALTER, DROP and COMMENT ON POLICY.
record PolicyParser(Tokens in) {
    /// The statement that comes next, if it is one of these.
    @Nullable PolicyCommand command() {
        if (in.accept("create", "policy")) {
            return new PolicyCommand.Create(
                    in.identifier(),
                    table(),
                    permissive(),
                    in.accept("for")
                            ? in.expectWord(PolicyCommand.Applies.class)
                            : PolicyCommand.Applies.ALL,
                    clauses());
        }
        if (in.accept("alter", "policy")) {
            String name = in.identifier();
            QualifiedName table = table();
            return in.accept("rename", "to")
                    ? new PolicyCommand.Rename(name, table, in.identifier())
                    : new PolicyCommand.Alter(name, table, clauses());
        }
        if (in.accept("comment", "on", "policy")) {
            return new PolicyCommand.Comment(
                    in.identifier(), table(), new AlterParser(in).commentText());
        }
        if (in.accept("drop", "policy")) {
            boolean ifExists = in.accept("if", "exists");
            PolicyCommand drop = new PolicyCommand.Drop(in.identifier(), table(), ifExists);
            var _ = new DropParser(in).cascade(); // Nothing depends on a policy.
            return drop;
        }
        return null;
    }

    private QualifiedName table() {
        in.expect("on");
        return in.qualifiedName();
    }

    private boolean permissive() {
        String kind = in.accept("as") ? in.identifier() : "permissive";
        if (!kind.equals("permissive") && !kind.equals("restrictive")) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR, "unrecognized row security option \"%s\"", kind)
                    .hint("Write PERMISSIVE or RESTRICTIVE.");
        }
        return kind.equals("permissive");
    }

    private PolicyCommand.Clauses clauses() {
        return new PolicyCommand.Clauses(
                in.accept("to") ? in.list(new AccessParser(in)::role) : List.of(),
                in.accept("using") ? condition() : null,
                in.accept("with", "check") ? condition() : null);
    }

    private Expression condition() {
        return in.parenthesized(new ExpressionParser(in)::expression);
    }
}
