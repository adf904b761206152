package io.coppice.planner.definition;

import io.coppice.catalog.model.BaseType;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Term;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.BindTrace;
import io.coppice.planner.bind.Comparisons;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/// Collects the terms of a [Definition], with the ranges and the objects that they refer to. Lines are broken
/// and indented as PostgreSQL does it.
final class DefinitionBuilder {
    static final int STEP = 8;
    static final int HALF_STEP = 4;
    private static final int MAX_INDENT = 40;

    final BindTrace trace;
    final NameResolver names;
    final RangeTable ranges;
    private List<Term> terms = new ArrayList<>();
    private final Set<ObjectAddress> references = new LinkedHashSet<>();
    private final Set<String> commonTables = new LinkedHashSet<>();
    private long routine;
    private boolean oneLine;
    private int indent;

    DefinitionBuilder(BindTrace trace, PlanningContext context) {
        this.trace = trace;
        names = new NameResolver(context);
        ranges = new RangeTable(trace, references::add);
    }

    /// Says that a statement of a function's body follows. A lone RETURN is written on one line.
    void startBody(long oid, boolean atomic) {
        routine = oid;
        oneLine = !atomic;
        indent = 1;
        ranges.qualifyAll();
    }

    void argument(int number) {
        add(new Term.Argument(routine, number, ranges.anyInScope()));
    }

    void routine(long oid) {
        references.add(ObjectAddress.of(oid));
        add(new Term.RoutineRef(oid));
    }

    /// In PostgreSQL the comparisons of an extension's type are the extension's too, so a dump must say so.
    ///
    /// @param operand the type that the left one is converted to
    void operator(String written, int position, SqlType operand) {
        Long extension = trace.operators.get(QualifiedName.of(written, position));
        if (Comparisons.named(written) != null
                && names.context().catalog().find(operand.base().entry()).orElse(null)
                        instanceof BaseType type) {
            add(new Term.OperatorRef(type.extension(), written));
        } else if (extension == null) {
            words(written);
        } else {
            references.add(ObjectAddress.of(extension));
            add(new Term.OperatorRef(extension, written.substring(written.lastIndexOf('.') + 1)));
        }
    }

    Definition build() {
        references.addAll(trace.implied);
        Set<Long> readByColumn =
                references.stream()
                        .filter(used -> used.kind() == ObjectAddress.Kind.COLUMN)
                        .map(ObjectAddress::entry)
                        .collect(Collectors.toSet());
        references.removeIf(
                used ->
                        used.kind() == ObjectAddress.Kind.ENTRY
                                && readByColumn.contains(used.entry()));
        return new Definition(
                List.copyOf(terms),
                ranges.build(),
                List.copyOf(commonTables),
                List.copyOf(references));
    }

    void add(Term term) {
        terms.add(term);
    }

    void words(String text) {
        if (!terms.isEmpty() && terms.getLast() instanceof Term.Words(var before)) {
            boolean needsNoSpace = oneLine && (before.endsWith("(") || before.endsWith(" "));
            String added = needsNoSpace ? text.stripLeading() : text;
            terms.set(terms.size() - 1, new Term.Words(before + added));
        } else if (!text.isEmpty()) {
            terms.add(new Term.Words(text));
        }
    }

    void name(String name) {
        words(Keywords.quoteIfNeeded(name));
    }

    void names(List<String> list) {
        words(list.stream().map(Keywords::quoteIfNeeded).collect(Collectors.joining(", ")));
    }

    /// Words that are shown in one way, and bound in another.
    void words(String shown, String exact) {
        add(new Term.Styled(shown, shown, exact));
    }

    <T> void list(List<T> items, String separator, Consumer<T> write) {
        for (int i = 0; i < items.size(); i++) {
            words(i == 0 ? "" : separator);
            write.accept(items.get(i));
        }
    }

    /// Puts parentheses around what `content` writes, in the styles that are to have them.
    void enclosed(boolean plain, boolean pretty, boolean exact, Runnable content) {
        parenthesis("(", plain, pretty, exact);
        content.run();
        parenthesis(")", plain, pretty, exact);
    }

    private void parenthesis(String sign, boolean plain, boolean pretty, boolean exact) {
        if (plain && pretty && exact) {
            words(sign);
        } else if (plain || pretty || exact) {
            add(new Term.Styled(plain ? sign : "", pretty ? sign : "", exact ? sign : ""));
        }
    }

    void type(SqlType type) {
        ObjectAddress.of(type).ifPresent(references::add);
        add(new Term.TypeRef(type));
    }

    /// A constant without a cast.
    void value(Expr.Constant constant) {
        List<?> oids =
                constant.value() instanceof SqlArray array
                        ? array.elements()
                        : Collections.singletonList(constant.value());
        TypeKind kind = constant.type().scalar().kind();
        Catalog catalog = names.context().catalog();
        for (long oid : Lists.only(oids, Long.class)) {
            if (kind == TypeKind.REGCLASS) {
                catalog.findRelation(oid).map(ObjectAddress::of).ifPresent(references::add);
            } else if ((kind == TypeKind.REGPROC || kind == TypeKind.REGPROCEDURE)
                    && catalog.find(oid).orElse(null) instanceof Routine) {
                references.add(ObjectAddress.of(oid));
            } else if (kind == TypeKind.REGTYPE) {
                catalog.findType(oid)
                        .ifPresent(type -> references.add(ObjectAddress.of(type.oid())));
            }
        }
        add(new Term.Value(constant));
    }

    /// The name of a field of a value of this type.
    void field(SqlType type, String name) {
        if (type.base() instanceof CompositeType row && row.isUserDefined()) {
            int id = row.attributes().get(row.names().indexOf(name)).id();
            references.add(ObjectAddress.column(row.entry(), id));
            add(new Term.FieldRef(row.entry(), id));
        } else {
            name(name);
        }
    }

    /// Returns what `content` writes, and does not add it.
    List<Term> apart(Runnable content) {
        List<Term> outer = terms;
        terms = new ArrayList<>();
        content.run();
        List<Term> written = List.copyOf(terms);
        terms = outer;
        return written;
    }

    void relation(long oid) {
        references.add(ObjectAddress.of(oid));
        add(new Term.RelationRef(oid));
    }

    void commonTable(String name) {
        commonTables.add(name);
        name(name);
    }

    int indent() {
        return indent;
    }

    void indentTo(int level) {
        indent = Math.max(0, level);
    }

    /// Starts a line, `extra` columns beyond the level that `before` leads to. `after` moves the level again.
    void line(String keyword, int before, int after, int extra) {
        if (oneLine) {
            words(
                    keyword.startsWith(" ") || keyword.equals("CASE") || keyword.equals(")")
                            ? keyword
                            : " " + keyword);
            return;
        }
        int level = indent + before;
        int columns =
                level < MAX_INDENT
                        ? Math.max(level, 0)
                        : (MAX_INDENT + (level - MAX_INDENT) / HALF_STEP) % MAX_INDENT;
        add(new Term.NewLine(columns + extra));
        words(keyword);
        indentTo(level + after);
    }

    void line() {
        line("", 0, 0, 0);
    }

    /// Starts a clause, which stands out to the left of its query's content.
    void clause(String keyword, int extra) {
        line(keyword, -STEP, STEP, extra);
    }
}
