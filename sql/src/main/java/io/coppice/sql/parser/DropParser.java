package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Ddl.ObjectKind;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import java.util.Set;

/// DROP and TRUNCATE, and the kinds of object that DDL may name.
record DropParser(Tokens in) {
    /// The first words of the objects that PostgreSQL has and Coppice lacks.
    private static final Set<String> OTHER_OBJECTS =
            Keywords.words(
                    """
            access aggregate cast collation constraint conversion default event foreign function group
            language large materialized operator owned policy procedural procedure publication recursive role routine rule server
            statistics subscription system tablespace text transform trigger trusted user""");

    private static final Set<String> TWO_WORD_OBJECTS =
            Keywords.words(
                    "access constraint default event foreign large materialized procedural recursive text");

    Ddl drop() {
        in.expect("drop");
        if (in.accept("extension")) {
            return new ExtensionParser(in).drop();
        }
        ObjectKind kind = objectKind("DROP");
        boolean concurrently = kind == ObjectKind.INDEX && in.accept("concurrently");
        boolean ifExists = in.accept("if", "exists");
        List<QualifiedName> names = in.list(() -> name(kind));
        QualifiedName table =
                kind == ObjectKind.PROJECTION && in.accept("on") ? in.qualifiedName() : null;
        if (kind == ObjectKind.DATABASE) {
            boolean force = in.accept("with", "(", "force", ")") || in.accept("(", "force", ")");
            return new Ddl.Drop(kind, names, ifExists, false, force, false, null);
        }
        return new Ddl.Drop(kind, names, ifExists, cascade(), false, concurrently, table);
    }

    /// The name of an object. That of a database or a schema has one part.
    QualifiedName name(ObjectKind kind) {
        return kind == ObjectKind.DATABASE || kind == ObjectKind.SCHEMA
                ? in.unqualifiedName()
                : in.qualifiedName();
    }

    Ddl truncate() {
        in.expect("truncate");
        in.accept("table");
        List<FromItem.Table> tables = in.list(new FromParser(in)::relation);
        boolean restart = !in.accept("continue", "identity") && in.accept("restart", "identity");
        return new Ddl.Truncate(tables, restart, cascade());
    }

    boolean cascade() {
        return !in.accept("restrict") && in.accept("cascade");
    }

    /// Reads the kind of a whole object, which a column or a constraint is not.
    ObjectKind objectKind(String verb) {
        ObjectKind kind =
                in.at("column") || in.at("constraint") ? null : in.acceptWords(ObjectKind.class);
        if (kind == null) {
            throw unknownObject(verb);
        }
        return kind;
    }

    SqlError unknownObject(String verb) {
        if (!in.peek().isOneOf(OTHER_OBJECTS)) {
            return in.syntaxError();
        }
        return in.unsupported(
                verb
                        + " "
                        + in.peek().upper()
                        + (in.peek().isOneOf(TWO_WORD_OBJECTS) ? " " + in.peek(1).upper() : ""));
    }
}
