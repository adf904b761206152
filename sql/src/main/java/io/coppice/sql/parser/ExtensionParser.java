package io.coppice.sql.parser;

import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.ExtensionCommand;
import java.util.List;

/// What follows EXTENSION in CREATE, ALTER, COMMENT ON and DROP.
record ExtensionParser(Tokens in) {
    Ddl create() {
        boolean ifNotExists = new CreateParser(in).ifNotExists();
        String name = in.identifier();
        in.accept("with");
        String schema = null;
        String version = null;
        // No extension requires another, so CASCADE has nothing to add.
        boolean cascade = false;
        while (true) {
            if (schema == null && in.accept("schema")) {
                schema = in.identifier();
            } else if (version == null && in.accept("version")) {
                version = version();
            } else if (!cascade && in.accept("cascade")) {
                cascade = true;
            } else {
                return new Ddl.OfExtension(
                        new ExtensionCommand.Create(name, ifNotExists, schema, version));
            }
        }
    }

    Ddl alter() {
        String name = in.identifier();
        if (in.at("add") || in.at("drop")) {
            throw in.unsupported("ALTER EXTENSION ... " + in.peek().upper());
        }
        if (in.accept("set", "schema")) {
            return new Ddl.OfExtension(new ExtensionCommand.SetSchema(name, in.identifier()));
        }
        in.expect("update");
        return new Ddl.OfExtension(
                new ExtensionCommand.Update(name, in.accept("to") ? version() : null));
    }

    Ddl comment() {
        return new Ddl.OfExtension(
                new ExtensionCommand.Comment(in.identifier(), new AlterParser(in).commentText()));
    }

    Ddl drop() {
        boolean ifExists = in.accept("if", "exists");
        List<String> names = in.list(in::identifier);
        return new Ddl.OfExtension(
                new ExtensionCommand.Drop(names, ifExists, new DropParser(in).cascade()));
    }

    private String version() {
        return in.peek().kind() == Token.Kind.STRING ? in.string() : in.identifier();
    }
}
