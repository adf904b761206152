package io.coppice.regress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.tngtech.archunit.core.domain.JavaClass;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.vector.Batch;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Walks every type that can reach a file, and pins the names that it is stored under.
class StoredNamesTest {
    private static final Path PINNED = Path.of("src/test/resources/formats/stored-names.txt");
    private static final Path FOUND = Path.of("target/stored-names.txt");

    private final Set<Class<?>> stored = new HashSet<>();

    StoredNamesTest() {
        for (JavaClass type : ArchitectureTest.PRODUCT) {
            if (type.isAnnotatedWith(Stored.class)) {
                visit(type.reflect());
            }
            if (readsFiles(type)) {
                type.getReferencedClassObjects()
                        .forEach(literal -> visit(literal.getValue().reflect()));
            }
        }
    }

    /// What the transport reads is a message, and lasts no longer than the release that sent it.
    private static boolean readsFiles(JavaClass type) {
        return !type.getPackageName().startsWith("io.coppice.transport")
                && type.getMethodCallsFromSelf().stream()
                        .anyMatch(
                                call ->
                                        call.getTargetOwner().isEquivalentTo(Serial.class)
                                                && call.getName().equals("read"));
    }

    private void visit(Type type) {
        if (type instanceof ParameterizedType generic) {
            Arrays.stream(generic.getActualTypeArguments()).forEach(this::visit);
        }
        // A batch is stored as a record of its own, which has its names.
        if (type instanceof Class<?> plain
                && plain != Batch.class
                && plain.getName().startsWith("io.coppice.")
                && stored.add(plain)) {
            if (plain.isRecord()) {
                Arrays.stream(plain.getRecordComponents())
                        .forEach(component -> visit(component.getGenericType()));
            } else if (plain.isInterface() && plain.isSealed()) {
                Arrays.stream(plain.getPermittedSubclasses()).forEach(this::visit);
            }
        }
    }

    @Test
    void everyStoredRecordNamesItselfAndEachComponent() {
        assertThat(stored.stream().filter(type -> type.isRecord() && !isFullyNamed(type)))
                .as("records whose @Stored is missing, incomplete or out of order")
                .isEmpty();
    }

    private static boolean isFullyNamed(Class<?> type) {
        Stored names = type.getAnnotation(Stored.class);
        boolean needsTag = Arrays.stream(type.getInterfaces()).anyMatch(Class::isSealed);
        if (names == null || names.tag().isEmpty() == needsTag) {
            return false;
        }
        List<String> fields = fieldsOf(type);
        List<String> components =
                Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList();
        // A component that has moved would take the stored values of another.
        return fields.size() == components.size()
                && fields.stream()
                        .filter(components::contains)
                        .allMatch(field -> fields.indexOf(field) == components.indexOf(field));
    }

    /// A record that is stored in another shape names its fields on the method that rebuilds it.
    private static List<String> fieldsOf(Class<?> type) {
        Optional<Method> creator =
                Arrays.stream(type.getDeclaredMethods())
                        .filter(method -> method.isAnnotationPresent(JsonCreator.class))
                        .findFirst();
        if (creator.isPresent()) {
            return Arrays.stream(creator.get().getParameters())
                    .map(parameter -> parameter.getAnnotation(JsonProperty.class).value())
                    .toList();
        }
        String fields = type.getAnnotation(Stored.class).fields();
        return fields.isEmpty() ? List.of() : List.of(fields.split(" ", -1));
    }

    @Test
    void storedNamesAreThosePinned() throws IOException {
        List<String> found = stored.stream().flatMap(StoredNamesTest::describe).sorted().toList();
        Files.createDirectories(FOUND.getParent());
        Files.write(FOUND, found);
        assertThat(found)
                .as("A name may be added by copying %s. Any other change needs a migration", FOUND)
                .containsExactlyElementsOf(Files.readAllLines(PINNED));
    }

    private static Stream<String> describe(Class<?> type) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants()).map(value -> ((Enum<?>) value).name());
        }
        Stored names = type.getAnnotation(Stored.class);
        return names == null
                ? Stream.empty()
                : Stream.of(names.tag() + "(" + String.join(" ", fieldsOf(type)) + ")");
    }
}
