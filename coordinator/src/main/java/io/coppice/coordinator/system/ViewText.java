package io.coppice.coordinator.system;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ast.FromItem;
import io.coppice.coordinator.ast.QualifiedName;
import io.coppice.coordinator.ast.With;
import io.coppice.coordinator.parser.Parser;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.TypeKind;
import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A view's query as it was written, with the names of its relations as the session must write them now.
final class ViewText {
    private static final String PART = "(?:\"(?:[^\"]|\"\")*+\"|[\\p{L}\\d_$]++)";
    private static final Pattern NAME = Pattern.compile(PART + "(?:\\s*\\.\\s*" + PART + ")*");

    private ViewText() {}

    static String of(SessionView session, View view) {
        List<Object> nodes = nodesOf(Parser.query(view.sql())).toList();
        Set<String> commonTables =
                nodes.stream()
                        .filter(With.Item.class::isInstance)
                        .map(item -> ((With.Item) item).name().text())
                        .collect(Collectors.toSet());
        List<FromItem.Table> items =
                nodes.stream()
                        .filter(FromItem.Table.class::isInstance)
                        .map(FromItem.Table.class::cast)
                        .filter(
                                item ->
                                        item.name().schema() != null
                                                || !commonTables.contains(item.name().name()))
                        .distinct()
                        .sorted(Comparator.comparingInt(item -> -item.name().position()))
                        .toList();
        Catalog then = session.catalog().asSeenBy(view);
        StringBuilder text = new StringBuilder(view.sql());
        for (FromItem.Table item : items) {
            QualifiedName name = item.name();
            then.findRelation(
                            session.planning().database(),
                            name.schema() == null ? view.searchPath() : List.of(name.schema()),
                            name.name())
                    .ifPresent(
                            relation -> {
                                Matcher written = NAME.matcher(view.sql());
                                boolean renamed =
                                        !session.names()
                                                .relation(relation.oid())
                                                .name()
                                                .equals(name.name());
                                if (written.find(
                                        view.sql().offsetByCodePoints(0, name.position() - 1))) {
                                    text.replace(
                                            written.start(),
                                            written.end(),
                                            session.names()
                                                            .nameOf(
                                                                    TypeKind.REGCLASS,
                                                                    relation.oid())
                                                    + (renamed && item.alias() == null
                                                            ? " "
                                                                    + Keywords.quoteIfNeeded(
                                                                            name.name())
                                                            : ""));
                                }
                            });
        }
        return " " + text + ";";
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

    private static @Nullable Object valueOf(RecordComponent component, Record parent) {
        try {
            return component.getAccessor().invoke(parent);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
