package io.coppice.coordinator.system;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TypeName;
import io.coppice.sql.ast.With;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A view's query as it was written, changed only so that it means the same today: with relations and
/// types as the session must name them now, and with the columns that the view was made with.
final class ViewText {
    private static final String PART = "(?:\"(?:[^\"]|\"\")*+\"|[\\p{L}\\d_$]++)";
    private static final Pattern NAME = Pattern.compile(PART + "(?:\\s*\\.\\s*" + PART + ")*");

    private final SessionView session;
    private final View view;
    private final Catalog then;

    private ViewText(SessionView session, View view) {
        this.session = session;
        this.view = view;
        then = session.catalog().asSeenBy(view);
    }

    static String of(SessionView session, View view) {
        ViewText text = new ViewText(session, view);
        return " " + text.withOwnColumnNames(text.withCurrentNames()) + ";";
    }

    private String withCurrentNames() {
        List<Object> nodes = nodesOf(Parser.query(view.sql())).toList();
        Set<String> commonTables =
                nodes.stream()
                        .filter(With.Item.class::isInstance)
                        .map(item -> ((With.Item) item).name().text())
                        .collect(Collectors.toSet());
        NavigableMap<Integer, String> byPosition = new TreeMap<>();
        for (Object node : nodes) {
            if (node instanceof FromItem.Table item
                    && (item.name().schema() != null
                            || !commonTables.contains(item.name().name()))) {
                then.findRelation(
                                session.planning().database(),
                                pathFor(item.name()),
                                item.name().name())
                        .ifPresent(
                                relation ->
                                        byPosition.put(
                                                item.name().position(), reference(item, relation)));
            } else if (node instanceof TypeName(QualifiedName name, _, _) && name.position() > 0) {
                pathFor(name).stream()
                        .flatMap(
                                schema ->
                                        then
                                                .findSchema(session.planning().database(), schema)
                                                .stream())
                        .flatMap(schema -> then.findType(schema.oid(), name.name()).stream())
                        .findFirst()
                        .ifPresent(
                                type ->
                                        byPosition.put(
                                                name.position(),
                                                session.names().typeName(SqlType.of(type.type()))));
            }
        }
        StringBuilder text = new StringBuilder(view.sql());
        byPosition
                .descendingMap()
                .forEach(
                        (position, replacement) -> {
                            Matcher written = NAME.matcher(view.sql());
                            if (written.find(view.sql().offsetByCodePoints(0, position - 1))) {
                                text.replace(written.start(), written.end(), replacement);
                            }
                        });
        return text.toString();
    }

    private List<String> pathFor(QualifiedName name) {
        return name.schema() == null ? view.searchPath() : List.of(name.schema());
    }

    /// A relation whose columns have since been added to or renamed is read through a query that undoes that.
    private String reference(FromItem.Table item, Relation old) {
        Relation now = session.names().relation(old.oid());
        String name = session.names().nameOf(TypeKind.REGCLASS, old.oid());
        String alias = item.alias() == null ? " " + Keywords.quoteIfNeeded(item.name().name()) : "";
        View.Use use =
                view.uses().stream()
                        .filter(each -> each.relation() == old.oid())
                        .findFirst()
                        .orElse(null);
        List<Column> columns =
                now instanceof Table table
                        ? table.columns()
                        : now instanceof View inner ? inner.columns() : List.of();
        if (use == null
                || item.only()
                || columns.stream().noneMatch(column -> couldMislead(column, use))) {
            return name + (now.name().equals(item.name().name()) ? "" : alias);
        }
        return columns.stream()
                .filter(column -> use.columnNames().containsKey(column.id()))
                .map(
                        column ->
                                asNamed(
                                        column.name(),
                                        Objects.requireNonNull(use.columnNames().get(column.id()))))
                .collect(Collectors.joining(", ", "(SELECT ", " FROM " + name + ")" + alias));
    }

    /// A new column matters to a star, to a natural join, and to any name in the text that it could capture.
    private boolean couldMislead(Column column, View.Use use) {
        String old = use.columnNames().get(column.id());
        if (column.name().equals(old)) {
            return false;
        }
        return use.columnsRead().contains(column.id())
                || use.columnsRead().size() == use.columnNames().size()
                || Pattern.compile("(?i)\\bnatural\\b|" + Pattern.quote(column.name()))
                        .matcher(view.sql())
                        .find();
    }

    private static String asNamed(String column, String wanted) {
        return Keywords.quoteIfNeeded(column)
                + (column.equals(wanted) ? "" : " AS " + Keywords.quoteIfNeeded(wanted));
    }

    /// CREATE VIEW may have listed other names than its query gives.
    private String withOwnColumnNames(String query) {
        List<String> names = view.columns().stream().map(Column::name).toList();
        boolean same =
                Planner.describe(Parser.query(query), List.of(), session.planning())
                        .columns()
                        .stream()
                        .map(ResultColumn::name)
                        .toList()
                        .equals(names);
        return same
                ? query
                : "SELECT * FROM ("
                        + query
                        + "\n) "
                        + Keywords.quoteIfNeeded(view.name())
                        + names.stream()
                                .map(Keywords::quoteIfNeeded)
                                .collect(Collectors.joining(", ", " (", ")"));
    }

    /// A node of the syntax tree, which is records and lists throughout, and all below it.
    private static Stream<Object> nodesOf(@Nullable Object node) {
        return switch (node) {
            case List<?> list -> list.stream().flatMap(ViewText::nodesOf);
            case Record parent ->
                    Stream.concat(
                            Stream.of(parent),
                            Stream.of(parent.getClass().getRecordComponents())
                                    .flatMap(component -> nodesOf(valueOf(component, parent))));
            case null, default -> Stream.empty();
        };
    }

    private static @Nullable Object valueOf(
            java.lang.reflect.RecordComponent component, Record parent) {
        try {
            return component.getAccessor().invoke(parent);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
