package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds the syntax that builds arrays and reaches into arrays, records and JSON.
record ContainerBinder(ExpressionBinder expressions) {
    /// `target` is the type that a cast around the constructor asks for.
    RexNode array(Expression.ArrayConstructor array, @Nullable SqlType target) {
        if (array.elements().isEmpty()) {
            if (target == null) {
                throw SqlError.of(
                                SqlState.INDETERMINATE_DATATYPE,
                                "cannot determine type of empty array")
                        .hint(
                                "Explicitly cast to the desired type, for example ARRAY[]::integer[].")
                        .at(array.position());
            }
            return Rex.constant(
                    SqlType.arrayOf(target.elementType()),
                    SqlArray.of(target.elementType(), List.of()));
        }
        List<RexNode> elements =
                Lists.map(
                        array.elements(),
                        element ->
                                element instanceof Expression.ArrayConstructor inner
                                        ? array(inner, target)
                                        : expressions.bind(element));
        boolean nested =
                Lists.any(
                                Rex.types(elements),
                                type -> type.element() != null && !(type instanceof DomainType))
                        && (target == null || target.elementType().element() == null);
        Coercions coercions = expressions.coercions();
        List<RexNode> converted;
        if (target == null) {
            elements.forEach(ContainerBinder::requireNoVector);
            converted = coercions.unify(elements, "ARRAY");
        } else {
            SqlType wanted = nested ? target : target.elementType();
            converted =
                    Lists.map(
                            elements, element -> coercions.cast(element, wanted, array.position()));
        }
        return expressions
                .calls()
                .function(nested ? "array_stack" : "array_of", converted, array.position());
    }

    /// A vector would become one more dimension, where in PostgreSQL it stays an element.
    static void requireNoVector(RexNode element) {
        if (Rex.type(element).isVector()) {
            throw SqlError.unsupported("an array of int2vector or oidvector")
                    .hint("Cast each to int2[] or oid[].");
        }
    }

    /// A run of subscripts applies as one: if any is a slice, all are.
    RexNode subscripts(Expression outermost) {
        List<Expression> steps = new ArrayList<>();
        Expression operand = outermost;
        while (operand instanceof Expression.Subscript || operand instanceof Expression.Slice) {
            steps.addFirst(operand);
            operand =
                    operand instanceof Expression.Subscript subscript
                            ? subscript.operand()
                            : ((Expression.Slice) operand).operand();
        }
        RexNode container = expressions.bind(operand);
        if (Rex.type(container).element() != null && steps.size() > SqlArray.MAX_DIMENSIONS) {
            throw SqlArray.tooManyDimensions();
        }
        boolean slices = steps.stream().anyMatch(Expression.Slice.class::isInstance);
        if (Rex.type(container).kind() == TypeKind.JSONB && !slices) {
            for (Expression step : steps) {
                container = jsonbElement(container, ((Expression.Subscript) step).index());
            }
            return container;
        }
        if (Rex.type(container).kind() == TypeKind.HSTORE) {
            if (slices) {
                throw oneSubscript();
            }
            RexNode key =
                    hstoreKey(Lists.map(steps, step -> ((Expression.Subscript) step).index()));
            return Rex.invoke("hstore.->(hstore,text)", container, key);
        }
        if (Rex.type(container).kind() == TypeKind.NAME && steps.size() == 1 && !slices) {
            return expressions
                    .calls()
                    .function(
                            "name_subscript",
                            List.of(
                                    container,
                                    index(((Expression.Subscript) steps.getFirst()).index())),
                            outermost.position());
        }
        if (Rex.type(container).element() == null) {
            throw notSubscriptable(Rex.type(container)).at(operand.position());
        }
        return slices
                ? slice(container, steps, outermost.position())
                : element(
                        container, Lists.map(steps, step -> ((Expression.Subscript) step).index()));
    }

    /// To `array_slice` a null is a bound that was left out, so one that was written is tested here.
    private RexNode slice(RexNode array, List<Expression> steps, int position) {
        List<RexNode> arguments = new ArrayList<>(List.of(array));
        List<RexNode> tests = new ArrayList<>();
        for (Expression step : steps) {
            if (step instanceof Expression.Slice slice) {
                arguments.add(bound(slice.lower(), tests));
                arguments.add(bound(slice.upper(), tests));
            } else {
                arguments.add(Rex.int4(1));
                arguments.add(bound(((Expression.Subscript) step).index(), tests));
            }
        }
        RexNode part = expressions.calls().function("array_slice", arguments, position);
        return tests.isEmpty() ? part : Rex.nullUnless(Rex.and(tests), part);
    }

    private RexNode bound(@Nullable Expression written, List<RexNode> tests) {
        RexNode bound = Rex.once(index(written));
        if (written != null && !(RexTrees.constant(bound) instanceof Expr.Constant(_, Long _))) {
            tests.add(Rex.isNotNull(bound));
        }
        return bound;
    }

    /// Whatever its type, a subscript is a key to an object and a number to an array.
    private RexNode jsonbElement(RexNode json, Expression written) {
        RexNode subscript = expressions.coercions().known(expressions.bind(written));
        SqlType type = Rex.type(subscript);
        if (!Coercions.isImplicit(type, SqlType.INT4)
                && !Coercions.isImplicit(type, SqlType.TEXT)) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "subscript type %s is not supported",
                            type.displayName())
                    .hint("jsonb subscript must be coercible to either integer or text.")
                    .at(written.position());
        }
        // Scans prune by `->`, which means the same for a key that is no number.
        if (RexTrees.constant(subscript) instanceof Expr.Constant(_, Bytes key)
                && !key.toString().matches("\\s*[+-]?\\d+")) {
            return expressions.calls().operator("->", List.of(json, subscript), written.position());
        }
        return Rex.invoke("jsonb_subscript(jsonb,any)", json, subscript);
    }

    /// The element that subscripts lead to.
    RexNode element(RexNode array, List<Expression> subscripts) {
        if (Rex.type(array).element() == null) {
            throw notSubscriptable(Rex.type(array));
        }
        return expressions
                .calls()
                .function(
                        "array_subscript",
                        Lists.concat(List.of(array), Lists.map(subscripts, this::index)),
                        0);
    }

    /// A value with one part of it replaced. That of a domain is yet to be checked.
    RexNode assign(String column, RexNode container, List<Expression> subscripts, RexNode part) {
        SqlType type = Rex.type(container).base();
        if (type.kind() == TypeKind.HSTORE) {
            RexNode value = expressions.coercions().assign(part, column, SqlType.TEXT);
            return Rex.invoke(
                    Functions.bySignature("hstore.assign(hstore,text,text)"),
                    List.of(container, hstoreKey(subscripts), value),
                    type);
        }
        boolean json = type.kind() == TypeKind.JSONB;
        if (!json && type.element() == null) {
            throw notSubscriptable(type);
        }
        Coercions coercions = expressions.coercions();
        return Rex.invoke(
                Functions.bySignature(
                        json
                                ? "jsonb_assign(jsonb,jsonb,any...)"
                                : "array_assign(anyarray,anyelement,int4...)"),
                Lists.concat(
                        List.of(
                                container,
                                coercions.assign(part, column, json ? type : type.elementType())),
                        Lists.map(
                                subscripts,
                                subscript -> boundSubscript(subscript, json, coercions))),
                type);
    }

    RexNode assignSlice(
            String column, RexNode array, List<ColumnTarget.Range> ranges, RexNode part) {
        SqlType type = Rex.type(array).base();
        if (type.element() == null) {
            throw notSubscriptable(type);
        }
        List<RexNode> arguments =
                new ArrayList<>(List.of(array, expressions.coercions().assign(part, column, type)));
        ranges.forEach(
                range ->
                        arguments.addAll(
                                List.of(
                                        assignedBound(range.lower()),
                                        assignedBound(range.upper()))));
        return Rex.invoke(
                Functions.bySignature("array_assign_slice(anyarray,anyarray,int4...)"),
                arguments,
                type);
    }

    private RexNode assignedBound(@Nullable Expression written) {
        SqlError missing =
                SqlError.of(
                        SqlState.NULL_VALUE_NOT_ALLOWED,
                        "array subscript in assignment must not be null");
        return written == null
                ? index(null)
                : Rex.coalesce(
                        List.of(index(written), Rex.raise(missing, SqlType.INT4)), SqlType.INT4);
    }

    private RexNode boundSubscript(Expression subscript, boolean json, Coercions coercions) {
        return json ? coercions.known(expressions.bind(subscript)) : index(subscript);
    }

    private RexNode hstoreKey(List<Expression> subscripts) {
        if (subscripts.size() != 1) {
            throw oneSubscript();
        }
        return expressions
                .coercions()
                .require(
                        expressions.bind(subscripts.getFirst()),
                        SqlType.TEXT,
                        "an hstore subscript");
    }

    private static SqlError oneSubscript() {
        return SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "hstore allows only one subscript");
    }

    private static SqlError notSubscriptable(SqlType type) {
        return SqlError.of(
                SqlState.DATATYPE_MISMATCH,
                "cannot subscript type %s because it does not support subscripting",
                type.displayName());
    }

    private RexNode index(@Nullable Expression written) {
        if (written == null) {
            return Rex.nullOf(SqlType.INT4);
        }
        RexNode index =
                expressions
                        .coercions()
                        .tryConvert(
                                expressions.bind(written), SqlType.INT4, CastContext.ASSIGNMENT);
        if (index == null) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "array subscript must have type integer")
                    .at(written.position());
        }
        return index;
    }

    RexNode path(Expression.VariantPath path, boolean asText) {
        RexNode operand = expressions.bind(path.operand());
        if (Rex.type(operand).kind() != TypeKind.JSONB
                && Rex.type(operand).kind() != TypeKind.JSON) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "a path needs a JSON value, not type %s",
                            Rex.type(operand).displayName())
                    .at(path.position());
        }
        return descend(operand, path.steps(), asText);
    }

    private RexNode descend(RexNode json, List<Expression> steps, boolean asText) {
        RexNode reached = json;
        for (int i = 0; i < steps.size(); i++) {
            reached =
                    expressions
                            .calls()
                            .operator(
                                    asText && i == steps.size() - 1 ? "->>" : "->",
                                    List.of(reached, expressions.bind(steps.get(i))),
                                    steps.get(i).position());
        }
        return reached;
    }

    RexNode field(Expression.FieldSelection selection) {
        RexNode row = expressions.bind(selection.operand());
        if (selection.field() == null) {
            return row;
        }
        SqlType type = Rex.type(row);
        if (type.kind() != TypeKind.RECORD) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "column notation .%s applied to type %s, which is not a composite type",
                            selection.field(),
                            type.displayName())
                    .at(selection.operand().position());
        }
        List<Field> found = Scope.named(fields(selection, row), selection.field());
        if (found.isEmpty() && type.isUserDefined()) {
            throw SqlError.of(
                            SqlState.UNDEFINED_COLUMN,
                            "column \"%s\" not found in data type %s",
                            selection.field(),
                            type.displayName())
                    .at(selection.operand().position());
        }
        if (found.isEmpty()) {
            throw SqlError.of(
                            SqlState.UNDEFINED_COLUMN,
                            "could not identify column \"%s\" in record data type",
                            selection.field())
                    .at(selection.operand().position());
        }
        return expressions.binding().collations.note(found.getFirst()).value();
    }

    /// The row of an item of FROM has the item's names for its columns, which an alias may have changed.
    List<Field> fields(Expression.FieldSelection selection, RexNode row) {
        List<Field> fields = fields(row, selection.position());
        List<String> names = expressions.binding().columnNames(row);
        return names == null
                ? fields
                : Lists.generate(fields.size(), i -> fields.get(i).withName(names.get(i)));
    }

    List<Field> fields(RexNode row, int position) {
        CompositeType shape = CompositeType.fieldsOf(Rex.type(row));
        if (shape == null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "type %s is not composite",
                            Rex.type(row).displayName())
                    .at(position);
        }
        List<RexNode> values = RowValues.fields(row, shape);
        return Lists.generate(
                values.size(),
                i ->
                        Field.computed(shape.names().get(i), values.get(i))
                                .withCollation(
                                        Collation.ofField(
                                                shape,
                                                i,
                                                expressions.binding().context.catalog())));
    }
}
