package dev.wick.tool.device;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.device.Termux;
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
import dev.wick.tool.file.Picture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The phone's hardware, through Termux:API. */
public final class TermuxTools {
    private static final Duration CAMERA_LIMIT = Duration.ofSeconds(30);
    /** Slow enough for Chinese, in which a character is a syllable. */
    private static final Duration SPEECH_PER_CHARACTER = Duration.ofMillis(300);

    private static final int MAX_SPEECH_CHARACTERS = 4000;
    private static final long MAX_VIBRATION_MILLIS = 10_000;
    private static final List<String> STREAMS = List.of("music", "ring", "alarm", "notification", "system", "call");

    private interface Preparer {
        Prepared prepare(Arguments arguments) throws ToolException;
    }

    private record PhoneTool(ToolSpec spec, Preparer preparer) implements Tool {
        @Override
        public Prepared prepare(Arguments arguments) throws ToolException {
            return preparer.prepare(arguments);
        }
    }

    private final Termux termux;

    public TermuxTools(Termux termux) {
        this.termux = termux;
    }

    public List<Tool> all() {
        return List.of(
                new PhoneTool(
                        new Schema()
                                .optional("title", "string", "")
                                .required("message", "string", "")
                                .describing("termux_notification", "Show a notification on the phone."),
                        this::notification),
                new PhoneTool(
                        new Schema()
                                .required("text", "string", "")
                                .optional("language", "string", "Such as zh, ja or en.")
                                .describing("termux_tts", "Speak text aloud on the phone."),
                        this::speech),
                new PhoneTool(
                        new Schema()
                                .optional("text", "string", "")
                                .describing(
                                        "termux_clipboard",
                                        "Put text on the phone's clipboard, or read it if no text is given."),
                        this::clipboard),
                new PhoneTool(
                        new Schema()
                                .optional("camera", "integer", "0 is the back one, 1 the front.")
                                .describing("termux_camera", "Take a photo, and see it."),
                        this::camera),
                new PhoneTool(
                        new Schema().describing("termux_battery", "Read the battery's state."),
                        arguments -> reading("battery-status", phrase("Read the battery's state."))),
                new PhoneTool(
                        new Schema()
                                .optional("milliseconds", "integer", "")
                                .describing("termux_vibrate", "Vibrate the phone."),
                        this::vibration),
                new PhoneTool(
                        new Schema()
                                .optional("stream", "string", String.join(", ", STREAMS))
                                .optional("volume", "integer", "A step up to max_volume, not a percentage.")
                                .describing("termux_volume", "Set a volume, or list them all if none is given."),
                        this::volume),
                new PhoneTool(
                        new Schema()
                                .required("url", "string", "")
                                .describing("termux_open_url", "Open a link on the phone."),
                        this::link));
    }

    private Prepared notification(Arguments arguments) throws ToolException {
        String title = arguments.text("title", "wick");
        String message = arguments.text("message");
        return new Prepared(title, List.of(), Preview.text(title + ": " + message), context -> {
            termux.notifyUser(title, message, context.cancellation());
            return Output.done("Sent.", phrase("sent"));
        });
    }

    private Prepared speech(Arguments arguments) throws ToolException {
        String text = arguments.text("text");
        String language = arguments.text("language", "");
        if (text.length() > MAX_SPEECH_CHARACTERS) {
            throw arguments.wrong("text", "at most " + MAX_SPEECH_CHARACTERS + " characters long");
        }
        if (!language.matches("([a-zA-Z]{2,3}([-_][a-zA-Z]{2})?)?")) {
            throw arguments.wrong("language", "a code such as ja or zh-CN");
        }
        String[] parts = language.split("[-_]", 2);
        List<String> options = new ArrayList<>();
        if (!language.isEmpty()) {
            options.addAll(List.of("-l", parts[0]));
        }
        if (parts.length > 1) {
            options.addAll(List.of("-n", parts[1]));
        }
        return new Prepared("", List.of(), Preview.text(text), context -> {
            termux.run(
                    "tts-speak",
                    options,
                    text,
                    Termux.USUAL_LIMIT.plus(SPEECH_PER_CHARACTER.multipliedBy(text.length())),
                    context.cancellation());
            return Output.done("Spoken.", phrase("spoken"));
        });
    }

    private Prepared clipboard(Arguments arguments) throws ToolException {
        if (arguments.all().get("text").isPresent()) {
            String text = arguments.text("text");
            return new Prepared(
                    "write",
                    List.of(new Effect(Effect.Kind.ALTER, "clipboard")),
                    Preview.text(text),
                    doing("clipboard-set", List.of(), text));
        }
        return new Prepared(
                "read",
                List.of(new Effect(Effect.Kind.PEEK, "clipboard")),
                Preview.text(phrase("Show the model what is on your clipboard.")),
                context -> {
                    String text =
                            termux.run("clipboard-get", List.of(), "", Termux.USUAL_LIMIT, context.cancellation());
                    return Output.done(
                            text.isEmpty() ? "The clipboard is empty, or Termux is not in the foreground." : text,
                            Output.lines(text.lines().count()));
                });
    }

    private Prepared camera(Arguments arguments) throws ToolException {
        String camera = String.valueOf(arguments.count("camera", 0));
        return new Prepared(
                "camera " + camera,
                List.of(new Effect(Effect.Kind.PEEK, "camera")),
                Preview.text(phrase("Take a photo with camera {0}, and show it to the model.", camera)),
                context -> {
                    Path file = Files.createTempFile(termux.environment().tempFolder(), "wick-photo-", ".jpg");
                    try {
                        if (file.toString().contains(" ")) {
                            throw new ToolException(
                                    "termux-camera-photo cannot write to a path with a space in it. The user must set TMPDIR to another folder.");
                        }
                        termux.run(
                                "camera-photo",
                                List.of("-c", camera, file.toString()),
                                "",
                                CAMERA_LIMIT,
                                context.cancellation());
                        Picture photo = Picture.of(Files.readAllBytes(file))
                                .orElseThrow(
                                        () -> new ToolException(
                                                "The camera took no photo. Termux:API needs the camera permission, and Termux must be in the foreground."));
                        Picture sent = photo.fitted();
                        return new Output(
                                Event.ToolFinished.Status.DONE,
                                "[" + sent.describe().english() + "]",
                                List.of(sent.toImage()),
                                phrase("1 photo"));
                    } finally {
                        Files.deleteIfExists(file);
                    }
                });
    }

    private Prepared vibration(Arguments arguments) throws ToolException {
        long millis = Math.min(MAX_VIBRATION_MILLIS, arguments.count("milliseconds", 500));
        return new Prepared(
                millis + " ms",
                List.of(),
                Preview.text(phrase("Vibrate for {0} ms.", millis)),
                doing("vibrate", List.of("-d", String.valueOf(millis)), ""));
    }

    private Prepared volume(Arguments arguments) throws ToolException {
        if (!arguments.all().get("volume").isPresent()) {
            return reading("volume", phrase("Read the volumes."));
        }
        String stream = arguments.text("stream", "music");
        if (!STREAMS.contains(stream)) {
            throw arguments.wrong("stream", "one of " + String.join(", ", STREAMS));
        }
        String step = String.valueOf(arguments.count("volume", 0));
        return new Prepared(
                stream + " " + step,
                List.of(new Effect(Effect.Kind.ALTER, "volume")),
                Preview.text(phrase("Set the {0} volume to {1}.", stream, step)),
                doing("volume", List.of(stream, step), ""));
    }

    private Prepared link(Arguments arguments) throws ToolException {
        String url = arguments.text("url");
        if (!url.matches("[a-zA-Z][a-zA-Z0-9+.-]*:[^\\s\\p{Cntrl}\\\\]*")) {
            throw arguments.wrong("url", "a whole link such as https://example.com, with no space or backslash");
        }
        return new Prepared(
                url,
                List.of(new Effect(Effect.Kind.OPEN, url)),
                Preview.text(url),
                doing("open-url", List.of(url), ""));
    }

    private Prepared reading(String program, Phrase preview) {
        return new Prepared("", List.of(), Preview.text(preview), context -> {
            String printed = termux.run(program, List.of(), "", Termux.USUAL_LIMIT, context.cancellation());
            Json value = Json.parseOrAbsent(printed);
            return Output.done(value.isPresent() ? value.toString() : printed, phrase("done"));
        });
    }

    private Prepared.Body doing(String program, List<String> options, String input) {
        return context -> {
            termux.run(program, options, input, Termux.USUAL_LIMIT, context.cancellation());
            return Output.done("Done.", phrase("done"));
        };
    }
}
