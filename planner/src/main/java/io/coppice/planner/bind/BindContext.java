package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.View;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// What is learnt and shared while one statement is bound.
final class BindContext {
    private static final int MAX_DEPTH = 1000;
    private static final int MAX_BODIES = 500;

    /// A view or a WITH query may stand for two others, each of which stands for two more.
    private static final int MAX_QUERIES = 20_000;

    final PlanningContext context;
    final RelOptCluster cluster;
    final Coercions coercions = new Coercions(this);
    final CollationRules collations = new CollationRules(this);
    final UserCasts casts = new UserCasts(this);
    final UserOperators userOperators = new UserOperators(this);
    final DomainValues domains = new DomainValues(this);
    final StoredCalls storedCalls = new StoredCalls(this);
    final List<SharedQuery> effects = new ArrayList<>();
    final List<LogicalPlan.Stage> stages = new ArrayList<>();

    /// What each operator has been found to mean for these types. A long VALUES asks again in each row.
    final Map<
                    Map.Entry<String, List<SqlType>>,
                    List<OverloadResolver.Candidate<CallResolver.Match>>>
            operators = new HashMap<>();

    final RoutineInliner inliner = new RoutineInliner(this);

    /// The functions whose bodies are being inlined around this point.
    final List<Long> callers = new ArrayList<>();

    /// That of the statement or the body in which this body is called.
    @Nullable BindContext outer;

    /// Counts those of the whole statement.
    private final AtomicInteger bodiesBound;

    Inlining inlining = Inlining.NONE;

    /// If there are any, they are the only parameters.
    @Nullable LiftedLiterals lifted;

    /// How often a WITH query has been bound again for a reader.
    int rebindings;

    /// The statement, if it is a cursor's and so gives [CursorRows] too.
    @Nullable Plannable cursorQuery;

    /// The subqueries that leave their locks to the query around them, each with the locks once it is bound.
    final IdentityHashMap<Query, List<LockRel.Lock>> deferredLocks = new IdentityHashMap<>();

    /// The function whose body is being bound, if any.
    @Nullable RoutineInstance routine;

    /// Set if that body gives a whole row which FROM would not take.
    @Nullable SqlError resultMisfit;

    /// False where Coppice itself moves rows.
    boolean firesTriggers = true;

    /// False in a definition, and where Coppice itself reads or moves rows: no policy applies there. The functions that
    /// are called there have contexts of their own.
    boolean forUser = true;

    /// The tables whose policies are being bound around this point.
    final List<Long> policyTables = new ArrayList<>();

    /// The targets of writes that have been found to read their own rows, and so are under SELECT policies too.
    final Set<FromItem> readTargets = Collections.newSetFromMap(new IdentityHashMap<>());

    final Set<StatementTrigger> statementTriggers = new LinkedHashSet<>();

    /// Set if the statement is one of PL/pgSQL.
    @Nullable ProceduralStatement procedural;

    /// Its variables and their fields, by where it names them.
    final Map<Integer, Procedural.Target> variablesRead = new LinkedHashMap<>();

    private final Set<Long> inlined = new LinkedHashSet<>();
    private boolean inlinedQuery;
    private final List<SqlType> parameterTypes;
    private final BitSet parametersUsed = new BitSet();
    private final Set<Long> relationsNamed = new LinkedHashSet<>();
    private final IdentityHashMap<RexNode, Integer> positions = new IdentityHashMap<>();
    private final IdentityHashMap<RexNode, List<RexNode>> writtenFields = new IdentityHashMap<>();
    private final IdentityHashMap<RexNode, List<String>> columnNames = new IdentityHashMap<>();
    private final PrivilegeNeeds needs = new PrivilegeNeeds();
    private final NameResolver names;
    private @Nullable BindTrace trace;
    private int depth;
    private int queries;
    private int viewDepth;
    private @Nullable Long innermostView;
    private final Map<RelNode, Query.SetOperation.Kind> sidesWithoutRecursion =
            new LinkedHashMap<>();
    private int recursions;
    private boolean writes;
    private boolean readsClock;

    BindContext(PlanningContext context, List<SqlType> parameterTypes) {
        this(context, parameterTypes, Rels.newCluster(), new AtomicInteger());
    }

    private BindContext(
            PlanningContext context,
            List<SqlType> parameterTypes,
            RelOptCluster cluster,
            AtomicInteger bodiesBound) {
        this.cluster = cluster;
        this.bodiesBound = bodiesBound;
        this.context = context;
        this.parameterTypes = new ArrayList<>(parameterTypes);
        this.names = new NameResolver(context, this::noteLookup);
    }

    /// A context for a body that may be inlined here. It leaves no mark on this one until it is [#absorb]ed.
    BindContext forInlining(RoutineInstance instance) {
        BindContext inner = forBody(instance, context);
        inner.lifted = lifted;
        return inner;
    }

    /// The same for a body that its call is to hold, where a query could not run.
    BindContext forCode(RoutineInstance instance, PlanningContext inside) {
        BindContext inner = forBody(instance, inside);
        inner.inlining = inlining == Inlining.IMMUTABLE ? inlining : Inlining.EXPRESSIONS;
        return inner;
    }

    /// The same for one expression of such a body in PL/pgSQL.
    BindContext forExpression(ProceduralStatement statement) {
        BindContext inner = apart(context, statement.types());
        inner.procedural = statement;
        return inner;
    }

    private BindContext forBody(RoutineInstance instance, PlanningContext inside) {
        BindContext inner = apart(inside, instance.argumentTypes());
        inner.routine = instance;
        inner.callers.add(instance.routine().oid());
        return inner;
    }

    private BindContext apart(PlanningContext inside, List<SqlType> types) {
        BindContext inner = new BindContext(inside, types, cluster, bodiesBound);
        inner.outer = this;
        inner.inlining = inlining;
        inner.callers.addAll(callers);
        inner.depth = depth;
        inner.queries = queries;
        inner.recursions = recursions;
        return inner;
    }

    /// Counts one more body towards the statement's limit.
    boolean mayBindBody() {
        return bodiesBound.incrementAndGet() <= MAX_BODIES;
    }

    void absorb(BindContext inner, Routine called, boolean asQuery) {
        absorb(inner);
        inlined.add(called.oid());
        inlinedQuery |= asQuery;
    }

    void absorb(BindContext inner) {
        inner.needs.all().forEach(need -> needs.add(need.forRoutine()));
        inlined.addAll(inner.inlined);
        inlinedQuery |= inner.inlinedQuery;
        readsClock |= inner.readsClock;
        queries = inner.queries;
        recursions = inner.recursions;
    }

    /// The functions whose bodies have become a part of it, and the types in those that calls hold.
    Set<Long> inlined() {
        return inlined;
    }

    boolean inlinedQuery() {
        return inlinedQuery;
    }

    /// Even inside a view, it is the statement's role that calls a function.
    void noteCall(QualifiedName name, Routine called) {
        needs.add(new RequiredPrivilege(called.oid(), Privilege.EXECUTE, null, true, null));
        noteLookup(context.catalog().schema(called.schema()));
        BindTrace noted = trace();
        if (noted != null) {
            noted.routines.put(name, called.oid());
        }
    }

    /// The call that an operator or a cast stands for.
    RexNode callFor(Entry user, RoutineCall call) {
        long function = call.routine().oid();
        needs.add(new RequiredPrivilege(function, Privilege.EXECUTE, null, true, null));
        BindTrace noted = trace();
        if (noted != null) {
            noted.implied.addAll(List.of(ObjectAddress.of(user.oid()), ObjectAddress.of(function)));
        }
        return inliner.value(call.toRex(false), false);
    }

    /// Binds what is no part of the statement's own text.
    <T> T untraced(Supplier<T> bind) {
        viewDepth++;
        try {
            return bind.get();
        } finally {
            viewDepth--;
        }
    }

    /// `$1` and its kin: an argument in a function's body, and otherwise a parameter of the statement.
    RexNode parameter(Expression.Parameter written, Scope scope) {
        int index = written.number() - 1;
        if (routine == null && procedural == null) {
            return parameter(index);
        }
        if (index >= parameterTypes.size()) {
            throw SqlError.of(
                            SqlState.UNDEFINED_PARAMETER,
                            "there is no parameter $%d",
                            written.number())
                    .at(written.position());
        }
        SqlType type = parameterTypes.get(index);
        RexNode value =
                (procedural == null ? callers.isEmpty() : procedural.rowSource() == null)
                        ? Rex.leaf(new Expr.Parameter(index, type))
                        : scope.functionArgument(Rex.column(index, type));
        Procedural.Target variable = noteVariable(written);
        return collations.noteInput(
                value,
                procedural != null && variable != null
                        ? procedural.collations().find(variable)
                        : requireNonNull(routine).collation());
    }

    /// The variable of PL/pgSQL, or the field of one, that an expression just names. Null for any other.
    Procedural.@Nullable Target noteVariable(Expression meaning) {
        Procedural.Target variable = procedural == null ? null : procedural.targetOf(meaning);
        if (variable != null) {
            variablesRead.putIfAbsent(meaning.position(), variable);
        }
        return variable;
    }

    /// Binds one level further down. A chain such as `a + b + c` is as deep as it is long.
    <T> T nested(Supplier<T> bind) {
        checkDepth(++depth);
        T result = bind.get();
        depth--;
        return result;
    }

    /// Counts queries towards the statement's limit, and gives how many there are now.
    int countQueries(int more) {
        queries += more;
        if (queries > MAX_QUERIES) {
            throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "statement has too many queries")
                    .detail(
                            "With its views and WITH queries written out, at most %d are allowed.",
                            MAX_QUERIES);
        }
        return queries;
    }

    static void checkDepth(int levels) {
        if (levels > MAX_DEPTH) {
            throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "statement is nested too deeply")
                    .detail(
                            "At most %d levels of operators, joins and queries are allowed.",
                            MAX_DEPTH);
        }
    }

    /// Whether what is being bound is no part of the statement's own text.
    boolean isInView() {
        return viewDepth > 0;
    }

    NameResolver names() {
        return names;
    }

    /// Has the meaning of each node recorded from here on.
    void startTrace(BindTrace into) {
        trace = into;
        forUser = false;
    }

    /// Null unless a definition is being bound. The views that it reads are not part of it.
    @Nullable BindTrace trace() {
        return viewDepth == 0 ? trace : null;
    }

    /// Binds a view's query, with the rights that it reads by.
    <T> T inside(View view, Function<Query, T> bind) {
        if (viewDepth > 100) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "infinite recursion detected in rules for relation \"%s\"",
                    view.name());
        }

        Long outerView = innermostView;
        innermostView = view.readsAsInvoker() ? null : Long.valueOf(view.oid());
        viewDepth++;
        try {
            return bind.apply(queryOf(view));
        } finally {
            viewDepth--;
            innermostView = outerView;
        }
    }

    /// The view whose owner reads the tables that are named here, or null for the statement's role.
    @Nullable Long innermostView() {
        return innermostView;
    }

    /// Binds what is no part of the statement's own text, with the rights of a view's owner or of the statement's role.
    <T> T onBehalfOf(@Nullable Long view, Supplier<T> bind) {
        Long outerView = innermostView;
        innermostView = view;
        try {
            return untraced(bind);
        } finally {
            innermostView = outerView;
        }
    }

    private Query queryOf(View view) {
        String exact = DefinitionPrinter.exact(context.catalog()).print(view);
        if (exact.isEmpty()) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "view \"%s\" could not be upgraded from format 1",
                            view.name())
                    .hint("Create it again. pg_get_viewdef gives its text.");
        }
        return Parser.query(exact);
    }

    /// Resolves a name that stands for a relation's rows.
    NameResolver.Found relation(QualifiedName name) {
        requireNoTransient(name);
        NameResolver.Found found = names.relation(name);
        BindTrace noted = trace();
        if (noted != null) {
            noted.relations.put(name, found);
        }
        return found;
    }

    /// A transition table hides a stored one. Reading it never comes here, unless a materialized view would keep it.
    private void requireNoTransient(QualifiedName name) {
        if (name.schema() == null
                && viewDepth == 0
                && routine == null
                && callers.isEmpty()
                && Lists.any(
                        context.systemRelations().transients(),
                        each -> each.name().equals(name.name()))) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            trace == null
                                    ? "relation \"%s\" cannot be the target of a modifying statement"
                                    : "transition table \"%s\" cannot be referenced in a persistent object",
                            name)
                    .at(name.position());
        }
    }

    RexNode parameter(int index) {
        while (parameterTypes.size() <= index) {
            parameterTypes.add(SqlType.UNKNOWN);
        }
        parametersUsed.set(index);
        SqlType type = parameterTypes.get(index);
        return domains.checked(Rex.leaf(new Expr.Parameter(index, type)), type);
    }

    RexNode inferParameter(Expr.Parameter untyped, SqlType type) {
        if (lifted != null) {
            return domains.checked(lifted.readAs(untyped, type), type);
        }
        int index = untyped.index();
        if (parameterTypes.get(index).kind() == TypeKind.UNKNOWN) {
            parameterTypes.set(index, type);
        }
        return parameter(index);
    }

    /// A parameter that is used where any type would do is text.
    List<SqlType> parameterTypes() {
        return Lists.generate(
                parameterTypes.size(),
                index -> {
                    if (parameterTypes.get(index).kind() != TypeKind.UNKNOWN) {
                        return parameterTypes.get(index);
                    }
                    if (!parametersUsed.get(index)) {
                        throw SqlError.of(
                                SqlState.INDETERMINATE_DATATYPE,
                                "could not determine data type of parameter $%d",
                                index + 1);
                    }
                    return SqlType.TEXT;
                });
    }

    void noteRelation(long oid) {
        if (viewDepth == 0) {
            relationsNamed.add(oid);
        }
    }

    /// Inside a view it is the view's owner who needs the privilege.
    void need(long object, Privilege privilege) {
        needs.add(new RequiredPrivilege(object, privilege, innermostView, null));
    }

    /// As [#need], where it is enough to have it on these columns, or if there are none, on any.
    void need(long relation, Privilege privilege, Set<Integer> columnIds) {
        needs.add(new RequiredPrivilege(relation, privilege, innermostView, columnIds));
    }

    /// A relation in FROM takes SELECT on the columns that are read, and at least on one.
    void needSelect(long relation) {
        need(relation, Privilege.SELECT, Set.of());
        needs.watch(relation, List.of());
    }

    /// A session may always use its own temporary schema, which is the first of its path.
    void noteLookup(Schema schema) {
        boolean bound = routine != null && routine.routine().body() instanceof Routine.BoundSql;
        if (viewDepth == 0
                && !bound
                && !(schema.isTemporary()
                        && context.searchPath().getFirst().equals(schema.name()))) {
            need(schema.oid(), Privilege.USAGE);
        }
    }

    /// A definition names a function's columns by their places, so it rests on every attribute.
    void noteAttributes(CompositeType row) {
        BindTrace trace = trace();
        if (trace != null && row.isUserDefined()) {
            for (var attribute : row.attributes()) {
                trace.implied.add(ObjectAddress.column(row.entry(), attribute.id()));
            }
        }
    }

    PrivilegeNeeds needs() {
        return needs;
    }

    void noteUse(Field field) {
        needs.noteRead(field, innermostView);
        ColumnSource source =
                field.source() instanceof ColumnSource.Version version
                        ? version.column()
                        : field.source();
        if (forUser && source instanceof ColumnSource.Item column) {
            readTargets.add(column.item());
        }
    }

    Set<Long> relationsNamed() {
        return relationsNamed;
    }

    /// Remembers where an expression was written, for errors that are found later.
    RexNode writtenAt(int position, RexNode node) {
        positions.putIfAbsent(node, position);
        return node;
    }

    int positionOf(RexNode node) {
        return positions.getOrDefault(node, 0);
    }

    /// A record of these values.
    RexNode row(List<String> fieldNames, List<RexNode> values) {
        // A parameter is left open, since the row may yet be converted to a type that decides it.
        List<RexNode> known =
                Lists.map(
                        values,
                        value -> RexTrees.constant(value) == null ? value : coercions.known(value));
        RexNode row = RowValues.of(CompositeType.anonymous(fieldNames, Rex.types(known)), known);
        writtenFields.put(row, values);
        return row;
    }

    /// The fields that [#row] was given for a value, in which literals have no type yet.
    @Nullable List<RexNode> writtenFields(RexNode row) {
        return writtenFields.get(row);
    }

    /// Remembers what an item of FROM calls the columns of its whole row.
    RexNode withColumnNames(RexNode row, List<String> written) {
        columnNames.put(row, written);
        return row;
    }

    @Nullable List<String> columnNames(RexNode row) {
        return columnNames.get(row);
    }

    RexNode anonymousRow(List<RexNode> values) {
        return row(Lists.generate(values.size(), i -> "f" + (i + 1)), values);
    }

    /// The sides of set operations that no enclosing recursion may refer to itself in.
    Map<RelNode, Query.SetOperation.Kind> sidesWithoutRecursion() {
        return sidesWithoutRecursion;
    }

    int newRecursion() {
        return recursions++;
    }

    void noteWrite() {
        writes = true;
    }

    boolean writes() {
        return writes;
    }

    /// Says that a literal such as `'today'` was read, whose value is good for this transaction only.
    void noteClockRead() {
        readsClock = true;
    }

    boolean readsClock() {
        return readsClock;
    }
}
