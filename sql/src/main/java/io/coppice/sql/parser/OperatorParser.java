package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.OperatorCommand;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// CREATE, ALTER, DROP and COMMENT ON OPERATOR.
record OperatorParser(Tokens in) {
    /// The statement that comes next, if it is one of these.
    @Nullable OperatorCommand command() {
        if (accept("create", "operator")) {
            return create(name());
        }
        if (accept("alter", "operator")) {
            return alter(target());
        }
        if (accept("drop", "operator")) {
            boolean ifExists = in.accept("if", "exists");
            return new OperatorCommand.Drop(
                    in.list(this::target), ifExists, new DropParser(in).cascade());
        }
        if (accept("comment", "on", "operator")) {
            OperatorCommand.Target target = target();
            in.expect("is");
            return new OperatorCommand.Comment(target, in.accept("null") ? null : in.string());
        }
        return null;
    }

    private boolean accept(String... words) {
        if (!in.accept(words)) {
            return false;
        }
        if ((in.at("class") || in.at("family")) && !in.peek(1).is(".")) {
            throw in.unsupported("an operator " + in.peek().text());
        }
        return true;
    }

    /// A symbol, with or without a schema.
    private QualifiedName name() {
        int position = in.position();
        String schema = null;
        if (!in.at(Token.Kind.OPERATOR)) {
            schema = in.identifier();
            in.expect(".");
        }
        return new QualifiedName(null, schema, in.expect(Token.Kind.OPERATOR).text(), position);
    }

    private OperatorCommand.Target target() {
        QualifiedName name = name();
        in.expect("(");
        TypeName left = operand();
        if (left != null && in.at(")")) {
            throw in.error("missing argument")
                    .hint("Use NONE to denote the missing argument of a unary operator.");
        }
        in.expect(",");
        TypeName right = left == null ? new TypeParser(in).type() : operand();
        in.expect(")");
        return new OperatorCommand.Target(name, left, right);
    }

    private @Nullable TypeName operand() {
        return in.accept("none") ? null : new TypeParser(in).type();
    }

    private OperatorCommand create(QualifiedName name) {
        Map<String, TypeName> operands = new HashMap<>();
        List<String> hints = new ArrayList<>();
        QualifiedName function = null;
        in.expect("(");
        do {
            int position = in.position();
            String attribute = in.label();
            switch (attribute) {
                case "leftarg", "rightarg" -> operands.put(attribute, argumentType());
                case "function", "procedure" -> {
                    in.expect("=");
                    function = in.qualifiedName();
                }
                case "commutator", "negator", "restrict", "join", "hashes", "merges" -> {
                    hints.add(attribute);
                    skipHint();
                }
                default ->
                        throw SqlError.unsupported("operator attribute \"%s\"", attribute)
                                .at(position);
            }
        } while (in.accept(","));
        in.expect(")");
        return new OperatorCommand.Create(
                new OperatorCommand.Target(name, operands.get("leftarg"), operands.get("rightarg")),
                function,
                Set.copyOf(hints));
    }

    private TypeName argumentType() {
        in.expect("=");
        if (in.at("setof")) {
            throw SqlError.of(
                    SqlState.INVALID_FUNCTION_DEFINITION,
                    "SETOF type not allowed for operator argument");
        }
        return new TypeParser(in).type();
    }

    private void skipHint() {
        if (!in.accept("=")) {
            return;
        }
        if (in.accept("operator")) {
            in.parenthesized(this::name);
        } else if (in.at(Token.Kind.OPERATOR)) {
            in.take();
        } else if (in.peek(1).is(".")) {
            in.qualifiedName();
        } else {
            in.simpleValue();
        }
    }

    private OperatorCommand alter(OperatorCommand.Target target) {
        if (in.accept("set", "schema")) {
            return new OperatorCommand.SetSchema(target, in.identifier());
        }
        if (in.at("set")) {
            throw in.unsupported("ALTER OPERATOR ... SET");
        }
        in.expect("owner", "to");
        return new OperatorCommand.SetOwner(target, new AccessParser(in).role());
    }
}
