package dev.wick.front.acp;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.base.UserLanguage;
import dev.wick.front.common.Controls;
import dev.wick.front.common.Export;
import dev.wick.front.common.SharedCommands;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Report;
import dev.wick.text.ReportText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** How the commands that an editor shares with the screen look there: as text in the conversation. */
record EditorControls(
        Port port, Event.ModeChanged mode, Event.ModelSelected model, Consumer<String> say, Cancellation cancellation)
        implements Controls {
    /** wick's commands, and then the user's own. */
    static Json offer(List<PromptCommand> own) {
        Map<String, Json> byName = new LinkedHashMap<>();
        commands().forEach(row -> byName.put(row.name(), command(row.name(), tr(row.meaning()), row.arguments())));
        PromptCommand.byName(own, byName::containsKey)
                .forEach((name, each) -> byName.put(name, command(name, tr(each.description()), "…")));
        return Json.of(List.copyOf(byName.values()));
    }

    /** Runs {@code text} if it is one of wick's commands, and says whether it was. */
    boolean runs(String text) {
        String[] words = text.strip().split("(?U)\\s+", 2);
        for (SharedCommands.Row row : commands()) {
            if (!words[0].equals("/" + row.name())) {
                continue;
            }
            if (words.length > 1 && row.arguments().isEmpty()) {
                warn(phrase(
                        "/{0} takes nothing after it. To send this as a message, start with another word.",
                        row.name()));
            } else {
                row.action().accept(this, words.length > 1 ? words[1] : "");
            }
            return true;
        }
        return false;
    }

    private static Json command(String name, String description, String hint) {
        return Json.object(
                "name", name, "description", description, "input", hint.isEmpty() ? null : Json.object("hint", hint));
    }

    private static List<SharedCommands.Row> commands() {
        List<String> names = Resources.json("acp.json").get("commands").items(Json::text);
        return SharedCommands.ALL.stream()
                .filter(row -> names.contains(row.name()))
                .toList();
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
