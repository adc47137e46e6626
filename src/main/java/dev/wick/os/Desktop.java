package dev.wick.os;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The clipboard and notifications of the machine that wick runs on. Over SSH that is not the user's, so it has none. */
public record Desktop(Environment environment) {
    /** Without the Termux:API app its programs hang. */
    private static final Duration LIMIT = Duration.ofSeconds(4);

    public boolean copy(String text) {
        return run(
                        text,
                        clipboard(
                                List.of("termux-clipboard-set"),
                                List.of("wl-copy"),
                                List.of("xclip", "-selection", "clipboard"),
                                List.of("pbcopy")))
                .isPresent();
    }

    public Optional<String> paste() {
        return run(
                "",
                clipboard(
                        List.of("termux-clipboard-get"),
                        List.of("wl-paste", "--no-newline"),
                        List.of("xclip", "-selection", "clipboard", "-o"),
                        List.of("pbpaste")));
    }

    /** The texts are only ever arguments, never part of a script. */
    public boolean notifyUser(String title, String message) {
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

    private List<String> clipboard(List<String> termux, List<String> wayland, List<String> x11, List<String> mac) {
        List<List<String>> usable = Stream.of(
                        environment.has("TERMUX_VERSION") ? termux : mac,
                        environment.has("WAYLAND_DISPLAY") ? wayland : mac,
                        environment.has("DISPLAY") ? x11 : mac)
                .toList();
        return usable.stream()
                .filter(command -> environment.program(command.get(0)).isPresent())
                .findFirst()
                .orElse(mac);
    }

    private Optional<String> run(String input, List<String> command) {
        boolean remote = environment.has("SSH_TTY") || environment.has("SSH_CONNECTION");
        return environment
                .program(command.get(0))
                .filter(program -> !remote)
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
