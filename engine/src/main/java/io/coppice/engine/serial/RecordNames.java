package io.coppice.engine.serial;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import io.coppice.engine.stored.Stored;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Lets sealed interfaces list their own members, and gives records the names of their [Stored].
final class RecordNames extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(
            MapperConfig<?> config, Annotated annotated) {
        if (!(annotated instanceof AnnotatedClass) || !isTagged(annotated.getRawType())) {
            return null;
        }
        return JsonTypeInfo.Value.construct(
                JsonTypeInfo.Id.SIMPLE_NAME, JsonTypeInfo.As.WRAPPER_OBJECT, "", null, false, null);
    }

    @Override
    public List<NamedType> findSubtypes(Annotated annotated) {
        Class<?> type = annotated.getRawType();
        return type.isInterface() && type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses()).map(NamedType::new).toList()
                : List.of();
    }

    @Override
    public @Nullable String findTypeName(AnnotatedClass type) {
        Stored stored = type.getRawType().getAnnotation(Stored.class);
        return stored == null || stored.tag().isEmpty() ? null : stored.tag();
    }

    @Override
    public @Nullable Object findNamingStrategy(AnnotatedClass type) {
        Stored stored = type.getRawType().getAnnotation(Stored.class);
        return stored == null || stored.fields().isEmpty()
                ? null
                : new FieldNames(type.getRawType(), stored.fields().split(" ", -1));
    }

    private static boolean isTagged(Class<?> type) {
        return type.getName().startsWith("io.coppice.")
                && ((type.isInterface() && type.isSealed())
                        || Arrays.stream(type.getInterfaces()).anyMatch(RecordNames::isTagged));
    }

    private static final class FieldNames extends PropertyNamingStrategies.NamingBase {
        private static final long serialVersionUID = 1;

        private final Map<String, String> byComponent = new HashMap<>();

        FieldNames(Class<?> type, String[] fields) {
            RecordComponent[] components = type.getRecordComponents();
            if (components.length != fields.length) {
                throw new IllegalStateException(
                        "the @Stored of " + type.getName() + " must name each component");
            }
            for (int i = 0; i < fields.length; i++) {
                byComponent.put(components[i].getName(), fields[i]);
            }
        }

        @Override
        public String translate(String component) {
            return byComponent.getOrDefault(component, component);
        }
    }
}
