package dev.wick.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.wick.base.Scope;
import dev.wick.front.wechat.WeChatServer;
import dev.wick.os.Programs;
import dev.wick.testing.Await;
import dev.wick.testing.BotServer;
import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each feature through each interface, at its usual size and at ten times that. */
final class GrowthBenchmarks {
    private static final String END = "THE-END";

    private enum Face {
        SCREEN,
        HEADLESS,
        ATTACH,
        EDITOR,
        TELEGRAM,
        WECHAT
    }

    /** {@code prepare} makes the files for a size, and returns the model's replies. */
    private record Feature(
            String name, boolean isTimedByStep, long pauseMillis, BiFunction<Scratch, Integer, List<Script>> prepare) {}

    private static final List<Feature> FEATURES = List.of(
            new Feature(
                    "A streamed reply of 20 KB, CPU ms",
                    false,
                    2,
                    (scratch, size) -> List.of(Script.say(IntStream.range(0, 400 * size)
                                    .mapToObj(n -> "Paragraph " + n + " has **some** words, and then more.\n\n")
                                    .collect(Collectors.joining())
                            + END))),
            new Feature(
                    "A step after 300, ms",
                    true,
                    0,
                    (scratch, size) -> IntStream.range(0, 300 * size)
                            .mapToObj(n -> Script.bash("seq " + n + " " + (n + 200)))
                            .toList()),
            new Feature("A loose edit of 500 lines in 5,000, CPU ms", false, 0, (scratch, size) -> {
                scratch.write("a.py", rows(5000 * size, "        value%d = 1\n"));
                return List.of(Script.call(
                        "edit_file",
                        "path",
                        "a.py",
                        "old_string",
                        rows(500 * size, "  value%d = 1\n"),
                        "new_string",
                        rows(500 * size, "  value%d = 2\n")));
            }),
            new Feature("A missed edit of 500 equal lines in 20,000, CPU ms", false, 0, (scratch, size) -> {
                scratch.write("a.py", "x = 1\n".repeat(20_000 * size));
                return List.of(Script.call(
                        "edit_file",
                        "path",
                        "a.py",
                        "old_string",
                        "x = 1\n".repeat(500 * size) + "y\n",
                        "new_string",
                        "z\n"));
            }),
            new Feature(
                    "A command that makes 1,000 files, CPU ms",
                    false,
                    0,
                    (scratch, size) -> List.of(Script.bash(filesLine(size)))));

    private GrowthBenchmarks() {}

    private static String rows(int count, String form) {
        return IntStream.range(0, count).mapToObj(form::formatted).collect(Collectors.joining());
    }

    private static String filesLine(int size) {
        return "mkdir made; for n in $(seq " + 1000 * size + "); do echo $n > made/$n; done";
    }

    static void run() throws Exception {
        System.out.println(
                "| At this size → at ten times it | Screen | Headless | Attach | Editor | Telegram | WeChat |\n|---|---|---|---|---|---|---|");
        for (Feature feature : FEATURES) {
            StringBuilder row = new StringBuilder("| " + feature.name());
            for (Face face : Face.values()) {
                row.append(" | %.0f → %.0f".formatted(measure(feature, face, 1), measure(feature, face, 10)));
            }
            System.out.println(row + " |");
        }
        double[] small = undoAndRedo(1);
        double[] large = undoAndRedo(10);
        System.out.printf(
                "| `/undo` of those files, ms | %.0f → %.0f | | | | | |%n| `/redo` of them, ms | %.0f → %.0f | | | | | |%n",
                small[0], large[0], small[1], large[1]);
    }

    private static ScriptedModel modelFor(List<Script> replies) throws IOException {
        Queue<Script> left = new ConcurrentLinkedQueue<>(replies);
        return new ScriptedModel(request -> {
            String end = new String(request, Math.max(0, request.length - 600), Math.min(600, request.length), UTF_8);
            return end.contains("What remains")
                    ? Script.say("A summary.")
                    : requireNonNullElse(left.poll(), Script.say(END));
        });
    }

    private static List<String> wick(Scratch scratch, ScriptedModel model, String... more) {
        scratch.variables.put("DEEPSEEK_API_KEY", Cli.KEY);
        return Stream.concat(
                        Stream.of(Tmux.LAUNCHER, "--backend", "deepseek", "--api-base", model.url(), "--yolo"),
                        Stream.of(more))
                .toList();
    }

    /** The CPU time includes the start. */
    private static double measure(Feature feature, Face face, int size) throws Exception {
        try (Scratch scratch = new Scratch();
                BotServer telegram = new BotServer();
                WeChatServer weChat = new WeChatServer()) {
            List<Script> replies = feature.prepare().apply(scratch, size);
            try (ScriptedModel model = modelFor(replies);
                    Scope scope = new Scope()) {
                model.pauseMillis = feature.pauseMillis();
                Tmux tmux = new Tmux(scratch, 100, 30, commandOf(face, scratch, model, telegram, weChat));
                scope.onClose(tmux::close);
                Footprint.Peak cpu = new Footprint.Peak(scratch);
                if (feature.isTimedByStep()) {
                    cpu.close(); // watching would slow the steps down
                }
                switch (face) {
                    case SCREEN -> tmux.see("deepseek").say("go");
                    case ATTACH -> {
                        Await.until(
                                () -> Programs.run(
                                                scratch.environment(),
                                                List.of(Tmux.LAUNCHER, "sessions", "--all"),
                                                "",
                                                Duration.ofMinutes(1))
                                        .output()
                                        .contains("project"),
                                () -> "a socket");
                        tmux = new Tmux(scratch, 100, 30, wick(scratch, model, "attach"));
                        scope.onClose(tmux::close);
                        tmux.see("deepseek").say("go");
                    }
                    case TELEGRAM -> {
                        tmux.see("Connected as");
                        telegram.say("go");
                    }
                    case WECHAT -> {
                        tmux.see("Connected.");
                        weChat.say("go");
                    }
                    default -> {}
                }
                while (model.replies.size() < replies.size()) {
                    int before = model.replies.size();
                    Await.until(() -> model.replies.size() > before || before >= replies.size(), tmux::screen);
                }
                // A chat gets a long reply at its own pace, so its CPU is taken a second after the model has ended.
                if (face == Face.TELEGRAM || face == Face.WECHAT) {
                    Await.until(
                            () -> feature.pauseMillis() > 0
                                    || telegram.texts().toString().contains(END)
                                    || !weChat.saying(END).isEmpty(),
                            () -> "the end");
                    Await.pause(1000);
                } else {
                    tmux.see(face == Face.EDITOR ? "end_turn" : END);
                }
                return feature.isTimedByStep() ? model.stepMillis(100) : cpu.close();
            }
        }
    }

    private static List<String> commandOf(
            Face face, Scratch scratch, ScriptedModel model, BotServer telegram, WeChatServer weChat) {
        if (face == Face.TELEGRAM) {
            scratch.variables.put("TELEGRAM_BOT_TOKEN", BotServer.TOKEN);
            scratch.configure("{'telegram': {'users': [1001], 'apiBase': '" + telegram.url() + "'}}");
        } else if (face == Face.WECHAT) {
            scratch.configure("{'wechat': {'apiBase': '" + weChat.url() + "'}}");
        }
        String editor = """
                mkfifo ../in; exec 3<>../in
                echo '{"jsonrpc":"2.0","id":1,"method":"session/new","params":{"cwd":"'$PWD'","mcpServers":[]}}' >&3
                "$@" <&3 | { read -r line; id=${line#*sessionId\\":\\"}
                echo '{"jsonrpc":"2.0","id":2,"method":"session/prompt","params":{"sessionId":"'${id%%\\"*}'","prompt":[{"type":"text","text":"go"}]}}' >&3
                grep --line-buffered -o end_turn; }""";
        return switch (face) {
            case SCREEN, ATTACH -> wick(scratch, model);
            case HEADLESS -> wick(scratch, model, "-p", "go");
            case TELEGRAM -> wick(scratch, model, "--telegram");
            case WECHAT -> wick(scratch, model, "--wechat");
            case EDITOR ->
                Stream.concat(Stream.of("sh", "-c", editor, "sh"), wick(scratch, model, "acp").stream())
                        .toList();
        };
    }

    private static double[] undoAndRedo(int size) throws Exception {
        try (Scratch scratch = new Scratch();
                ScriptedModel model = modelFor(List.of(Script.bash(filesLine(size))));
                Tmux tmux = new Tmux(scratch, 100, 30, wick(scratch, model, "go"))) {
            tmux.see("/review");
            double[] millis = new double[2];
            for (int step = 0; step < 2; step++) {
                tmux.say(step == 0 ? "/undo" : "/redo").answer(step == 0 ? "Undo" : "Redo", "y");
                long start = System.nanoTime();
                tmux.see(step == 0 ? "Undid" : "Redid");
                millis[step] = (System.nanoTime() - start) / 1e6;
            }
            return millis;
        }
    }
}
