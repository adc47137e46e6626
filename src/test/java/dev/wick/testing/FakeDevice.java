package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.googlecode.lanterna.TerminalSize;
import dev.wick.front.tui.term.Device;

/** A terminal that only records what is written to it. */
public final class FakeDevice implements Device {
    public final StringBuffer written = new StringBuffer();
    public int writes;
    public int columns = 80;
    public int rows = 24;
    /** Null unless the terminal is in raw mode. */
    public volatile Listener listener;

    /** What has been written since the last call. */
    public String take() {
        String taken = written.toString();
        written.setLength(0);
        return taken;
    }

    @Override
    public void acquire(Listener keys) {
        listener = keys;
    }

    @Override
    public void release() {
        listener = null;
    }

    @Override
    public TerminalSize size() {
        return new TerminalSize(columns, rows);
    }

    @Override
    public void write(byte[] bytes) {
        written.append(new String(bytes, UTF_8));
        writes++;
    }
}
