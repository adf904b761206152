package io.coppice.coordinator.migration;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableDraft;
import io.coppice.catalog.model.Term;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.parser.Parser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Binds the text of views, against the names and columns that their relations had when they were made.
final class TextViews {
    private static final Logger LOG = LoggerFactory.getLogger(TextViews.class);

    private final Catalog catalog;
    private final Topology topology;

    /// The catalog with every relation under a name that no text has.
    private final Catalog nameless;

    TextViews(Catalog catalog, Topology topology) {
        this.catalog = catalog;
        this.topology = topology;
        Map<Long, Optional<Entry>> hidden = new HashMap<>();
        for (Entry entry : catalog.all(Entry.class)) {
            if (entry instanceof Relation relation) {
                hidden.put(
                        entry.oid(),
                        Optional.of(
                                asSeen(
                                        entry,
                                        catalog.schemaOf(relation).oid(),
                                        hiddenName(entry.oid()),
                                        Map.of())));
            }
        }
        nameless = catalog.with(hidden);
    }

    View bound(View view, long rule) {
        return new View(
                view.oid(),
                view.schema(),
                view.name(),
                view.columns(),
                view.sql(),
                view.searchPath(),
                view.uses(),
                queryOf(view),
                rule,
                view.rowType(),
                Map.of(),
                List.of());
    }

    private Definition queryOf(View view) {
        Map<Long, Optional<Entry>> seen = new HashMap<>();
        for (View.Use use : requireNonNull(view.uses())) {
            seen.put(use.relation(), catalog.find(use.relation()).map(entry -> asUsed(entry, use)));
        }
        TextScope scope =
                new TextScope(
                        catalog,
                        topology,
                        catalog.schemaOf(view).database(),
                        requireNonNull(view.searchPath()));
        String sql = requireNonNull(view.sql());
        try {
            return DefinitionWriter.define(
                    Parser.query(sql),
                    Lists.map(view.columns(), Column::name),
                    scope.planning(nameless.with(seen)));
        } catch (SqlError error) {
            LOG.warn("View {} must be created again: {}", view.name(), error.getMessage());
            return Definition.of(new Term.Styled(" " + sql, " " + sql, ""));
        }
    }

    private static Entry asUsed(Entry entry, View.Use use) {
        return asSeen(entry, use.schema(), use.name(), use.columnNames());
    }

    /// A view is seen as a table, since only its columns matter here.
    private static Entry asSeen(
            Entry relation, long schema, String name, Map<Integer, String> columnNames) {
        if (relation instanceof Sequence sequence) {
            return sequence.moved(schema, name);
        }
        List<Column> columns =
                relation instanceof View view ? view.columns() : ((Table) relation).columns();
        return Table.empty(relation.oid(), schema, name, Topology.HOME_GROUP, 0)
                .edited(
                        draft -> {
                            draft.rowType = ((TypedRelation) relation).rowType();
                            for (Column column : columns) {
                                String seen = columnNames.get(column.id());
                                if (seen != null) {
                                    draft.add(Column.of(column.id(), seen, column.type()));
                                }
                            }
                            // A primary key lets the other columns go without GROUP BY.
                            if (relation instanceof Table table) {
                                copyPrimaryKey(table, columnNames.keySet(), draft);
                            }
                        });
    }

    private static void copyPrimaryKey(Table table, Set<Integer> columnIds, TableDraft draft) {
        Index key = table.primaryKey().orElse(null);
        if (key != null && columnIds.containsAll(key.columnsRead())) {
            draft.indexes.add(key.withName(hiddenName(key.oid())));
            draft.constraints.add(table.keyOf(key).orElseThrow());
        }
    }

    private static String hiddenName(long oid) {
        return "\0" + oid;
    }
}
