package io.coppice.planner.definition;

import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.JsonForm;
import io.coppice.sql.ast.JsonForm.Fallback;
import io.coppice.sql.ast.JsonForm.Mode;
import java.util.List;

/// Writes JSON_EXISTS, JSON_VALUE and JSON_QUERY into a definition, with the clauses that PostgreSQL spells out.
record JsonLookupWriter(ExpressionWriter expressions, DefinitionBuilder out) {
    void write(JsonForm.Lookup lookup) {
        Mode mode = lookup.mode();
        out.words(mode == Mode.EXISTS || mode == Mode.VALUE ? "JSON_" + mode + "(" : "JSON_QUERY(");
        search(lookup.search());
        if (mode != Mode.EXISTS) {
            out.words(" RETURNING ");
            out.type(out.names.type(lookup.type()));
        }
        out.words(
                switch (mode) {
                    case EXISTS, VALUE, COLUMN -> "";
                    case QUERY -> " WITHOUT WRAPPER KEEP QUOTES";
                    case UNQUOTED -> " WITHOUT WRAPPER OMIT QUOTES";
                    case WRAPPED -> " WITH UNCONDITIONAL WRAPPER KEEP QUOTES";
                    case CONDITIONAL -> " WITH CONDITIONAL WRAPPER KEEP QUOTES";
                });
        fallback(lookup.onEmpty(), Fallback.NULL, " ON EMPTY");
        fallback(
                lookup.onError(),
                mode == Mode.EXISTS ? Fallback.FALSE : Fallback.NULL,
                " ON ERROR");
        out.words(")");
    }

    /// The parser has put the document and the path in casts to their types.
    private void search(JsonForm.Search search) {
        value(((Expression.Cast) search.document()).operand());
        out.words(", ");
        path(((Expression.Cast) search.path()).operand());
        List<JsonForm.Variable> passing = search.variables().passing();
        out.words(passing.isEmpty() ? "" : " PASSING ");
        out.list(
                passing,
                ", ",
                variable -> {
                    value(variable.value());
                    out.words(" AS ");
                    out.name(variable.name());
                });
    }

    private void value(Expression value) {
        if (value instanceof Expression.Json(JsonForm.Formatted(var document), _)) {
            expressions.write(document);
            out.words(" FORMAT JSON");
        } else {
            expressions.write(value);
        }
    }

    /// A constant goes without its type.
    private void path(Expression path) {
        Expression bare =
                path instanceof Expression.Cast cast
                                && out.trace.typeOf(cast).kind() == TypeKind.JSONPATH
                        ? cast.operand()
                        : path;
        if (bare instanceof Expression.Literal literal) {
            out.value(expressions.constantOf(literal));
        } else {
            expressions.write(path);
        }
    }

    private void fallback(Fallback fallback, Fallback usual, String clause) {
        if (fallback.equals(usual)) {
            return;
        }
        out.words(" " + fallback.kind().name().replace('_', ' '));
        if (fallback.value() != null) {
            out.words(" ");
            expressions.write(fallback.value());
        }
        out.words(clause);
    }
}
