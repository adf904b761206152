package io.coppice.coordinator.settings;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// Settings that only tune PostgreSQL's own machinery. They cannot change an answer, so they are taken and have no effect.

final class TuningSettings {
    private static final String SWITCHED_ON =
            """
            enable_async_append enable_bitmapscan enable_distinct_reordering enable_gathermerge
            enable_group_by_reordering enable_hashagg enable_hashjoin enable_incremental_sort enable_indexonlyscan
            enable_indexscan enable_material enable_memoize enable_mergejoin enable_nestloop enable_parallel_append
            enable_parallel_hash enable_partition_pruning enable_presorted_aggregate enable_self_join_elimination
            enable_seqscan enable_sort enable_tidscan geqo jit jit_expressions jit_tuple_deforming
            parallel_leader_participation""";
    private static final String SWITCHED_OFF =
            "enable_partitionwise_aggregate enable_partitionwise_join track_io_timing";
    private static final String COUNTS =
            """
            default_statistics_target=100 effective_io_concurrency=16 from_collapse_limit=8 geqo_effort=5
            geqo_threshold=12 join_collapse_limit=8 maintenance_io_concurrency=16 max_parallel_maintenance_workers=2
            max_parallel_workers=8 max_parallel_workers_per_gather=2 vacuum_cost_limit=200""";
    private static final String FACTORS =
            """
            cpu_index_tuple_cost=0.005 cpu_operator_cost=0.0025 cpu_tuple_cost=0.01 cursor_tuple_fraction=0.1
            hash_mem_multiplier=2 jit_above_cost=100000 jit_inline_above_cost=500000 jit_optimize_above_cost=500000
            parallel_setup_cost=1000 parallel_tuple_cost=0.1 random_page_cost=4 recursive_worktable_factor=10
            seq_page_cost=1""";
    private static final String KILOBYTES = "maintenance_work_mem=64MB work_mem=4MB";
    private static final String PAGES =
            "effective_cache_size=4GB min_parallel_index_scan_size=512kB min_parallel_table_scan_size=8MB temp_buffers=8MB";

    private TuningSettings() {}

    static Stream<Setting> all() {
        return Stream.of(
                        declare(SWITCHED_ON.replaceAll("\\w+", "$0=on"), new SettingDomain.Flag()),
                        declare(
                                SWITCHED_OFF.replaceAll("\\w+", "$0=off"),
                                new SettingDomain.Flag()),
                        declare(COUNTS, new SettingDomain.Range(0, Integer.MAX_VALUE)),
                        declare(FACTORS, new SettingDomain.Real()),
                        declare(KILOBYTES, SettingDomain.Quantity.memory(1)),
                        declare(PAGES, SettingDomain.Quantity.memory(8)),
                        declare("vacuum_cost_delay=0", SettingDomain.Quantity.MILLISECONDS),
                        choice("constraint_exclusion", "partition", "on", "off"),
                        choice("compute_query_id", "auto", "regress", "on", "off"),
                        choice("stats_fetch_consistency", "cache", "none", "snapshot"),
                        choice("debug_parallel_query", "off", "on", "regress"),
                        choice(
                                "plan_cache_mode",
                                "auto",
                                "force_generic_plan",
                                "force_custom_plan"))
                .flatMap(Function.identity());
    }

    private static Stream<Setting> choice(String name, String... words) {
        return declare(name + "=" + words[0], new SettingDomain.Choice(List.of(words), List.of()));
    }

    private static Stream<Setting> declare(String initialValues, SettingDomain domain) {
        return Stream.of(initialValues.split("\\s", -1))
                .map(pair -> pair.split("=", -1))
                .map(pair -> new Setting(pair[0], domain, pair[1], false, Setting.WITHOUT_EFFECT));
    }
}
