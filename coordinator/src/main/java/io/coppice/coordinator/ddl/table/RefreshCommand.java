package io.coppice.coordinator.ddl.table;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Materialization;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.coordinator.ddl.storage.InternalQueries;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.planner.Planner;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/// REFRESH MATERIALIZED VIEW. The query fills a scratch table that lies like the view. Its shards then become the
/// view's, or with CONCURRENTLY, the rows that differ are written as by any statement, so that readers go on.
public record RefreshCommand(DdlContext context) {
    public void run(Ddl.Refresh statement) {
        Relation relation = new ObjectLookup(context).relation(statement.name());
        if (!(relation instanceof Table view) || !view.isMaterializedView()) {
            throw SqlError.of(
                    relation instanceof Table
                            ? SqlState.FEATURE_NOT_SUPPORTED
                            : SqlState.WRONG_OBJECT_TYPE,
                    "\"%s\" is not a materialized view",
                    relation.name());
        }
        context.lock(
                view.oid(),
                statement.concurrently() ? TableLock.EXCLUSIVE : TableLock.ACCESS_EXCLUSIVE);
        context.editor().requireNoDeferredChecks(view, "REFRESH MATERIALIZED VIEW");
        if (statement.concurrently()) {
            merge(view, statement.withData());
        } else if (statement.withData()) {
            replace(view);
        } else {
            adopt(view, newShardsFor(view), false);
        }
    }

    static Query queryOf(Materialization materialization, Catalog catalog) {
        return Parser.query(
                DefinitionPrinter.exact(catalog).print(materialization.query(), List.of()));
    }

    /// Returns the number of the new rows.
    long replace(Table view) {
        Table scratch = scratchFor(view);
        long rows = fill(scratch, view);
        requireUnchanged(view);
        context.editor().drop(scratch.oid());
        Table next = adopt(view, scratch.shardIds(), true);
        new TableRewriter(context)
                .buildIndexes(next, Lists.filter(next.indexes(), IndexRules::canFail));
        return rows;
    }

    private Table adopt(Table view, List<Long> shards, boolean populated) {
        return context.edit(
                view.oid(),
                draft -> {
                    draft.shardIds = shards;
                    draft.materialization =
                            requireNonNull(draft.materialization).withData(populated);
                });
    }

    private List<Long> newShardsFor(Table view) {
        return context.editor().newShardIds(view.shardIds().size());
    }

    private Table scratchFor(Table view) {
        List<Column> columns =
                Lists.map(
                        view.columns(),
                        column -> Column.of(column.id(), column.name(), column.type()));
        return new TableRewriter(context).scratch(view, columns, newShardsFor(view));
    }

    /// The query runs as the view's owner, whoever asks for it.
    private long fill(Table scratch, Table view) {
        Query query = queryOf(requireNonNull(view.materialization()), context.catalog());
        List<Entry> temporary = temporaryObjects();
        AtomicLong rows = new AtomicLong();
        context.host()
                .runAs(
                        context.catalog().role(context.catalog().access(view.oid()).owner()),
                        host -> {
                            DdlContext owner = new DdlContext(context.scope(), host);
                            Set<RequiredPrivilege> needs =
                                    Planner.describe(query, List.of(), owner.planning()).needs();
                            owner.rights()
                                    .require(
                                            Lists.filter(
                                                    needs,
                                                    need -> need.privilege() != Privilege.USAGE));
                            rows.set(new TableRewriter(owner).insert(scratch, query));
                        });
        // One of the owner's would hide a table from whoever runs the session.
        if (!temporary.containsAll(temporaryObjects())) {
            throw RolePrivileges.denied(
                    "cannot create temporary table within security-restricted operation");
        }
        return rows.get();
    }

    /// The query's functions may have run DDL.
    private void requireUnchanged(Table view) {
        if (!context.catalog().find(view.oid()).equals(Optional.of(view))) {
            throw SqlError.of(
                    SqlState.OBJECT_IN_USE,
                    "cannot change materialized view \"%s\" while it is being refreshed",
                    view.name());
        }
    }

    private List<Entry> temporaryObjects() {
        return new ObjectLookup(context)
                .findSchema(NameResolver.TEMPORARY_ALIAS)
                .map(schema -> context.catalog().entriesIn(schema.oid()))
                .orElse(List.of());
    }

    private void merge(Table view, boolean withData) {
        if (!requireNonNull(view.materialization()).populated()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "CONCURRENTLY cannot be used when the materialized view is not populated");
        }
        if (!withData) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "CONCURRENTLY and WITH NO DATA options cannot be used together");
        }
        List<String> key =
                Lists.map(
                        ObjectLookup.columnNames(view, keyOf(view).leadingColumnIds()),
                        Keywords::quoteIfNeeded);
        Table scratch = scratchFor(view);
        fill(scratch, view);
        if (context.catalog().find(view.oid()).orElse(null) instanceof Table now
                && findKey(now).isEmpty()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "could not find suitable unique index on materialized view \"%s\"",
                    view.name());
        }
        requireUnchanged(view);
        context.editor().readLatest();
        context.host()
                .runAs(
                        context.catalog().role(context.catalog().access(view.oid()).owner()),
                        host ->
                                writeDifferences(
                                        new InternalQueries(new DdlContext(context.scope(), host)),
                                        view,
                                        scratch,
                                        key));
        context.editor().drop(scratch.oid());
    }

    private static Optional<Index> findKey(Table view) {
        return view.completeIndexes().stream()
                .filter(
                        index ->
                                index.isDeclaredUnique()
                                        && index.predicate() == null
                                        && index.leadingColumnIds().size() == index.keys().size())
                .findFirst();
    }

    private Index keyOf(Table view) {
        return findKey(view)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                                "cannot refresh materialized view \"%s\" concurrently",
                                                new InternalQueries(context).quoted(view))
                                        .hint(
                                                "Create a unique index with no WHERE clause on one or more columns of the materialized view."));
    }

    /// Rows are compared as bytes, since 1.0 must give way to 1.00 and some types have no equality. One with a null in its
    /// key matches none, and so is written again.
    private static void writeDifferences(
            InternalQueries queries, Table view, Table scratch, List<String> key) {
        String stored = queries.quoted(view) + " stored";
        String fresh = queries.quoted(scratch) + " fresh";
        String keyed =
                String.join(
                        " AND ",
                        Lists.map(key, column -> "fresh." + column + " = fresh." + column));
        if (queries.anyRow(
                        "SELECT 1 FROM %s WHERE %s GROUP BY record_send(ROW(fresh.*)) HAVING count(*) > 1"
                                .formatted(fresh, keyed))
                .isPresent()) {
            throw SqlError.of(
                    SqlState.CARDINALITY_VIOLATION,
                    "new data for materialized view \"%s\" contains duplicate rows without any null columns",
                    view.name());
        }
        String same =
                String.join(
                                " AND ",
                                Lists.map(key, column -> "stored." + column + " = fresh." + column))
                        + " AND record_send(ROW(stored.*)) = record_send(ROW(fresh.*))";
        queries.run(
                "DELETE FROM %s WHERE NOT EXISTS (SELECT FROM %s WHERE %s)"
                        .formatted(stored, fresh, same));
        queries.run(
                "INSERT INTO %s SELECT fresh.* FROM %s WHERE NOT EXISTS (SELECT FROM %s WHERE %s)"
                        .formatted(queries.quoted(view), fresh, stored, same));
    }
}
