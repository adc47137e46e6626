package dev.wick.tool.device;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.os.device.Desktop;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;

/** Notifications and the clipboard: by the machine's own programs, or else through the user's terminal. */
public final class DesktopTools {
    /** The most that every terminal takes in one sequence. */
    private static final int RELAY_BYTES = 6000;

    private DesktopTools() {}

    public record Notify(Desktop desktop) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema()
                    .required("title", "string", "")
                    .required("message", "string", "")
                    .describing("notify", "Show the user a notification, if they asked to be told.");
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException {
            String title = arguments.text("title");
            String message = arguments.text("message");
            return new Prepared(title, List.of(), Preview.text(title + ": " + message), context -> {
                if (!desktop.notifyUser(title, message)
                        && !context.person()
                                .relay(new Event.Relayed(Event.Relayed.Action.NOTIFY, title + ": " + message))) {
                    throw new ToolException("There is no desktop or screen to notify on. Say it in your reply.");
                }
                return Output.done("Sent.", phrase("sent"));
            });
        }
    }

    public record ClipboardGet(Desktop desktop) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema().describing("clipboard_get", "Read the user's clipboard.");
        }

        @Override
        public Prepared prepare(Arguments arguments) {
            return new Prepared(
                    "",
                    List.of(new Effect(Effect.Kind.PEEK, "clipboard")),
                    Preview.text(phrase("Show the model what is on your clipboard.")),
                    context -> {
                        String text = desktop.paste()
                                .orElseThrow(
                                        () -> new ToolException(
                                                "The clipboard cannot be read over SSH, or without wl-paste, xclip or pbpaste. Ask the user to paste it."));
                        return Output.done(text, Output.lines(text.lines().count()));
                    });
        }
    }

    public record ClipboardSet(Desktop desktop) implements Tool {
        @Override
        public ToolSpec spec() {
            return new Schema()
                    .required("text", "string", "")
                    .describing("clipboard_set", "Put text on the user's clipboard.");
        }

        @Override
        public Prepared prepare(Arguments arguments) throws ToolException {
            String text = arguments.text("text");
            return new Prepared(
                    "", List.of(new Effect(Effect.Kind.ALTER, "clipboard")), Preview.text(text), context -> {
                        if (!desktop.copy(text)
                                && !(text.getBytes(UTF_8).length <= RELAY_BYTES
                                        && context.person()
                                                .relay(new Event.Relayed(Event.Relayed.Action.COPY, text)))) {
                            throw new ToolException("There is no clipboard program, and the terminal takes at most "
                                    + RELAY_BYTES + " bytes, on the full screen only. Write the text to a file.");
                        }
                        return Output.done("Copied.", phrase("copied"));
                    });
        }
    }
}
