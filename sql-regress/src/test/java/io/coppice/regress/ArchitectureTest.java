package io.coppice.regress;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// The layers that `docs/architecture.md` and the packages' own descriptions promise.
class ArchitectureTest {
    static final JavaClasses PRODUCT =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .withImportOption(location -> !location.contains("/regress/"))
                    .importPackages("io.coppice");

    @Test
    void packagesFormNoCycle() {
        SlicesRuleDefinition.slices()
                .matching("io.coppice.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void eachHeavyLibraryHasOneHome() {
        confine("org.apache.ratis..", "io.coppice.consensus..");
        confine("org.apache.calcite..", "io.coppice.planner..");
        confine("org.rocksdb..", "io.coppice.datanode.index");
        confine(
                "io.netty..",
                "io.coppice.transport",
                "io.coppice.coordinator.wire",
                "io.coppice.coordinator.copy");
        confine("org.apache.lucene..", "io.coppice.engine.textsearch");
        confine("org.tartarus..", "io.coppice.engine.textsearch");
        confine("org.apache.arrow..", "io.coppice.coordinator.copy");
    }

    @Test
    void modulesDependOnlyOnThoseBelow() {
        limit("engine..");
        limit("sql..", "engine..");
        limit("catalog..", "engine..", "transport");
        limit("planner..", "sql..", "catalog..", "engine..", "transport");
        limit("cluster..", "catalog..", "consensus", "transport..", "engine..");
        limit("datanode..", "cluster..", "catalog..", "consensus", "transport..", "engine..");
        limit(
                "coordinator..",
                "planner..",
                "sql..",
                "cluster..",
                "catalog..",
                "transport..",
                "engine..");
    }

    @Test
    void plansAreOnlyData() {
        limit("engine.plan", "engine.types", "engine.error", "engine.stored", "engine.stack");
        limit("sql.ast", "engine.types", "engine.error", "engine.plan");
    }

    @Test
    void theParserKnowsNoCatalog() {
        limit("sql.parser", "sql.ast", "engine..");
    }

    @Test
    void scansKnowTheStoreOnlyByItsInterfaces() {
        limit(
                "datanode.scan",
                "datanode.access",
                "datanode.key",
                "datanode.segment",
                "catalog.model",
                "engine..");
        limit("datanode.segment", "engine..");
    }

    @Test
    void ddlReferencesRunOneWay() {
        layers(
                "coordinator.ddl",
                "",
                ".table",
                ".object",
                ".role",
                ".drop",
                ".storage",
                ".context");
        SlicesRuleDefinition.slices()
                .assignedFrom(new TopLevelClasses("io.coppice.coordinator.ddl"))
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void namesAndDefinitionsArePrintedWithoutASession() {
        layers("coordinator.system", ".function", ".view", "", ".describe");
        limit("coordinator.system.describe", "planner..", "sql..", "catalog..", "engine..");
    }

    @Test
    void theCoordinatorsPackagesAreLayers() {
        layers(
                "coordinator",
                "",
                ".wire",
                ".session",
                ".procedural",
                ".backup",
                ".migration",
                ".copy",
                ".system..",
                ".advice",
                ".ddl..",
                ".manage",
                ".dispatch",
                ".txn",
                ".cluster");
        limit("coordinator.settings", "engine..", "sql..", "catalog..", "planner..");
    }

    @Test
    void theClustersPackagesAreLayers() {
        layers(
                "cluster",
                ".catalog",
                ".recovery",
                ".replica",
                ".lease",
                ".lock",
                ".client",
                ".task",
                ".shard",
                ".commit");
    }

    @Test
    void theCatalogsModelKnowsNothingOfPrinting() {
        layers("catalog", ".print", ".model");
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(
                        PRODUCT.stream()
                                .filter(JavaClass::isTopLevelClass)
                                .map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
    }

    @Test
    void thePlannersPackagesAreLayers() {
        layers(
                "planner",
                "",
                ".explain",
                ".distribute",
                ".optimize",
                ".rule",
                ".estimate",
                ".definition",
                ".bind",
                ".algebra",
                ".access");
        limit(
                "planner.definition",
                "planner.bind",
                "planner.algebra",
                "sql..",
                "catalog..",
                "engine..");
    }

    /// A slice for each source file under a package.
    private record TopLevelClasses(String root) implements SliceAssignment {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            return type.getName().startsWith(root)
                    ? SliceIdentifier.of(type.getName().replaceFirst("[$].*", ""))
                    : SliceIdentifier.ignore();
        }

        @Override
        public String getDescription() {
            return "the classes of " + root;
        }
    }

    /// No package uses one that is listed before it.
    private static void layers(String root, String... topDown) {
        String[] packages =
                Stream.of(topDown).map(name -> "io.coppice." + root + name).toArray(String[]::new);
        for (int i = 1; i < packages.length; i++) {
            ArchRuleDefinition.noClasses()
                    .that()
                    .resideInAPackage(packages[i])
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(Arrays.copyOf(packages, i))
                    .check(PRODUCT);
        }
    }

    private static void confine(String library, String... homes) {
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackages(homes)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }

    private static void limit(String layer, String... allowed) {
        String[] packages =
                Stream.concat(Stream.of(layer), Stream.of(allowed))
                        .map(name -> "io.coppice." + name)
                        .toArray(String[]::new);
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(
                        JavaClass.Predicates.resideInAPackage("io.coppice..")
                                .and(JavaClass.Predicates.resideOutsideOfPackages(packages)))
                .check(PRODUCT);
    }
}
