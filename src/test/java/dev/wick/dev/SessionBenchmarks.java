package dev.wick.dev;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Phrase;
import dev.wick.os.Programs;
import dev.wick.protocol.Event;
import dev.wick.session.EventBus;
import dev.wick.session.SessionStore;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** What many sessions cost: in a list, and in one bot. */
final class SessionBenchmarks {
    private static final String WICK = Path.of("target/wick").toAbsolutePath().toString();

    private SessionBenchmarks() {}

    /** Expects the class-data archive to exist. */
    static void run(BiConsumer<String, String> row) throws Exception {
        row.accept(
                "`wick sessions --all` with 20 and with 2,000 sessions", listing(20) + " and " + listing(2000) + " ms");
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer();
                BotServer telegram = new BotServer()) {
            Tmux.wick(scratch, server, 100, 30).close(); // sets the variables for a start
            scratch.variables.put("TELEGRAM_BOT_TOKEN", BotServer.TOKEN);
            scratch.configure("{'telegram': {'users': [1001], 'watch': true, 'folders': ['~'], 'apiBase': '"
                    + telegram.url() + "'}}");
            try (Tmux tmux = new Tmux(scratch, 100, 30, Tmux.command(server, "--telegram", "--yolo"))) {
                tmux.see("Connected as");
                for (int number = 1; number <= 5; number++) {
                    scratch.write("../p" + number + "/readme", "");
                    server.then(Script.bash("echo hello"), Script.say("Reply " + number + "."));
                    telegram.say("/new p" + number);
                    telegram.say("go");
                    telegram.await("Reply " + number + ".");
                }
                Footprint jvm = new Footprint(tmux.jvm());
                Await.pause(5000);
                double settled = jvm.cpuMillis();
                Await.pause(10_000);
                row.accept(
                        "A bot with five idle sessions",
                        "%d MB, %.2f%% of a core"
                                .formatted(jvm.residentMegabytes(), (jvm.cpuMillis() - settled) / 100));
            }
        }
    }

    /** The median of seven, with the sessions spread over 20 folders. */
    private static long listing(int count) throws Exception {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            Tmux.wick(scratch, server, 100, 30).close();
            for (int number = 0; number < count; number++) {
                Path folder = scratch.home.resolve("p" + number % 20);
                try (EventBus bus = new EventBus(
                        new SessionStore(scratch.environment().stateFolder().resolve("sessions"), folder).create())) {
                    bus.publish(new Event.TurnStarted());
                    bus.publish(new Event.PrefixSet("A system prompt. ".repeat(600), List.of(), "", false));
                    bus.publish(new Event.UserSaid("Task " + number, List.of()));
                    bus.publish(new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, Phrase.NONE));
                }
            }
            long[] millis = new long[7];
            for (int i = 0; i < millis.length; i++) {
                long start = System.nanoTime();
                Programs.Result result = Programs.run(
                        scratch.environment(), List.of(WICK, "sessions", "--all"), "", Duration.ofMinutes(1));
                millis[i] = (System.nanoTime() - start) / 1_000_000;
                assertThat(result.output()).contains("Task " + (count - 1));
            }
            Arrays.sort(millis);
            return millis[millis.length / 2];
        }
    }
}
