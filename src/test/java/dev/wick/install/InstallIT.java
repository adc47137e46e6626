package dev.wick.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wick.cli.ExitStatus;
import dev.wick.cli.GrammarTest;
import dev.wick.testing.Run;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tarball, unpacked as a user would, on good and bad Javas. */
class InstallIT {
    private static final String VERSION = System.getProperty("wick.version");
    private static final String JAVA_HOME = System.getProperty("java.home");

    private final Scratch scratch = new Scratch();
    private final File cache = scratch.home.resolve(".cache/wick").toFile();

    @BeforeEach
    void useThisJava() {
        scratch.variables.put("JAVA_HOME", JAVA_HOME);
    }

    @AfterEach
    void close() throws Exception {
        run("chmod", "-R", "u+w", scratch.root);
        scratch.close();
    }

    @Test
    void theJarIsAtMostFourAndAHalfMegabytes() throws IOException {
        assumeTrue(System.getProperty("noShrink") == null, "this build does not shrink the jar");
        assertThat(Files.size(Path.of("target/wick.jar"))).isLessThanOrEqualTo(4_500_000);
    }

    @Test
    void runsReadOnlyFromAFolderWithSpacesThroughLinksOnPath() throws Exception {
        Path prefix = unpack("my apps");
        run("chmod", "-R", "a-w", prefix);
        Path links = Files.createDirectory(scratch.root.resolve("my links"));
        Files.createSymbolicLink(links.resolve("first"), Path.of("../my apps/bin/wick"));
        Files.createSymbolicLink(links.resolve("wick"), links.resolve("first"));
        scratch.variables.put("PATH", links + ":" + System.getenv("PATH"));
        List<String> unpacked = filesIn(prefix);
        assertThat(run("env", "wick", "--version")).isEqualTo(new Run(0, "wick " + VERSION + "\n"));
        ArchiveIT.awaitArchives(cache, 1);
        assertThat(run("env", "wick", "--help").output()).contains(GrammarTest.optionNames());
        assertThat(filesIn(prefix)).isEqualTo(unpacked);
    }

    @Test
    void holdsAManPageAndTheLicences() throws Exception {
        Path prefix = unpack("apps");
        assertThat(Files.readString(prefix.resolve("share/man/man1/wick.1")).replace("\\-", "-"))
                .startsWith(".TH WICK 1 \"\" \"wick " + VERSION)
                .contains(GrammarTest.optionNames());
        assertThat(filesIn(prefix.resolve("share/doc/wick")))
                .contains("LICENSE", "README.md", "docs/install.md", "licenses/LICENSE", "licenses/NOTICE")
                .contains("licenses/lanterna/LGPL-3.txt", "licenses/jsoup/LICENSE", "licenses/re2j/LICENSE");
    }

    @Test
    void bashCompletesFlagsValuesAndCommands() throws Exception {
        Tmux.need("bash");
        Path completions = unpack("apps").resolve("share/bash-completion/completions/wick");
        String script = """
            . "$0"
            offer() { COMP_WORDS=(wick "$@"); COMP_CWORD=$#; COMP_LINE="wick $*"; _complete_wick 2>/dev/null; echo "${COMPREPLY[*]}"; }
            offer --sand; offer --backend dee; offer doc
            """;
        assertThat(run("bash", "-c", script, completions).output())
                .isEqualTo("--sandbox --sandbox-network\ndeepseek\ndoctor\n");
    }

    @Test
    void theLauncherNamesNoFixedFolderBelowItsFirstLine() throws IOException {
        assertThat(Files.readAllLines(Path.of(Tmux.LAUNCHER)).stream().skip(1))
                .noneMatch(line -> line.matches(".*(?<![\\w}])/(bin|usr|tmp|etc|var)\\b.*"));
    }

    @Test
    void withoutJavaItSaysWhatToInstall() throws Exception {
        scratch.variables.remove("JAVA_HOME");
        scratch.variables.put("PATH", scratch.work.toString());
        assertAsksForJava("Java is missing.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8.0_402", "9", "11.0.22", "16-ea"})
    void withAnOldJavaItSaysWhatToInstall(String version) throws Exception {
        useJava("echo 'Picked up JAVA_TOOL_OPTIONS: -Da=\"b\"\nopenjdk version \"" + version + "\" 2024-01-16' >&2");
        assertAsksForJava("is Java " + version + ", which is too old.");
    }

    @Test
    void withAJavaThatDoesNotRunItSaysWhatToInstall() throws Exception {
        useJava("echo 'No runtime here\nSecond line' >&2; exit 1");
        assertAsksForJava("does not run (No runtime here).");
    }

    @Test
    void aLauncherWithoutItsJarOrUnderAColonSaysWhatToDo() throws Exception {
        Path launcher = unpack("a:b").resolve("bin/wick");
        assertThat(run(launcher).output()).contains("the path has a colon");
        assertThat(run("sh", Files.copy(launcher, scratch.work.resolve("wick"))).output())
                .contains("wick.jar is missing", "link to bin/wick");
    }

    @Test
    void aJavaOfItsOwnThatDoesNotRunIsNamedAsTheCause() throws Exception {
        Path prefix = unpack("apps");
        Path java =
                scratch.write(prefix + "/lib/wick/runtime/bin/java", "#!/bin/sh\necho 'Exec format error'; exit 126");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        assertThat(run(prefix.resolve("bin/wick")).output())
                .contains("came with wick does not run here (Exec format error)");
    }

    @Test
    void aTraceFromTheShrunkJarNamesWicksClassesMethodsAndLines() throws Exception {
        // Rehearsal throws when it gets no folder.
        assertThat(run(
                                JAVA_HOME + "/bin/java",
                                "-cp",
                                Path.of("target/wick.jar").toAbsolutePath(),
                                "dev.wick.cli.Rehearsal")
                        .output())
                .containsPattern("at dev.wick.cli.Rehearsal.main\\(Rehearsal.java:\\d+\\)");
    }

    private void assertAsksForJava(String cause) throws Exception {
        Run run = run(Tmux.LAUNCHER, "--version");
        assertThat(run.status()).isEqualTo(ExitStatus.FAILED);
        assertThat(run.output()).contains(cause, "Install Java 17 or later", "pkg install");
        assertThat(cache).doesNotExist();
    }

    private void useJava(String script) {
        scratch.variables.remove("JAVA_HOME");
        scratch.program("java", script);
    }

    private Path unpack(String folder) throws Exception {
        Path prefix = Files.createDirectory(scratch.root.resolve(folder));
        Path tarball = Path.of("target/wick-" + VERSION + ".tar.gz").toAbsolutePath();
        assertThat(run("tar", "-xzf", tarball, "--strip-components=1", "-C", prefix))
                .isEqualTo(new Run(0, ""));
        return prefix;
    }

    private static List<String> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.map(file -> folder.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    private Run run(Object... command) throws Exception {
        return Run.of(scratch, command);
    }
}
