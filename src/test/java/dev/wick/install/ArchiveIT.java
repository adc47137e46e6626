package dev.wick.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wick.testing.Await;
import dev.wick.testing.Jdks;
import dev.wick.testing.Run;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The archive of loaded classes that the launcher builds in the background. */
class ArchiveIT {
    private static final String JAVA_HOME = System.getProperty("java.home");

    private final Scratch scratch = new Scratch();
    private final File cache = scratch.home.resolve(".cache/wick").toFile();

    @BeforeEach
    void useThisJava() {
        scratch.variables.put("JAVA_HOME", JAVA_HOME);
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    @Test
    void eachJavaBehindAShimGetsAnArchiveOfItsOwn() throws Exception {
        // As with a version manager, the choice depends on the working folder.
        useJava("read -r chosen <java-home && exec \"$chosen/bin/java\" \"$@\"");
        List<Path> archives = new ArrayList<>();
        for (Path javaHome : Jdks.installed()) {
            scratch.write("java-home", javaHome + "\n");
            assertRuns();
            List<Path> added = new ArrayList<>(awaitArchives(cache, archives.size() + 1));
            added.removeAll(archives);
            assertThat(added).hasSize(1);
            archives.addAll(added);
            assertUsesArchive();
            scratch.variables.put("_JAVA_OPTIONS", "-Xshare:off");
            assertThat(Run.of(scratch, Tmux.LAUNCHER, "--version").status()).isZero();
            scratch.variables.remove("_JAVA_OPTIONS");
        }
        scratch.write("java-home", JAVA_HOME + "\n");
        assertUsesArchive();
        assertThat(awaitArchives(cache, archives.size())).hasSameElementsAs(archives);
    }

    @Test
    void runsOnASmallJavaThatHasNoArchiveOfItsOwn() throws Exception {
        Path runtime = scratch.root.resolve("runtime");
        String[] arguments = {"--add-modules", "java.base,java.logging,jdk.unsupported", "--output", runtime.toString()
        };
        int status = ToolProvider.findFirst("jlink").orElseThrow().run(System.out, System.err, arguments);
        assumeTrue(status == 0, "this JDK cannot link a runtime");
        assertThat(runtime.resolve("lib/server/classes.jsa")).doesNotExist();
        scratch.variables.put("JAVA_HOME", runtime.toString());
        assertRuns();
        awaitArchive();
        assertUsesArchive();
    }

    @Test
    void anArchiveThatJavaDoesNotStartWithIsNeverUsed() throws Exception {
        pretendToBeJava(24, "-Xshare:on) exit 1");
        assertRuns();
        Await.until(
                () -> filesIn(cache, "failed").size() == 1
                        && filesIn(cache, "work").isEmpty(),
                () -> "the mark");
        assertThat(filesIn(cache, "jsa")).isEmpty();
    }

    @Test
    void anArchiveWithAHoleCostsAtMostOneStartAndLeavesNothingInTheProject() throws Exception {
        assertRuns();
        Path archive = awaitArchive();
        FileTime written = Files.getLastModifiedTime(archive);
        byte[] bytes = Files.readAllBytes(archive);
        Arrays.fill(bytes, bytes.length / 10, bytes.length / 2, (byte) 0);
        Files.delete(archive);
        Files.setLastModifiedTime(Files.write(archive, bytes), written);
        Run.of(scratch, Tmux.LAUNCHER, "--version");
        assertRuns();
        assertThat(scratch.work).isEmptyDirectory();
        awaitArchive();
    }

    @Test
    void aCollectorThatTheUserHasNamedIsUsed() throws Exception {
        scratch.variables.put("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");
        assertThat(Run.of(scratch, Tmux.LAUNCHER, "--version").status()).isZero();
        awaitArchive();
        assertUsesArchive();
    }

    @Test
    void aCollectorMayBeNamedInAFileOfOptions() throws Exception {
        scratch.variables.put("JDK_JAVA_OPTIONS", "@" + scratch.write("../options", "-XX:+UseG1GC"));
        assertThat(Run.of(scratch, Tmux.LAUNCHER, "--version").status()).isZero();
        awaitArchive();
    }

    @Test
    void aJavaThatCanMakeNoArchiveIsMarked() throws Exception {
        pretendToBeJava(25, "*.work/*) exit 1");
        assertRuns();
        Await.until(
                () -> filesIn(cache, "failed").size() == 1
                        && filesIn(cache, "work").isEmpty(),
                () -> "the mark");
        assertRuns();
        assertThat(cache.list()).singleElement().asString().endsWith(".failed");
    }

    @Test
    void aBuildThatIsKilledHalfWayIsDoneAgain() throws Exception {
        pretendToBeJava(17, """
            -XX:SharedArchiveFile=*.work/*)
              [ -e "$HOME/killed" ] || { echo half >"${word#*=}"; kill -9 $PPID; : >"$HOME/killed"; exit; }
            """);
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
    }

    @ParameterizedTest
    @MethodSource("dev.wick.testing.Jdks#installed")
    void anArchiveThatWasCutShortIsReplacedAndNoCacheIsNeeded(Path javaHome) throws Exception {
        scratch.variables.put("JAVA_HOME", javaHome.toString());
        assertRuns();
        Path archive = awaitArchive();
        byte[] whole = Files.readAllBytes(archive);
        Files.delete(archive);
        Files.write(archive, Arrays.copyOf(whole, whole.length / 2));
        assertRuns();
        Await.until(() -> archive.toFile().length() > whole.length / 2, () -> "a new archive");
        awaitArchive();
        assertUsesArchive();
        scratch.variables.put("XDG_CACHE_HOME", scratch.write("a file", "").toString());
        assertRuns();
    }

    private void assertRuns() throws Exception {
        assertThat(Run.of(scratch, Tmux.LAUNCHER, "--version"))
                .isEqualTo(new Run(0, "wick " + System.getProperty("wick.version") + "\n"));
    }

    private void assertUsesArchive() throws Exception {
        assertUsesArchive(scratch, Path.of(Tmux.LAUNCHER));
    }

    static void assertUsesArchive(Scratch scratch, Path launcher) throws Exception {
        scratch.variables.put("_JAVA_OPTIONS", "-Xlog:class+load:file=loaded");
        assertThat(Run.of(scratch, launcher, "--demo").output()).contains("recording");
        scratch.variables.remove("_JAVA_OPTIONS");
        // JDK 17 archives none of wick's classes if their path has a space, so these two are from the JDK.
        // A JDK's own archive lacks the first. A tool call loads the second.
        assertThat(scratch.read("loaded"))
                .contains(
                        "java.nio.file.attribute.PosixFilePermissions source: shared objects file",
                        "sun.security.provider.SHA2$SHA256 source: shared objects file");
    }

    /** Puts a Java on PATH that claims this version, and tries one branch of a shell's "case" on each argument. */
    private void pretendToBeJava(int version, String branch) {
        useJava("""
            for word; do
              case $word in
                -version) echo 'openjdk version "%d"'; exit ;;
                %s
              esac
            done
            exec '%s/bin/java' "$@"
            """.formatted(version, branch, JAVA_HOME));
    }

    private void useJava(String script) {
        scratch.variables.remove("JAVA_HOME");
        scratch.program("java", script);
    }

    private Path awaitArchive() {
        return awaitArchives(cache, 1).get(0);
    }

    static List<Path> awaitArchives(File cache, int count) {
        Await.until(
                () -> filesIn(cache, "jsa").size() == count
                        && filesIn(cache, "work").isEmpty(),
                () -> "the archive");
        return filesIn(cache, "jsa");
    }

    private static List<Path> filesIn(File cache, String endings) {
        if (!cache.isDirectory()) {
            return List.of();
        }
        return Stream.of(cache.listFiles((folder, name) -> name.matches(".*\\.(" + endings + ")")))
                .map(File::toPath)
                .toList();
    }
}
