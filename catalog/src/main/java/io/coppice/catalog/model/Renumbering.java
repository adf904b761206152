package io.coppice.catalog.model;

import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.ExtensionType;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeIdentity;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Gives entries other oids, wherever they have them: in their parts, their types, their expressions and their values.
///
/// It walks any record, so that a new component needs nothing here unless it is a `long` that is no oid.
public record Renumbering(Map<Long, Long> oids) {
    private static final Map<Class<?>, Set<String>> PLAIN_LONGS =
            Map.of(
                    Table.class,
                    Set.of("version", "shardIds"),
                    GlobalKey.class,
                    Set.of("keyTable", "shard"),
                    Sequence.class,
                    Set.of("start", "increment", "min", "max", "cache", "counter", "first"),
                    EnumType.class,
                    Set.of("ranks"));

    /// The oids of types are `int`s.
    private static final Map<Class<?>, Set<String>> INT_OIDS =
            Map.of(
                    TypeIdentity.class, Set.of("oid", "arrayOid"),
                    EnumType.class, Set.of("oid", "arrayOid"),
                    Domain.class, Set.of("arrayOid"),
                    TypedRelation.RowTypeOids.class, Set.of("type", "array"));

    private static final Set<TypeKind> REFERENCES =
            EnumSet.of(
                    TypeKind.REGCLASS,
                    TypeKind.REGTYPE,
                    TypeKind.REGPROC,
                    TypeKind.REGPROCEDURE,
                    TypeKind.REGNAMESPACE,
                    TypeKind.REGROLE);

    /// All that the entries define or refer to, rising.
    public static SortedSet<Long> oidsIn(List<Entry> entries) {
        SortedSet<Long> found = new TreeSet<>();
        Walk walk =
                new Walk(
                        oid -> {
                            found.add(oid);
                            return oid;
                        });
        entries.forEach(walk::entry);
        return found;
    }

    public long of(long oid) {
        return oids.getOrDefault(oid, oid);
    }

    public Entry of(Entry entry) {
        return new Walk(this::of).entry(entry);
    }

    public Batch of(Batch rows) {
        Walk walk = new Walk(this::of);
        Vector[] columns = new Vector[rows.columns().length];
        Arrays.setAll(columns, i -> walk.column(rows.column(i), rows.size()));
        return new Batch(rows.size(), columns);
    }

    private record Walk(LongUnaryOperator change) {
        Entry entry(Entry entry) {
            return DeepStack.call(() -> record(Entry.class, entry));
        }

        private @Nullable Object any(@Nullable Object part, boolean isOid) {
            return switch (part) {
                case null -> null;
                case Long oid when isOid -> Long.valueOf(change.applyAsLong(oid));
                case SqlType type -> type(type);
                case Expr.Constant(var type, var value) ->
                        new Expr.Constant(type(type), value(type(type), value));
                case Expr.Call call when RoutineCalls.isOne(call.signature()) -> routineCall(call);
                case List<?> list -> list.stream().map(each -> any(each, isOid)).toList();
                case Map<?, ?> map -> {
                    Map<Object, @Nullable Object> changed = new LinkedHashMap<>();
                    map.forEach((key, value) -> changed.put(key, any(value, isOid)));
                    yield changed;
                }
                case Record record -> record(Record.class, record);
                default -> part;
            };
        }

        private <T> T record(Class<T> kind, T record) {
            Class<?> type = record.getClass();
            RecordComponent[] components = type.getRecordComponents();
            @Nullable Object[] values = new Object[components.length];
            Class<?>[] types = new Class<?>[components.length];
            try {
                for (int i = 0; i < components.length; i++) {
                    String name = components[i].getName();
                    Object value = components[i].getAccessor().invoke(record);
                    types[i] = components[i].getType();
                    values[i] = component(type, name, value);
                }
                return kind.cast(type.getDeclaredConstructor(types).newInstance(values));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot copy a " + type.getName(), e);
            }
        }

        private @Nullable Object component(Class<?> owner, String name, @Nullable Object value) {
            if (value instanceof Integer oid
                    && INT_OIDS.getOrDefault(owner, Set.of()).contains(name)) {
                return Math.toIntExact(change.applyAsLong(oid));
            }
            return any(value, !PLAIN_LONGS.getOrDefault(owner, Set.of()).contains(name));
        }

        private Expr routineCall(Expr.Call old) {
            Expr.Call call = record(Expr.Call.class, old);
            List<Expr> arguments = new ArrayList<>(call.arguments());
            if (arguments.getFirst() instanceof Expr.Constant(var type, Long oid)
                    && !REFERENCES.contains(type.kind())) {
                arguments.set(0, new Expr.Constant(type, change.applyAsLong(oid)));
            }
            return new Expr.Call(call.signature(), arguments, call.type());
        }

        private SqlType type(SqlType old) {
            return switch (old.parts().isEmpty() ? old : old.mapParts(this::type)) {
                case DomainType domain ->
                        new DomainType(identity(domain.identity()), domain.parent());
                case ExtensionType type -> ExtensionType.of(type.kind(), identity(type.identity()));
                case CompositeType row when row.isUserDefined() ->
                        new CompositeType(identity(row.identity()), row.attributes());
                case SqlType other -> {
                    EnumType labels = other.enumType();
                    yield labels == null ? other : SqlType.of(record(EnumType.class, labels));
                }
            };
        }

        private TypeIdentity identity(TypeIdentity old) {
            return record(TypeIdentity.class, old);
        }

        /// @param type the value's, renumbered already
        private @Nullable Object value(SqlType type, @Nullable Object value) {
            return switch (value) {
                case Long oid when REFERENCES.contains(type.base().kind()) ->
                        Long.valueOf(change.applyAsLong(oid));
                case SqlArray array ->
                        array.map(
                                type.elementType(), element -> value(type.elementType(), element));
                case SqlRow row when type.base() instanceof CompositeType fields -> {
                    List<@Nullable Object> values = new ArrayList<>();
                    for (int i = 0; i < fields.parts().size(); i++) {
                        values.add(value(fields.parts().get(i), row.values().get(i)));
                    }
                    yield fields.row(values);
                }
                case null, default -> value;
            };
        }

        Vector column(Vector old, int size) {
            if (!old.type()
                    .contains(part -> part.isUserDefined() || REFERENCES.contains(part.kind()))) {
                return old;
            }
            SqlType type = type(old.type());
            VectorBuilder column = VectorBuilder.of(type);
            for (int row = 0; row < size; row++) {
                column.append(value(type, old.get(row)));
            }
            return column.build();
        }
    }
}
