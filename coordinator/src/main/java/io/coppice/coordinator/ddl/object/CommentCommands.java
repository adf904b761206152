package io.coppice.coordinator.ddl.object;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// COMMENT ON.
public record CommentCommands(DdlContext context) {
    public void comment(Ddl.Comment statement) {
        QualifiedName name = statement.name();
        int part = Comments.ITSELF;
        long subject =
                switch (statement.kind()) {
                    case DATABASE -> new ObjectLookup(context).database(name.name()).oid();
                    case SCHEMA -> new ObjectLookup(context).schema(name.name()).oid();
                    case TYPE -> commentedType(name);
                    case DOMAIN -> {
                        Domain domain = new ObjectLookup(context).domain(name);
                        yield statement.member() == null
                                ? domain.oid()
                                : ObjectLookup.constraint(domain, statement.member()).oid();
                    }
                    case CONSTRAINT -> {
                        Table table = new ObjectLookup(context).table(name);
                        String member = requireNonNull(statement.member());
                        Column notNull = context.catalog().findNotNull(table, member).orElse(null);
                        if (notNull == null) {
                            yield ObjectLookup.constraintFor(table, member).oid();
                        }
                        part = Comments.ofNotNull(notNull.id());
                        yield table.oid();
                    }
                    case COLUMN -> {
                        Relation relation = new ObjectLookup(context).relation(name);
                        part = columnId(relation, requireNonNull(statement.member()));
                        yield relation.oid();
                    }
                    case TABLE, VIEW, MATERIALIZED_VIEW, INDEX, PROJECTION, SEQUENCE -> {
                        ObjectLookup.requireKind(
                                statement.kind(), new ObjectLookup(context).relation(name));
                        yield new ObjectLookup(context).relation(name).oid();
                    }
                };
        setComment(subject, part, statement.text());
    }

    private long commentedType(QualifiedName name) {
        NamedType type = new ObjectLookup(context).type(name);
        if (type instanceof Table || type instanceof View) {
            throw SqlError.unsupported("a comment on a row type");
        }
        return type.oid();
    }

    private static int columnId(Relation relation, String name) {
        return (relation instanceof TypedRelation typed
                        ? typed.columns()
                        : ObjectLookup.asTable(relation).columns())
                .stream()
                        .filter(column -> column.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> ObjectLookup.noColumn(relation, name))
                        .id();
    }

    /// @param text null or empty to remove the comment
    public void setComment(long subject, int columnId, @Nullable String text) {
        context.lock(-subject, TableLock.EXCLUSIVE);
        Map<Integer, String> texts =
                new HashMap<>(
                        context.catalog().find(-subject).orElse(null) instanceof Comments old
                                ? old.texts()
                                : Map.of());
        texts.compute(columnId, (_, _) -> text == null || text.isEmpty() ? null : text);
        context.editor().put(new Comments(subject, Map.copyOf(texts)));
    }
}
