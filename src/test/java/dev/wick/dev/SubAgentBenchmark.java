package dev.wick.dev;

import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Three sub-agents whose model takes 2 s to answer: the time from the reply that starts them to the request with their reports. */
final class SubAgentBenchmark {
    private SubAgentBenchmark() {}

    static long millis() throws IOException {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            Script spawn = Script.say("");
            for (String task : List.of("one", "two", "three")) {
                spawn = spawn.andCall("spawn_sub_agent", "task", task, "role", "explorer");
                server.forTask(task, () -> Await.pause(2000), Script.say("report"));
            }
            List<Long> requests = new CopyOnWriteArrayList<>();
            server.forTask("go", () -> requests.add(System.nanoTime()), spawn, Script.say("FINISHED"));
            try (Tmux tmux = Tmux.wick(scratch, server, 100, 30, "go")) {
                tmux.see("FINISHED");
            }
            return (requests.get(1) - requests.get(0)) / 1_000_000;
        }
    }
}
