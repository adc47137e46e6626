package dev.wick.live;

import static dev.wick.testing.Script.bash;
import static dev.wick.testing.Script.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Terminals that go away, stall or join, with the shipped jar and launcher. */
class WalkAwayIT {
    private static final String GATE = "until [ -e gate ]; do sleep 0.05; done; echo run >>count";

    private final Scratch scratch = new Scratch();
    private final ModelServer server = new ModelServer();
    private final List<Tmux> terminals = new ArrayList<>();
    private ProcessHandle jvm;

    @BeforeEach
    void needTmux() {
        Tmux.need("tmux");
    }

    @AfterEach
    void close() {
        terminals.forEach(Tmux::close);
        if (jvm != null) {
            jvm.destroy();
        }
        server.close();
        scratch.close();
    }

    private Tmux start(String... arguments) throws IOException {
        Tmux tmux = Tmux.wick(scratch, server, 80, 24, arguments);
        terminals.add(tmux);
        jvm = tmux.jvm();
        Await.until(() -> scratch.has("../.local/state/wick/live"), () -> "the socket");
        return tmux;
    }

    /** With no flag that names a model, and from another folder. */
    private Tmux elsewhere(String... arguments) throws IOException {
        Tmux tmux = new Tmux(
                scratch,
                44,
                20,
                Stream.concat(Stream.of("sh", "-c", "cd .. && exec \"$0\" \"$@\"", Tmux.LAUNCHER), Stream.of(arguments))
                        .toList());
        terminals.add(tmux);
        return tmux;
    }

    private void awaitExit() {
        Await.until(() -> jvm.info().command().isEmpty(), () -> "the JVM to exit");
    }

    @Test
    void aTurnOutlivesItsTerminalAndTheNextStartTellsWhatHappened() throws IOException {
        server.then(bash(GATE), say("FINISHED"));
        Tmux first = start("--yolo", "go").see("until");
        first.press("-l", "我的草稿").see("我的草稿").close();
        Await.pause(500);
        scratch.write("gate", "");
        awaitExit();
        start("-c").see("FINISHED").see("While you were away").see("› 我的草稿");
        assertThat(scratch.read("count")).isEqualTo("run\n");
    }

    @Test
    void detachReturnsThePromptAndAttachAnswersTheQuestionThatWaited() throws IOException {
        scratch.write("old", "the user's");
        server.then(bash(GATE), bash("rm old"), say("FINISHED"));
        Tmux first = start("--yolo", "go").see("until").say("/detach").see("wick attach");
        assertThat(first.exitStatus()).isZero();
        assertThat(first.isRestored()).isTrue();
        first.press("C-c");
        scratch.write("gate", "");
        Tmux second = elsewhere("attach").answer("rm old", "y").see("FINISHED").press("C-d");
        assertThat(second.exitStatus()).isZero();
        assertThat(scratch.has("old")).isFalse();
        awaitExit();
    }

    @Test
    void aTerminalThatBlocksWritesHoldsUpNeitherAnotherScreenNorStop() throws Exception {
        Tmux.need("perl");
        scratch.write("old", "the user's");
        server.then(bash(GATE), bash("rm old"), say("FINISHED"));
        Tmux first = start("--yolo", "go").see("until");
        Process stall = new ProcessBuilder("perl", "-MPOSIX", "-e", "tcflow(0, TCOOFF) or die")
                .redirectInput(
                        new File(first.run("display", "-p", "#{pane_tty}").strip()))
                .start();
        assertThat(stall.waitFor()).isZero();
        scratch.write("gate", "");
        Tmux second = elsewhere("attach").answer("rm old", "y").see("FINISHED");
        assertThat(first.screen()).doesNotContain("FINISHED");
        assertThat(elsewhere("stop").exitStatus()).isZero();
        second.see("The session has ended");
        awaitExit();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void suspendingTheFirstScreenLocksNoOtherOut(boolean joinedBefore) throws IOException {
        server.then(bash("touch a"), say("FINISHED"));
        Tmux first = new Tmux(
                scratch,
                80,
                24,
                Stream.concat(Stream.of("sh", "-is"), Tmux.command(server, "go").stream())
                        .toList());
        terminals.add(first);
        jvm = first.press("\"$@\"", "Enter").see("[y]es").jvm();
        Await.until(() -> scratch.has("../.local/state/wick/live"), () -> "the socket");
        Tmux second = joinedBefore ? elsewhere("attach").see("[y]es") : null;
        first.press("C-z").see("Stopped");
        (joinedBefore ? second : elsewhere("attach")).answer("touch a", "y").see("FINISHED");
        first.press("fg", "Enter").see("FINISHED").press("-l", "typed").see("› typed");
    }

    @Test
    void onAPhoneTheStartAfterAKillOffersToPickUp() throws IOException {
        scratch.variables.put("TERMUX_VERSION", "0.118.3");
        server.then(bash("touch a"), say("FINISHED"));
        start("the task").see("[y]es");
        jvm.destroyForcibly();
        awaitExit();
        start().see("Pick up where it stopped").press("Enter").see("FINISHED");
        assertThat(server.last().toString()).contains("the task", "did not run");
    }
}
