package dev.wick.front.acp;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.front.common.Controls;
import dev.wick.front.common.Export;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.common.SlashCommands.Place;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.text.ReportText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** How the commands that an editor shares with the screen look there: as text in the conversation. */
record EditorControls(Port port, SessionState state, Consumer<String> say, Cancellation cancellation)
        implements Controls {
    /** wick's commands, and then the user's own. */
    static Json offer(List<PromptCommand> own) {
        List<Json> all = new ArrayList<>();
        SlashCommands.in(Place.EDITOR).forEach(row -> all.add(command(row.name(), tr(row.meaning()), row.arguments())));
        SlashCommands.prompts(Place.EDITOR, own)
                .forEach((name, each) -> all.add(command(name, tr(each.description()), "…")));
        return Json.of(all);
    }

    /** Runs {@code text} if it is one of wick's commands, and says whether it was. */
    boolean runs(String text) {
        Optional<SlashCommands.Typed> typed = SlashCommands.read(text.strip());
        Optional<SlashCommands.Row> row = typed.flatMap(command -> SlashCommands.named(Place.EDITOR, command.name()));
        if (row.isEmpty()) {
            return typed.filter(command -> refusesElsewhere(command.name())).isPresent();
        }
        if (row.get().refuses(typed.get())) {
            warn(phrase(
                    "/{0} takes nothing after it. To send this as a message, start with another word.",
                    row.get().name()));
        } else {
            row.get().action().accept(this, typed.get().arguments());
        }
        return true;
    }

    /** The model must not be left to guess what /drop means. A prompt command may have such a name here. */
    private boolean refusesElsewhere(String name) {
        boolean isElsewhere = Stream.of(Place.values())
                        .anyMatch(place -> SlashCommands.named(place, name).isPresent())
                && !SlashCommands.prompts(Place.EDITOR, port.promptCommands()).containsKey(name);
        if (isElsewhere) {
            warn(phrase("/{0} does not work in an editor. Use it in wick's own screen.", name));
        }
        return isElsewhere;
    }

    private static Json command(String name, String description, String hint) {
        return Json.object(
                "name", name, "description", description, "input", hint.isEmpty() ? null : Json.object("hint", hint));
    }

    @Override
    public void send(Command command) {
        port.send(command);
    }

    @Override
    public void warn(Phrase text) {
        say.accept(tr(text));
    }

    @Override
    public void show(Phrase title, Report.Topic topic) {
        say.accept(Export.fenced(
                topic == Report.Topic.DIFF ? "diff" : "",
                ReportText.of(port.report(topic, cancellation), UserLanguage.current())));
    }

    @Override
    public void choose(String command, Phrase title, List<Choice> choices, int selected) {
        say.accept(tr(
                "Give one of these: {0}",
                Phrase.list(choices.stream().map(Choice::label).toList())));
    }

    @Override
    public void export(String name) {
        say.accept(Export.markdown(port, UserLanguage.current()));
    }

    @Override
    public void chooseWhenReady(String command, Phrase title, Function<Cancellation, List<Choice>> fetch) {
        choose(command, title, fetch.apply(cancellation), 0);
    }
}
