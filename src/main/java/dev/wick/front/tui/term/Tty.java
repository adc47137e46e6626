package dev.wick.front.tui.term;

import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.TextCharacter;
import dev.wick.base.Threads;
import dev.wick.os.device.Stty;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sun.misc.Signal;

/** The real terminal. The launcher has usually set raw mode and measured it already, which spares three processes. */
public final class Tty implements Device {
    private static final TerminalSize FALLBACK = new TerminalSize(80, 24);
    private static final int MAX_SIDE = 1000;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private String savedModes = System.getProperty("wick.stty", "");
    private boolean isRaw = !savedModes.isEmpty();
    private String sizeFromLauncher = System.getProperty("wick.size", "");
    private @Nullable FileChannel input;

    public Tty() {
        if (isRaw) {
            // A full screen is likely. Lanterna's first character loads the JDK's locale data, so that starts now.
            Threads.start("load Lanterna", () -> TextCharacter.fromCharacter(' '));
        }
    }

    @Override
    public synchronized void acquire(Listener listener) throws IOException {
        if (!isRaw) {
            // Only the first time: after bg, the modes found would be those of the shell's line editor.
            savedModes = savedModes.isEmpty() ? Stty.run("-g") : savedModes;
            Stty.run("raw", "-echo", "-iexten", "opost");
            isRaw = true;
        }
        // Closing a channel frees its blocked read, so that an editor can have the keyboard to itself.
        FileChannel channel =
                new FileInputStream(Stty.input().file() == null ? new File("/dev/stdin") : Stty.TERMINAL).getChannel();
        input = channel;
        Threads.start("keyboard", () -> read(channel, listener));
        Signal.handle(new Signal("WINCH"), signal -> listener.resized());
        Signal.handle(new Signal("HUP"), signal -> listener.hungUp());
    }

    @Override
    public synchronized void release() {
        try {
            if (input != null) {
                input.close();
            }
        } catch (IOException e) {
            // It was only read from.
        }
        if (isRaw) {
            Stty.restore(savedModes);
        }
        isRaw = false;
    }

    @Override
    public synchronized TerminalSize size() {
        try {
            String text = sizeFromLauncher.isEmpty() ? Stty.run("size") : sizeFromLauncher;
            sizeFromLauncher = "";
            String[] rowsAndColumns = text.split(" ", 2);
            TerminalSize size = new TerminalSize(
                    Math.min(MAX_SIDE, Integer.parseInt(rowsAndColumns[rowsAndColumns.length - 1])),
                    Math.min(MAX_SIDE, Integer.parseInt(rowsAndColumns[0])));
            return size.getColumns() > 0 && size.getRows() > 0 ? size : FALLBACK;
        } catch (IOException | NumberFormatException e) {
            return FALLBACK;
        }
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        out.write(bytes);
    }

    /** Asks the launcher to exit. From then on the terminal's keys are for other programs, and nothing is written there. */
    @Override
    public boolean abandon() {
        String launcher = System.getProperty("wick.waiter", "");
        if (launcher.isEmpty()) {
            return false;
        }
        for (String name : List.of("INT", "TSTP")) {
            Signal.handle(new Signal(name), signal -> {}); // not ignored, which commands would inherit
        }
        try {
            for (FileDescriptor stream : List.of(FileDescriptor.in, FileDescriptor.out, FileDescriptor.err)) {
                new FileOutputStream(stream).close();
            }
            Optional<ProcessHandle> parent = ProcessHandle.current().parent();
            if (parent.isPresent() && String.valueOf(parent.get().pid()).equals(launcher)) {
                new ProcessBuilder("sh", "-c", "kill -s USR1 \"$0\"", launcher).start();
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static void read(FileChannel channel, Listener listener) {
        ByteBuffer buffer = ByteBuffer.allocate(16_384);
        try {
            while (channel.read(buffer.clear()) >= 0) {
                listener.received(Arrays.copyOf(buffer.array(), buffer.position()));
            }
        } catch (IOException e) {
            // Either released, or the line has dropped.
        }
        if (channel.isOpen()) {
            listener.hungUp();
        }
    }
}
