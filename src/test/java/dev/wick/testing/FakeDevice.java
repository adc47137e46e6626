package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.front.tui.term.Device;

/** A terminal that only records what is written to it. */
public final class FakeDevice implements Device {
    public final StringBuffer written = new StringBuffer();
    public int writes;
    public int columns = 80;

    @Override
    public void acquire(Listener listener) {}

    @Override
    public void release() {}

    @Override
    public Size size() {
        return new Size(columns, 24);
    }

    @Override
    public void write(byte[] bytes) {
        written.append(new String(bytes, UTF_8));
        writes++;
    }
}
