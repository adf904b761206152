package io.coppice.coordinator.system.describe;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Materialization;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Tuning;
import io.coppice.catalog.model.View;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.ColumnNames;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.SystemRelations;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The objects of the session's database, in the shapes that PostgreSQL's catalogs give them.
public record CatalogObjects(Catalog catalog, long database, SystemRelations system) {
    /// NOT NULL is stored with its column, so its rows take oids from a range that nothing else reaches.
    private static final long FIRST_NOT_NULL_OID = 4_000_000_000L;

    public record Namespace(long oid, String name) {
        public boolean isPublic() {
            return name.equals(Schema.PUBLIC);
        }
    }

    /// A row of `pg_class`.
    ///
    /// @param kind `relkind`
    /// @param stored null for a system relation
    public record Listed(
            long oid,
            String name,
            Namespace namespace,
            char kind,
            List<Column> columns,
            @Nullable Relation stored) {
        public Optional<Table> table() {
            return stored instanceof Table table ? Optional.of(table) : Optional.empty();
        }

        public Optional<View> view() {
            return stored instanceof View view ? Optional.of(view) : Optional.empty();
        }

        public Optional<Materialization> materialization() {
            return table().map(Table::materialization);
        }

        /// The query of a view, materialized or not.
        public Optional<Definition> query() {
            return view().map(View::query).or(() -> materialization().map(Materialization::query));
        }

        /// The oid that `pg_rewrite` gives that query.
        public Optional<Long> rule() {
            return view().map(View::rule).or(() -> materialization().map(Materialization::rule));
        }

        /// The number of its columns, the dropped ones included.
        public int lastColumnId() {
            return switch (stored) {
                case Table table -> table.lastColumnId();
                case CompositeRelation type -> type.lastColumnId();
                case null, default -> columns.size();
            };
        }

        /// The partitioned table or index that this is a part of.
        public Optional<Long> parent() {
            return table().map(Table::parent).or(() -> index().map(Index::parent));
        }

        public Optional<Index> index() {
            return stored instanceof Index index ? Optional.of(index) : Optional.empty();
        }
    }

    public record Attribute(Listed relation, Column column) {
        public boolean isDropped() {
            return !Lists.any(relation.columns(), live -> live.id() == column.id());
        }

        /// An oid for its default, which like NOT NULL has none of its own. Defaults clash only where their tables' oids are a million apart.
        public long defaultOid() {
            return defaultOid(relation.oid(), column.id());
        }

        public static long defaultOid(long table, int columnId) {
            return (1L << 31) + (table << 11 | columnId) % (1L << 31);
        }
    }

    /// A row of `pg_constraint`.
    ///
    /// @param kind `contype`
    /// @param stored null for NOT NULL
    public record Rule(
            long oid,
            String name,
            char kind,
            Table table,
            List<Integer> columnIds,
            @Nullable Constraint stored) {
        public Optional<Constraint.ForeignKey> foreignKey() {
            return stored instanceof Constraint.ForeignKey key
                    ? Optional.of(key)
                    : Optional.empty();
        }

        public List<String> columnNames() {
            return columnIds.stream().map(id -> table.column(id).name()).toList();
        }
    }

    /// A row of `pg_constraint` for a domain.
    public record DomainRule(Domain domain, Domain.Rule rule) {}

    public static CatalogObjects of(NameScope view) {
        return of(view.planning());
    }

    public static CatalogObjects of(PlanningContext context) {
        return new CatalogObjects(context.catalog(), context.database(), context.systemRelations());
    }

    public Stream<Namespace> namespaces() {
        return Stream.concat(
                Stream.of(SystemSchema.values()).map(CatalogObjects::namespace),
                catalog.schemas(database).stream().map(CatalogObjects::namespace));
    }

    public Stream<Listed> relations() {
        return Stream.concat(system.all().map(CatalogObjects::listed), userRelations());
    }

    public Stream<Listed> userRelations() {
        return catalog.schemas(database).stream()
                .flatMap(schema -> catalog.relations(schema.oid()).stream())
                .map(this::listed);
    }

    public Optional<Listed> relation(long oid) {
        return catalog.findRelation(oid)
                .map(this::listed)
                .or(
                        () ->
                                system.all()
                                        .filter(relation -> relation.oid() == oid)
                                        .findFirst()
                                        .map(CatalogObjects::listed));
    }

    public Stream<Table> tables() {
        return stored(Table.class);
    }

    public <R extends Relation> Stream<R> stored(Class<R> kind) {
        return catalog.schemas(database).stream()
                .flatMap(schema -> catalog.relations(schema.oid()).stream())
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    /// Enums, domains, composite types and row types.
    public Stream<NamedType> userTypes() {
        return catalog.schemas(database).stream()
                .flatMap(
                        schema ->
                                Lists.only(catalog.entriesIn(schema.oid()), NamedType.class)
                                        .stream());
    }

    public <E extends Entry & NamedType> Stream<E> userTypes(Class<E> kind) {
        return catalog.all(kind).stream()
                .filter(type -> catalog.schema(type.schema()).database() == database);
    }

    public Stream<DomainRule> domainRules() {
        return userTypes(Domain.class)
                .flatMap(
                        domain ->
                                domain.constraints().stream()
                                        .map(rule -> new DomainRule(domain, rule)));
    }

    public Stream<Attribute> attributes() {
        return relations()
                .flatMap(
                        relation ->
                                relation.columns().stream()
                                        .map(column -> new Attribute(relation, column)));
    }

    /// A dropped column keeps its number, and tools expect a row for every number.
    public Stream<Attribute> attributesAndGaps() {
        return relations()
                .flatMap(
                        relation ->
                                withGaps(relation).map(column -> new Attribute(relation, column)));
    }

    private static Stream<Column> withGaps(Listed relation) {
        Map<Integer, Column> live =
                relation.columns().stream().collect(Collectors.toMap(Column::id, column -> column));
        return IntStream.rangeClosed(1, relation.lastColumnId())
                .mapToObj(id -> live.computeIfAbsent(id, _ -> droppedColumn(id)));
    }

    private static Column droppedColumn(int id) {
        return Column.of(id, "........pg.dropped." + id + "........", SqlType.INT4);
    }

    /// An index has its table's.
    public Tuning tuningOf(Listed relation) {
        return relation.table()
                .or(() -> relation.index().map(index -> catalog.table(index.table())))
                .map(Table::tuning)
                .orElse(Tuning.NONE);
    }

    /// Whether a table has a constraint in its own right, whatever its parent has.
    public boolean isLocal(Rule rule) {
        return !isInherited(rule)
                || (rule.stored() == null
                        && rule.table().column(rule.columnIds().getFirst()).notNullLocal());
    }

    /// The constraint of a partition's parent that this one follows from.
    public Optional<Constraint> parentOf(Rule rule) {
        return Optional.ofNullable(rule.stored())
                .flatMap(stored -> catalog.originalOf(rule.table(), stored));
    }

    public boolean isInherited(Rule rule) {
        return rule.stored() == null
                ? declarer(rule.table(), rule.columnNames().getFirst()).oid() != rule.table().oid()
                : parentOf(rule).isPresent();
    }

    /// The topmost table in which a column is NOT NULL.
    private Table declarer(Table table, String column) {
        return Optional.ofNullable(table.parent())
                .map(catalog::table)
                .filter(parent -> parent.findColumn(column).filter(Column::notNull).isPresent())
                .map(parent -> declarer(parent, column))
                .orElse(table);
    }

    public Stream<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        for (Table table : tables().toList()) {
            table.constraints().forEach(constraint -> rules.add(rule(table, constraint)));
            table.columns().stream()
                    .filter(Column::notNull)
                    .forEach(column -> rules.add(notNullRule(rules, table, column)));
        }
        return rules.stream();
    }

    /// The comments on NOT NULL constraints, by the oids of their rows.
    public Map<Long, String> notNullComments() {
        Map<Long, String> texts = new HashMap<>();
        for (Rule rule : rules().filter(each -> each.stored() == null).toList()) {
            catalog.comment(rule.table().oid(), Comments.ofNotNull(rule.columnIds().getFirst()))
                    .ifPresent(text -> texts.put(rule.oid(), text));
        }
        return texts;
    }

    public static boolean isOfNotNull(long oid) {
        return oid >= FIRST_NOT_NULL_OID;
    }

    private Rule notNullRule(List<Rule> rules, Table table, Column column) {
        return new Rule(
                FIRST_NOT_NULL_OID + rules.size(),
                catalog.notNullName(table, column),
                'n',
                table,
                List.of(column.id()),
                null);
    }

    private static Rule rule(Table table, Constraint constraint) {
        return switch (constraint) {
            case Constraint.Key key when table.index(key.index()).isExclusion() ->
                    new Rule(
                            key.oid(),
                            key.name(),
                            'x',
                            table,
                            Lists.map(
                                    table.index(key.index()).keys(),
                                    part -> Objects.requireNonNullElse(part.columnId(), 0)),
                            key);
            case Constraint.Key key ->
                    new Rule(
                            key.oid(),
                            key.name(),
                            key.primary() ? 'p' : 'u',
                            table,
                            table.index(key.index()).leadingColumnIds(),
                            key);
            case Constraint.Check check ->
                    new Rule(
                            check.oid(),
                            check.name(),
                            'c',
                            table,
                            check.condition().columnIds(),
                            check);
            case Constraint.ForeignKey key ->
                    new Rule(key.oid(), key.name(), 'f', table, key.columns(), key);
        };
    }

    private Listed listed(Relation relation) {
        BiFunction<Character, List<Column>, Listed> listed =
                (kind, columns) ->
                        new Listed(
                                relation.oid(),
                                relation.name(),
                                namespace(catalog.schemaOf(relation)),
                                kind,
                                columns,
                                relation);
        return switch (relation) {
            case Table table when table.isMaterializedView() -> listed.apply('m', table.columns());
            case Table table ->
                    listed.apply(table.partitioning() == null ? 'r' : 'p', table.columns());
            case View view -> listed.apply('v', view.columns());
            case CompositeRelation type -> listed.apply('c', type.columns());
            case Index index ->
                    listed.apply(
                            catalog.table(index.table()).partitioning() == null ? 'i' : 'I',
                            columnsOf(index));
            default -> listed.apply('S', List.of());
        };
    }

    private List<Column> columnsOf(Index index) {
        Table table = catalog.table(index.table());
        List<Column> columns = new ArrayList<>();
        for (Index.Key key : index.keys()) {
            Integer id = key.columnId();
            columns.add(
                    Column.of(
                            columns.size() + 1,
                            id == null ? nameOf(key, table) : table.column(id).name(),
                            key.type()));
        }
        for (int id : index.columns()) {
            Column column = table.column(id);
            columns.add(Column.of(columns.size() + 1, column.name(), column.type()));
        }
        return columns;
    }

    private String nameOf(Index.Key key, Table table) {
        String sql = DefinitionPrinter.exact(catalog).print(key.expression(), table);
        return ColumnNames.of(Parser.expression(sql)).replace("?column?", "expr");
    }

    private static Listed listed(SystemRelations.Definition relation) {
        return new Listed(
                relation.oid(),
                relation.name(),
                namespace(SystemSchema.named(relation.schema())),
                'v',
                relation.columns(),
                null);
    }

    private static Namespace namespace(SystemSchema schema) {
        return new Namespace(schema.oid(), schema.sqlName());
    }

    private static Namespace namespace(Schema schema) {
        return new Namespace(schema.oid(), schema.name());
    }

    /// The modifier that the catalogs give a column of this type. A domain keeps its own to itself.
    public static int modifierOf(SqlType type) {
        return type.userType() != null ? -1 : type.scalar().modifier();
    }
}
