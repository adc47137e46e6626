package dev.wick.front.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Await;
import dev.wick.testing.Cli;
import dev.wick.testing.Peers;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shipped {@code wick acp} under other people's clients. Every message that it sends is held against the official schema. */
class AcpPeerIT {
    private static final Path SCRIPTS = Path.of("src/test/resources/peers").toAbsolutePath();

    private final Cli cli = new Cli();
    private final Path report = cli.scratch.root.resolve("report");

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void theOfficialClientUsesEveryMethod() throws Exception {
        cli.scratch.write("a.txt", "one\n");
        List<Json> todo = Stream.of("done", "in_progress", "pending")
                .map(status -> Json.object("text", "A step", "status", status))
                .toList();
        cli.server.then(
                Script.call("todo", "items", todo).thinking("Hm."),
                Script.call("read_file", "path", "a.txt"),
                Script.call("edit_file", "path", "a.txt", "old_string", "one", "new_string", "two"),
                Script.call("grep_files", "pattern", "two"),
                Script.bash("touch made"),
                Script.call("mcp__all__echo", "message", "你好"),
                Script.say("Done."),
                Script.bash("touch cancelled"));

        run(
                0,
                List.of(Peers.node(), SCRIPTS.resolve("acp-client.cjs").toString()),
                tapped(Tmux.command(cli.server, "acp")));

        assertThat(cli.scratch.read("a.txt")).as("after /undo").isEqualTo("one\n");
        assertThat(cli.scratch.has("cancelled")).isFalse();
        assertThat(validKinds())
                .containsExactlyInAnyOrder(
                        "initialize",
                        "authenticate",
                        "session/new",
                        "session/load",
                        "session/resume",
                        "session/list",
                        "session/close",
                        "session/prompt",
                        "session/set_mode",
                        "session/set_config_option",
                        "session/request_permission",
                        "$/cancel_request",
                        "error",
                        "user_message_chunk",
                        "agent_message_chunk",
                        "agent_thought_chunk",
                        "tool_call",
                        "tool_call_update",
                        "plan",
                        "usage_update",
                        "available_commands_update",
                        "current_mode_update",
                        "config_option_update");
    }

    @ParameterizedTest
    @CsvSource({"--approve-all,0,true", "--deny-all,5,false"})
    void acpxApprovesAndRefuses(String choice, int status, boolean runs) throws Exception {
        cli.server.then(Script.bash("touch made").thinking("Hm."), Script.say("All done."));
        assertThat(acpx(status, choice, "exec", "go")).contains("touch made", "All done.");
        assertThat(cli.scratch.has("made")).isEqualTo(runs);
        assertThat(validKinds()).contains("session/request_permission", "session/prompt");
    }

    /** acpx starts wick again for each command, so the session comes from the disk. */
    @Test
    void acpxKeepsAConversationBetweenRuns() throws Exception {
        cli.server.then(Script.say("Noted."), Script.say("Teal."));
        acpx(0, "sessions", "new");
        try {
            acpx(0, "--ttl", "1", "prompt", "The colour is teal.");
            Await.until(
                    () -> ProcessHandle.allProcesses().noneMatch(this::isAgent), () -> "acpx to end the idle agent");
            assertThat(acpx(0, "--ttl", "1", "prompt", "Which colour?")).contains("Teal.");
        } finally {
            acpx(0, "sessions", "close");
        }
        assertThat(cli.server.last().toString()).contains("The colour is teal.", "Noted.");
        assertThat(validKinds()).containsAnyOf("session/resume", "session/load");
    }

    @Test
    void theSchemaCheckFindsABadMessage() throws Exception {
        Json update =
                Json.object("sessionUpdate", "tool_call", "toolCallId", "1", "title", "A call", "status", "refused");
        Json message = Json.object(
                "jsonrpc",
                "2.0",
                "method",
                "session/update",
                "params",
                Json.object("sessionId", "s", "update", update));
        run(0, List.of(), tapped(List.of("echo", message.toString())));
        assertThat(Files.readString(report)).startsWith("BAD");
    }

    private boolean isAgent(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains(cli.server.url());
    }

    private String acpx(int status, String... arguments) throws Exception {
        String agent = tapped(Tmux.command(cli.server, "acp")).stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        return run(status, List.of(Peers.node(), Peers.module(".bin/acpx"), "--agent", agent), List.of(arguments));
    }

    private static List<String> tapped(List<String> agent) {
        return Stream.concat(
                        Stream.of(Peers.node(), SCRIPTS.resolve("acp-tap.cjs").toString()), agent.stream())
                .toList();
    }

    private String run(int status, List<String> program, List<String> arguments) throws Exception {
        ProcessBuilder builder = cli.scratch
                .environment()
                .child(Stream.concat(program.stream(), arguments.stream()).toList());
        builder.environment().putAll(Map.of("NODE_PATH", Peers.module(""), "ACP_REPORT", report.toString()));
        Path log = cli.scratch.root.resolve("client.log");
        Process client = builder.directory(cli.scratch.work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            client.getOutputStream().close();
            assertThat(client.waitFor(2, TimeUnit.MINUTES))
                    .as("the client ends: %s", Files.readString(log))
                    .isTrue();
        } finally {
            client.destroyForcibly();
        }
        assertThat(client.exitValue()).as("%s", Files.readString(log)).isEqualTo(status);
        return Files.readString(log);
    }

    private List<String> validKinds() throws IOException {
        List<String> verdicts = Files.readAllLines(report);
        assertThat(verdicts).allMatch(verdict -> verdict.startsWith("ok "));
        return verdicts.stream()
                .map(verdict -> verdict.substring("ok ".length()))
                .distinct()
                .toList();
    }
}
