package io.coppice.catalog.print;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Term;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.View;
import io.coppice.engine.types.Keywords;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/// The one way from a [Definition] to text.
public record DefinitionPrinter(Naming naming, Style style) {
    public enum Style {
        /// As PostgreSQL prints, with every parenthesis.
        PLAIN,
        /// As PostgreSQL prints when asked to be pretty.
        PRETTY,
        /// For the binder, which is to find the same meaning again.
        EXACT
    }

    public static DefinitionPrinter exact(Catalog catalog) {
        return new DefinitionPrinter(Naming.exact(catalog), Style.EXACT);
    }

    public String print(View view) {
        return print(view.query(), List.of());
    }

    public String print(StoredExpression expression, Table table) {
        return print(expression.definition(), table.columns());
    }

    /// @param own the columns of the table that it belongs to, if any
    public String print(Definition definition, List<Column> own) {
        return print(
                definition.terms(),
                definition,
                new RangeNames(naming.catalog(), definition.ranges()),
                own);
    }

    private String print(
            List<Term> terms, Definition definition, RangeNames ranges, List<Column> own) {
        Literals literals = new Literals(naming);
        StringBuilder text = new StringBuilder();
        for (Term term : terms) {
            String piece =
                    switch (term) {
                        case Term.Words(var words) -> words;
                        case Term.Styled styled -> inStyle(styled);
                        case Term.NewLine(int indent) -> endLine(text) + " ".repeat(indent);
                        case Term.Value(var constant) -> literals.bare(constant);
                        case Term.TypeRef(var type) -> literals.type(type);
                        case Term.RelationRef(long oid) -> relation(oid, definition);
                        case Term.RoutineRef(long oid) -> routine(oid);
                        case Term.OperatorRef operator -> operator(operator);
                        case Term.ExtensionQualifier(long extension) ->
                                style == Style.EXACT ? "pg_catalog." : qualifier(extension);
                        case Term.UserOperatorRef(long oid) -> usersOperator(oid);
                        case Term.ThroughText _ ->
                                style == Style.EXACT && naming.catalog().hasCasts()
                                        ? Cast.THROUGH_TEXT
                                        : "";
                        case Term.Argument argument -> argument(argument);
                        case Term.InsertAlias(int range) ->
                                ranges.alias(range).replaceFirst("^ ", " AS ");
                        case Term.RangeRef(int range) -> Keywords.quoteIfNeeded(ranges.of(range));
                        case Term.FieldRef(long type, int id) -> nameOf(id, attributesOf(type));
                        case Term.RowOf row ->
                                row(row, field -> print(field, definition, ranges, own));
                        case Term.RangeAlias(int range) -> ranges.alias(range);
                        case Term.ColumnRef column -> column(column, ranges, own);
                        case Term.OutputName(int range, int id, var name) ->
                                ranges.of(range, id).equals(name)
                                        ? ""
                                        : " AS " + Keywords.quoteIfNeeded(name);
                    };
            text.append(piece);
        }
        return text.toString();
    }

    private String inStyle(Term.Styled styled) {
        return switch (style) {
            case PLAIN -> styled.plain();
            case PRETTY -> styled.pretty();
            case EXACT -> styled.exact();
        };
    }

    /// Drops the blanks at the end of a line, and gives what ends it, unless it is empty.
    private static String endLine(StringBuilder text) {
        while (!text.isEmpty() && text.charAt(text.length() - 1) == ' ') {
            text.setLength(text.length() - 1);
        }
        return !text.isEmpty() && text.charAt(text.length() - 1) == '\n' ? "" : "\n";
    }

    private String operator(Term.OperatorRef operator) {
        String qualifier = qualifier(operator.extension());
        return qualifier.isEmpty()
                ? operator.symbol()
                : "OPERATOR(" + qualifier + operator.symbol() + ")";
    }

    private String qualifier(long oid) {
        Extension extension = (Extension) naming.catalog().find(oid).orElseThrow();
        Schema schema = naming.catalog().schema(extension.schema());
        return style != Style.EXACT && naming.isOnPath(schema)
                ? ""
                : Keywords.quoteIfNeeded(schema.name()) + ".";
    }

    private String routine(long oid) {
        Routine routine = (Routine) naming.catalog().find(oid).orElseThrow();
        return style == Style.EXACT
                ? Routine.EXACT_QUALIFIER + oid + "." + Keywords.quoteIfNeeded(routine.name())
                : naming.routine(routine);
    }

    private String usersOperator(long oid) {
        Operator operator = (Operator) naming.catalog().find(oid).orElseThrow();
        if (style == Style.EXACT) {
            return "OPERATOR(" + Operator.EXACT_QUALIFIER + oid + "." + operator.name() + ")";
        }
        return naming.isVisible(oid)
                ? operator.name()
                : "OPERATOR(" + naming.operator(operator) + ")";
    }

    private String argument(Term.Argument argument) {
        Routine routine = (Routine) naming.catalog().find(argument.routine()).orElseThrow();
        String name = routine.inputs().get(argument.number() - 1).name();
        if (style == Style.EXACT || name.isEmpty()) {
            return "$" + argument.number();
        }
        return (argument.qualified() ? Keywords.quoteIfNeeded(routine.name()) + "." : "")
                + Keywords.quoteIfNeeded(name);
    }

    private String relation(long oid, Definition definition) {
        Relation relation = naming.catalog().findRelation(oid).orElseThrow();
        return definition.commonTables().contains(relation.name())
                ? naming.qualified(relation)
                : naming.relation(oid);
    }

    private static String column(Term.ColumnRef column, RangeNames ranges, List<Column> own) {
        if (column.range() == Term.ColumnRef.OWN_TABLE) {
            return nameOf(column.id(), own);
        }
        String name = ranges.of(column.range(), column.id());
        boolean qualified = column.qualified() || column.rivals().contains(name);
        return (qualified ? Keywords.quoteIfNeeded(ranges.of(column.range())) + "." : "")
                + Keywords.quoteIfNeeded(name);
    }

    private static String nameOf(int id, List<Column> columns) {
        return Keywords.quoteIfNeeded(
                columns.stream().filter(each -> each.id() == id).findFirst().orElseThrow().name());
    }

    private List<Column> attributesOf(long type) {
        return ((TypedRelation) naming.catalog().find(type).orElseThrow()).columns();
    }

    private String row(Term.RowOf row, Function<List<Term>, String> print) {
        StringJoiner text = new StringJoiner(", ", "ROW(", ")");
        for (Column attribute : attributesOf(row.type())) {
            List<Term> field = row.fields().get(attribute.id());
            text.add(field == null ? "NULL" : print.apply(field));
        }
        return text.toString();
    }
}
