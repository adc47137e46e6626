package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalSize;
import java.io.IOException;

/** The operating system's side of a terminal. */
public interface Device {
    /** Called on the device's own threads. */
    interface Listener {
        void received(byte[] bytes);

        void resized();

        void hungUp();
    }

    /** Switches to raw mode and starts to read. */
    void acquire(Listener listener) throws IOException;

    /** Stops reading and puts the modes back. */
    void release();

    /** Gives the terminal up for good, while the process goes on. Returns false if the shell cannot have its prompt back. */
    default boolean abandon() {
        return true;
    }

    TerminalSize size();

    void write(byte[] bytes) throws IOException;
}
