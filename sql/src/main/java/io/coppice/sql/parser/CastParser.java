package io.coppice.sql.parser;

import io.coppice.sql.ast.CastCommand;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.TypeName;
import org.jspecify.annotations.Nullable;

/// CREATE, DROP and COMMENT ON CAST.
record CastParser(Tokens in) {
    /// The statement that comes next, if it is one of these.
    @Nullable CastCommand command() {
        if (in.accept("create", "cast")) {
            return new CastCommand.Create(types(), function(), context());
        }
        if (in.accept("drop", "cast")) {
            boolean ifExists = in.accept("if", "exists");
            return new CastCommand.Drop(types(), ifExists, new DropParser(in).cascade());
        }
        if (in.accept("comment", "on", "cast")) {
            CastCommand.Types types = types();
            in.expect("is");
            return new CastCommand.Comment(types, in.accept("null") ? null : in.string());
        }
        return null;
    }

    private CastCommand.Types types() {
        in.expect("(");
        TypeName source = new TypeParser(in).type();
        in.expect("as");
        TypeName target = new TypeParser(in).type();
        in.expect(")");
        return new CastCommand.Types(source, target);
    }

    private RoutineCommand.@Nullable Target function() {
        in.refuse("without", "function");
        if (in.accept("with", "inout")) {
            return null;
        }
        in.expect("with", "function");
        return new RoutineParser(in).target(RoutineCommand.Kind.FUNCTION);
    }

    private CastCommand.Context context() {
        if (in.accept("as", "implicit")) {
            return CastCommand.Context.IMPLICIT;
        }
        return in.accept("as", "assignment")
                ? CastCommand.Context.ASSIGNMENT
                : CastCommand.Context.EXPLICIT;
    }
}
