package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Declaration;
import io.coppice.sql.ast.Procedural.DeclaredType;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Variable;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The declarations of a block of PL/pgSQL.
record DeclarationParser(Tokens in, ProceduralScope scope, EmbeddedSqlParser sql) {
    /// Null for one that only gives a variable another name.
    @Nullable Declaration declaration(int line) {
        String name = newName();
        if (in.accept("alias", "for")) {
            scope.name(name, sql.variable());
            return null;
        }
        if (in.at("cursor") || in.at("scroll") || in.at("no", "scroll")) {
            return cursor(name, line);
        }
        boolean constant = in.accept("constant");
        DeclaredType type = type();
        String collation = in.accept("collate") ? in.collation() : null;
        boolean notNull = in.accept("not", "null");
        Sql initial = in.accept("default") || sql.acceptAssignment() ? sql.expression(";") : null;
        if (notNull && initial == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "variable \"%s\" must have a default value, since it's declared NOT NULL",
                    name);
        }
        Variable variable = scope.newVariable(name, constant, notNull);
        return noted(new Declaration(line, scope.name(name, variable), type, collation, initial));
    }

    private Declaration noted(Declaration declaration) {
        scope.outline().declarations().add(declaration);
        return declaration;
    }

    private String newName() {
        if (in.peek().isLabel() && scope.isDeclaredHere(in.peek().text())) {
            throw in.error("duplicate declaration at or near \"" + in.spelling(in.peek()) + "\"");
        }
        String name = in.label();
        if (scope.find(null, name) != null) {
            scope.outline().shadowing().add(name);
        }
        return name;
    }

    private Declaration cursor(String name, int line) {
        Variable cursor = scope.newVariable(name, false, false);

        boolean scrolls = !in.accept("no", "scroll");
        in.accept("scroll");
        in.expect("cursor");
        scope.define(cursor, scope.inside(name, false, () -> definition(line, scrolls)));

        DeclaredType type = new Procedural.Named(TypeName.of("refcursor", 0));
        return noted(new Declaration(line, scope.name(name, cursor), type, null, null));
    }

    private Procedural.CursorDefinition definition(int line, boolean scrolls) {
        List<Declaration> parameters =
                in.at("(") ? in.parenthesizedList(() -> parameter(line)) : List.of();
        in.expect(in.at("is") ? "is" : "for");
        return new Procedural.CursorDefinition(parameters, sql.statement(";"), scrolls);
    }

    private Declaration parameter(int line) {
        String name = newName();
        DeclaredType type = type();
        return noted(new Declaration(line, scope.declare(name), type, null, null));
    }

    private DeclaredType type() {
        int length = 1;
        while (in.peek(length).is(".")) {
            length += 2;
        }
        if (!in.peek(length).is("%")) {
            return new Procedural.Named(new TypeParser(in).type());
        }
        int position = in.position();
        Variable variable = in.peek(length + 1).is("type") ? sql.findVariable() : null;
        if (variable != null) {
            String field = in.accept(".") ? in.label() : null;
            in.expect("%", "type");
            return new Procedural.OfVariable(new Procedural.Target(variable, field), isArray());
        }
        List<String> parts = in.dottedName();
        if (in.accept("%", "rowtype")) {
            return new Procedural.OfRow(Tokens.qualify(parts, position), isArray());
        }
        in.expect("%", "type");
        if (parts.size() == 1) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT, "variable \"%s\" does not exist", parts.getFirst());
        }
        return new Procedural.OfColumn(
                Tokens.qualify(parts.subList(0, parts.size() - 1), position),
                parts.getLast(),
                isArray());
    }

    private boolean isArray() {
        boolean array = in.accept("array");
        while (in.accept("[")) {
            if (!in.at("]")) {
                in.signedInteger();
            }
            in.expect("]");
            array = true;
        }
        return array;
    }
}
