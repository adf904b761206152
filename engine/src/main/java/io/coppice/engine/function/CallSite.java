package io.coppice.engine.function;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.NamedZone;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TimeZones;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.ZoneAbbreviations;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// One place in a plan where a function is called. It belongs to one thread.
public final class CallSite {
    private static final Set<TypeKind> SHAPED_BY_SETTINGS =
            EnumSet.of(TypeKind.FLOAT4, TypeKind.FLOAT8, TypeKind.BYTEA);

    private final List<SqlType> argumentTypes;
    private final SqlType resultType;
    private final Environment environment;
    private final IntPredicate constantArguments;
    private @Nullable TextContext textContext;
    private boolean dependsOnSession;
    private int batchRows = 1;
    private @Nullable Object memoKey;
    private @Nullable Object memo;
    private boolean memoIsFinal;

    public CallSite(
            List<SqlType> argumentTypes,
            SqlType resultType,
            Environment environment,
            IntPredicate constantArguments) {
        this.argumentTypes = argumentTypes;
        this.resultType = resultType;
        this.environment = environment;
        this.constantArguments = constantArguments;
    }

    /// A site none of whose arguments is known to be constant.
    public CallSite(List<SqlType> argumentTypes, SqlType resultType, Environment environment) {
        this(argumentTypes, resultType, environment, _ -> false);
    }

    public List<SqlType> argumentTypes() {
        return argumentTypes;
    }

    public SqlType argumentType(int index) {
        return argumentTypes.get(index);
    }

    public SqlType resultType() {
        return resultType;
    }

    public Environment environment() {
        return environment;
    }

    /// Says that the function is about to be called for each of so many rows.
    public void startBatch(int rows) {
        batchRows = rows;
    }

    /// How many calls this batch is sure to make with the same arguments, so that the first can work for all.
    public int identicalCalls() {
        for (int argument = 0; argument < argumentTypes.size(); argument++) {
            if (!constantArguments.test(argument)) {
                return 1;
            }
        }
        return batchRows;
    }

    /// For a function so slow that the check between batches would come too late.
    public void checkCancelled() {
        if (environment.checkpoint() != null) {
            environment.checkpoint().run();
        }
    }

    public ZoneId zone() {
        return textContext().zone();
    }

    public TextContext textContext() {
        if (textContext == null) {
            textContext = environment.textContext();
        }
        return textContext;
    }

    /// The zone that an argument names.
    public NamedZone zoneNamed(String name) {
        dependsOnSession |= !name.equalsIgnoreCase("UTC") && ZoneAbbreviations.isRegional(name);
        return TimeZones.named(name, environment.timeZone());
    }

    /// A value's text. That of a float or a `bytea` counts as immutable, as in PostgreSQL, though settings shape it.
    public Bytes format(SqlType type, Object value) {
        dependsOnSession =
                dependsOnSession || type.contains(part -> SHAPED_BY_SETTINGS.contains(part.kind()));
        return type.format(value, textContext());
    }

    /// Whether a function that counts as immutable has used a setting, or asked what an abbreviation means in this session.
    public boolean dependsOnSession() {
        return dependsOnSession;
    }

    /// The session's services, for a function that is marked coordinator-only.
    public <T extends SessionServices> T service(Class<T> type) {
        if (!type.isInstance(environment.services())) {
            throw SqlError.unsupported("calling a function that needs the session from here");
        }
        return type.cast(requireNonNull(environment.services()));
    }

    /// What `derive` makes of the text in one argument, such as a compiled pattern. It is made once if
    /// the argument is constant, and otherwise whenever the text changes.
    @SuppressWarnings("unchecked") // A site calls one function, which derives one kind of thing.
    public <T> T memo(int argument, Bytes text, Function<Bytes, T> derive) {
        if (memo == null || !(memoIsFinal || text.equals(memoKey))) {
            memoIsFinal = constantArguments.test(argument);
            Bytes owned = Bytes.of(text.toArray());
            memo = derive.apply(owned);
            memoKey = owned;
        }
        return (T) requireNonNull(memo);
    }

    /// What `derive` makes of an immutable key, remembered until the key changes.
    @SuppressWarnings("unchecked") // As above.
    public <K, T> T memo(K key, Function<K, T> derive) {
        if (memo == null || !key.equals(memoKey)) {
            memo = derive.apply(key);
            memoKey = key;
        }
        return (T) requireNonNull(memo);
    }
}
