package io.coppice.coordinator.settings;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.extension.TrigramFunctions.Threshold;
import io.coppice.engine.textsearch.TextSearchFunctions;
import io.coppice.engine.types.DateStyle;
import io.coppice.planner.bind.ExtraCheck;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Every setting. One of PostgreSQL's is here only with the values that Coppice honours.
public final class KnownSettings {
    private static final SettingDomain MESSAGE_LEVELS =
            new SettingDomain.Choice(
                    List.of(
                            "debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log",
                            "notice", "warning", "error"),
                    List.of());
    private static final SettingDomain INTERVAL_STYLES =
            new SettingDomain.Choice(
                    List.of("postgres", "postgres_verbose", "sql_standard", "iso_8601"), List.of());

    private static final SettingDomain EXTRA_CHECKS =
            new SettingDomain.Subset(Lists.map(List.of(ExtraCheck.values()), ExtraCheck::sqlName));

    public static final String SERVER_VERSION = "18.0";

    private static final SettingDomain.Choice ISOLATION =
            new SettingDomain.Choice(
                    List.of(
                            "serializable",
                            "repeatable read",
                            "read committed",
                            "read uncommitted"),
                    List.of());
    private static final Map<String, String> ALIASES =
            Map.of(
                    "polar_cluster.enable_recursively_plan_non_colocated_relations",
                    "coppice.enable_non_colocated_joins");

    private static final List<Setting> DECLARED =
            List.of(
                    of(
                                    "application_name",
                                    new SettingDomain.Text(),
                                    "",
                                    "The name that the client gives itself.")
                            .alwaysReported(),
                    only(
                            "backslash_quote",
                            "Whether \\' stands for a quote in an escape string.",
                            "safe_encoding",
                            "on"),
                    of(
                            "bytea_output",
                            new SettingDomain.Choice(List.of("escape", "hex"), List.of()),
                            "hex",
                            "The text form of bytea."),
                    flag("plpgsql.check_asserts", true, "Whether ASSERT is carried out."),
                    of(
                            ExtraCheck.ERRORS,
                            EXTRA_CHECKS,
                            "none",
                            "Further checks of PL/pgSQL that fail."),
                    of(
                            ExtraCheck.WARNINGS,
                            EXTRA_CHECKS,
                            "none",
                            "Further checks of PL/pgSQL that warn."),
                    flag(
                            "plpgsql.print_strict_params",
                            false,
                            "Whether an error of INTO STRICT lists the statement's parameters."),
                    only(
                            "plpgsql.variable_conflict",
                            "What a name of both a variable and a column means, unless its function says.",
                            "error"),
                    flag(
                            "check_function_bodies",
                            true,
                            "Whether CREATE FUNCTION checks a body that is a string."),
                    only(
                                    "client_encoding",
                                    "The client's character set.",
                                    "UTF8",
                                    "UNICODE",
                                    "SQL_ASCII")
                            .alwaysReported(),
                    of(
                            "client_min_messages",
                            MESSAGE_LEVELS,
                            "notice",
                            "The least severe message that the client is sent."),
                    flag(
                            "coppice.enable_chunk_pruning",
                            true,
                            "Skips segments and chunks by their summaries and bloom filters."),
                    flag(
                            "coppice.enable_join_pruning",
                            true,
                            "Skips chunks and rows by the keys of a join's other side."),
                    flag(
                            "coppice.enable_lookup_joins",
                            true,
                            "Joins few rows with a large table through its index."),
                    flag(
                            "coppice.enable_non_colocated_joins",
                            true,
                            "Allows joins that move rows between datanodes."),
                    flag(
                            "coppice.enable_projections",
                            true,
                            "Reads a projection in place of its table."),
                    flag(
                            "coppice.enable_shard_pruning",
                            true,
                            "Skips shards by the distribution column."),
                    flag(
                            "coppice.enable_top_k_pruning",
                            true,
                            "Skips chunks that cannot reach the first rows of an ORDER BY with LIMIT."),
                    flag("coppice.explain_all_tasks", false, "Makes EXPLAIN show every task."),
                    flag(
                            "coppice.multi_shard_for_update",
                            true,
                            "Allows FOR UPDATE and FOR SHARE over more than one shard."),
                    of(
                            "coppice.bloom_max_in_list",
                            new SettingDomain.Range(0, Integer.MAX_VALUE),
                            "32",
                            "The longest IN list that is checked against bloom filters."),
                    of(
                            "coppice.operator_memory_kb",
                            new SettingDomain.Range(0, Integer.MAX_VALUE),
                            "0",
                            "What one operator may hold before it spills; 0 leaves it to the node."),
                    of(
                            "coppice.lookup_cost_ns",
                            new SettingDomain.Range(0, Integer.MAX_VALUE),
                            "5000",
                            "What the planner takes one key of a lookup join to cost."),
                    of(
                            "coppice.single_task_recursion_kb",
                            new SettingDomain.Range(0, Integer.MAX_VALUE),
                            "4096",
                            "A recursive query that reads less than this of distributed tables runs in one task."),
                    of(
                                    "DateStyle",
                                    new SettingDomain.Dates(),
                                    DateStyle.INITIAL.toString(),
                                    "The text form of dates (ISO, SQL, Postgres or German), and the order of their fields (MDY, DMY or YMD).")
                            .alwaysReported(),
                    only(
                            "default_table_access_method",
                            "Every table is columnar, whatever this says.",
                            "heap"),
                    only("default_with_oids", "Rows have no oids.", "off"),
                    only("password_encryption", "How passwords are stored.", "scram-sha-256"),
                    of(
                            Settings.REPLICATION_ROLE,
                            new SettingDomain.Choice(
                                    List.of("origin", "replica", "local"), List.of()),
                            "origin",
                            "Under replica, writes set off no foreign key and no deferrable key. Only a superuser may set it."),
                    only("lc_messages", "The language of messages.", "C"),
                    only("default_tablespace", "There are no tablespaces.", ""),
                    of(
                            TextSearchFunctions.SETTING,
                            new SettingDomain.SearchConfig(),
                            TextSearchFunctions.INITIAL_CONFIG,
                            "The configuration of text search where a call names none."),
                    threshold(Threshold.SIMILARITY, "%"),
                    threshold(Threshold.WORD, "<%"),
                    threshold(Threshold.STRICT_WORD, "<<%"),
                    flag(
                            "default_transaction_deferrable",
                            false,
                            "Whether new transactions are deferrable."),
                    of(
                            "default_transaction_isolation",
                            ISOLATION,
                            "read committed",
                            "The isolation level of new transactions."),
                    flag(
                                    "default_transaction_read_only",
                                    false,
                                    "Whether new transactions are read-only.")
                            .alwaysReported(),
                    flag(
                            "escape_string_warning",
                            true,
                            "Has no effect, as strings conform to the standard."),
                    of(
                            "extra_float_digits",
                            new SettingDomain.Range(-15, 3),
                            "1",
                            "If positive, floats are written with their shortest exact digits; otherwise they are rounded."),
                    timeout(
                            "idle_in_transaction_session_timeout",
                            "Ends a session that idles this long in a transaction."),
                    timeout(
                            "idle_session_timeout",
                            "Ends a session that idles this long outside a transaction."),
                    fixed("in_hot_standby", "off", "Every coordinator takes writes.")
                            .alwaysReported(),
                    fixed("integer_datetimes", "on", "Times are counts of microseconds.")
                            .alwaysReported(),
                    of("IntervalStyle", INTERVAL_STYLES, "postgres", "The text form of intervals.")
                            .alwaysReported(),
                    fixed(Settings.IS_SUPERUSER, "off", "Whether the current role is a superuser.")
                            .alwaysReported(),
                    of(
                            "deadlock_timeout",
                            SettingDomain.Quantity.MILLISECONDS,
                            "1s",
                            "The wait for a lock after which a session may fail as the victim of a deadlock."),
                    timeout("lock_timeout", "The longest wait for a lock."),
                    atStart(
                            "max_connections",
                            new SettingDomain.Range(1, 100_000),
                            "2000",
                            "The most sessions that one coordinator serves."),
                    atStart(
                            "authentication_timeout",
                            SettingDomain.Quantity.MILLISECONDS,
                            "1min",
                            "The longest that a client may take to log in."),
                    atStart(
                            "coppice.log_slower_than",
                            SettingDomain.Quantity.MILLISECONDS,
                            "0",
                            "Logs the statements that take this long; 0 logs none."),
                    fixed("max_identifier_length", "63", "The longest name, in bytes."),
                    fixed(
                            "block_size",
                            "8192",
                            "The bytes of a page, where a size is given in pages."),
                    fixed("max_function_args", "100", "The most arguments of a function."),
                    fixed("max_prepared_transactions", "0", "There is no PREPARE TRANSACTION."),
                    only("array_nulls", "NULL in the text of an array is a null.", "on"),
                    only("transform_null_equals", "A comparison with NULL is null.", "off"),
                    only("lc_monetary", "The locale of currency signs.", "C"),
                    only("lc_numeric", "The locale of separators in numbers.", "C"),
                    only("lc_time", "The locale of the names of days and months.", "C"),
                    only("track_activities", "Sessions always show in pg_stat_activity.", "on"),
                    only("track_counts", "The use of tables is always counted.", "on"),
                    fixed("max_index_keys", "32", "The most columns in an index."),
                    of(
                            Settings.ROLE,
                            new SettingDomain.Text(),
                            "none",
                            "The role that SET ROLE has chosen."),
                    flag(
                            "row_security",
                            true,
                            "If off, a statement that a row security policy would affect fails instead."),
                    of(
                                    "search_path",
                                    new SettingDomain.Names(),
                                    "\"$user\", public",
                                    "The schemas in which names are looked up.")
                            .alwaysReported(),
                    fixed("server_encoding", "UTF8", "The character set of stored text.")
                            .alwaysReported(),
                    fixed(
                                    "server_version",
                                    SERVER_VERSION,
                                    "The PostgreSQL release that Coppice follows.")
                            .alwaysReported(),
                    fixed(
                            "server_version_num",
                            "180000",
                            "The PostgreSQL release that Coppice follows, as a number."),
                    of(Settings.AUTHORIZATION, new SettingDomain.Text(), "", "The session's role.")
                            .alwaysReported(),
                    only(
                                    "standard_conforming_strings",
                                    "Backslashes in plain strings are plain characters.",
                                    "on")
                            .alwaysReported(),
                    timeout("statement_timeout", "The longest that a statement may run."),
                    flag(
                            "synchronize_seqscans",
                            true,
                            "Has no effect, as scans never join each other."),
                    only(
                            "synchronous_commit",
                            "A commit returns once it is durable, even where this allows less.",
                            "on",
                            "off",
                            "local",
                            "remote_write"),
                    of(
                                    "TimeZone",
                                    new SettingDomain.Zone(),
                                    "UTC",
                                    "The zone in which times are read and written.")
                            .alwaysReported(),
                    flag(
                            Settings.DEFERRABLE,
                            false,
                            "Has no effect, as a read-only transaction never fails its validation."),
                    of(
                            Settings.ISOLATION,
                            ISOLATION,
                            "read committed",
                            "The isolation level of this transaction."),
                    flag(Settings.READ_ONLY, false, "Whether this transaction is read-only."),
                    only("transaction_timeout", "Transactions have no time limit.", "0"),
                    only(
                            "xmloption",
                            "Has no effect, as there is no xml type.",
                            "content",
                            "document"));

    private static final Map<String, Setting> BY_KEY =
            Stream.concat(DECLARED.stream(), TuningSettings.all())
                    .collect(
                            Collectors.toMap(
                                    Setting::key,
                                    setting -> setting,
                                    (first, _) -> first,
                                    TreeMap::new));

    private KnownSettings() {}

    public static List<Setting> all() {
        return List.copyOf(BY_KEY.values());
    }

    /// A name with a dot, outside Coppice's own prefixes, is the application's to use.
    public static Optional<Setting> find(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        Setting known = BY_KEY.get(ALIASES.getOrDefault(key, key));
        boolean custom =
                known == null
                        && key.contains(".")
                        && !key.startsWith("coppice.")
                        && !key.startsWith("polar_cluster.");
        return custom
                ? Optional.of(of(key, new SettingDomain.Text(), "", ""))
                : Optional.ofNullable(known);
    }

    static String initial(String key) {
        return requireNonNull(BY_KEY.get(key), key).initial();
    }

    static boolean isDeclared(Setting setting) {
        return BY_KEY.containsKey(setting.key());
    }

    private static Setting of(
            String name, SettingDomain domain, String initial, String description) {
        return new Setting(name, domain, initial, false, description);
    }

    private static Setting flag(String name, boolean on, String description) {
        return of(name, new SettingDomain.Flag(), on ? "on" : "off", description);
    }

    private static Setting threshold(Threshold threshold, String operator) {
        return of(
                threshold.setting,
                new SettingDomain.Fraction(),
                Double.toString(threshold.initial),
                "The least similarity that `"
                        + operator
                        + "` of [pg_trgm](extensions.md#pg_trgm) accepts.");
    }

    private static Setting timeout(String name, String description) {
        return of(name, SettingDomain.Quantity.MILLISECONDS, "0", description);
    }

    private static Setting fixed(String name, String value, String description) {
        return of(name, new SettingDomain.Fixed(), value, description);
    }

    private static Setting atStart(
            String name, SettingDomain allowed, String initial, String description) {
        return of(
                name,
                new SettingDomain.AtStart(allowed),
                initial,
                description + " Set when the server starts.");
    }

    private static Setting only(String name, String description, String... values) {
        return of(
                name,
                new SettingDomain.Choice(List.of(values), List.of("*")),
                values[0],
                description);
    }
}
