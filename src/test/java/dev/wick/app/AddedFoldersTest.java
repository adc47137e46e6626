package dev.wick.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.cli.ExitStatus;
import dev.wick.cli.Running;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Port;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Report;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import dev.wick.text.ReportText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** --add-dir and /add-dir, from the command line to the files. */
class AddedFoldersTest {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;
    private final String lib = scratch.home + "/lib";

    @BeforeEach
    void furnish() {
        scratch.write("../lib/a.txt", "VISIBLE\n");
        scratch.write("../lib/.env", "HIDDEN\n");
        scratch.configure("{'permissions': {'deny': ['Read(.env)']}}");
    }

    @AfterEach
    void close() {
        cli.close();
    }

    private static Script readA() {
        return Script.call("read_file", "path", "../lib/a.txt");
    }

    @Test
    void aResumedSessionKeepsTheFolderUntilItLeadsElsewhere() throws IOException {
        cli.server.then(Script.say("one"), readA(), Script.say("two"), readA(), Script.say("three"));
        cli.deepseek("--add-dir", "../lib", "see @../lib/a.txt and @../lib/.env");
        assertThat(cli.server.last().toString())
                .contains("VISIBLE", "belong to the workspace too:\\n" + lib)
                .doesNotContain("HIDDEN");
        assertThat(cli.deepseek("-c", "more").err())
                .contains("keeps its added folder " + lib)
                .doesNotContain("Refused");
        Files.createSymbolicLink(Path.of(lib), Files.move(Path.of(lib), scratch.home.resolve("other")));
        assertThat(cli.deepseek("-c", "more").err()).contains("leads elsewhere", "Refused");
    }

    @ParameterizedTest
    @CsvSource({"../none,There is no folder", "../lib/a.txt,There is no folder", "/,whole file system"})
    void whatIsNoFolderIsRefused(String name, String message) {
        Cli.Result result = cli.deepseek("--add-dir", name, "go");
        assertThat(result.status()).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(result.err()).contains("--add-dir", message);
    }

    @Test
    void aPathThatIsNotAttachedIsReported() {
        cli.server.then(Script.say("ok"));
        String err = cli.deepseek(
                        "see @../lib/a.txt, @src/gone.py, @gone.md。 and @\"my notes\", but not @Override, @app.get(x) or me@a.org")
                .err();
        assertThat(err)
                .contains("outside the workspace", "/add-dir", "@src/gone.py, @gone.md, @my notes were not attached");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../lib", ".."})
    void undoReviewAndDiffCoverAFolderThatIsAddedLater(String folder) throws Exception {
        scratch.write("own", "old\n");
        cli.server.then(
                Script.call("write_file", "path", "../lib/sub/new", "content", "x")
                        .andCall("bash", "command", "echo CHANGED >../lib/a.txt; echo new >own")
                        .andCall("grep_files", "pattern", "HID", "path", "../lib"),
                Script.say("done"));
        try (Running wick = new Running(cli, "--accept-edits")) {
            Port port = wick.open();
            port.send(new Command.AddFolder(folder));
            port.send(new Command.Say("go"));
            Running.await(port, Event.TurnEnded.class, 1);
            assertThat(cli.server.last().toString()).doesNotContain("HIDDEN");
            assertThat(ReportText.of(port.report(Report.Topic.DIFF, new Cancellation()), Catalogue.ENGLISH))
                    .contains(lib + "/a.txt", "+CHANGED", lib + "/sub/new");
            Report.Unreviewed review = (Report.Unreviewed) port.report(Report.Topic.REVIEW, new Cancellation());
            assertThat(review.diff().files())
                    .extracting(Preview.File::path)
                    .containsExactly(lib + "/a.txt", lib + "/sub/new", "own");

            port.send(new Command.UndoPath("../lib/a.txt"));
            Running.answer(port, 1, Answer.Choice.YES);
            Await.until(() -> scratch.read("../lib/a.txt").equals("VISIBLE\n"), () -> "one file to be undone");
            port.send(new Command.Undo());
            Running.answer(port, 2, Answer.Choice.YES);
            Await.until(
                    () -> !scratch.has("../lib/sub") && scratch.read("own").equals("old\n"),
                    () -> "the rest to be undone");
            assertThat(scratch.read("../lib/.env")).isEqualTo("HIDDEN\n");
        }
    }

    @Test
    void aFolderThatIsAddedDuringACommandIsNotThatCommandsWork() throws Exception {
        cli.server.then(Script.bash("touch started; until [ -e added ]; do sleep 0.05; done"), Script.say("done"));
        try (Running wick = new Running(cli, "--yolo")) {
            Port port = wick.open();
            port.send(new Command.Say("go"));
            Await.until(() -> scratch.has("started"), () -> "the command");
            port.send(new Command.AddFolder("../lib"));
            Running.await(port, Event.TermsSet.class, 1);
            scratch.write("added", "");
            assertThat(Running.await(port, Event.FilesChanged.class, 1).changes())
                    .extracting(FileDelta::path)
                    .containsExactly("added", "started");
        }
    }

    @Test
    void theSandboxWritesThereButNotToItsSettings() {
        Tmux.need("bwrap");
        scratch.write("../lib/.git/config", "");
        scratch.write("../other/keep", "");
        scratch.write("try.sh", "touch ../lib/made ../other/made ../lib/.git/made; mkdir -p ../lib/.wick/made");
        cli.server.then(Script.bash("sh try.sh"), Script.say("done"));
        cli.deepseek("--sandbox", "--yolo", "--add-dir", "../lib", "go");
        assertThat(Stream.of("lib/made", "other/made", "lib/.git/made", "lib/.wick")
                        .filter(name -> scratch.has("../" + name)))
                .containsExactly("lib/made");
    }
}
