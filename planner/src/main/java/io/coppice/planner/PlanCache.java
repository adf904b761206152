package io.coppice.planner;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.distribute.PlanOptions;
import io.coppice.planner.estimate.ParameterValues;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/// Plans by the text of their statement and all else that they depend on.
///
/// A statement whose plan has asked about its values has several. Its entry is then the first question, and
/// each answer leads to a further question or to a plan. Most statements ask nothing.
final class PlanCache {
    static final int MAX_TEXT_CHARACTERS = 1 << 16;
    private static final int CAPACITY_CHARACTERS = 1 << 20;
    private static final int MIN_WEIGHT = 256;

    record Key(
            String text,
            List<SqlType> parameterTypes,
            long catalogVersion,
            long topologyVersion,
            long database,
            List<String> searchPath,
            List<String> textSettings,
            PlanOptions options,
            Viewer viewer,
            List<ParameterValues.Fact> facts) {
        /// Sessions share a key until one of them makes a temporary table.
        static Key of(String text, List<SqlType> parameterTypes, PlanningContext context) {
            List<String> searchPath =
                    Lists.filter(context.searchPath(), schema -> mayHoldNames(schema, context));
            return new Key(
                    text,
                    List.copyOf(parameterTypes),
                    context.catalog().version(),
                    context.topology().version(),
                    context.database(),
                    searchPath,
                    context.environment().textSettings(),
                    PlanOptions.of(context.environment()),
                    Viewer.of(context),
                    List.of());
        }

        Key withText(String other) {
            return new Key(
                    other,
                    parameterTypes,
                    catalogVersion,
                    topologyVersion,
                    database,
                    searchPath,
                    textSettings,
                    options,
                    viewer,
                    facts);
        }

        Key given(ParameterValues.Fact fact) {
            return new Key(
                    text,
                    parameterTypes,
                    catalogVersion,
                    topologyVersion,
                    database,
                    searchPath,
                    textSettings,
                    options,
                    viewer,
                    Lists.append(facts, fact));
        }

        private static boolean mayHoldNames(String schema, PlanningContext context) {
            return !schema.startsWith(Schema.TEMPORARY_PREFIX)
                    || context.catalog().findSchema(context.database(), schema).isPresent();
        }
    }

    /// What decides which policies a plan has. Roles share plans until some table has row security.
    record Viewer(long role, boolean allowsPolicies) {
        private static final Viewer ANY = new Viewer(PlanningContext.NO_ROLE, true);

        static Viewer of(PlanningContext context) {
            return context.catalog().hasRowSecurity()
                    ? new Viewer(context.role(), context.allowsPolicies())
                    : ANY;
        }
    }

    /// The values of an execution, given the types of its statement's parameters.
    interface Values {
        Bindings of(List<SqlType> parameterTypes);
    }

    sealed interface Node {}

    private record Choice(ParameterValues.Question<?> question, List<SqlType> parameterTypes)
            implements Node {}

    /// A plan and the statistics that it rests on. There is no `statement` for a pattern whose statements are each planned as written.
    record Entry(
            @Nullable PlannedStatement statement,
            Map<Table, TableStatistics> statistics,
            long epoch)
            implements Node {}

    private final Cache<Key, Node> entries = bounded((key, _) -> key.text().length());
    private final LongSupplier statisticsEpoch;

    PlanCache(LongSupplier statisticsEpoch) {
        this.statisticsEpoch = statisticsEpoch;
    }

    static <K, V> Cache<K, V> bounded(ToIntBiFunction<K, V> characters) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(CAPACITY_CHARACTERS)
                .<K, V>weigher(
                        (key, value) -> Math.max(MIN_WEIGHT, characters.applyAsInt(key, value)))
                .build();
    }

    static boolean accepts(String text) {
        return text.length() <= MAX_TEXT_CHARACTERS;
    }

    long epoch() {
        return statisticsEpoch.getAsLong();
    }

    /// Asking for statistics may measure a table that was just loaded. That is worth it for a join, while a
    /// statement on one table waits for the epoch to move.
    @Nullable Entry find(Key statement, Values values, PlanningContext context) {
        Key key = statement;
        Node node = entries.getIfPresent(key);
        Bindings bindings = null;
        while (node instanceof Choice(var question, var types)) {
            bindings = bindings != null ? bindings : values.of(types);
            key = key.given(ParameterValues.Fact.of(question, bindings));
            node = entries.getIfPresent(key);
        }
        Entry entry = (Entry) node;
        long epoch = epoch();
        if (entry == null || (entry.epoch() == epoch && entry.statistics().size() <= 1)) {
            return entry;
        }
        if (!entry.statistics().entrySet().stream()
                .allMatch(
                        known ->
                                context.statistics()
                                        .apply(known.getKey())
                                        .equals(known.getValue()))) {
            return null;
        }
        if (entry.epoch() != epoch) {
            entries.put(key, new Entry(entry.statement(), entry.statistics(), epoch));
        }
        return entry;
    }

    void put(
            Key statement,
            List<SqlType> parameterTypes,
            List<ParameterValues.Fact> facts,
            Entry entry) {
        Key key = statement;
        for (ParameterValues.Fact fact : facts) {
            entries.put(key, new Choice(fact.question(), parameterTypes));
            key = key.given(fact);
        }
        entries.put(key, entry);
    }
}
