package dev.wick;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.wick");

    /** The table in docs/architecture.md. */
    @ParameterizedTest
    @CsvSource({
        "base,''",
        "protocol,base",
        "text,base protocol",
        "os,base",
        "policy,base protocol",
        "config,base protocol os policy",
        "knowledge,base protocol os",
        "session,base protocol os",
        "net,base os",
        "undo,base protocol os",
        "worktree,base protocol os policy",
        "provider,base protocol os net config",
        "tool,base protocol os net policy knowledge undo",
        "demo,base protocol config provider",
        "mcp,base protocol os net tool",
        "agent,base protocol os policy config knowledge session undo worktree provider tool mcp",
        "live,base protocol text os config",
        "front.headless,base protocol text os",
        "front.common,base protocol text os",
        "front.acp,base protocol text config front.common",
        "front.chat,base protocol text os config net live front.common",
        "front.wechat,base os config front.chat",
        "front.telegram,base protocol os config front.common front.chat",
        "front.phone,base protocol text os",
        "front.tui,base protocol text os config front.common",
        "app,base protocol os policy config knowledge session undo worktree provider tool mcp agent demo live front.phone front.chat front.telegram front.wechat",
        "cli,base protocol text os policy config session worktree provider mcp agent live app front"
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

    /** Each list goes from the top down. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "agent.command agent agent.model agent.call agent.hook",
                "provider.http provider.format provider.repair provider",
                "mcp mcp.oauth mcp.transport",
                "policy policy.shell policy.rule",
                "undo undo.revert undo.scan undo.store",
                "front.tui front.tui.command front.tui.setup front.tui.window front.tui.edit front.tui.dialog front.tui.pane front.tui.term"
            })
    void aSubpackageImportsOnlyThoseBelowIt(String order) {
        String[] packages =
                Stream.of(order.split(" ")).map(name -> "dev.wick." + name).toArray(String[]::new);
        for (int i = 1; i < packages.length; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages[i])
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(Arrays.copyOf(packages, i))
                    .check(CLASSES);
        }
    }

    @Test
    void onlyTheTerminalLayerKnowsLanternaAndOnlyNetworkClientsKnowOkHttp() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..front.tui..", "..cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.googlecode.lanterna..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "..net",
                        "..provider..",
                        "..tool.web",
                        "..mcp..",
                        "..front.chat",
                        "..front.telegram",
                        "..front.wechat")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("okhttp3..")
                .check(CLASSES);
    }

    @Test
    void whatSeveralScreensAndChatsShareDoesNotUseOneTerminalsLanguage() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "..base..",
                        "..cli..",
                        "..app..",
                        "..front.tui..",
                        "..front.headless..",
                        "..front.phone..",
                        "..front.acp..",
                        "..front.chat..",
                        "..front.wechat..")
                .should()
                .dependOnClassesThat()
                .haveSimpleName("UserLanguage")
                .check(CLASSES);
    }

    @Test
    void onlyTheCommandLineKnowsPicocli() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(CLASSES);
    }

    @Test
    void mainIsAloneInTheRootAndKnowsOnlyTheCommandLine() {
        classes()
                .that()
                .resideInAPackage("dev.wick")
                .and()
                .areNotInterfaces()
                .should()
                .haveSimpleName("Main")
                .andShould()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.wick.cli", "java..")
                .check(CLASSES);
    }

    @Test
    void noPackagesImportOneAnotherInACircle() {
        slices().matching("dev.wick.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noClassesOfTheWiringImportOneAnotherInACircle() {
        SliceAssignment eachFile = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                String outermost = type.getName().split("\\$", 2)[0];
                return outermost.matches("dev\\.wick\\.(app|cli)\\..*")
                        ? SliceIdentifier.of(outermost)
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "the classes of app and cli";
            }
        };
        slices().assignedFrom(eachFile).should().beFreeOfCycles().check(CLASSES);
    }
}
