package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.Main;
import dev.wick.app.Application;
import dev.wick.base.Catalogue;
import dev.wick.base.UserLanguage;
import dev.wick.cli.Host;
import dev.wick.cli.Wick;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@link Main} headless in this process, in a scratch home, against a loopback server. */
public final class Cli implements AutoCloseable {
    public static final String KEY = "sk-test-0123456789abcdef";

    public record Result(int status, String out, String err) {}

    public final Scratch scratch = new Scratch();
    public final ModelServer server = new ModelServer();
    public Path folder = scratch.work;
    public byte[] input = new byte[0];

    public Cli() {
        Stream.of("ANTHROPIC", "DEEPSEEK", "OPENAI").forEach(vendor -> scratch.variables.put(vendor + "_API_KEY", KEY));
    }

    public Result deepseek(String... arguments) {
        return on("deepseek", arguments);
    }

    public Result on(String backend, String... arguments) {
        String model = Map.of(
                        "anthropic", "claude-sonnet-5-6", "deepseek", "deepseek-flash", "responses", "gpt-6.2-sol")
                .getOrDefault(backend, "some-model");
        return run(Stream.concat(
                        Stream.of("--backend", backend, "--api-base", server.url(), "-m", model), Stream.of(arguments))
                .toArray(String[]::new));
    }

    /** A process of its own, with the same home and folder, whose output is dropped. */
    public Host host() {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        return new Host(
                Application.of(scratch.environment(), nowhere::println),
                scratch.work,
                InputStream.nullInputStream(),
                nowhere,
                nowhere,
                true,
                true,
                new FakeDevice());
    }

    public Result run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Wick.run(
                new Host(
                        Application.of(scratch.environment(), System.err::println),
                        folder,
                        new ByteArrayInputStream(input),
                        new PrintStream(out, true, UTF_8),
                        new PrintStream(err, true, UTF_8),
                        false,
                        false,
                        new FakeDevice()),
                List.of(arguments));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    @Override
    public void close() {
        UserLanguage.set(Catalogue.ENGLISH);
        server.close();
        scratch.close();
    }

    /** Runs a turn in which the model takes these steps, and returns the results of its calls. */
    public List<String> results(String flag, Script... steps) {
        server.then(steps).then(Script.say("ok"));
        deepseek(flag, "go");
        return server.results();
    }
}
