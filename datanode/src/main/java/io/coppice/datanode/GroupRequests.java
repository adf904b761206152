package io.coppice.datanode;

import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.cluster.task.LockStoredRows;
import io.coppice.datanode.group.ReplicaGroup;
import io.coppice.datanode.group.ReplicaGroups;
import io.coppice.datanode.maintenance.StatisticsCollector;
import io.coppice.datanode.move.ShardSender;
import io.coppice.datanode.settle.ExclusionCheck;
import io.coppice.datanode.settle.KeyRequests;
import io.coppice.datanode.settle.Settlement;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.validate.ReadValidator;
import io.coppice.datanode.write.IndexBuilder;
import io.coppice.datanode.write.Writers;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/// Answers what coordinators and other groups ask of this node's groups, apart from running fragments.
record GroupRequests(Transport transport, ReplicaGroups groups) {
    void answerAll() {

        answerTransactions();
        answerCommits();
        answerMoves();
        answerMaintenance();
        new KeyRequests(transport, groups::get).answerAll();
        Settlement.answerPeers(transport, target -> access(target.group(), target.transaction()));
    }

    private void answerTransactions() {
        obey(
                ShardMessages.Join.class,
                request -> groups.get(request.group()).join(request.transaction()));
        obey(
                ShardMessages.Undo.class,
                request ->
                        open(request.group(), request.transaction())
                                .undo(request.after(), request.through(), request.keepLocks()));
        obey(
                ShardMessages.ConfirmOpen.class,
                request -> open(request.group(), request.transaction()));
        answer(
                ShardMessages.FindChanged.class,
                request ->
                        new ShardMessages.Found(
                                open(request.group(), request.transaction())
                                        .findChanged(
                                                request.shard(), request.ids(), request.since())));
        obey(
                ShardMessages.Interrupt.class,
                request ->
                        open(request.group(), request.transaction())
                                .interruption(request.statement())
                                .cancel(cancelled()));
        obey(
                ShardMessages.Define.class,
                request ->
                        request.tables()
                                .forEach(access(request.group(), request.transaction())::redefine));
        answer(
                LockStoredRows.class,
                request -> Writers.lock(access(request.group(), request.transaction()), request));
        obey(ShardMessages.BuildIndexes.class, this::buildIndexes);
        answer(
                ShardMessages.Settle.class,
                request ->
                        new Settlement(transport, access(request.group(), request.transaction()))
                                .run(request));
        answer(
                ShardMessages.FireTriggers.class,
                request ->
                        new Settlement(transport, access(request.group(), request.transaction()))
                                .fire(request));
    }

    private void buildIndexes(ShardMessages.BuildIndexes request) {
        GroupAccess access = access(request.group(), request.transaction());
        TableVersion table = access.definition(request.table());
        table.shards().values().forEach(shard -> buildOn(shard, request, access, table));
    }

    private void buildOn(
            Shard shard,
            ShardMessages.BuildIndexes request,
            GroupAccess access,
            TableVersion table) {
        for (long index : request.indexes()) {
            IndexBuilder.build(access, table.layout(), shard, index);
            if (table.table().index(index).isExclusion()) {
                ExclusionCheck.checkAll(transport, access, table, shard, index);
            }
        }
    }

    private static SqlError cancelled() {
        return SqlError.of(SqlState.QUERY_CANCELED, "canceling statement due to user request");
    }

    private void answerCommits() {
        obey(
                CommitMessages.CommitAlone.class,
                request ->
                        groups.get(request.group())
                                .commitAlone(request.transaction(), request.lease()));
        obey(
                CommitMessages.CommitValidated.class,
                request -> groups.get(request.group()).commitValidated(request));
        obey(
                CommitMessages.Validate.class,
                request ->
                        new ReadValidator(
                                        groups.get(request.group()),
                                        request.check(),
                                        request.timestamp())
                                .run());
        obey(
                CommitMessages.Prepare.class,
                request -> groups.get(request.group()).prepare(request.participants()));
        answer(
                CommitMessages.Decide.class,
                request ->
                        groups.get(request.proposal().participants().decider())
                                .decide(request.proposal()));
        obey(CommitMessages.Finish.class, request -> groups.get(request.group()).finish(request));
        obey(
                CommitMessages.Fence.class,
                request -> groups.get(request.group()).fence(request.transaction()));
        obey(
                CommitMessages.Abandon.class,
                request -> groups.get(request.group()).state().abandon(request.transaction()));
    }

    private void answerMoves() {
        obey(
                ShardMessages.ShipRows.class,
                request ->
                        new ShardSender(
                                        transport,
                                        access(request.group(), request.transaction()),
                                        request)
                                .send());
        obey(
                ShardSender.ReceiveRows.class,
                request ->
                        ShardSender.receive(
                                access(request.order().target(), request.order().transaction()),
                                request));
        obey(
                ShardMessages.Stage.class,
                request -> groups.get(request.group()).stage(request.transaction()));
        answer(
                ShardMessages.CountArrivals.class,
                request -> open(request.group(), request.transaction()).rowsArrived().sum());
    }

    private void answerMaintenance() {
        obey(
                ShardMessages.Vacuum.class,
                request -> {
                    ReplicaGroup group = led(request.group());
                    group.state().raiseHorizon(request.horizon());
                    settled(group, List.of(request.table())).forEach(group.maintenance()::vacuum);
                });
        answer(
                ShardMessages.ListShards.class,
                request -> statistics(request.group(), request.tables()).list(request.tables()));
        answer(
                ShardMessages.Measure.class,
                request ->
                        statistics(request.group(), request.tables())
                                .measure(request.tables(), request.columnNames()));
    }

    private StatisticsCollector statistics(int group, List<Long> tables) {
        settled(led(group), tables);
        return new StatisticsCollector(groups.get(group).state());
    }

    /// The shards of some tables, or of all if none is named, once the commits under way on them are
    /// applied. These requests come right after loads, and promise nothing that is worth a long wait.
    private static List<Shard> settled(ReplicaGroup group, List<Long> tables) {
        Set<Long> named = Set.copyOf(tables);
        List<Shard> shards =
                group.state().tables().shards().stream()
                        .filter(shard -> isAmong(shard, named))
                        .toList();
        CompletableFuture<?>[] commits =
                shards.stream()
                        .flatMap(shard -> shard.writers().stream())
                        .map(ShardWrites::transaction)
                        .filter(OpenTransaction::isCommitting)
                        .map(OpenTransaction::ended)
                        .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(commits).completeOnTimeout(null, 5, TimeUnit.SECONDS).join();
        return shards;
    }

    private static boolean isAmong(Shard shard, Set<Long> tables) {
        return tables.isEmpty() || tables.contains(shard.layout().table().oid());
    }

    private ReplicaGroup led(int id) {
        ReplicaGroup group = groups.get(id);
        group.serve();
        return group;
    }

    private OpenTransaction open(int id, TransactionId transaction) {
        ReplicaGroup group = groups.get(id);
        return group.state().require(transaction, group.serve());
    }

    private GroupAccess access(int group, TransactionHandle handle) {
        return new GroupAccess(groups.get(group), handle, null);
    }

    private <R, Q extends Request<R>> void answer(Class<Q> type, Function<Q, R> handler) {
        transport.handle(type, LeadershipErrors.reporting(handler));
    }

    private <Q extends Request<Done>> void obey(Class<Q> type, Consumer<Q> handler) {
        answer(
                type,
                request -> {
                    handler.accept(request);
                    return Done.DONE;
                });
    }
}
