package io.coppice.coordinator.settings;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.TextContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One session's values. A change is undone with its transaction, by [#restore].
public final class Settings {

    public static final String ISOLATION = "transaction_isolation";
    public static final String READ_ONLY = "transaction_read_only";
    public static final String DEFERRABLE = "transaction_deferrable";
    public static final String ROLE = "role";
    public static final String AUTHORIZATION = "session_authorization";
    public static final String IS_SUPERUSER = "is_superuser";
    static final String REPLICATION_ROLE = "session_replication_role";
    private static final List<String> OF_IDENTITY = List.of(ROLE, AUTHORIZATION, IS_SUPERUSER);

    private static final String IDENTIFIER = "[a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+";
    private static final Pattern CUSTOM_NAME =
            Pattern.compile(IDENTIFIER + "(?:\\." + IDENTIFIER + ")++");

    /// The values that differ from the initial ones, by key.
    ///
    /// @param lasting those that outlive the transaction
    /// @param current those in force, which SET LOCAL changes too
    public record Snapshot(Map<String, String> lasting, Map<String, String> current) {}

    /// Holds the settings that are really the open transaction's modes.
    public interface TransactionModes {
        String mode(String key);

        void setMode(String key, String value);
    }

    /// Decides which roles the session may act as.
    public interface Roles {
        /// Fails unless the session may take on these, and otherwise tells whether it would be a superuser.
        boolean admit(String authorization, String role);
    }

    private final Map<String, String> atStart;
    private final Roles roles;
    private final TransactionModes modes;
    private final Set<String> customKeys = ConcurrentHashMap.newKeySet();
    private volatile Snapshot values;
    private volatile Map.Entry<String, List<String>> splitSearchPath = Map.entry("", List.of());
    private volatile Map.@Nullable Entry<Map<String, String>, TextContext> lastTextContext;

    /// @param startup what the client asked for when it connected, and RESET returns to
    public Settings(
            ServerSettings server,
            Map<String, String> startup,
            TransactionModes modes,
            Roles roles) {
        this.modes = modes;
        this.roles = roles;
        Map<String, String> checked = new HashMap<>(server.values());
        customKeys.addAll(checked.keySet());
        startup.forEach(
                (name, value) -> {
                    Setting setting = named(name);
                    String current = checked.getOrDefault(setting.key(), setting.initial());
                    checked.put(
                            setting.key(),
                            setting.domain().normalize(setting.name(), value, current));
                    customKeys.add(setting.key());
                });
        checked.putAll(
                identity(
                        checked.getOrDefault(AUTHORIZATION, ""),
                        checked.getOrDefault(ROLE, named(ROLE).initial())));

        atStart = Map.copyOf(checked);
        values = new Snapshot(atStart, atStart);
    }

    public static Setting named(String name) {
        return KnownSettings.find(name).orElseThrow(() -> unrecognized(name));
    }

    private static Setting settable(String name) {
        Setting setting = named(name);
        if (!KnownSettings.isDeclared(setting) && !CUSTOM_NAME.matcher(name).matches()) {
            throw SqlError.of(
                            SqlState.INVALID_NAME,
                            "invalid configuration parameter name \"%s\"",
                            name)
                    .detail("Such a name is two or more identifiers with dots between them.");
        }
        return setting;
    }

    /// What RESET gives it.
    public String resetValue(Setting setting) {
        return atStart.getOrDefault(setting.key(), setting.initial());
    }

    /// [#get] for a declared setting that is no mode, by its key. Every statement reads a few.
    public String ofKey(String key) {
        String value = values.current().get(key);
        return value != null ? value : KnownSettings.initial(key);
    }

    public String get(String name) {
        return find(name).orElseThrow(() -> unrecognized(name));
    }

    /// An application's own setting exists once it has been set.
    public Optional<String> find(String name) {
        return KnownSettings.find(name)
                .filter(
                        setting ->
                                KnownSettings.isDeclared(setting)
                                        || customKeys.contains(setting.key()))
                .map(this::currentValue);
    }

    private String currentValue(Setting setting) {
        return isMode(setting)
                ? modes.mode(setting.key())
                : values.current().getOrDefault(setting.key(), setting.initial());
    }

    public TextContext textContext(long now) {
        Map<String, String> current = values.current();
        Map.Entry<Map<String, String>, TextContext> known = lastTextContext;
        if (known == null || !known.getKey().equals(current)) {
            known = Map.entry(current, TextContext.of(ofKey("timezone"), current, now));
            lastTextContext = known;
        }
        return known.getValue().at(now);
    }

    /// Whether writes are to set off no foreign key and no deferrable key.
    public boolean isReplica() {
        return "replica".equals(values.current().get(REPLICATION_ROLE));
    }

    public static boolean isForSuperusers(String name) {
        return name.equalsIgnoreCase(REPLICATION_ROLE);
    }

    /// Whoever sets a value, or stores one for sessions or a function to take, must be allowed to.
    public static void requireMaySet(String key, boolean superuser) {
        if (!superuser && isForSuperusers(key)) {
            throw SqlError.of(
                    SqlState.INSUFFICIENT_PRIVILEGE,
                    "permission denied to set parameter \"%s\"",
                    key);
        }
    }

    public long millis(String timeout) {
        String value = values.current().get(timeout);
        return value == null ? 0 : SettingDomain.Quantity.MILLISECONDS.amount(timeout, value);
    }

    /// The names as written, `$user` among them.
    public List<String> searchPath() {
        String text = ofKey("search_path");
        if (!splitSearchPath.getKey().equals(text)) {
            splitSearchPath = Map.entry(text, SettingDomain.Names.split("search_path", text));
        }
        return splitSearchPath.getValue();
    }

    /// Sets a value as SET writes it: in parts, or with none for the default.
    public void set(String name, List<String> parts, boolean local) {
        set(name, joined(name, parts), local);
    }

    /// A value as it would be kept, for sessions to start with; null for the default.
    public static @Nullable String checked(String name, List<String> parts) {
        Setting setting = settable(name);
        if (isMode(setting) || setting.key().equals(AUTHORIZATION)) {
            throw SqlError.unsupported("keeping \"%s\" for a role or a database", name);
        }
        String value = joined(name, parts);
        return value == null ? null : setting.domain().normalize(setting.name(), value);
    }

    private static @Nullable String joined(String name, List<String> parts) {
        SettingDomain domain = named(name).domain();
        if (parts.size() > 1
                && !(domain instanceof SettingDomain.Names
                        || domain instanceof SettingDomain.Subset
                        || domain instanceof SettingDomain.Dates)) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "SET %s takes only one argument", name);
        }
        String joined =
                parts.stream().map(part -> spelled(part, domain)).collect(Collectors.joining(", "));
        return parts.isEmpty() ? null : joined;
    }

    private static String spelled(String part, SettingDomain domain) {
        return domain instanceof SettingDomain.Names ? Keywords.quoteIfNeeded(part) : part;
    }

    /// @param value null for the one that the session started with
    public synchronized void set(String name, @Nullable String value, boolean local) {
        Setting setting = settable(name);
        String key = setting.key();
        if (value == null && isMode(setting)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "parameter \"%s\" cannot be reset",
                    setting.name());
        }
        String wanted = value != null ? value : resetValue(setting);
        String checked =
                setting.domain()
                        .normalize(
                                setting.name(),
                                wanted,
                                values.current().getOrDefault(key, setting.initial()));
        requireMaySet(key, "on".equals(values.current().get(IS_SUPERUSER)));
        if (isMode(setting)) {
            modes.setMode(key, checked);
            return;
        }
        customKeys.add(key);
        Map<String, String> changes =
                switch (key) {
                    case ROLE -> identity(get(AUTHORIZATION), checked);
                    case AUTHORIZATION -> identity(checked, named(ROLE).initial());
                    default -> Map.of(key, checked);
                };
        values =
                new Snapshot(
                        local ? values.lasting() : with(values.lasting(), changes),
                        with(values.current(), changes));
    }

    private Map<String, String> identity(String authorization, String role) {
        return Map.of(
                AUTHORIZATION,
                authorization,
                ROLE,
                role,
                IS_SUPERUSER,
                roles.admit(authorization, role) ? "on" : "off");
    }

    /// As in PostgreSQL, the session keeps its role.
    public void resetAll() {
        values =
                new Snapshot(
                        with(atStart, identityIn(values.lasting())),
                        with(atStart, identityIn(values.current())));
    }

    private static Map<String, String> identityIn(Map<String, String> all) {
        return OF_IDENTITY.stream()
                .collect(Collectors.toMap(key -> key, key -> requireNonNull(all.get(key))));
    }

    public void discardAll() {
        values = new Snapshot(atStart, atStart);
    }

    public Snapshot snapshot() {
        return values;
    }

    public void restore(Snapshot earlier) {
        values = earlier;
    }

    /// Ends the effect of a function's SET clause. A plain SET inside the function outlasts it.
    public synchronized void revertLocal(String name, Snapshot before) {
        String key = named(name).key();
        boolean setForGood = !Objects.equals(values.lasting().get(key), before.lasting().get(key));
        String value = (setForGood ? values.lasting() : before.current()).get(key);
        Map<String, String> current = new HashMap<>(values.current());
        current.compute(key, (_, _) -> value);
        values = new Snapshot(values.lasting(), Map.copyOf(current));
    }

    /// Whether a setting is a part of who the session is.
    public static boolean isOfIdentity(String name) {
        return OF_IDENTITY.contains(named(name).key());
    }

    /// Whether a setting is neither a mode of the transaction nor a part of who the session is.
    public static boolean isOrdinary(String name) {
        return !isMode(named(name)) && !isOfIdentity(name);
    }

    /// A value in the parts that SET would give it in.
    public static List<String> parts(String name, String value) {
        List<String> parts =
                named(name).domain() instanceof SettingDomain.Names
                        ? SettingDomain.Names.split(name, value)
                        : List.of(value);
        return parts.isEmpty() ? List.of("") : parts;
    }

    /// Ends the effect of SET LOCAL.
    public void commit() {
        if (!values.current().equals(values.lasting())) {
            values = new Snapshot(values.lasting(), values.lasting());
        }
    }

    private static boolean isMode(Setting setting) {
        return setting.name().equals(ISOLATION)
                || setting.name().equals(READ_ONLY)
                || setting.name().equals(DEFERRABLE);
    }

    private static Map<String, String> with(Map<String, String> map, Map<String, String> changes) {
        Map<String, String> changed = new HashMap<>(map);
        changed.putAll(changes);
        return Map.copyOf(changed);
    }

    private static SqlError unrecognized(String name) {
        if (name.startsWith("log_")) {
            return SqlError.unsupported("configuration parameter \"%s\"", name)
                    .hint("The setting coppice.log_slower_than logs statements.");
        }
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT, "unrecognized configuration parameter \"%s\"", name);
    }
}
