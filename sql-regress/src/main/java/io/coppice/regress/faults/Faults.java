package io.coppice.regress.faults;

import io.coppice.catalog.model.Topology;
import io.coppice.cli.Main;
import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.regress.cluster.NodeProcess;
import io.coppice.regress.cluster.ProcessCluster;
import io.coppice.regress.faults.Call.Fate;
import io.coppice.regress.power.PowerSwitch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The entry point of `bin/faults`.
@Command(
        name = "faults",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description =
                "Kills, pauses and cuts off the nodes of a throw-away cluster, cuts their power and moves its shards, and checks what clients saw meanwhile. It needs Linux.")
public final class Faults implements Callable<Integer> {
    private static final int DATANODES = 3;
    private static final int CLIENTS_PER_WORKLOAD = 3;
    private static final int FAULTS_BETWEEN_CHECKS = 20;

    /// So many transactions of each client must commit after a fault, within [#TIME_TO_RECOVER].
    private static final int COMMITS_TO_RECOVER = 3;

    private static final Duration TIME_TO_RECOVER = Duration.ofMinutes(2);

    @Option(
            names = "--faults",
            paramLabel = "N",
            description = "How many strike, one after another.")
    int faults = 20;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Chooses the faults and the transactions.")
    long seed = 1;

    @Option(
            names = "--pause",
            paramLabel = "MS",
            description = "How long a client rests between transactions.")
    int pauseMillis = 50;

    @Option(names = "--embedded", description = "Strikes one process of \"coppice start\" instead.")
    boolean embedded;

    @Option(
            names = "--ignore-syncs",
            paramLabel = "REGEX",
            description = "Makes the syncs of these paths do nothing, to see the test fail.")
    @Nullable String ignoredSyncs;

    @Option(
            names = "--serializable",
            description =
                    "Runs SERIALIZABLE transactions too, and looks for every cycle of dependencies among them.")
    boolean serializable;

    @Option(
            names = "--weaken",
            description =
                    "With --serializable, runs those under REPEATABLE READ, to see the test fail.")
    boolean weakened;

    private final List<Workload> workloads = new ArrayList<>();
    private final Map<Fate, Integer> tally = new ConcurrentHashMap<>();
    private final List<String> anomalies = new CopyOnWriteArrayList<>();
    private final List<AtomicInteger> commitsByClient = new ArrayList<>();
    private final ReadWriteLock quiet = new ReentrantReadWriteLock(true);
    private volatile boolean stopping;

    public static void main(String[] arguments) {
        System.exit(Main.run(new Faults(), arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        chooseWorkloads();
        ScratchFolder folder = ScratchFolder.create();
        System.out.println(
                "Seed "
                        + seed
                        + ". Data and logs are in "
                        + folder.path()
                        + ", and stay there if the test fails.");
        try (ProcessCluster cluster = launch(folder.path());
                FaultClient client = new FaultClient(cluster.url(), anomalies::add)) {
            for (Workload workload : workloads) {
                client.insist("BEGIN", () -> workload.create(client));
            }
            try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
                try {
                    startClients(cluster, clients);
                    strike(cluster, client);
                } finally {
                    stopping = true;
                }
            }
            check(client);
        }

        anomalies.forEach(anomaly -> System.out.println("ANOMALY " + anomaly));
        if (!anomalies.isEmpty()) {
            return 1;
        }
        System.out.println("No anomaly in " + faults + " faults.");
        folder.close();
        return 0;
    }

    private void chooseWorkloads() throws IOException {
        if (weakened && !serializable) {
            throw new IOException("--weaken needs --serializable");
        }
        String begin = "BEGIN ISOLATION LEVEL " + (weakened ? "REPEATABLE READ" : "SERIALIZABLE");
        workloads.addAll(
                List.of(
                        serializable ? new ListAppends(begin, true) : new ListAppends(),
                        new Bank(),
                        new Migrations(),
                        new Tickets(),
                        new Nicknames(),
                        new LockedCounters(),
                        new Depots(serializable ? begin : "BEGIN")));
        if (serializable) {
            workloads.add(new Bookings(begin));
        }
    }

    private ProcessCluster launch(Path folder) throws IOException {
        return embedded
                ? new ProcessCluster(folder, this::jvmOptions)
                : new ProcessCluster(folder, DATANODES, true, this::jvmOptions);
    }

    private List<String> jvmOptions(Path data) {
        return Stream.concat(
                        ProcessCluster.FRUGAL_JVM.stream(),
                        PowerSwitch.jvmOptions(data, ignoredSyncs).stream())
                .toList();
    }

    /// Each coordinator gets a client for each workload, who stays with it whatever happens to it.
    private void startClients(ProcessCluster cluster, ExecutorService clients) {
        SplittableRandom seeds = new SplittableRandom(seed);
        List<NodeProcess> coordinators = cluster.nodes(Topology.Role.COORDINATOR);
        for (int round = 0; round < CLIENTS_PER_WORKLOAD; round++) {
            NodeProcess coordinator = coordinators.get(round % coordinators.size());
            for (Workload workload : workloads) {
                SplittableRandom random = seeds.split();
                AtomicInteger commits = new AtomicInteger();
                commitsByClient.add(commits);
                clients.execute(() -> work(coordinator, workload, random, commits));
            }
        }
    }

    private void work(
            NodeProcess coordinator,
            Workload workload,
            SplittableRandom random,
            AtomicInteger commits) {
        try (FaultClient client = new FaultClient(coordinator.url(), anomalies::add)) {
            while (!stopping) {
                Fate fate = step(workload, client, random);
                tally.merge(fate, 1, Integer::sum);
                commits.addAndGet(fate == Fate.COMMITTED ? 1 : 0);
                int rest = random.nextInt(2 * pauseMillis * workload.restFactor() + 1);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(rest));
            }
        }
    }

    private void check(FaultClient client) throws IOException {
        quiet.writeLock().lock();
        try {
            for (Workload workload : workloads) {
                client.insist(null, () -> anomalies.addAll(workload.anomalies(client)));
            }
            client.insist(null, () -> verifyStorage(client));
        } finally {
            quiet.writeLock().unlock();
        }
        System.out.println(
                anomalies.size()
                        + " anomalies in the transactions so far: "
                        + new TreeMap<>(tally));
    }

    private void verifyStorage(FaultClient client) throws SQLException {
        String verdict = client.query("SELECT coppice.verify_segments()").getFirst().getFirst();
        if (!verdict.equals("ok")) {
            anomalies.add("wrong index or segment: " + verdict);
        }
    }

    private Fate step(Workload workload, FaultClient client, SplittableRandom random) {
        quiet.readLock().lock();
        try {
            return workload.step(client, random);
        } finally {
            quiet.readLock().unlock();
        }
    }

    private void strike(ProcessCluster cluster, FaultClient client)
            throws IOException, InterruptedException {
        Nemesis nemesis = new Nemesis(cluster, seed);
        awaitRecovery(cluster);
        for (int fault = 1; fault <= faults && anomalies.isEmpty(); fault++) {
            String deed = nemesis.strike();
            System.out.println(
                    LocalTime.now(ZoneId.systemDefault()).withNano(0) + " " + fault + ": " + deed);
            awaitRecovery(cluster);
            if (fault % FAULTS_BETWEEN_CHECKS == 0 && fault < faults) {
                check(client);
            }
        }
        Map<String, Integer> moves = nemesis.moveOutcomes();
        System.out.println("Shard moves: " + moves);
        moves.keySet().stream()
                .filter(state -> state.startsWith("XX"))
                .forEach(state -> anomalies.add("a shard move failed with " + state));
    }

    private void awaitRecovery(ProcessCluster cluster) throws InterruptedException {
        commitsByClient.forEach(commits -> commits.set(0));
        long deadline = System.nanoTime() + TIME_TO_RECOVER.toNanos();
        while (commitsByClient.stream().anyMatch(commits -> commits.get() < COMMITS_TO_RECOVER)) {
            if (System.nanoTime() - deadline > 0) {
                anomalies.add(
                        "no recovery: the clients' commits since the fault are " + commitsByClient);
                break;
            }
            Thread.sleep(20);
        }
        cluster.nodes().stream()
                .filter(node -> !node.isAlive())
                .forEach(node -> anomalies.add(node + " has ended by itself"));
    }
}
