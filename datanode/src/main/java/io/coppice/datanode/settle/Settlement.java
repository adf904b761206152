package io.coppice.datanode.settle;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ConstraintTrigger;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.DeferrableKeys;
import io.coppice.datanode.write.LeafTables;
import io.coppice.datanode.write.LockRequest;
import io.coppice.datanode.write.RowEditor;
import io.coppice.datanode.write.Violations;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.LongVector;
import io.coppice.transport.Done;
import io.coppice.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Runs one phase of `ShardMessages.Settle` in one group, and answers the requests that it sends.
public final class Settlement {
    /// Enough for a segment of several chunks at the other end.
    private static final int ROWS_PER_MESSAGE = 4 * Segment.CHUNK_ROWS;

    private final GroupAccess access;
    private final ShardMessenger peers;
    private final Set<Long> changed = new LinkedHashSet<>();
    private final List<ShardMessages.LostKeys> lostKeys = new ArrayList<>();

    public Settlement(Transport transport, GroupAccess access) {
        this.access = access;
        peers = new ShardMessenger(transport, access);
    }

    public ShardMessages.Changed run(ShardMessages.Settle request) {
        Consumer<ShardDelta> phase =
                switch (request.phase()) {
                    case RELOCATE -> this::relocate;
                    case COPY -> this::copy;
                    case CHECK_RULES -> Settlement::checkRules;
                };
        request.tables()
                .forEach(
                        table ->
                                ShardDelta.forEachShard(
                                        access, table, List.of(access.statement()), phase));
        return new ShardMessages.Changed(List.copyOf(changed));
    }

    public ShardMessages.Fired fire(ShardMessages.FireTriggers request) {
        Set<ConstraintTrigger> deferred = new LinkedHashSet<>();
        for (ShardMessages.Firing firing : request.firings()) {
            ShardDelta.forEachShard(
                    access,
                    firing.trigger().table(),
                    firing.statements(),
                    step -> {
                        if (fire(firing, step)) {
                            deferred.add(firing.trigger());
                        }
                    });
        }
        return new ShardMessages.Fired(
                List.copyOf(changed), List.copyOf(deferred), List.copyOf(lostKeys));
    }

    /// Returns whether work is left for later.
    private boolean fire(ShardMessages.Firing firing, ShardDelta step) {
        ConstraintTrigger trigger = firing.trigger();
        Table owner = access.definition(trigger.owner()).table();
        Constraint constraint = owner.constraint(trigger.constraint());
        boolean defers = firing.timing() == ShardMessages.Timing.DEFER;
        return switch (trigger.kind()) {
            case UNIQUE -> checkUnique((Constraint.Key) constraint, defers, step);
            case PARENT -> {
                ParentChanges changes =
                        new ParentChanges(
                                peers, step, owner, (Constraint.ForeignKey) constraint, firing);
                changes.follow(lostKeys::add);
                if (changes.changedRows()) {
                    changed.add(owner.oid());
                }
                yield changes.leftWork();
            }
            case CHILD -> {
                ChildRows rows = new ChildRows(peers, step, (Constraint.ForeignKey) constraint);
                if (!defers) {
                    rows.requireParents();
                }
                yield defers && rows.anyToCheck();
            }
        };
    }

    private boolean checkUnique(Constraint.Key key, boolean defers, ShardDelta step) {
        if (step.table().index(key.index()).isExclusion()) {
            Stream<Version> rows = step.current(step.added());
            if (defers) {
                return rows.findAny().isPresent();
            }
            new ExclusionCheck(peers, step.definition(), step.writes().shard(), key.index())
                    .check(rows, false);
            return false;
        }
        GlobalKey global = step.table().globalKeyOf(key.index()).orElse(null);
        return global == null
                ? checkUniqueInShard(key, defers, step)
                : checkEntries(global, defers, step);
    }

    private boolean checkEntries(GlobalKey key, boolean defers, ShardDelta step) {
        EntryMaker maker = new EntryMaker(access, step.definition(), key);
        List<Boolean> inDoubt = new ArrayList<>();
        BiConsumer<Integer, Batch> check =
                (shard, entries) -> {
                    PeerMessages.Target target = peers.target(maker.keyTable().table(), shard);
                    inDoubt.add(
                            peers.call(
                                    target,
                                    new PeerMessages.CheckEntries(target, entries, defers)));
                };
        EntryBatcher batcher = new EntryBatcher(maker.keyTable(), check);
        maker.forEachEntry(step.writes().shard(), step.current(step.added()), batcher::add);
        batcher.flush();
        return inDoubt.contains(true);
    }

    private boolean checkUniqueInShard(Constraint.Key key, boolean defers, ShardDelta step) {
        try (RowEditor editor =
                new RowEditor(access, step.definition(), step.writes().shard(), _ -> false)) {
            DeferrableKeys keys = new DeferrableKeys(editor, editor.layout().btree(key.index()));
            Stream<List<Version>> batches =
                    step.current(step.added()).gather(Gatherers.windowFixed(Batch.TARGET_ROWS));
            if (defers) {
                return batches.anyMatch(keys::areInDoubt);
            }
            batches.forEach(keys::requireUnique);
            return false;
        }
    }

    /// An update leaves the new version beside the old, so that foreign keys can pair them. Here it
    /// dies at the next statement number, and is inserted where it belongs.
    private void relocate(ShardDelta step) {
        Table root = step.table();
        while (root.parent() != null) {
            root = access.definition(root.parent()).table();
        }
        LeafTables leaves = new LeafTables(access, access.definition(root.oid()));
        List<Integer> positions = leaves.leaf(step.table().oid()).positions();
        RowFetcher fetcher =
                new RowFetcher(
                        IntStream.range(0, positions.size())
                                .mapToObj(position -> columnAt(position, step, positions))
                                .toList());
        try (RowEditor editor =
                new RowEditor(
                        access.nextStep(), step.definition(), step.writes().shard(), _ -> false)) {
            Stream<Version> written = step.added().filter(version -> wasWrittenNow(version, step));
            ShardDelta.inBatches(
                    written,
                    ROWS_PER_MESSAGE,
                    versions -> relocate(step, leaves, editor, versions, fetcher.fetch(versions)));
        }
    }

    private boolean wasWrittenNow(Version version, ShardDelta step) {
        return !version.isDead() && step.writes().wasChangedBy(access.statement(), version.id());
    }

    private static StoredColumn columnAt(int position, ShardDelta step, List<Integer> positions) {
        return step.definition().layout().columns().get(positions.indexOf(position));
    }

    /// @param rows the versions, with the columns of the topmost partitioned table
    private void relocate(
            ShardDelta step,
            LeafTables leaves,
            RowEditor editor,
            List<Version> versions,
            Batch rows) {
        int[] shards = ShardMessenger.shardsOf(leaves.root(), rows);
        int home = step.definition().indexOf(step.writes().shard());
        IntPredicate isStray =
                row -> shards[row] != home || leaves.leafFor(rows, row) != step.table().oid();
        int[] strays = IntStream.range(0, rows.size()).filter(isStray).toArray();
        List<Version> leaving = Arrays.stream(strays).mapToObj(versions::get).toList();
        if (!step.table().globalKeys().isEmpty()) {
            lockAsDeleted(editor, leaving);
        }
        editor.withdraw(leaving);
        Map<Destination, List<Integer>> moves = new LinkedHashMap<>();
        Map<Long, RowFetcher> foreignKeys = new LinkedHashMap<>();
        for (Constraint.ForeignKey key : step.table().constraints(Constraint.ForeignKey.class)) {
            foreignKeys.put(
                    key.oid(), new RowFetcher(step.definition().layout().columns(key.columns())));
        }
        for (int row : strays) {
            long leaf = leaves.leafFor(rows, row);
            List<Long> kept =
                    leaf == step.table().oid()
                            ? keptKeys(step, versions.get(row), foreignKeys)
                            : List.of();
            moves.computeIfAbsent(new Destination(leaf, shards[row], kept), _ -> new ArrayList<>())
                    .add(row);
        }
        moves.forEach((destination, chosen) -> insertStrays(leaves, destination, rows, chosen));
    }

    /// A row keeps its global keys when it moves, but not the locks of the rows that refer to it.
    private static void lockAsDeleted(RowEditor editor, List<Version> leaving) {
        long[] ids = leaving.stream().mapToLong(Version::id).toArray();
        editor.claim(ids, ids.length, LockRequest.latest(RowLock.UPDATE, false));
    }

    /// @param keptKeys see [PeerMessages.InsertRows]
    private record Destination(long table, int shardIndex, List<Long> keptKeys) {}

    private static List<Long> keptKeys(
            ShardDelta step, Version version, Map<Long, RowFetcher> foreignKeys) {
        return foreignKeys.entrySet().stream()
                .filter(key -> step.keepsCommitted(version, key.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private void insertStrays(
            LeafTables leaves, Destination destination, Batch rows, List<Integer> chosen) {
        LeafTables.Leaf leaf = leaves.leaf(destination.table());
        PeerMessages.Target target = peers.target(leaf.table(), destination.shardIndex());
        int[] numbers = chosen.stream().mapToInt(row -> row).toArray();
        Batch moving =
                new BatchBuffer().keep(rows.select(leaf.positions()), numbers, numbers.length);
        peers.call(target, new PeerMessages.InsertRows(target, moving, destination.keptKeys()));
        changed.add(destination.table());
    }

    private static void receiveStrays(RowEditor editor, PeerMessages.InsertRows request) {
        Batch rows = editor.withNewIds(request.rows());
        long[] ids = ((LongVector) rows.column(request.rows().columns().length)).values();
        int statement = request.target().transaction().statement();
        for (long key : request.keptKeys()) {
            Arrays.stream(ids).forEach(id -> editor.own().noteKept(key, statement, id));
        }
        editor.append(rows);
    }

    private static void checkRules(ShardDelta step) {
        RowFetcher fetcher = new RowFetcher(step.definition().layout().columns());
        Consumer<Batch> check =
                Violations.checker(
                        step.table().rules(),
                        expressions ->
                                Evaluators.projection(
                                        expressions, ReferentialAction.bindingsNow()));
        ShardDelta.inBatches(
                step.added().filter(version -> !version.isDead()),
                Segment.CHUNK_ROWS,
                versions -> check.accept(fetcher.fetch(versions)));
    }

    /// It may run again for the same statement, and then sends what is new.
    private void copy(ShardDelta step) {
        ShardWrites writes = step.writes();
        int statement = access.statement();
        List<PeerMessages.Target> copies =
                step.table().distribution().groups().stream()
                        .skip(1)
                        .map(group -> peers.targetIn(group, step.table(), 0))
                        .toList();
        for (RowLock strength : List.of(RowLock.UPDATE, RowLock.NO_KEY_UPDATE)) {
            Stream<Long> ids =
                    step.changedIds()
                            .filter(
                                    id ->
                                            isHeldAs(id, step, strength)
                                                    && writes.claimRemovalCopy(statement, id))
                            .boxed();
            ShardDelta.inBatches(
                    ids,
                    ROWS_PER_MESSAGE,
                    some -> copies.forEach(copy -> removeCopies(copy, strength, some)));
        }
        RowFetcher fetcher = new RowFetcher(step.definition().layout().columnsWithId());
        ShardDelta.inBatches(
                step.added().filter(version -> writes.claimVersionCopy(statement, version.id())),
                ROWS_PER_MESSAGE,
                versions -> {
                    Batch rows = fetcher.fetch(versions);
                    copies.forEach(
                            copy -> peers.call(copy, new PeerMessages.AddCopies(copy, rows)));
                });
    }

    private void removeCopies(PeerMessages.Target copy, RowLock strength, List<Long> some) {
        long[] ids = some.stream().mapToLong(id -> id).toArray();
        peers.call(copy, new PeerMessages.RemoveCopies(copy, ids, strength));
    }

    private static boolean isHeldAs(long id, ShardDelta step, RowLock strength) {
        return step.writes().holds(id, RowLock.UPDATE) == (strength == RowLock.UPDATE);
    }

    /// Answers the requests of [PeerMessages] from now on.
    ///
    /// @param accesses opens the group of a target
    public static void answerPeers(
            Transport transport, Function<PeerMessages.Target, GroupAccess> accesses) {
        transport.handle(
                PeerMessages.InsertRows.class,
                request ->
                        edit(
                                accesses,
                                request.target(),
                                true,
                                editor -> receiveStrays(editor, request)));
        transport.handle(
                PeerMessages.AddCopies.class,
                request ->
                        edit(
                                accesses,
                                request.target(),
                                false,
                                editor -> editor.append(request.rows())));
        transport.handle(
                PeerMessages.RemoveCopies.class,
                request ->
                        edit(
                                accesses,
                                request.target(),
                                false,
                                editor -> editor.removeKnown(request.ids(), request.strength())));
        transport.handle(
                PeerMessages.CheckExclusion.class,
                request -> {
                    new ExclusionProbe(accesses.apply(request.target()), request).run();
                    return Done.DONE;
                });
        transport.handle(
                PeerMessages.LockParents.class,
                request -> ParentLocks.lock(accesses.apply(request.target()), request));
        transport.handle(
                PeerMessages.FollowParents.class,
                request ->
                        new ReferentialAction(accesses.apply(request.target()).nextStep(), request)
                                .run());
    }

    private static Done edit(
            Function<PeerMessages.Target, GroupAccess> accesses,
            PeerMessages.Target target,
            boolean checksKeys,
            Consumer<RowEditor> work) {
        GroupAccess access = accesses.apply(target);
        TableVersion definition = access.definition(target.table());
        try (RowEditor editor =
                new RowEditor(
                        access,
                        definition,
                        definition.shardAt(target.shardIndex()),
                        _ -> checksKeys)) {
            work.accept(editor);
            editor.finish();
        }
        return Done.DONE;
    }
}
