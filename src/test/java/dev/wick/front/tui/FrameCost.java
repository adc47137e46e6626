package dev.wick.front.tui;

import dev.wick.protocol.Event;
import java.util.Arrays;

/** Times a key from its bytes to the bytes of its frame, for the benchmarks. */
public final class FrameCost {
    private static final int KEYS = 2000;

    private FrameCost() {}

    /** The sorted milliseconds of each key, on a 100x30 screen whose transcript has about {@code lines} lines. */
    public static double[] ofKeys(int lines) {
        try (Desk desk = new Desk(100, 30)) {
            desk.publish(new Event.TurnStarted());
            for (int i = 0; i < lines / 50; i++) {
                desk.reply("a thought", "- a line of **Markdown** with `code` and 漢字\n".repeat(49));
            }
            double[] millis = new double[KEYS];
            for (int i = 0; i < KEYS; i++) {
                long start = System.nanoTime();
                desk.arrive(i % 2 == 0 ? "x" : "\177");
                desk.output();
                millis[i] = (System.nanoTime() - start) / 1e6;
                desk.pause(25);
            }
            Arrays.sort(millis);
            return millis;
        }
    }
}
