package io.muster.app;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.ByteArrayOutputStream;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.Timer;
import java.util.UUID;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The rules of ARCHITECTURE.md that a compiler does not see. */
class ArchitectureTest {
    private static final JavaClasses MUSTER = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.muster");

    /** What each module may use besides itself. */
    private static final Map<String, List<String>> MAY_USE = Map.of(
            "core",
            List.of(),
            "config",
            List.of("core"),
            "protocol",
            List.of("core"),
            "commands",
            List.of("core"),
            "controller",
            List.of("core", "protocol"),
            "agent",
            List.of("core", "protocol"),
            "cloud",
            List.of("core"),
            "sim",
            List.of("core"),
            "portal",
            List.of("core", "commands"),
            "app",
            List.of("core", "cloud", "config", "protocol", "commands", "controller", "agent", "sim", "portal"));

    /** Methods of otherwise harmless classes that reach a clock, threads, chance or the machine. */
    private static final Set<String> IMPURE_METHODS = Set.of(
            "now",
            "systemDefault",
            "currentTimeMillis",
            "nanoTime",
            "getenv",
            "getProperty",
            "identityHashCode",
            "random",
            "shuffle",
            "parallel",
            "parallelStream");

    @Test
    void modulesUseOnlyThoseBelowThem() {
        assertThat(MUSTER.stream().map(ArchitectureTest::moduleOf)).hasSameElementsAs(MAY_USE.keySet());
        MAY_USE.forEach((module, allowed) -> noClasses()
                .that()
                .resideInAPackage("io.muster." + module + "..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.muster..")
                        .and(DescribedPredicate.describe(
                                "are outside " + module + " and " + allowed,
                                used -> !moduleOf(used).equals(module) && !allowed.contains(moduleOf(used)))))
                .check(MUSTER));
    }

    @Test
    void theCoreHasNoClockThreadsInputOutputOrChance() {
        noClasses()
                .that()
                .resideInAPackage("io.muster.core..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "java.nio.file..",
                                "java.nio.channels..",
                                "java.net..",
                                "java.sql..",
                                "java.util.concurrent..",
                                "java.util.random..",
                                "java.lang.foreign..",
                                "org.slf4j..")
                        .or(resideInAPackage("java.io")
                                .and(DescribedPredicate.not(belongToAnyOf(ByteArrayOutputStream.class))))
                        .or(belongToAnyOf(
                                Clock.class,
                                InstantSource.class,
                                Thread.class,
                                Timer.class,
                                ProcessBuilder.class,
                                Runtime.class,
                                Random.class,
                                SecureRandom.class,
                                SplittableRandom.class,
                                UUID.class)))
                .orShould()
                .callMethodWhere(
                        DescribedPredicate.describe("it is one of " + IMPURE_METHODS, ArchitectureTest::isImpure))
                .check(MUSTER);
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        assertThat(MUSTER.stream().map(JavaClass::getPackage).distinct())
                .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
                .isEmpty();
    }

    private static boolean isImpure(JavaMethodCall call) {
        return call.getTargetOwner().getPackageName().startsWith("java.") && IMPURE_METHODS.contains(call.getName());
    }

    private static String moduleOf(JavaClass type) {
        return type.getPackageName().split("\\.")[2];
    }
}
