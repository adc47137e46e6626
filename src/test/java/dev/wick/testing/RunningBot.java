package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.app.Application;
import dev.wick.base.Threads;
import dev.wick.cli.Host;
import dev.wick.cli.Wick;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code wick --telegram} in this process, with a real agent, until it is closed as a signal would close it. */
public final class RunningBot implements AutoCloseable {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Host host;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();

    public RunningBot(Cli cli, String... flags) {
        PrintStream out = new PrintStream(output, true, UTF_8);
        host = new Host(
                Application.of(cli.scratch.environment(), out::println),
                cli.scratch.work,
                InputStream.nullInputStream(),
                out,
                out,
                false,
                false,
                new FakeDevice());
        List<String> arguments = new ArrayList<>(List.of(
                "--telegram",
                "--bot-token",
                BotServer.TOKEN,
                "--backend",
                "openai",
                "--api-base",
                cli.server.url(),
                "-m",
                "some-model"));
        arguments.addAll(List.of(flags));
        Threads.start("wick", () -> status.complete(Wick.run(host, arguments)));
        Await.until(() -> output().matches("(?s).*@\\w+[bB]ot\\b.*"), () -> "a connection, in: " + output());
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
