package dev.wick.os.device;

import dev.wick.base.Cancellation;
import dev.wick.os.Environment;
import dev.wick.os.process.Programs;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The clipboard and notifications of the machine that wick runs on. Over SSH that is not the user's, so it has none. */
public record Desktop(Environment environment) {
    private static final Duration LIMIT = Duration.ofSeconds(4);

    /** Returns false if there is no clipboard. Only a phone's programs fail with an exception, which names the remedy. */
    public boolean copy(String text) throws IOException {
        if (isPhone()) {
            new Termux(environment).run("clipboard-set", List.of(), text);
            return true;
        }
        return run(text, clipboard(List.of("wl-copy"), List.of("xclip", "-selection", "clipboard"), List.of("pbcopy")))
                .isPresent();
    }

    public Optional<String> paste() throws IOException {
        return isPhone()
                ? Optional.of(new Termux(environment).run("clipboard-get", List.of(), ""))
                : run(
                        "",
                        clipboard(
                                List.of("wl-paste", "--no-newline"),
                                List.of("xclip", "-selection", "clipboard", "-o"),
                                List.of("pbpaste")));
    }

    /** The texts are only ever arguments, never part of a script. */
    public boolean notifyUser(String title, String message) throws IOException {
        if (isPhone()) {
            new Termux(environment).notifyUser(title, message, new Cancellation());
            return true;
        }
        return run("", List.of("notify-send", "--", title, message))
                .or(() -> run(
                        "",
                        List.of(
                                "osascript",
                                "-e",
                                "on run argv",
                                "-e",
                                "display notification (item 2 of argv) with title (item 1 of argv)",
                                "-e",
                                "end run",
                                "--",
                                title,
                                message)))
                .isPresent();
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

    private List<String> clipboard(List<String> wayland, List<String> x11, List<String> mac) {
        List<List<String>> usable = Stream.of(
                        environment.has("WAYLAND_DISPLAY") ? wayland : mac, environment.has("DISPLAY") ? x11 : mac)
                .toList();
        return usable.stream()
                .filter(command -> environment.program(command.get(0)).isPresent())
                .findFirst()
                .orElse(mac);
    }

    private Optional<String> run(String input, List<String> command) {

        return environment
                .program(command.get(0))
                .filter(program -> !isRemote())
                .map(program -> Programs.run(
                        environment,
                        Stream.concat(
                                        Stream.of(program.toString()),
                                        command.stream().skip(1))
                                .toList(),
                        input,
                        LIMIT))
                .filter(Programs.Result::succeeded)
                .map(Programs.Result::output);
    }
}
