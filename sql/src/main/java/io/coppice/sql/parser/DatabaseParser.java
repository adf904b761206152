package io.coppice.sql.parser;

import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Statement;
import java.util.ArrayList;
import java.util.List;

/// What follows CREATE DATABASE and ALTER DATABASE.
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
