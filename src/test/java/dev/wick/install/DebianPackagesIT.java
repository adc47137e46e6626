package dev.wick.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Run;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packages for Debian and for Termux, installed by dpkg into a root folder of the test's own. */
class DebianPackagesIT {
    private static final String VERSION = System.getProperty("wick.version");
    private static final String TERMUX = "data/data/com.termux/files/usr";

    private final Scratch scratch = new Scratch();
    private final Path root = scratch.work.resolve("root");

    @BeforeEach
    void makeRoot() throws IOException {
        Tmux.need("dpkg");
        Files.createDirectories(root.resolve("var/lib/dpkg/updates"));
        scratch.variables.put("JAVA_HOME", System.getProperty("java.home"));
        scratch.variables.put("XDG_CACHE_HOME", scratch.write("no cache", "").toString());
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    @Test
    void theDebianPackageInstallsRunsAndLeavesNothingBehind() throws Exception {
        haveInstalled("Package: openjdk-21-jre-headless\nProvides: java17-runtime-headless");
        assertSucceeds(install("wick"));
        assertLayout(root.resolve("usr"));
        assertThat(root.resolve("usr/share/doc/wick/copyright")).hasSameBinaryContentAs(Path.of("LICENSE"));
        assertThat(Run.of(scratch, root.resolve("usr/bin/wick"), "--version"))
                .isEqualTo(new Run(0, "wick " + VERSION + "\n"));
        assertSucceeds(dpkg("--purge", "wick"));
        assertThat(root.toFile().list()).containsExactly("var");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openjdk-17", "openjdk-21", "openjdk-25"})
    void theTermuxPackageLiesUnderTermuxsPrefixAndUsesItsShell(String java) throws Exception {
        haveInstalled("Package: " + java);
        assertSucceeds(install("wick-termux"));
        assertLayout(root.resolve(TERMUX));
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("data", "var");
        Path launcher = root.resolve(TERMUX + "/bin/wick");
        assertThat(Files.readString(launcher)).startsWith("#!/" + TERMUX + "/bin/sh\n");
        assertThat(Run.of(scratch, "sh", launcher, "--version")).isEqualTo(new Run(0, "wick " + VERSION + "\n"));
        // apt installs the first of the choices.
        assertThat(dpkg("--status", "wick").output())
                .contains(
                        "Architecture: all", "Version: " + VERSION, "Depends: openjdk-25 |", "Recommends: termux-api");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wick", "wick-termux"})
    void neitherAcceptsAnOldJava(String name) throws Exception {
        haveInstalled("Package: openjdk-11-jre-headless\nProvides: java11-runtime-headless");
        Run run = install(name);
        assertThat(run.status()).isNotZero();
        assertThat(run.output()).contains("dependency problems");
    }

    private static void assertLayout(Path prefix) {
        assertThat(prefix.resolve("bin/wick")).isExecutable();
        assertThat(prefix.resolve("share/wick/wick.jar")).hasSameBinaryContentAs(Path.of("target/wick.jar"));
        assertThat(List.of(
                        "man/man1/wick.1.gz",
                        "bash-completion/completions/wick",
                        "doc/wick/docs/install.md",
                        "doc/wick/licenses/NOTICE"))
                .allSatisfy(name -> assertThat(prefix.resolve("share/" + name)).isNotEmptyFile());
    }

    private static void assertSucceeds(Run run) {
        assertThat(run.status()).as(run.output()).isZero();
    }

    private void haveInstalled(String fields) {
        scratch.write(
                "root/var/lib/dpkg/status",
                fields
                        + "\nStatus: install ok installed\nVersion: 1\nArchitecture: all\nMaintainer: test\nDescription: Java\n");
    }

    private Run install(String name) throws Exception {
        return dpkg(
                "--install",
                Path.of("target/" + name + "_" + VERSION + "_all.deb").toAbsolutePath());
    }

    /** Containers often tell dpkg to skip documentation, which the last option undoes. */
    private Run dpkg(String action, Object subject) throws Exception {
        return Run.of(
                scratch,
                "dpkg",
                "--root=" + root,
                "--log=log",
                "--force-not-root,bad-path",
                "--path-include=*",
                action,
                subject);
    }
}
