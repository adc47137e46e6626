package dev.wick.os.device;

import dev.wick.base.Cancellation;
import dev.wick.base.Untranslated;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The clipboard and notifications of the machine that wick runs on. Over SSH that is not the user's, so it has none. */
public record Desktop(Environment environment) {
    private static final Duration LIMIT = Duration.ofSeconds(4);

    /** Returns false if there is no clipboard. Only a phone's programs fail with an exception, which names the remedy. */
    public boolean copy(String text) throws IOException {
        if (isPhone()) {
            new Termux(environment).run("clipboard-set", List.of(), text);
            return true;
        }
        return run(text, clipboard("wl-copy", "xclip -selection clipboard", "pbcopy"))
                .isPresent();
    }

    public Optional<String> paste() throws IOException {
        if (isPhone()) {
            return Optional.of(new Termux(environment).run("clipboard-get", List.of(), ""));
        }
        return run("", clipboard("wl-paste --no-newline", "xclip -selection clipboard -o", "pbpaste"));
    }

    /** The texts are only ever arguments, never part of a script. */
    public boolean notifyUser(String givenTitle, String givenMessage) throws IOException {
        String title = givenTitle.replaceAll("\\p{Cc}", " ");
        String message = givenMessage.replaceAll("[\\p{Cc}&&[^\n]]", " ");
        if (isPhone()) {
            new Termux(environment).notifyUser(title, message, new Cancellation());
            return true;
        }
        @Untranslated String show = "display notification (item 2 of argv) with title (item 1 of argv)";
        @Untranslated
        List<String> mac = List.of("osascript", "-e", "on run argv", "-e", show, "-e", "end run", "--", title, message);
        // notify-send expands backslashes in the body, and the desktop then reads it as markup.
        String body = message.replace("\\", "\\\\")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        return run("", List.of("notify-send", "--", title, body)).isPresent()
                || run("", mac).isPresent();
    }

    /** Without the package termux-api, the terminal's own sequences do better. */
    private boolean isPhone() {
        return Termux.isHost(environment)
                && !isRemote()
                && environment.program("termux-clipboard-set").isPresent();
    }

    private boolean isRemote() {
        return environment.has("SSH_TTY") || environment.has("SSH_CONNECTION");
    }

    /** The words of the first of these commands that this desktop can run. */
    private List<String> clipboard(String wayland, String x11, String mac) {
        for (String command :
                List.of(environment.has("WAYLAND_DISPLAY") ? wayland : mac, environment.has("DISPLAY") ? x11 : mac)) {
            List<String> words = List.of(command.split(" ", -1));
            if (environment.program(words.get(0)).isPresent()) {
                return words;
            }
        }
        return List.of(mac);
    }

    private Optional<String> run(String input, List<String> command) {
        Optional<Path> program = environment.program(command.get(0));
        if (program.isEmpty() || isRemote()) {
            return Optional.empty();
        }
        List<String> words = new ArrayList<>(command);
        words.set(0, program.get().toString());
        Programs.Result result = Programs.run(environment, words, input, LIMIT);
        return result.succeeded() ? Optional.of(result.output()) : Optional.empty();
    }
}
