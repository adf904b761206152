package io.coppice.sql.parser;

import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Statement;
import java.util.ArrayList;
import java.util.List;

/// What follows CREATE DATABASE, ALTER DATABASE and CREATE EXTENSION.
record DatabaseParser(Tokens in) {
    Ddl create() {
        return new Ddl.CreateDatabase(in.identifier(), options());
    }

    Statement alter(String name) {
        if (in.at("set", "tablespace") || in.at("refresh")) {
            throw in.unsupported(
                    "ALTER DATABASE ... " + in.peek().upper() + " " + in.peek(1).upper());
        }
        return in.at("set") || in.at("reset")
                ? new AccessParser(in).sessionDefault(null, name)
                : new Ddl.AlterDatabase(name, options());
    }

    Ddl createExtension() {
        boolean ifNotExists = new CreateParser(in).ifNotExists();
        String name = in.identifier();
        in.accept("with");
        in.accept("schema", "pg_catalog");
        if (in.at("schema") || in.at("version")) {
            throw in.unsupported("CREATE EXTENSION ... " + in.peek().upper());
        }
        in.accept("cascade");
        return new Ddl.CreateExtension(name, ifNotExists);
    }

    /// DEFAULT gives an option no value.
    private List<Option> options() {
        in.accept("with");
        List<Option> options = new ArrayList<>();
        while (!in.atStatementEnd()) {
            int position = in.position();
            String name = in.accept("connection", "limit") ? "connection_limit" : in.label();
            in.accept("=");
            List<String> value = in.accept("default") ? List.of() : List.of(in.simpleValue());
            options.add(new Option(name, value, position));
        }
        return options;
    }
}
