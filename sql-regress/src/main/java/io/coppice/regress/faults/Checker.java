package io.coppice.regress.faults;

import static java.util.Objects.requireNonNull;

import io.coppice.regress.faults.Call.Fate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Decides whether a history of appends and reads obeys snapshot isolation, and real time.
///
/// The final lists give the order of all writes. Each transaction is then two events, its snapshot
/// and its commit, and each thing observed puts one event before another:
///
///     B read or followed A's value     commit A   <  snapshot B
///     A did not see B's value          snapshot A <  commit B
///     A was answered before B began    commit A   <  snapshot B
///
/// The history is allowed exactly if some order of the events satisfies all of these. A stale or torn
/// read, a lost update and a long fork each make a cycle. Write skew does not, and is allowed.
///
/// To check that a history is serializable, each transaction is one event. The edges are then all its dependencies,
/// write-read, write-write and read-write, and any cycle among them is an anomaly.
final class Checker {
    private final List<Call> calls;
    private final Map<Integer, List<Integer>> finalLists;
    private final Map<Integer, Integer> writerByValue = new HashMap<>();
    private final Precedence order = new Precedence();
    private final List<String> anomalies = new ArrayList<>();

    private final boolean serial;

    private Checker(List<Call> calls, Map<Integer, List<Integer>> finalLists, boolean serial) {
        this.serial = serial;
        this.calls = calls;
        this.finalLists = finalLists;
    }

    /// @param finalLists read after every call had ended
    static List<String> anomalies(List<Call> calls, Map<Integer, List<Integer>> finalLists) {
        return new Checker(calls, finalLists, false).check();
    }

    /// [#anomalies], and whatever else no serial order allows.
    static List<String> serialAnomalies(List<Call> calls, Map<Integer, List<Integer>> finalLists) {
        return new Checker(calls, finalLists, true).check();
    }

    private List<String> check() {
        for (int call = 0; call < calls.size(); call++) {
            checkWrites(call);
        }
        finalLists.forEach(this::orderWrites);
        if (anomalies.isEmpty()) {
            for (int call = 0; call < calls.size(); call++) {
                if (!serial) {
                    order.add(snapshot(call), commit(call), "its own commit");
                }
                orderReads(call);
            }
            orderByTime();
            order.findCycle().ifPresent(this::reportCycle);
        }
        return anomalies;
    }

    private int snapshot(int call) {
        return serial ? commit(call) : 3 * call;
    }

    private static int commit(int call) {
        return 3 * call + 1;
    }

    private static int answer(int call) {
        return 3 * call + 2;
    }

    private List<Integer> finalList(int key) {
        return finalLists.getOrDefault(key, List.of());
    }

    private int writerOf(int value) {
        return requireNonNull(writerByValue.get(value));
    }

    private void checkWrites(int index) {
        Call call = calls.get(index);
        List<Call.Append> appends = call.appends();
        appends.forEach(append -> writerByValue.put(append.value(), index));
        long kept =
                appends.stream()
                        .filter(append -> finalList(append.key()).contains(append.value()))
                        .count();
        if (call.fate() == Fate.COMMITTED && kept < appends.size()) {
            anomalies.add("lost write: " + call);
        } else if (call.fate() == Fate.ABORTED && kept > 0) {
            anomalies.add("write of a failed transaction: " + call);
        } else if (kept > 0 && kept < appends.size()) {
            anomalies.add("torn commit: " + call);
        }
    }

    private void orderWrites(int key, List<Integer> values) {
        if (new HashSet<>(values).size() < values.size()) {
            anomalies.add("write applied twice: list " + key + " is " + values);
            return;
        }
        if (!values.stream().allMatch(value -> wasAppendedTo(value, key))) {
            anomalies.add("value that nobody wrote: list " + key + " is " + values);
            return;
        }
        for (int place = 1; place < values.size(); place++) {
            int earlier = writerOf(values.get(place - 1));
            int later = writerOf(values.get(place));
            if (earlier != later) {
                order.add(commit(earlier), snapshot(later), "a later write to list " + key);
            }
        }
    }

    private boolean wasAppendedTo(int value, int key) {
        return writerByValue.containsKey(value)
                && calls.get(writerOf(value)).appends().contains(new Call.Append(key, value));
    }

    /// A failed transaction too must have had one snapshot.
    private void orderReads(int call) {
        Map<Integer, List<Integer>> own = new HashMap<>();
        for (Call.Step step : calls.get(call).steps()) {
            List<Integer> appended = own.computeIfAbsent(step.key(), _ -> new ArrayList<>());
            switch (step) {
                case Call.Append append -> appended.add(append.value());
                case Call.Read(int key, List<Integer> values) -> {
                    int others = values.size() - appended.size();
                    if (others < 0 || !values.subList(others, values.size()).equals(appended)) {
                        anomalies.add("own write not seen: " + calls.get(call));
                    } else {
                        orderRead(call, key, values.subList(0, others));
                    }
                }
            }
        }
    }

    private void orderRead(int call, int key, List<Integer> seen) {
        List<Integer> all = finalList(key);
        if (seen.size() > all.size() || !all.subList(0, seen.size()).equals(seen)) {
            anomalies.add(
                    "read of a state that never was: list "
                            + key
                            + " ends as "
                            + all
                            + ", and "
                            + calls.get(call));
            return;
        }
        if (!seen.isEmpty()) {
            order.add(commit(writerOf(seen.getLast())), snapshot(call), "a read of list " + key);
        }
        if (seen.size() < all.size() && writerOf(all.get(seen.size())) != call) {
            order.add(
                    snapshot(call),
                    commit(writerOf(all.get(seen.size()))),
                    "an unseen write to list " + key);
        }
    }

    /// The answers form a chain, so that each call needs one link and not one to every earlier call.
    private void orderByTime() {
        NavigableMap<Long, Integer> answered = new TreeMap<>();
        for (int call :
                IntStream.range(0, calls.size())
                        .filter(index -> calls.get(index).fate() == Fate.COMMITTED)
                        .boxed()
                        .sorted(Comparator.comparingLong(index -> calls.get(index).ended()))
                        .toList()) {
            order.add(commit(call), answer(call), "its answer");
            if (!answered.isEmpty()) {
                order.add(answer(answered.lastEntry().getValue()), answer(call), Precedence.TIME);
            }
            answered.put(calls.get(call).ended(), call);
        }
        for (int call = 0; call < calls.size(); call++) {
            Map.Entry<Long, Integer> before = answered.lowerEntry(calls.get(call).began());
            if (before != null) {
                order.add(answer(before.getValue()), snapshot(call), "a later start");
            }
        }
    }

    private void reportCycle(List<Precedence.Edge> cycle) {
        anomalies.add(
                cycle.stream()
                        .filter(edge -> !edge.reason().equals(Precedence.TIME))
                        .map(this::describe)
                        .collect(Collectors.joining("", "no order explains these:", "")));
    }

    private String describe(Precedence.Edge edge) {
        return "\n  " + calls.get(edge.from() / 3) + " comes before " + edge.reason();
    }
}
