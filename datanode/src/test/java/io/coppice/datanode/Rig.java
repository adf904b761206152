package io.coppice.datanode;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.catalog.CatalogService;
import io.coppice.cluster.client.CloseStack;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.ReadCheck;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.consensus.Durable;
import io.coppice.datanode.access.IndexRead;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.group.ReplicaGroup;
import io.coppice.datanode.shard.GroupChanges;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.prune.ColumnFacts;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Datanodes and a catalog, with the test in the place of the coordinator's transactions, so that it
/// can send each message of a commit itself.
final class Rig implements AutoCloseable {
    static final long KEY_INDEX = 20001;
    private static final List<StoredColumn> ID = List.of(Column.of(1, "id", SqlType.INT8).stored());

    final ClusterClient client;
    private final Path folder;
    private final CloseStack parts = new CloseStack();
    private final List<Address> addresses = new ArrayList<>();
    private final Map<Address, Datanode> datanodes = new ConcurrentHashMap<>();
    private final Set<TransactionId> running = ConcurrentHashMap.newKeySet();

    /// Has one shard in each group, and a unique key.
    final Table table;

    Rig(Path folder, int nodes, int replicas) throws IOException {
        this.folder = folder;
        NodeFolder own =
                parts.add(
                        NodeFolder.open(
                                folder.resolve("coordinator"), Topology.Role.COORDINATOR, true));
        Transport transport = parts.add(Transport.listen(Address.loopback(0), Transport.Mode.TCP));
        client = new ClusterClient(transport, List.of(transport.address()));
        parts.add(new CatalogService(own, List.of(transport.address()), client, false, false));
        transport.handle(
                CommitMessages.StillRunning.class,
                request ->
                        new CommitMessages.Running(
                                request.transactions().stream()
                                        .filter(running::contains)
                                        .toList()));

        parts.add(() -> addresses.forEach(this::stop));
        for (int node = 0; node < nodes; node++) {
            addresses.add(freePairOfPorts(node == 0 ? 5640 : addresses.getLast().port() + 2));
            start(addresses.getLast());
        }
        client.change(new TopologyChange.FormGroups(nodes, replicas));
        List<Integer> groups = client.topology().groupIds();
        Column id = Column.of(1, "id", SqlType.INT8);
        table =
                Table.empty(20000, 2200, "item", 1, 1)
                        .edited(
                                draft -> {
                                    draft.add(id);
                                    draft.distribution =
                                            new Distribution.Hashed(
                                                    1, true, 1, ShardHash.MODULO, groups);
                                    draft.shardIds =
                                            groups.stream().map(group -> 1000L + group).toList();
                                    draft.indexes.add(
                                            new Index(
                                                    KEY_INDEX,
                                                    20000,
                                                    "item_key",
                                                    Index.Kind.BTREE,
                                                    List.of(Index.Key.of(id)),
                                                    List.of(),
                                                    Index.Uniqueness.NULLS_DISTINCT,
                                                    null,
                                                    Map.of(),
                                                    null));
                                });
        groups.forEach(this::awaitLeader);
        Work creation = begin();
        for (int group : groups) {
            creation.join(group);
            client.call(
                    group,
                    new ShardMessages.Define(
                            group,
                            creation.handle(),
                            List.of(new ShardMessages.Redefinition(table.oid(), table))));
            creation.commitAlone(group);
        }
    }

    /// Below the range from which systems give out ports, so that no connection takes one meanwhile.
    private static Address freePairOfPorts(int from) throws IOException {
        for (int port = from; ; port += 2) {
            try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                    ServerSocket _ =
                            new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
                return Address.loopback(port);
            } catch (BindException _) {
                // Taken, so try the next pair.
            }
        }
    }

    void start(Address node) throws IOException {
        datanodes.put(
                node,
                new Datanode(
                        new Datanode.Options(
                                folder.resolve("node" + addresses.indexOf(node)),
                                node,
                                List.of(client.transport().address()),
                                Transport.Mode.TCP)));
    }

    void stop(Address node) {
        Optional.ofNullable(datanodes.remove(node)).ifPresent(Datanode::close);
        client.doubtLeaders();
    }

    /// A starved machine takes longer over an election than a client would wait.
    void awaitLeader(int group) {
        while (true) {
            try {
                client.requireLeader(group);
                return;
            } catch (SqlError e) {
                if (e.state() != SqlState.CANNOT_CONNECT_NOW) {
                    throw e;
                }
            }
        }
    }

    List<Address> datanodeAddresses() {
        return addresses;
    }

    /// Gives a datanode an empty folder, and waits until it votes in every group again.
    void replace(Address node) throws IOException, InterruptedException {
        stop(node);
        Durable.deleteTree(folder.resolve("node" + addresses.indexOf(node)));
        start(node);
        while (!client.freshTopology().groups().stream().allMatch(Topology.ReplicaGroup::settled)) {
            Thread.sleep(100);
        }
    }

    void restartDatanodes() throws IOException {
        addresses.forEach(this::stop);
        for (Address node : addresses) {
            start(node);
        }
    }

    Work begin() {
        Work work = new Work(new TransactionId(client.node(), client.now().timestamp(), 1));
        running.add(work.id);
        return work;
    }

    /// The committed ids in a group's shard, as of now.
    List<Long> read(int group) {
        return begin().read(group);
    }

    @Override
    public void close() {
        parts.close();
    }

    /// One transaction.
    final class Work {
        final TransactionId id;
        private final Map<Integer, Address> joined = new TreeMap<>();
        private final long snapshot = client.now().timestamp();
        private int statement;
        private int resumed;
        private boolean catchesUp;
        private boolean serializable;

        Work(TransactionId id) {
            this.id = id;
        }

        void join(int group) {
            joined.computeIfAbsent(
                    group,
                    _ -> client.ask(group, new ShardMessages.Join(group, id), true).leader());
        }

        TransactionHandle handle() {
            int number = resumed != 0 ? resumed : ++statement;
            resumed = 0;
            return new TransactionHandle(
                    id,
                    snapshot,
                    catchesUp,
                    number,
                    statement + 1,
                    serializable,
                    serializable,
                    false,
                    200,
                    1000,
                    Map.copyOf(joined));
        }

        /// Reads all of a group's shard, and has that recorded.
        Work readSerially(int group) {
            serializable = true;
            join(group);
            read(group);
            return this;
        }

        void validate(int group, long timestamp) {
            client.callAgainIfLost(
                    group,
                    new CommitMessages.Validate(
                            group, new ReadCheck(id, snapshot, List.of()), timestamp));
        }

        /// Lets each read choose a current snapshot.
        Work catchingUp() {
            catchesUp = true;
            return this;
        }

        /// Makes the next request one of an earlier statement, which is still running.
        Work resume(int outer) {
            resumed = outer;
            return this;
        }

        /// Takes back the statements after one.
        Work undoAfter(int group, int kept) {
            client.call(group, new ShardMessages.Undo(group, id, kept, statement, false));
            return this;
        }

        private Storage.Site site(int group) {
            return new Storage.Site(handle(), group, group - 1, new Cancellation());
        }

        private Storage storage(int group) {
            return datanodes
                    .get(
                            joined.getOrDefault(
                                    group,
                                    client.ask(
                                                    group,
                                                    new ClusterClient.AreYouLeader(group, null),
                                                    true)
                                            .leader()))
                    .storage();
        }

        Work insert(int group, LongStream ids) {
            join(group);
            long[] values = ids.toArray();
            try (ShardWriter writer =
                    writer(group, new WriteAction.Insert(table.ref(), null, List.of()))) {
                writer.accept(new Batch(values.length, new LongVector(SqlType.INT8, values, null)));
                writer.finish();
            }
            return this;
        }

        Work delete(int group, LongPredicate chosen) {
            join(group);
            WriteAction delete =
                    new WriteAction.Delete(
                            table.ref(), new WriteAction.Locator(1, null, null), List.of());
            List<Batch> doomed = new ArrayList<>();
            storage(group)
                    .lookup(
                            site(group),
                            table.ref(),
                            wholeIndex(IndexLookup.Order.FORWARD, false),
                            List.of(ID.getFirst(), StoredColumn.ROW_ID),
                            RowCondition.ANY,
                            batch ->
                                    doomed.add(
                                            Batch.ofRows(
                                                    batch.types(),
                                                    IntStream.range(0, batch.size())
                                                            .filter(
                                                                    row ->
                                                                            chosen.test(
                                                                                    (Long)
                                                                                            batch.column(
                                                                                                            0)
                                                                                                    .value(
                                                                                                            row)))
                                                            .mapToObj(batch::row)
                                                            .toList())));
            try (ShardWriter writer = writer(group, delete)) {
                doomed.forEach(writer::accept);
                writer.finish();
            }
            return this;
        }

        private ShardWriter writer(int group, WriteAction action) {
            return storage(group)
                    .write(
                            site(group),
                            action,
                            expressions -> Evaluators.projection(expressions, Bindings.NONE),
                            _ -> true);
        }

        /// Takes a commit as far as its timestamp, and returns the rest of it.
        Runnable startCommitAlone(int group) {
            ReplicaGroup leader = ((GroupStorage) storage(group)).groups().get(group);
            OpenTransaction open = leader.state().require(id, leader.serve());
            GroupChanges changes = leader.state().changesOf(open, false);
            leader.state().markCommitting(open);
            long timestamp = client.now().timestamp();
            open.commitsAloneAt(timestamp);
            return () -> {
                leader.state()
                        .commit(
                                changes,
                                timestamp,
                                _ -> {
                                    throw new IllegalStateException("it has no segments");
                                });
                leader.state().endOpen(id);
            };
        }

        void readSkipping(int group, IndexLookup.Order order, LongConsumer ids) {
            read(group, wholeIndex(order, true), ids);
        }

        private static IndexRead wholeIndex(IndexLookup.Order order, boolean skipsLocked) {
            return new IndexRead(
                    KEY_INDEX,
                    List.of(new IndexRead.Range(List.of(), null, null)),
                    order,
                    skipsLocked);
        }

        List<Long> read(int group) {
            List<Long> ids = new ArrayList<>();
            read(group, wholeIndex(IndexLookup.Order.FORWARD, false), ids::add);
            return ids;
        }

        private void read(int group, IndexRead all, LongConsumer ids) {
            storage(group)
                    .lookup(
                            site(group),
                            table.ref(),
                            all,
                            ID,
                            RowCondition.ANY,
                            batch -> {
                                IntStream.range(0, batch.size())
                                        .forEach(
                                                row ->
                                                        ids.accept(
                                                                (Long) batch.column(0).value(row)));
                                return true;
                            });
        }

        /// How many buffered rows have an id, by a scan that wants no others.
        long countBuffered(int group, long wanted) {
            Predicate<ColumnFacts> mayMatch =
                    facts ->
                            (Long) facts.summary(0).min() <= wanted
                                    && wanted <= (Long) facts.summary(0).max();
            try (ShardView shard =
                    storage(group).pin(site(group), table.ref(), ID, RowCondition.ANY, mayMatch)) {
                return shard.buffered().stream()
                        .map(view -> view.visibleRows(null))
                        .flatMap(
                                rows ->
                                        IntStream.range(0, rows.size())
                                                .mapToObj(rows.column(0)::value))
                        .filter(Long.valueOf(wanted)::equals)
                        .count();
            }
        }

        CommitParticipants participants() {
            return new CommitParticipants(id, List.copyOf(joined.keySet()));
        }

        void commitAlone(int group) {
            client.call(group, new CommitMessages.CommitAlone(group, id, 0));
        }

        void fence(int group) {
            client.callAgainIfLost(group, new CommitMessages.Fence(group, id));
        }

        void prepare(int group) {
            client.call(group, new CommitMessages.Prepare(group, participants()));
        }

        Outcome proposeCommit() {
            return client.callAgainIfLost(
                    participants().decider(),
                    new CommitMessages.Decide(
                            new Decision(participants(), new Outcome(client.now().timestamp()))));
        }

        void finish(int group, Outcome outcome) {
            client.callAgainIfLost(
                    group,
                    new CommitMessages.Finish(
                            group, List.of(new Decision(participants(), outcome)), true));
        }

        /// As if its coordinator had restarted.
        void vanish() {
            running.remove(id);
        }
    }
}
