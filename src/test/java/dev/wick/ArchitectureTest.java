package dev.wick;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.wick");

    /** The table in docs/architecture.md. */
    @ParameterizedTest
    @CsvSource({
        "protocol,''",
        "text,''",
        "os,protocol",
        "policy,protocol",
        "config,protocol os policy",
        "knowledge,protocol os",
        "session,protocol os",
        "net,os",
        "undo,protocol os",
        "provider,protocol os net config",
        "tool,protocol os net policy knowledge undo",
        "demo,protocol config provider",
        "mcp,protocol os net tool",
        "agent,protocol os policy config knowledge session undo provider tool mcp",
        "front.headless,protocol text os",
        "front.telegram,protocol text os config net",
        "front.socket,protocol text os config",
        "front.phone,protocol text os",
        "front.tui,protocol text os config"
    })
    void aPackageImportsOnlyWhatItMay(String name, String allowed) {
        List<String> prefixes = Stream.of((name + " " + allowed).strip().split(" "))
                .map(part -> "dev.wick." + part + ".")
                .toList();
        noClasses()
                .that()
                .resideInAPackage("dev.wick." + name + "..")
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "belong to other packages of wick",
                        (JavaClass type) -> type.getName().startsWith("dev.wick.")
                                && prefixes.stream().noneMatch(type.getName()::startsWith)))
                .check(CLASSES);
    }

    @Test
    void onlyTheTerminalLayerKnowsLanternaAndOnlyNetworkClientsKnowOkHttp() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..front.tui.term")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.googlecode.lanterna..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackages("..net", "..provider", "..tool", "..mcp", "..front.telegram")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("okhttp3..")
                .check(CLASSES);
    }
}
