package dev.wick.demo;

import dev.wick.base.Cancellation;
import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.config.ModelInfo;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.provider.Prompt;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Plays {@code demo.json} back. It reads the results of its calls, so it never claims what did not happen. */
public final class RecordedModel implements Provider {
    public static final String ID = "recorded-demo";

    private static final int CHARS_PER_DELTA = 4;

    private final Json script = Resources.json("demo.json");
    private final Duration pace;

    private final Catalogue language;

    /** {@code pace} is the pause between deltas. It speaks {@code language}, as a real model answers in that of its user. */
    public RecordedModel(Duration pace, Catalogue language) {
        this.language = language;
        this.pace = pace;
    }

    public String task() {
        return words(script.get("task"));
    }

    @Override
    public ModelInfo model() {
        return new ModelInfo(
                ID,
                128_000,
                ModelInfo.Source.TABLE,
                0,
                ModelInfo.Source.GUESS,
                ModelInfo.Control.NONE,
                "",
                List.of(),
                false,
                false,
                Json.ABSENT,
                0);
    }

    @Override
    public String origin() {
        return "demo/" + ID;
    }

    @Override
    public Reply complete(Prompt prompt, StreamListener listener, Cancellation cancellation) throws ProviderException {
        Json step = nextStep(prompt.messages());
        play(words(step.get("thinking")), listener::thinking, cancellation);
        play(words(step.get("text")), listener::text, cancellation);
        List<Part> parts = new ArrayList<>(List.of(
                new Part.Reasoning(words(step.get("thinking")), Json.ABSENT), new Part.Text(words(step.get("text")))));
        if (step.get("tool").isPresent()) {
            parts.add(new Part.Call(
                    "", step.get("tool").text(), step.get("arguments").toString(), Json.ABSENT));
        }
        return new Reply(parts, Stop.COMPLETE, "", Usage.NONE);
    }

    private Json nextStep(List<Message> messages) {
        List<Json> steps = script.get("steps").items();
        int done = 0;
        boolean derailed = false;
        for (Message message : messages) {
            derailed = false;
            if (message instanceof Message.ToolResult result) {
                derailed = steps.get(done).get("fails").asBoolean(false)
                        ? !result.text().contains("FAIL")
                        : result.failed();
                done += derailed ? 0 : 1;
            } else if (message instanceof Message.Assistant reply
                    && reply.text().equals(words(steps.get(steps.size() - 1).get("text")))) {
                return Json.object("text", script.get("finished"));
            }
        }
        return derailed ? Json.object("text", script.get("derailed")) : steps.get(done);
    }

    private String words(Json english) {
        return language.text(Phrase.fromData(english));
    }

    private void play(String text, Consumer<String> to, Cancellation cancellation) throws ProviderException {
        for (int at = 0; at < text.length(); at += CHARS_PER_DELTA) {
            if (!cancellation.sleep(pace)) {
                throw ProviderException.cancelled();
            }
            to.accept(text.substring(at, Math.min(text.length(), at + CHARS_PER_DELTA)));
        }
    }
}
