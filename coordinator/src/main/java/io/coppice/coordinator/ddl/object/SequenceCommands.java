package io.coppice.coordinator.ddl.object;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.Planner;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Sequences, and the columns that draw from them.
public record SequenceCommands(DdlContext context) {
    private static final Map<TypeKind, Long> GREATEST =
            Map.of(
                    TypeKind.INT2,
                    (long) Short.MAX_VALUE,
                    TypeKind.INT4,
                    (long) Integer.MAX_VALUE,
                    TypeKind.INT8,
                    Long.MAX_VALUE);

    public void create(Ddl.CreateSequence statement) {
        refuseName(statement.options());
        Schema schema =
                new NewNames(context).schemaForNew(statement.name(), statement.persistence());
        if (new NewNames(context)
                .claim(schema.oid(), statement.name().name(), statement.ifNotExists())) {
            create(
                    schema.oid(),
                    statement.name().name(),
                    SqlType.INT8,
                    null,
                    statement.persistence() == Ddl.Persistence.UNLOGGED,
                    statement.options());
        }
    }

    public Sequence createFor(Table table, Column column, List<Option> options) {
        String name =
                options.stream()
                        .filter(option -> option.name().equals("sequence_name"))
                        .map(option -> nameBeside(table, option))
                        .findFirst()
                        .orElseGet(() -> inventedName(table, column));
        if (setsLogging(options) && context.catalog().schemaOf(table).isTemporary()) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "cannot set logged status of a temporary sequence");
        }
        new NewNames(context).claim(table.schema(), name, false);
        return create(
                table.schema(),
                name,
                column.type(),
                new Sequence.Owner(table.oid(), column.id()),
                table.tuning().unlogged(),
                options);
    }

    private static boolean setsLogging(List<Option> options) {
        return Lists.any(options, option -> option.name().equals("unlogged"));
    }

    private String inventedName(Table table, Column column) {
        return new NewNames(context).inventName(table, List.of(column.name()), "seq");
    }

    private String nameBeside(Table table, Option option) {
        List<String> parts = option.values().reversed();
        if (parts.size() > 1
                && new ObjectLookup(context).schema(parts.get(1)).oid() != table.schema()) {
            throw SqlError.unsupported("an identity's sequence in another schema than its table")
                    .at(option.position());
        }
        return parts.getFirst();
    }

    private static void refuseName(List<Option> options) {
        for (Option option : options) {
            if (option.name().equals("sequence_name")) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid sequence option SEQUENCE NAME")
                        .at(option.position());
            }
        }
    }

    private Sequence create(
            long schema,
            String name,
            SqlType type,
            Sequence.@Nullable Owner owner,
            boolean unlogged,
            List<Option> options) {
        long oid = context.editor().newOid();
        Sequence sequence =
                put(
                        new Sequence(
                                oid,
                                schema,
                                name,
                                type,
                                1,
                                1,
                                1,
                                greatest(type),
                                1,
                                false,
                                oid,
                                1,
                                owner,
                                unlogged),
                        options,
                        true);
        new OwnerCommands(context)
                .adopt(
                        sequence,
                        owner == null
                                ? context.rights().role().oid()
                                : context.catalog().access(owner.table()).owner());
        return sequence;
    }

    public void alter(Ddl.AlterSequence statement) {
        Relation found = new ObjectLookup(context).findRelation(statement.name()).orElse(null);
        if (found == null) {
            context.failOrSkip(statement.ifExists(), ObjectLookup.noRelation(statement.name()));
        } else if (found instanceof Sequence sequence) {
            alter(sequence, statement.options());
        } else {
            throw ObjectLookup.notA("sequence", found);
        }
    }

    public void alter(Sequence sequence, List<Option> options) {
        refuseName(options);
        context.lock(sequence.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
        if (Lists.any(options, option -> option.name().equals("owned_by"))
                && isOfIdentity(sequence)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "cannot change ownership of identity sequence");
        }
        if (setsLogging(options)) {
            context.requireMayChangeLogging(sequence);
        }
        put(sequence, options, false);
    }

    private boolean isOfIdentity(Sequence sequence) {
        if (!(sequence.owner() instanceof Sequence.Owner(long table, int id))) {
            return false;
        }
        Column column = context.table(table).column(id);
        return column.identity() != Column.Identity.NONE
                && requireNonNull(column.defaultValue())
                        .definition()
                        .references()
                        .contains(ObjectAddress.of(sequence.oid()));
    }

    /// Stores `old` with the options applied.
    private Sequence put(Sequence old, List<Option> list, boolean isNew) {
        BinaryOperator<Option> refuseRepeat =
                (_, second) -> {
                    throw redundant(second);
                };
        Map<String, Option> options =
                list.stream()
                        .collect(Collectors.toMap(Option::name, option -> option, refuseRepeat));
        SqlType type =
                Optional.ofNullable(options.get("as"))
                        .map(Option::value)
                        .map(name -> Planner.resolveType(Parser.typeName(name), context.planning()))
                        .orElse(old.type());
        require(isInteger(type), "sequence type must be smallint, integer, or bigint");
        long increment = number(options, "increment").orElse(old.increment());
        require(increment != 0, "INCREMENT must not be zero");
        // A limit that was the old type's becomes the new type's.
        boolean widensMax =
                options.containsKey("as") && !isNew && old.max() == greatest(old.type());
        boolean widensMin =
                options.containsKey("as") && !isNew && old.min() == ~greatest(old.type());
        long usualMax = widensMax || increment > 0 ? greatest(type) : -1;
        long usualMin = widensMin || increment < 0 ? ~greatest(type) : 1;
        long max =
                number(options, "maxvalue")
                        .orElse(
                                isNew || widensMax || options.containsKey("maxvalue")
                                        ? usualMax
                                        : old.max());
        long min =
                number(options, "minvalue")
                        .orElse(
                                isNew || widensMin || options.containsKey("minvalue")
                                        ? usualMin
                                        : old.min());
        require(
                max <= greatest(type),
                "MAXVALUE (" + max + ") is out of range for sequence data type " + type);
        require(
                min >= ~greatest(type),
                "MINVALUE (" + min + ") is out of range for sequence data type " + type);
        require(min < max, "MINVALUE (" + min + ") must be less than MAXVALUE (" + max + ")");
        long start =
                within(
                        "START",
                        number(options, "start")
                                .orElse(!isNew ? old.start() : increment > 0 ? min : max),
                        min,
                        max);
        long cache = number(options, "cache").orElse(old.cache());
        require(cache > 0, "CACHE (" + cache + ") must be greater than zero");
        boolean cycle = flag(options, "cycle").orElse(old.cycle());
        Option ownedBy = options.get("owned_by");
        Sequence next =
                new Sequence(
                        old.oid(),
                        old.schema(),
                        old.name(),
                        type,
                        start,
                        increment,
                        min,
                        max,
                        cache,
                        cycle,
                        old.counter(),
                        old.first(),
                        ownedBy == null ? old.owner() : owner(old, ownedBy, isNew),
                        flag(options, "unlogged").orElse(old.unlogged()));
        if (isNew || options.containsKey("restart")) {
            next =
                    next.restarted(
                            context.editor().newOid(),
                            within("RESTART", number(options, "restart").orElse(start), min, max));
        } else if (min != old.min() || max != old.max()) {
            within("RESTART", context.editor().positionOf(old).value(), min, max);
        }
        context.editor().put(next);
        return next;
    }

    private static SqlError redundant(Option second) {
        return SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options")
                .at(second.position());
    }

    private static long greatest(SqlType type) {
        return requireNonNull(GREATEST.get(type.kind()));
    }

    private static Optional<Boolean> flag(Map<String, Option> options, String name) {
        return Optional.ofNullable(options.get(name))
                .map(option -> !"false".equals(option.value()));
    }

    private static Optional<Long> number(Map<String, Option> options, String name) {
        return Optional.ofNullable(options.get(name))
                .map(Option::value)
                .map(text -> (Long) SqlType.INT8.parse(text, TextContext.UTC));
    }

    private static long within(String role, long value, long min, long max) {
        require(
                value >= min,
                role + " value (" + value + ") cannot be less than MINVALUE (" + min + ")");
        require(
                value <= max,
                role + " value (" + value + ") cannot be greater than MAXVALUE (" + max + ")");
        return value;
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", problem);
        }
    }

    private Sequence.@Nullable Owner owner(Sequence sequence, Option option, boolean isNew) {
        List<String> parts = option.values().reversed();
        if (parts.isEmpty()) {
            return null;
        }
        if (parts.size() < 2) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid OWNED BY option")
                    .hint("Specify OWNED BY table.column or OWNED BY NONE.");
        }
        Table table =
                new ObjectLookup(context)
                        .lockedTable(
                                new QualifiedName(
                                        null,
                                        parts.size() > 2 ? parts.get(2) : null,
                                        parts.get(1),
                                        option.position()),
                                TableLock.ACCESS_SHARE);
        long role =
                isNew
                        ? context.rights().role().oid()
                        : context.catalog().access(sequence.oid()).owner();
        if (context.catalog().access(table.oid()).owner() != role) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "sequence must have same owner as table it is linked to");
        }
        if (table.schema() != sequence.schema()) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "sequence must be in same schema as table it is linked to");
        }
        return new Sequence.Owner(
                table.oid(), ObjectLookup.column(table, new Name(parts.getFirst(), 0)).id());
    }

    /// The default of a column that draws from a sequence.
    public StoredExpression nextValueOf(Sequence sequence, SqlType type) {
        Expression oid = Expression.Literal.string(Long.toString(sequence.oid()), 0);
        return new StoredExpressions(context)
                .bind(
                        Expression.Call.of("nextval", List.of(oid), 0),
                        null,
                        type,
                        "DEFAULT expressions");
    }

    public static boolean isInteger(SqlType type) {
        return GREATEST.containsKey(type.kind());
    }
}
