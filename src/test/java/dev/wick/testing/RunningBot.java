package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.app.Application;
import dev.wick.base.Threads;
import dev.wick.cli.Host;
import dev.wick.cli.Wick;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A chat's bot in this process, with a real agent, until it is closed as a signal would close it. */
public final class RunningBot implements AutoCloseable {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Host host;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    /** Returns when Telegram has accepted it. */
    public RunningBot(Cli cli, String... flags) {
        this(cli, "", List.of("--telegram", "--bot-token", BotServer.TOKEN), flags);
        Await.until(() -> output().matches("(?s).*@\\w+[bB]ot\\b.*"), () -> "a connection, in: " + output());
    }

    /** Returns at once. {@code input} is what the user types at the terminal. */
    public static RunningBot onWeChat(Cli cli, String input, String... flags) {
        return new RunningBot(cli, input, List.of("--wechat"), flags);
    }

    private RunningBot(Cli cli, String input, List<String> app, String... flags) {
        PrintStream out = new PrintStream(output, true, UTF_8);
        host = new Host(
                Application.of(cli.scratch.environment(), out::println),
                cli.scratch.work,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                out,
                false,
                false,
                new FakeDevice());
        List<String> arguments =
                new ArrayList<>(List.of("--backend", "openai", "--api-base", cli.server.url(), "-m", "some-model"));
        arguments.addAll(app);
        arguments.addAll(List.of(flags));
        Threads.start("wick", () -> status.complete(Wick.run(host, arguments)));
    }

    /** Waits until it stops by itself. */
    public int status() {
        Await.until(status::isDone, () -> "the bot to stop, in: " + output());
        return status.join();
    }

    public String output() {
        return output.toString(UTF_8);
    }

    @Override
    public void close() {
        host.scope().close();
        assertThat(status.join()).isZero();
    }
}
