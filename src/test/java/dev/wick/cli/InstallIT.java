package dev.wick.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wick.testing.Await;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tarball, unpacked as a user would, on good and bad Javas. */
class InstallIT {
    private static final String VERSION = System.getProperty("wick.version");
    private static final String JAVA_HOME = System.getProperty("java.home");

    private final Scratch scratch = new Scratch();
    private final File cache = scratch.home.resolve(".cache/wick").toFile();

    private record Run(int status, String output) {}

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
    void theJarIsAtMostFourMegabytes() throws IOException {
        assumeTrue(System.getProperty("noShrink") == null, "this build does not shrink the jar");
        assertThat(Files.size(Path.of("target/wick.jar"))).isLessThanOrEqualTo(4_000_000);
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
        awaitArchive();
        assertThat(run("env", "wick", "--help").output())
                .contains(Stream.of(Flag.values()).map(Flag::longName).toList());
        assertThat(filesIn(prefix)).isEqualTo(unpacked);
    }

    @Test
    void holdsAManPageAndTheLicences() throws Exception {
        Path prefix = unpack("apps");
        assertThat(Files.readString(prefix.resolve("share/man/man1/wick.1")).replace("\\-", "-"))
                .startsWith(".TH WICK 1 \"\" \"wick " + VERSION)
                .contains(Stream.of(Flag.values()).map(Flag::longName).toList());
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
        assertThat(run("bash", "-c", script, completions).output()).isEqualTo("--sandbox\ndeepseek\ndoctor\n");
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

    @ParameterizedTest
    @MethodSource("dev.wick.testing.Jdks#installed")
    void buildsAnArchiveThatJavaAccepts(Path javaHome) throws Exception {
        scratch.variables.put("JAVA_HOME", javaHome.toString());
        assertRuns();
        awaitArchive();
        assertUsesArchive();
    }

    @Test
    void runsOnASmallJavaThatHasNoArchiveOfItsOwn() throws Exception {
        Path runtime = scratch.root.resolve("runtime");
        String[] arguments = {"--add-modules", "java.base,java.logging,jdk.unsupported", "--output", runtime.toString()
        };
        int status = ToolProvider.findFirst("jlink").orElseThrow().run(System.out, System.err, arguments);
        assumeTrue(status == 0, "this JDK cannot link a runtime");
        assertThat(filesIn(runtime)).noneMatch(name -> name.endsWith(".jsa"));
        buildsAnArchiveThatJavaAccepts(runtime);
    }

    @Test
    void aBuildThatIsKilledHalfWayIsDoneAgain() throws Exception {
        useJava("""
            for word; do
              case $word in -XX:SharedArchiveFile=*.work/*)
                [ -e "$HOME/killed" ] || { echo half >"${word#*=}"; kill -9 $PPID; : >"$HOME/killed"; exit; }
              esac
            done
            exec '%s/bin/java' "$@"
            """.formatted(JAVA_HOME));
        assertRuns();
        Await.until(() -> scratch.has("../killed"), () -> "the builder to be killed");
        assertThat(cache.list()).singleElement().asString().endsWith(".work");
        String pidFile = cache.listFiles()[0] + "/pid";
        Await.until(() -> !scratch.isRunning(pidFile), () -> "the builder to end");
        assertRuns();
        awaitArchive();
        assertUsesArchive();
    }

    @Test
    void theArchiveIsBuiltEvenIfTheWorkingFolderGoes() throws Exception {
        assertRuns();
        Files.delete(scratch.work);
        assertThat(awaitArchive()).isNotEmptyFile();
        Files.createDirectory(scratch.work); // cleaning up runs a program there
    }

    @Test
    void anArchiveThatWasCutShortIsReplacedAndNoCacheIsNeeded() throws Exception {
        assertRuns();
        Path archive = awaitArchive();
        byte[] whole = Files.readAllBytes(archive);
        Files.delete(archive);
        Files.write(archive, Arrays.copyOf(whole, whole.length / 2));
        assertRuns();
        Await.until(() -> archive.toFile().length() > whole.length / 2, () -> "a new archive");
        assertUsesArchive();
        scratch.variables.put("XDG_CACHE_HOME", scratch.write("a file", "").toString());
        assertRuns();
    }

    /** Java refuses an archive with a changed header just as it refuses one that another Java has made. */
    @Test
    void anArchiveThatTheJavaBehindAShimRefusesIsReplacedOnce() throws Exception {
        useJava("exec '" + JAVA_HOME + "/bin/java' \"$@\"");
        assertRuns();
        Path archive = awaitArchive();
        Path size = Path.of(archive + ".size");
        spoil(archive);
        assertRuns();
        assertThat(size).doesNotExist();
        assertRuns();
        Await.until(() -> Files.exists(size) && inCache(".work").isEmpty(), () -> "a new archive");
        assertUsesArchive();
        spoil(archive);
        assertRuns();
        assertThat(size).exists();
    }

    private static void spoil(Path archive) throws IOException {
        byte[] bytes = Files.readAllBytes(archive);
        bytes[0]++;
        Files.delete(archive);
        Files.write(archive, bytes);
    }

    private void assertRuns() throws Exception {
        assertThat(run(Tmux.LAUNCHER, "--version")).isEqualTo(new Run(0, "wick " + VERSION + "\n"));
    }

    private void assertUsesArchive() throws Exception {
        scratch.variables.put("_JAVA_OPTIONS", "-Xlog:class+load:file=loaded");
        assertThat(run(Tmux.LAUNCHER, "--demo").output()).contains("recording");
        scratch.variables.remove("_JAVA_OPTIONS");
        // JDK 17 archives none of wick's classes if their path has a space, so this is one that a JDK's own archive
        // lacks.
        assertThat(scratch.read("loaded"))
                .contains("java.nio.file.attribute.PosixFilePermissions source: shared objects file");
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

    private Path awaitArchive() {
        Await.until(() -> inCache(".jsa").size() == 1 && inCache(".work").isEmpty(), () -> "the archive");
        return inCache(".jsa").get(0).toPath();
    }

    private List<File> inCache(String ending) {
        return cache.isDirectory() ? List.of(cache.listFiles((folder, name) -> name.endsWith(ending))) : List.of();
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
        Process process = scratch.environment()
                .child(Stream.of(command).map(String::valueOf).toList())
                .directory(scratch.work.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), output);
    }
}
