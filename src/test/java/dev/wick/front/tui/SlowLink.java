package dev.wick.front.tui;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.googlecode.lanterna.TerminalSize;
import dev.wick.base.Threads;
import dev.wick.front.tui.term.Device;
import dev.wick.front.tui.term.Terminal;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Live;
import dev.wick.session.Channel;
import dev.wick.testing.Await;
import java.util.concurrent.atomic.AtomicLong;

/** A terminal whose writes take as long as on a link of a given speed, for the benchmarks. */
public final class SlowLink implements Device {
    private static final String END = "Ω";

    private final int bytesPerSecond;
    private volatile Listener listener;
    private volatile long endShownAt;
    private int frames;

    private SlowLink(int bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    /** Streams {@code reply} through the real screen loop, four characters every 5 ms, and says what the link saw. */
    public static String describe(String reply, int bytesPerSecond) throws Exception {
        SlowLink link = new SlowLink(bytesPerSecond);
        try (Desk desk = new Desk(100, 30);
                Terminal terminal = new Terminal(link, desk.ui.terminal().theme())) {
            AtomicLong streamedAt = new AtomicLong();
            Threads.start("model", () -> {
                for (int at = 0; at < reply.length(); at += 4) {
                    new Channel(desk.bus, Entry.MAIN_AGENT)
                            .appendLive(Live.Kind.REPLY, reply.substring(at, Math.min(reply.length(), at + 4)));
                    Await.pause(5);
                }
                streamedAt.set(Terminal.now());
                new Channel(desk.bus, Entry.MAIN_AGENT).appendLive(Live.Kind.REPLY, END);
            });
            new Tui(terminal, desk.ui.surroundings(), Desk.usualKeys(), desk).run();
            return "%d frames; the end shows %d ms late".formatted(link.frames, link.endShownAt - streamedAt.get());
        }
    }

    @Override
    public void acquire(Listener keys) {
        listener = keys;
    }

    @Override
    public void release() {}

    @Override
    public TerminalSize size() {
        return new TerminalSize(100, 30);
    }

    @Override
    public void write(byte[] bytes) {
        Await.pause(1000L * bytes.length / bytesPerSecond);
        frames++;
        if (new String(bytes, UTF_8).contains(END)) {
            endShownAt = Terminal.now();
            listener.hungUp();
        }
    }
}
