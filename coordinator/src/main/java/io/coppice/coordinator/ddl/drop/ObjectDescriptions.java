package io.coppice.coordinator.ddl.drop;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.print.Naming;
import io.coppice.catalog.print.RoutinePrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeNames;
import java.util.Optional;

/// Objects as messages about dependencies name them: `column note of table memo`.
public record ObjectDescriptions(Naming naming) {
    public String of(ObjectAddress object) {
        Entry entry = naming.catalog().find(object.entry()).orElseThrow();
        return switch (object.kind()) {
            case ENTRY -> of(entry);
            case COLUMN ->
                    "column "
                            + column(object).name()
                            + " of "
                            + of(((Relation) entry).noun(), entry.oid());
            case DEFAULT ->
                    "default value for column " + column(object).name() + " of " + of(entry);
            case CONSTRAINT ->
                    entry instanceof Domain domain
                            ? "constraint " + domain.constraint(object.oid()).name()
                            : "constraint "
                                    + ((Table) entry).constraint(object.oid()).name()
                                    + " on "
                                    + of(entry);
            case TRIGGER ->
                    "trigger "
                            + Trigger.ownerOf(entry).trigger(object.oid()).name()
                            + " on "
                            + of(entry);
            case POLICY ->
                    "policy "
                            + ((Table) entry).rowSecurity().policy(object.oid()).name()
                            + " on "
                            + of(entry);
            case INDEX -> of(((Table) entry).index(object.oid()).noun(), object.oid());
        };
    }

    /// A column of an array type depends on that type, and not on its element's.
    String asNeededBy(ObjectAddress needed, ObjectAddress dependent) {
        boolean ofColumn =
                dependent.kind() == ObjectAddress.Kind.COLUMN
                        && ObjectAddress.of(column(dependent).type()).equals(Optional.of(needed));
        return ofColumn ? "type " + naming.type(column(dependent).type()) : of(needed);
    }

    private String of(Entry entry) {
        return switch (entry) {
            case CompositeRelation type -> "type " + naming.type(type.sqlType());
            case Relation relation -> of(relation.noun(), relation.oid());
            case NamedType type -> "type " + naming.type(type.sqlType());
            case Routine routine -> "function " + new RoutinePrinter(naming, routine).signature();
            case Operator operator ->
                    "operator "
                            + naming.operator(operator)
                            + "("
                            + (operator.operands().size() == 1 ? "NONE," : "")
                            + String.join(
                                    ",",
                                    Lists.map(
                                            operator.function(naming.catalog()).inputTypes(),
                                            naming::type))
                            + ")";
            case Cast cast -> "cast from " + type(cast.source()) + " to " + type(cast.target());
            default -> naming.catalog().describe(entry.oid());
        };
    }

    private String type(long oid) {
        NamedType own = naming.catalog().findType(oid).orElse(null);
        return own == null
                ? naming.type(TypeNames.byOid((int) oid).orElseThrow())
                : naming.type(
                        own.typeOid() == oid ? own.sqlType() : SqlType.arrayOf(own.sqlType()));
    }

    private String of(String noun, long relation) {
        return noun + " " + naming.relation(relation);
    }

    private Column column(ObjectAddress object) {
        TypedRelation relation =
                (TypedRelation) naming.catalog().find(object.entry()).orElseThrow();
        return Lists.filter(relation.columns(), column -> column.id() == object.columnId())
                .getFirst();
    }
}
