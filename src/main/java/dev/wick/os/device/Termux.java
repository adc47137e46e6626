package dev.wick.os.device;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs the programs of Termux and Termux:API, which hang without their app and print errors with exit status 0. */
public record Termux(Environment environment) {
    public static final Duration USUAL_LIMIT = Duration.ofSeconds(10);

    public static boolean isHost(Environment environment) {
        return environment.has("TERMUX_VERSION")
                || environment.get("PREFIX").orElse("").contains("com.termux");
    }

    /** Runs termux-{@code name} and returns what it printed. Free text belongs in {@code input}: their scripts mangle arguments. */
    public String run(String name, List<String> arguments, String input, Duration limit, Cancellation cancellation)
            throws IOException {
        String program = "termux-" + name;
        Path file = environment
                .program(program)
                .orElseThrow(() -> new IoFailure(
                        phrase("{0} is missing. Run pkg install termux-api, and install the Termux:API app", program)));
        Programs.Result result = Programs.run(
                environment,
                Stream.concat(Stream.of(file.toString()), arguments.stream()).toList(),
                input,
                limit,
                cancellation);
        String printed = result.output().strip();
        if (result.status() == Programs.OUT_OF_TIME) {
            throw new IoFailure(phrase(
                    "{0} gave no answer in {1} s. Install the Termux:API app from the same source as Termux, and let it run in the background",
                    program, limit.toSeconds()));
        }
        if (!result.succeeded()) {
            throw new IoFailure(phrase(
                    "{0} failed: {1}", program, HeadAndTail.cut((printed + " " + result.errors()).strip(), 1000)));
        }
        String error = Json.parseOrAbsent(printed)
                .get("error")
                .text(
                        printed.startsWith("ERROR:")
                                ? printed.substring("ERROR:".length()).strip()
                                : "");
        if (!error.isEmpty() && !name.equals("clipboard-get")) { // a clipboard may hold anything
            throw new IOException(program + " failed: " + HeadAndTail.cut(error, 1000));
        }
        return result.output();
    }

    public String run(String name, List<String> arguments, String input) throws IOException {
        return run(name, arguments, input, USUAL_LIMIT, new Cancellation());
    }

    /** The title can only be an argument, so it is made one that the script passes on unchanged. */
    public void notifyUser(String title, String message, Cancellation cancellation) throws IOException {
        String plain = title.replace('\\', '∖').replaceAll("\\p{Cntrl}", " ").replaceFirst("^[-\\s]+", "");
        // All notifications share one channel, whose priority Android lets an app lower and never raise.
        run(
                "notification",
                List.of("--title", plain.isEmpty() ? "wick" : plain, "--priority", "high"),
                message,
                USUAL_LIMIT,
                cancellation);
    }
}
