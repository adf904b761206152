package io.coppice.datanode.settle;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.model.RowText;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.RowEditor;
import io.coppice.datanode.write.Violations;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Carries out ON DELETE or ON UPDATE in one shard of the referring table.
final class ReferentialAction {
    private final GroupAccess access;
    private final PeerMessages.FollowParents request;
    private final TableVersion child;
    private final Constraint.ForeignKey key;
    private final Table parent;

    /// The table that the key was declared on, of which `child` may be a partition.
    private final Table declarer;

    private final boolean parentsDeleted;
    private final List<Integer> assigned;
    private final Constraint.Action action;

    ReferentialAction(GroupAccess access, PeerMessages.FollowParents request) {
        this.access = access;
        this.request = request;
        child = access.definition(request.target().table());
        key =
                child.table().constraints(Constraint.ForeignKey.class).stream()
                        .filter(found -> found.oid() == request.foreignKey())
                        .findFirst()
                        .orElseThrow();
        parentsDeleted = request.keys().columns().length == key.columns().size();
        Constraint.Action declared = parentsDeleted ? key.onDelete() : key.onUpdate();
        action =
                request.handling() == ShardMessages.Handling.VERIFY && declared.changesRows()
                        ? Constraint.Action.NO_ACTION
                        : declared;
        assigned =
                parentsDeleted && !key.resetOnDelete().isEmpty()
                        ? key.resetOnDelete()
                        : key.columns();
        parent = access.definition(key.parent()).table();
        declarer = declarerFor(child.table(), key);
    }

    private Table declarerFor(Table table, Constraint own) {
        if (table.parent() == null) {
            return table;
        }
        Table above = access.definition(table.parent()).table();
        return above.originalOf(table, own)
                .map(original -> declarerFor(above, original))
                .orElse(table);
    }

    /// Returns whether it changed any row.
    boolean run() {
        boolean refuses = !action.changesRows();
        boolean deletes = action == Constraint.Action.CASCADE && parentsDeleted;
        RowLock strength =
                refuses
                        ? RowLock.KEY_SHARE
                        : deletes
                                ? RowLock.UPDATE
                                : RowEditor.lockForAssigning(child.layout(), assigned);
        try (RowEditor editor =
                        new RowEditor(
                                access,
                                child,
                                child.shardAt(request.target().shardIndex()),
                                index -> index.reads(key.columns()));
                LockedRows rows =
                        LockedRows.find(
                                access,
                                editor,
                                child.layout().indexOf(key, parent),
                                request.keys(),
                                strength)) {
            List<LockedRows.Match> matches =
                    rows.matches().stream()
                            .filter(match -> !hasFollowedAlready(editor, rows.view(), match))
                            .toList();
            if (refuses && !matches.isEmpty()) {
                throw stillReferenced(matches.getFirst());
            }
            requireSeen(matches);
            if (request.handling() != ShardMessages.Handling.ACT) {
                editor.finish();
                return false;
            }
            ShardDelta.inBatches(
                    matches.stream(),
                    Segment.CHUNK_ROWS,
                    some -> {
                        remove(editor, some, strength);
                        if (!deletes) {
                            editor.append(newRows(some));
                        }
                    });
            editor.finish();
            return !matches.isEmpty();
        }
    }

    /// When keys are shifted, a row that has just followed its parent has another parent's old key.
    private boolean hasFollowedAlready(
            RowEditor editor, SnapshotView view, LockedRows.Match match) {
        if (action != Constraint.Action.CASCADE || parentsDeleted || !isNew(match)) {
            return false;
        }
        long id = match.version().id();
        Version own = view.layers().getLast().rows().visible(id, access.statement() - 1L);
        Version before =
                own != null || !editor.own().deleted().contains(id)
                        ? own
                        : view.layers().getFirst().rows().live(id);
        RowFetcher fetcher = new RowFetcher(child.layout().columns(key.columns()));
        return before != null
                && !Arrays.equals(fetcher.fetch(before), fetcher.fetch(match.version()));
    }

    /// Whether another action of this same step wrote the version.
    private boolean isNew(LockedRows.Match match) {
        return !match.committed() && match.version().born() == access.statement();
    }

    private void requireSeen(List<LockedRows.Match> matches) {
        if (access.handle().repeatable() && matches.stream().anyMatch(this::isNewerThanSnapshot)) {
            throw Violations.concurrentUpdate(access.handle());
        }
    }

    private void remove(RowEditor editor, List<LockedRows.Match> matches, RowLock strength) {
        editor.withdraw(
                matches.stream().filter(this::isNew).map(LockedRows.Match::version).toList());
        editor.removeKnown(
                matches.stream()
                        .filter(match -> !isNew(match))
                        .mapToLong(match -> match.version().id())
                        .toArray(),
                strength);
    }

    private boolean isNewerThanSnapshot(LockedRows.Match match) {
        return match.committed() && match.version().born() > access.handle().snapshot();
    }

    private Batch newRows(List<LockedRows.Match> matches) {
        Table table = child.table();
        Bindings bindings = bindingsNow();
        Vector[] columns =
                new RowFetcher(child.layout().columnsWithId())
                        .fetch(matches.stream().map(LockedRows.Match::version).toList())
                        .columns()
                        .clone();
        for (int id : assigned) {
            Column column = table.column(id);
            VectorBuilder values = VectorBuilder.of(column.type());
            for (LockedRows.Match match : matches) {
                values.append(newValue(column, match, bindings));
            }
            columns[table.positionOf(column.id())] = values.build();
        }
        Batch rows = new Batch(matches.size(), Arrays.copyOf(columns, table.columns().size()));
        if (action == Constraint.Action.SET_DEFAULT) {
            requireOtherKeys(matches, rows);
        }
        List<PlanNode.Check.Rule> rules =
                table.rules().stream().filter(rule -> readsKey(rule, table)).toList();
        Violations.checker(rules, expressions -> Evaluators.projection(expressions, bindings))
                .accept(rows);
        return new Batch(matches.size(), columns);
    }

    private boolean readsKey(PlanNode.Check.Rule rule, Table table) {
        return key.columns().stream()
                .map(table::positionOf)
                .anyMatch(rule.condition().columns()::get);
    }

    /// The session's settings do not reach here, so rules see this node's clock, in UTC.
    static Bindings bindingsNow() {
        long now = ChronoUnit.MICROS.between(Instant.parse("2000-01-01T00:00:00Z"), Instant.now());
        return new Bindings(new Environment("UTC", now, now, "", "", Map.of(), null), List.of());
    }

    private @Nullable Object newValue(Column column, LockedRows.Match match, Bindings bindings) {
        if (action == Constraint.Action.CASCADE) {
            Vector parents =
                    request.keys()
                            .column(key.columns().size() + key.columns().indexOf(column.id()));
            Expr.Constant value = new Expr.Constant(parents.type(), parents.get(match.key()));
            return assign(value, column.type(), bindings);
        }
        StoredExpression fallback = declarer.findColumn(column.name()).orElseThrow().defaultValue();
        return action == Constraint.Action.SET_DEFAULT && fallback != null
                ? bindings.value(fallback.bound())
                : null;
    }

    private static @Nullable Object assign(
            Expr.Constant constant, SqlType type, Bindings bindings) {
        Object value = constant.value();
        if (value == null || constant.type().equals(type)) {
            return value;
        }
        return KeyConversion.isNeedless(constant.type(), type)
                ? type.parse(constant.type().format(value, TextContext.UTC), TextContext.UTC)
                : bindings.value(KeyConversion.cast(constant, type));
    }

    /// A default that equals the lost key would leave the row as it was, with no parent.
    private void requireOtherKeys(List<LockedRows.Match> matches, Batch rows) {
        Batch keys = rows.select(Lists.map(key.columns(), child.table()::positionOf));
        RowFetcher before = new RowFetcher(child.layout().columns(key.columns()));
        for (int row = 0; row < matches.size(); row++) {
            if (Arrays.equals(keys.row(row), before.fetch(matches.get(row).version()))) {
                throw stillReferenced(matches.get(row));
            }
        }
    }

    private SqlError stillReferenced(LockedRows.Match match) {
        String lost = RowText.ofKey(parent, key.parentColumns(), request.keys().row(match.key()));
        String name = declarer.name();
        SqlError error =
                action == Constraint.Action.RESTRICT
                        ? SqlError.of(
                                        SqlState.RESTRICT_VIOLATION,
                                        "update or delete on table \"%s\" violates RESTRICT setting of foreign key constraint \"%s\" on table \"%s\"",
                                        parent.name(),
                                        key.name(),
                                        name)
                                .detail("Key %s is referenced from table \"%s\".", lost, name)
                        : SqlError.of(
                                        SqlState.FOREIGN_KEY_VIOLATION,
                                        "update or delete on table \"%s\" violates foreign key constraint \"%s\" on table \"%s\"",
                                        parent.name(),
                                        key.name(),
                                        name)
                                .detail(
                                        "Key %s is still referenced from table \"%s\".",
                                        lost, name);
        return declarer.blame(key.name(), error);
    }
}
